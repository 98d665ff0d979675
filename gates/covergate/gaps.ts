import { posix } from "node:path";
import { byCodePoint } from "../../src/json.ts";
import type { Place } from "../../src/ratchet/model.ts";
import type { Span } from "../../src/source/facts.ts";
import { plural } from "../../src/text.ts";
import type { Changes } from "./changes.ts";
import { isTestFile } from "./sources.ts";
import type { Metric, Tally } from "./tally.ts";
import type { Units } from "./units.ts";

/** One file's units of one metric. */
export type Part = [path: string, units: Units];

const WORDS: Record<Metric, string> = {
  lines: "not covered",
  branches: "a branch is not taken",
  functions: "a function is not called",
};

/** Tests whether lines meet any of the spans. It must be asked in the order of the first line. */
function touchTest(spans: Span[]): (line: number, endLine: number) => boolean {
  let next = 0;
  return (line, endLine) => {
    while (next < spans.length && spans[next]![1] < line) next++;
    return next < spans.length && spans[next]![0] <= endLine;
  };
}

/** The count of the units that lie on changed lines. */
export function changedTally(units: Units, spans: Span[]): Tally {
  const touches = touchTest(spans);
  const tally = { covered: 0, total: 0 };
  units.each((line, ran, { extent, weight }) => {
    if (!touches(line, line + extent)) return;
    tally.total += weight;
    if (ran) tally.covered += weight;
  });
  return tally;
}

type Gap = Place & { endLine: number; changed: boolean };

/** A file's uncovered ranges. One of lines runs on over those that hold no code, and ends where a change does. */
export function gapsOf([file, units]: Part, metric: Metric, spans: Span[] = []): Gap[] {
  const touches = touchTest(spans);
  const gaps: Gap[] = [];
  let open = false;
  units.each((first, ran, { extent }) => {
    const line = Math.max(first, 1);
    const last = gaps.at(-1);
    const changed = !ran && touches(line, line + extent);
    if (!ran && last?.changed === changed && (line <= last.endLine || (open && metric === "lines")))
      last.endLine = Math.max(last.endLine, line + extent);
    else if (!ran)
      gaps.push({
        file,
        line,
        endLine: line + extent,
        changed,
        message: `${changed ? "changed, " : ""}${WORDS[metric]}`,
      });
    open = !ran;
  });
  return gaps;
}

/** The name that a source file and its test share: `cart` for `cart.ts`, `test_cart.py` and `CartTest.java`. */
function topicOf(path: string): string {
  return posix
    .basename(path)
    .replace(/^test_|(?:_test|_spec|Tests?)?\..*$/g, "")
    .toLowerCase();
}

function uncovered([, units]: Part): number {
  const { covered, total } = units.tally();
  return total - covered;
}

/** The files that lack something: the changed ones, then those whose test changed, then those that lack most. */
export function rankParts(parts: Part[], changes: Changes): Part[] {
  const tested = new Set([...changes.keys()].filter(isTestFile).map(topicOf));
  const rank = (path: string): number => (changes.has(path) ? 0 : tested.has(topicOf(path)) ? 1 : 2);
  return parts
    .filter((part) => uncovered(part) > 0)
    .map((part) => ({ part, rank: rank(part[0]), lack: uncovered(part) }))
    .toSorted((a, b) => a.rank - b.rank || b.lack - a.lack || byCodePoint(a.part[0], b.part[0]))
    .map(({ part }) => part);
}

/** The first `limit` uncovered ranges: changed ones, and then the rest in the order of `rankParts`. */
export function listGaps(parts: Part[], metric: Metric, changes: Changes, limit: number): Place[] {
  const short = rankParts(parts, changes);
  const found: Gap[][] = [];
  let count = 0;
  for (const part of short) {
    if (count > limit && !changes.has(part[0])) break;
    found.push(gapsOf(part, metric, changes.get(part[0])));
    count += found.at(-1)!.length;
  }
  const gaps = found.flat().toSorted((a, b) => Number(b.changed) - Number(a.changed));
  const places = gaps.slice(0, limit).map(({ file, line, endLine, message }) => ({ file, line, endLine, message }));
  if (gaps.length <= limit) return places;
  const files = new Set(gaps.slice(limit).map(({ file }) => file)).size + short.length - found.length;
  const { file, line } = gaps[limit]!;
  return [...places, { file, line, message: `and more, in ${plural(files, "file")}; --all-ranges lists them` }];
}
