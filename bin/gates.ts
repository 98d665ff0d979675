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
    name: "contrast-sweep",
    summary: "judge the contrast of the text that a browser paints, in every state and colour scheme",
    load: async () => (await import("../gates/contrast-sweep/gate.ts")).contrastSweep(),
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
  {
    name: "tool-surface",
    summary: "size the tool schemas of a request or an MCP server, and the prefix that stays cached",
    isProbe: true,
    load: async () => (await import("../probes/tool-surface/gate.ts")).toolSurface(),
  },
  {
    name: "fanout",
    summary: "read work, wall time, critical path and waits from a journal of delegated work",
    isProbe: true,
    load: async () => (await import("../probes/fanout/gate.ts")).fanout(),
  },
  {
    name: "lease",
    summary: "count the holds of the workspace lease, the waits for it and its idle share",
    isProbe: true,
    load: async () => (await import("../probes/lease/gate.ts")).lease(),
  },
  {
    name: "recall",
    summary: "bury a fact under 50 folds, and find it again by search",
    isProbe: true,
    load: async () => (await import("../probes/recall/gate.ts")).recall(),
  },
  {
    name: "stale-draft",
    summary: "move a conversation under a draft, across a restart, and check what reached the forge",
    isProbe: true,
    load: async () => (await import("../probes/stale-draft/gate.ts")).staleDraft(),
  },
];
