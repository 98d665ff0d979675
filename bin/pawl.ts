#!/usr/bin/env node
import { main } from "../src/cli/main.ts";
import { GATES } from "./gates.ts";

void main("pawl", GATES, [
  {
    name: "probe",
    summary: "run a built-in probe or your own, scaffold one, or list them",
    runs: ({ isProbe }) => isProbe === true,
    define: async (command, program) =>
      (await import("../probes/harness/command.ts")).defineProbeCommand(command, program),
  },
  {
    name: "falsify",
    summary: "run a reproducer on two revisions, and say whether it shows a fault and its fix",
    define: async (command) => (await import("../src/falsify/command.ts")).defineFalsify(command),
  },
  {
    name: "draft",
    summary: "have a model draft a reply, and send it only if the conversation has not moved",
    define: async (command, program) => (await import("../src/drafts/command.ts")).defineDraft(command, program),
  },
]);
