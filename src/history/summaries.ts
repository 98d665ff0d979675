import { PawlError } from "../errors.ts";
import type { Gate, Level } from "../gate.ts";
import { parseBaseline } from "../ratchet/format.ts";
import type { Baseline, Widening } from "../ratchet/model.ts";
import { digest, type Cache } from "../repo/cache.ts";
import type { Git } from "../repo/git.ts";
import { decode } from "../text.ts";

/** What history needs of one version of a baseline. */
export interface Summary {
  /** The number of entries of each rule that is debt. */
  debt: [rule: string, count: number][];
  levels: Level[];
  widenings: Widening[];
}

/** A summary, or why that version cannot be read. */
export type Summarised = Summary | string;

// A baseline may be megabytes, so only a few are held at once.
const BATCH = 32;

function summaryOf({ entries, settings, widenings }: Baseline, { levelOf }: Gate): Summary {
  const debt = new Map<string, number>();
  const levels = new Map<string, Level>();
  for (const entry of entries) {
    const level = levelOf?.(entry, settings);
    if (level) levels.set(level.name, { ...level, value: level.value + (levels.get(level.name)?.value ?? 0) });
    else debt.set(entry.rule, (debt.get(entry.rule) ?? 0) + 1);
  }
  return { debt: [...debt], levels: [...levels.values()], widenings };
}

function summarise(bytes: Buffer, gate: Gate): Summarised {
  try {
    return summaryOf(parseBaseline(decode(bytes), "it"), gate);
  } catch (error) {
    if (error instanceof PawlError) return error.message.split(";")[0]!;
    throw error;
  }
}

/** The summaries of a gate's baselines, by blob id. Each blob is parsed once, and then comes from the cache. */
export function summariesOf(
  blobs: string[],
  gate: Gate,
  git: Git,
  cache: Cache,
  root: string,
): Map<string, Summarised> {
  const name = `history-${digest(root + gate.name)}`;
  const known = new Map(cache.read<[string, Summarised][]>(name));
  const missing = [...new Set(blobs)].filter((blob) => !known.has(blob));
  for (let at = 0; at < missing.length; at += BATCH) {
    const batch = missing.slice(at, at + BATCH);
    for (const [index, bytes] of git.objects(batch).entries())
      if (bytes) known.set(batch[index]!, summarise(bytes, gate));
  }
  const wanted = new Map(blobs.map((blob) => [blob, known.get(blob) ?? "this clone lacks it"]));
  if (missing.length > 0)
    cache.write(
      name,
      [...wanted].filter(([blob]) => known.has(blob)),
    );
  return wanted;
}
