import { Lines } from "../../../src/source/lines.ts";

/** A text as a regular expression that matches only it. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Tests a whole name against patterns in which `*` is any text. */
export function wildcards(patterns: string[]): (name: string) => boolean {
  const source = patterns.map((pattern) => pattern.split("*").map(escaped).join(".*")).join("|");
  const regex = new RegExp(`^(?:${source})$`, "s");
  return (name) => regex.test(name);
}

/** A text with some stretches turned into spaces. Its offsets and lines stay. */
export function blanked(text: string, ranges: [start: number, end: number][]): string {
  let end = 0;
  const pieces = ranges.map(([from, to]) => text.slice(end, from) + text.slice(from, (end = to)).replace(/./g, " "));
  return pieces.join("") + text.slice(end);
}

/** Each match of a global pattern that is not empty, with its line. */
export function matchesIn(text: string, pattern: RegExp): { match: RegExpExecArray; line: number }[] {
  const matches = [...text.matchAll(pattern)].filter(([found]) => found);
  const lines = new Lines(matches.length > 0 ? text : "");
  return matches.map((match) => ({ match, line: lines.at(match.index) }));
}

const SAMPLE_PARTS = /\\(.)|\[\\?(.)[^\]]*\]|\|[^|)]*|\(\?:|\{[\d,]+\}|[()^$*+?]/g;
const CLASS_SAMPLES: Record<string, string> = { b: "", s: " ", d: "1", w: "a" };

/** A text that a simple regular expression may match: the first of each choice, once. */
export function sampleOf(source: string): string {
  return source.replace(
    SAMPLE_PARTS,
    (_, escape?: string, first?: string) => CLASS_SAMPLES[escape ?? ""] ?? escape ?? first ?? "",
  );
}
