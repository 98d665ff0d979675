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
    `the analysis ran out of memory at ${Math.round(used / MIB)} MiB; narrow "include", or raise --max-old-space-size in NODE_OPTIONS`,
  );
}
