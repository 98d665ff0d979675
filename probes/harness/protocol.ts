/** Which probe to load, and on which runtime. */
export interface Source {
  /** The path of the probe's module. */
  module: string;
  /** The name of one of its adapters, or the path of a module. Default: its own. */
  adapter?: string | undefined;
  /** The folder that the adapter's path starts from, and in which the runtime is installed. */
  project: string;
}

/** A change under the session's root. `path` starts from there. */
export type Write = { operation: string; path: string; canTear: boolean };

/** Where a sweep kills a process. Writes count from 1. */
export type Point = { write: number; moment: "before" | "torn" | "after" };

/** What a phase's process is told, as its one argument. */
export interface Assignment extends Source {
  /** Has its writes counted: all of them, or up to a point at which it dies. */
  sweep?: Point | "count" | undefined;
  arm: string;
  phase: number;
  root: string;
  workspace: string;
  ledger: string;
}

/** The one line that a phase's process writes back, after which it stands still until it is killed. */
export type Signal = { type: "done" } | { type: "unproved" | "unsupported" | "failed"; why: string };

/** The descriptor that carries the signal, after a line with the id of each detached child. */
export const SIGNAL_FD = 3;

/** Kills a process with the group that it leads. */
export function killGroup(pid: number): void {
  try {
    process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
  } catch {
    // The whole group has ended already.
  }
}
