import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isAbsent, messageOf, PawlError } from "../errors.ts";
import { decode } from "../text.ts";

const LOCK_WAIT_MS = 30_000;

/** Where a gate's baseline lives, from the root. */
export function baselinePath(gate: string): string {
  return `baselines/${gate}.json`;
}

/** The text of a gate's baseline, if it has one. */
export function readBaselineText(root: string, gate: string): string | undefined {
  try {
    return decode(readFileSync(join(root, baselinePath(gate))));
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw new PawlError("baseline", `cannot read ${baselinePath(gate)}: ${messageOf(error)}`);
  }
}

/** The file that a path leads to, so that a link is written through and not replaced. */
function targetOf(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new Error(`${basename(path)} is a link whose target is missing`);
  return realpathSync(path);
}

function ignore(): void {}

/** Waits only for another update. The library's own retries would also sit out a full or read-only disk. */
async function takeLock(path: string): Promise<() => Promise<void>> {
  const { lock } = await import("proper-lockfile");
  // The library ends the process at this signal, where a write past `ulimit -f` should fail with its cause.
  process.off("SIGXFSZ", ignore).on("SIGXFSZ", ignore);
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await new Promise((wake) => setTimeout(wake, 25))) {
    try {
      return await lock(path, { realpath: false, stale: 3000 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED" || Date.now() > deadline) throw error;
    }
  }
}

function replaceFile(path: string, text: string): void {
  const sibling = `${path}.tmp`;
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  try {
    // A killed update may have left one, and one that is a link must not be followed.
    rmSync(sibling, { force: true });
    writeFileSync(sibling, text, { flag: "wx", flush: true });
    if (mode !== undefined) chmodSync(sibling, mode);
    renameSync(sibling, path);
  } finally {
    rmSync(sibling, { force: true });
  }
}

/**
 * Replaces a baseline in one step, provided that it still holds `expected`.
 * `stale` means that another update came first, and the caller must judge again.
 */
export async function replaceBaselineText(
  root: string,
  gate: string,
  expected: string | undefined,
  text: string,
): Promise<"written" | "stale"> {
  const path = join(root, baselinePath(gate));
  let madeFolder: string | undefined;
  try {
    madeFolder = mkdirSync(targetOf(dirname(path)), { recursive: true });
    const target = targetOf(path);
    const release = await takeLock(target);
    try {
      if (readBaselineText(root, gate) !== expected) return "stale";
      replaceFile(target, text);
      return "written";
    } finally {
      await release();
    }
  } catch (error) {
    if (madeFolder && readdirSync(madeFolder).length === 0) rmdirSync(madeFolder);
    throw new PawlError("baseline", `cannot write ${baselinePath(gate)}: ${messageOf(error)}`);
  }
}
