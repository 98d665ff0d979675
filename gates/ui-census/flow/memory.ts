import { getHeapStatistics } from "node:v8";
import { PawlError } from "../../../src/errors.ts";

const MIB = 1024 * 1024;
/** The part of the heap's limit that only young objects may use, at its largest. */
const YOUNG = 192 * MIB;
const SHARE = 0.85;

/** Stops the analysis while there is still room to say why. Node itself would abort. */
export function checkMemory(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used < SHARE * Math.max(limit - YOUNG, limit / 3)) return;
  throw new PawlError(
    "measurement",
    `the analysis ran out of memory at ${Math.round(used / MIB)} MiB; run it with --root on one app, or raise --max-old-space-size in NODE_OPTIONS`,
  );
}

/** The length up to which a list is copied to grow it. */
export const FEW = 6;

/** An array that is pushed to reserves room for many, and most cells hold a few values. Those are copied instead. */
export function appended<T>(items: T[], item: T): T[] {
  if (items.length === 0) return [item];
  if (items.length <= FEW) return items.concat([item]);
  items.push(item);
  return items;
}

/** Counts that stop at 127 share one small integer, since an analysis makes millions of cells. Each is named by its shift. */
export const SORTS = { text: 0, plain: 7, parameter: 14, outsider: 21 } as const;
const MOST = 127;

/** One of the counts in a tally. */
export function countIn(tally: number, sort: number): number {
  return (tally >> sort) & MOST;
}

/** A tally with one more of a sort. */
export function counted(tally: number, sort: number): number {
  return countIn(tally, sort) < MOST ? tally + (1 << sort) : tally;
}
