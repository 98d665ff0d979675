/** What a phase's process is told, as its one argument. */
export interface Assignment {
  /** The path of the probe's module. */
  module: string;
  arm: string;
  phase: number;
  root: string;
  workspace: string;
  ledger: string;
}

/** The one line that a phase's process writes back, after which it stands still until it is killed. */
export type Signal = { type: "done" } | { type: "unproved" | "unsupported" | "failed"; why: string };

/** The descriptor that carries the signal, so that a runtime may print what it likes. */
export const SIGNAL_FD = 3;
