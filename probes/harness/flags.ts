import { resolve } from "node:path";
import { showProgress } from "../../src/cli/terminal.ts";
import { PawlError } from "../../src/errors.ts";
import type { GateFlag } from "../../src/gate.ts";
import { quietly } from "./quietly.ts";
import type { RunOptions } from "./run.ts";
import { parseJobs } from "./selection.ts";

/** The flags of a probe's commands, as commander gives them. */
export interface ProbeFlags {
  root?: string;
  selected?: string[];
  adapter?: string;
  arm?: string[];
  at?: string[];
  shard?: string;
  jobs?: string;
  keep?: boolean;
}

export const ADAPTER: GateFlag = {
  usage: "--adapter <name or file>",
  summary: "the runtime to probe: a built-in adapter's name, or the path of your own",
  selects: true,
};
export const ARM: GateFlag = {
  usage: "--arm <arms>",
  summary: "run only these arms, separated by commas",
  isList: true,
  selects: true,
};
export const KEEP: GateFlag = { usage: "--keep", summary: "keep each session and its ledger, and say where" };
export const JOBS: GateFlag = {
  usage: "--jobs <n>",
  summary: "how many sessions run at once (default: one for each core)",
};

/** Reads `--jobs` and `--keep`. `noun` is what the line of progress counts. */
export function labOptionsOf({ jobs, keep }: ProbeFlags, noun: string): RunOptions {
  const progress = (done: number, total: number): void => showProgress(`${done} of ${total} ${noun}`);
  return { jobs: jobs === undefined ? undefined : parseJobs(jobs), keep, progress, loading: quietly };
}

/** An adapter in a flag is found from the working folder, and one in the config from the root. */
export function adapterOf(
  flags: ProbeFlags,
  root: string,
  configured: string | undefined,
): Pick<RunOptions, "adapter" | "project"> {
  if (flags.adapter === "") throw new PawlError("usage", "--adapter was given an empty name");
  if (flags.adapter === undefined) return { adapter: configured, project: root };
  return { adapter: flags.adapter, project: resolve(flags.root ?? ".") };
}
