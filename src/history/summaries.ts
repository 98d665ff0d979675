import { PawlError } from "../errors.ts";
import type { Gate, Level } from "../gate.ts";
import { parseBaseline } from "../ratchet/format.ts";
import type { Baseline, Widening } from "../ratchet/model.ts";
import type { Cache } from "../repo/cache.ts";
import type { Git } from "../repo/git.ts";
import { decode } from "../text.ts";

/** What history needs of one version of a baseline. */
export interface Summary {
  /** The number of entries of each rule that is debt. */
  debt: [rule: string, count: number][];
  levels: Level[];
  /** Its widenings, by their place in `Summaries.records`. */
  records: number[];
}

/** A summary, or why that version cannot be read. */
export type Summarised = Summary | string;

/** The versions of one gate's baseline. A record stays through many of them, so it is held once. */
export interface Summaries {
  byBlob: Map<string, Summarised>;
  records: Widening[];
}

// A baseline may be megabytes, so only a few are held at once.
const BATCH = 32;

function figuresOf({ entries, settings }: Baseline, { levelOf }: Gate): Omit<Summary, "records"> {
  const debt = new Map<string, number>();
  const levels = new Map<string, Level>();
  for (const entry of entries) {
    const level = levelOf?.(entry, settings);
    if (!level) debt.set(entry.rule, (debt.get(entry.rule) ?? 0) + 1);
    else if (Number.isFinite(level.value)) {
      const key = `${level.chart}\0${level.name}`;
      levels.set(key, { ...level, value: level.value + (levels.get(key)?.value ?? 0) });
    }
  }
  return { debt: [...debt], levels: [...levels.values()] };
}

/** Summarises a baseline's bytes, and adds to `records` those that it lacks. */
function summariser(gate: Gate, records: Widening[]): (bytes: Buffer) => Summarised {
  const places = new Map(records.map((record, at) => [JSON.stringify(record), at]));
  const placeOf = (record: Widening): number => {
    const key = JSON.stringify(record);
    if (!places.has(key)) places.set(key, records.push(record) - 1);
    return places.get(key)!;
  };
  return (bytes) => {
    try {
      const baseline = parseBaseline(decode(bytes), "it");
      return { ...figuresOf(baseline, gate), records: baseline.widenings.map(placeOf) };
    } catch (error) {
      // What follows the semicolon is advice for the working tree's file.
      if (error instanceof PawlError) return error.message.replace(/; [^;)]*$/, "");
      throw error;
    }
  };
}

/** The summaries of those blobs that this clone has. Each is parsed once, and then comes from the cache. */
export function summariesOf(blobs: string[], gate: Gate, git: Git, cache: Cache): Summaries {
  const name = `history-${gate.name}`;
  const [known, records] = cache.read<[[string, Summarised][], Widening[]]>(name) ?? [[], []];
  const byBlob = new Map(known);
  const missing = [...new Set(blobs)].filter((blob) => !byBlob.has(blob));
  const summarise = summariser(gate, records);
  git.prefetch(missing);
  for (let at = 0; at < missing.length; at += BATCH) {
    const batch = missing.slice(at, at + BATCH);
    for (const [index, bytes] of git.objects(batch).entries()) if (bytes) byBlob.set(batch[index]!, summarise(bytes));
  }
  if (missing.length > 0) cache.write(name, [[...byBlob], records]);
  return { byBlob, records };
}
