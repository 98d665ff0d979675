import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
import type { Arm } from "./arm.ts";

/** One part of a run that a CI matrix splits. `index` counts from 1. */
export type Shard = { index: number; of: number };

/** The named arms in the probe's order, or all of them. */
export function armsNamed(arms: Arm[], names: string[] | undefined): Arm[] {
  const known = arms.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new PawlError("usage", `unknown arm "${unknown}"; ${suggest(unknown, known)}`);
  const chosen = arms.filter(({ name }) => names?.includes(name) ?? true);
  if (chosen.length === 0) throw new PawlError("nothing-measured", "no arm was chosen");
  return chosen;
}

/** Reads `--shard I/N`, for a run of that many arms. */
export function parseShard(text: string, arms: number): Shard {
  const [index = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index < 1 || index > of) throw new PawlError("usage", `--shard takes I/N with I from 1 to N, not "${text}"`);
  if (of > arms) throw new PawlError("usage", `${of} shards are more than the ${arms} arms to run`);
  return { index, of };
}

/** Arms are dealt out in turn, so that each shard gets its share of every family. */
export function inShard<T>(arms: T[], { index, of }: Shard): T[] {
  return arms.filter((_, at) => at % of === index - 1);
}

/** Reads `--jobs N`. */
export function parseJobs(text: string): number {
  if (!/^[1-9]\d*$/.test(text.trim())) throw new PawlError("usage", `--jobs takes a number from 1, not "${text}"`);
  return Number(text);
}
