import { PawlError } from "./errors.ts";

/** One part of a run that a CI matrix splits. `index` counts from 1. */
export type Shard = { index: number; of: number };

/** Reads `--shard I/N`, for a run of `count` things that `noun` names. */
export function parseShard(text: string, count: number, noun: string): Shard {
  const [index = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index < 1 || index > of) throw new PawlError("usage", `--shard takes I/N with I from 1 to N, not "${text}"`);
  if (of > count) throw new PawlError("usage", `${of} shards are more than the ${count} ${noun} to run`);
  return { index, of };
}

/** Things are dealt out in turn, so that each shard gets its share of every kind. */
export function inShard<T>(all: T[], { index, of }: Shard): T[] {
  return all.filter((_, at) => at % of === index - 1);
}
