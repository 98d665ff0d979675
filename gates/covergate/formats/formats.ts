import { clover } from "./clover.ts";
import { cobertura } from "./cobertura.ts";
import { go } from "./go.ts";
import { istanbul } from "./istanbul.ts";
import { jacoco } from "./jacoco.ts";
import { lcov } from "./lcov.ts";

/** Every format. Clover and Cobertura have the same root element, so the narrower test comes first. */
export const FORMATS = [lcov, istanbul, go, clover, cobertura, jacoco];
