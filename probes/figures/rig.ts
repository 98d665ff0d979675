import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSession, type Session, type SessionOptions } from "../../src/kernel/index.ts";

/** Changes what every session is opened with, which makes the kernel a faulty runtime. */
export type Tamper = (options: SessionOptions) => Partial<SessionOptions>;

/** Where a probe's scenarios run the kernel. */
export interface Rig {
  /** A path in the scratch folder. */
  path(...parts: string[]): string;
  /** Opens the session of that name, by default in a workspace of its own. */
  open(name: string, options: Omit<SessionOptions, "dir">): Session;
}

/** Runs scenarios in a scratch folder, which is then removed. */
export async function onRig<T>(tamper: Tamper | undefined, run: (rig: Rig) => Promise<T>): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), "pawl-probe-"));
  const path = (...parts: string[]): string => join(root, ...parts);
  function open(name: string, given: Omit<SessionOptions, "dir">): Session {
    const options = { dir: path(name), workspace: path("workspaces", name), ...given };
    return openSession({ ...options, ...tamper?.(options) });
  }
  try {
    // If the scratch folder is inside a checkout, this keeps the lease out of that checkout's git folder.
    mkdirSync(path(".git"));
    return await run({ path, open });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}
