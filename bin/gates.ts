import type { GateListing } from "../src/gate.ts";

/** Every gate and probe that Pawl ships. */
export const GATES: GateListing[] = [
  {
    name: "repolint",
    summary: "hold size, complexity, comments, dead exports, cycles and layering to a baseline",
    load: async () => (await import("../gates/repolint/gate.ts")).repolint(),
  },
  {
    name: "covergate",
    summary: "hold the coverage of each path that matters to a floor",
    load: async () => (await import("../gates/covergate/gate.ts")).covergate(),
  },
  {
    name: "ui-census",
    summary: "find every input of a React app, whether it can write, and whether it has a name",
    load: async () => (await import("../gates/ui-census/gate.ts")).uiCensus(),
  },
  {
    name: "budget",
    summary: "hold a command's numbers, the size of files and any tool's SARIF findings to a baseline",
    load: async () => (await import("../gates/budget/gate.ts")).budget(),
  },
  {
    name: "runtime-resume",
    summary: "kill an agent runtime's process, and report what the next one can still prove",
    isProbe: true,
    load: async () => (await import("../probes/runtime-resume/gate.ts")).runtimeResume(),
  },
];
