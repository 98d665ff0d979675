#!/usr/bin/env node
import { main } from "../src/cli/main.ts";
import { GATES } from "./gates.ts";

void main("contrast-sweep", GATES);
