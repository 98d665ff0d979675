import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isAbsent, messageOf, PawlError } from "../errors.ts";
import { decode } from "../text.ts";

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
  const { lock } = await import("proper-lockfile");
  const path = join(root, baselinePath(gate));
  const sibling = `${path}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const retries = { retries: 300, minTimeout: 10, maxTimeout: 100 };
    const release = await lock(path, { realpath: false, stale: 3000, retries });
    try {
      if (readBaselineText(root, gate) !== expected) return "stale";
      writeFileSync(sibling, text, { flush: true });
      renameSync(sibling, path);
      return "written";
    } finally {
      rmSync(sibling, { force: true });
      await release();
    }
  } catch (error) {
    throw new PawlError("baseline", `cannot write ${baselinePath(gate)}: ${messageOf(error)}`);
  }
}
