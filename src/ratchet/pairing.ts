import { addTo, groupBy } from "../groups.ts";
import { byCodePoint, canonical } from "../json.ts";
import { byKey, keyOf, type Entry, type Finding, type Rule } from "./model.ts";
import { bandsOf, endsOf, similarity } from "./sketch.ts";

/** An entry with the finding that it stands for today, if there is one. */
export interface Pair {
  entry: Entry;
  finding: Finding | undefined;
  /** Further findings that were split off the same subject. */
  pieces: Finding[];
}

/** One rule's view of an observation. */
export interface Matcher {
  rule: Rule;
  sketch(finding: Finding): string | undefined;
  exists(file: string): boolean;
}

const MOVED = 0.5;
const SAME_NAMESAKE = 0.2;

// Bounds the work where very many subjects look alike. Any of them is then as good a match as another.
const CANDIDATES_PER_BAND = 64;

function byKeyAndValue(a: Entry | Finding, b: Entry | Finding): number {
  return byKey(a, b) || byCodePoint(canonical(a.value), canonical(b.value));
}

/** Wherever there is a choice, both sides are put in a total order, so that the order of discovery never matters. */
export function orderedPairs(pairs: Pair[]): Pair[] {
  return pairs.toSorted(
    ({ entry: a }, { entry: b }) => byKeyAndValue(a, b) || byCodePoint(a.sketch ?? "", b.sketch ?? ""),
  );
}

export function orderedFindings(findings: Iterable<Finding>): Finding[] {
  return [...findings].toSorted((a, b) => byKeyAndValue(a, b) || a.line - b.line);
}

function settle(pair: Pair, finding: Finding, free: Set<Finding>): void {
  pair.finding = finding;
  free.delete(finding);
}

function unsettled(pairs: Pair[]): Pair[] {
  return pairs.filter((pair) => !pair.finding);
}

/** Pairs those whose value and content are both unchanged, in the order given. */
function pairIdentical(pairs: Pair[], findings: Finding[], free: Set<Finding>, matcher: Matcher): void {
  const twins = groupBy(findings.toReversed(), (finding) => canonical(finding.value) + (matcher.sketch(finding) ?? ""));
  for (const pair of pairs) {
    const twin = twins.get(canonical(pair.entry.value) + (pair.entry.sketch ?? ""))?.pop();
    if (twin) settle(pair, twin, free);
  }
}

function mayShare(entry: Entry, finding: Finding, matcher: Matcher): boolean {
  if (!finding.ambiguous || entry.sketch === undefined) return true;
  return similarity(entry.sketch, matcher.sketch(finding) ?? entry.sketch) >= SAME_NAMESAKE;
}

/** Among identical subjects the worst finding takes the worst entry, which passes if any pairing does. */
function pairNamesakes(pairs: Pair[], findings: Finding[], free: Set<Finding>, matcher: Matcher): void {
  const { rule } = matcher;
  if (pairs.length !== findings.length || findings.some(({ ambiguous }) => ambiguous)) {
    pairIdentical(pairs, findings, free, matcher);
  }
  const waiting = unsettled(pairs).toSorted((a, b) => rule.compare(b.entry.value, a.entry.value));
  const worstFirst = findings.filter((finding) => free.has(finding)).toSorted((a, b) => rule.compare(a.value, b.value));
  for (const finding of worstFirst) {
    const at = waiting.findLastIndex(({ entry }) => mayShare(entry, finding, matcher));
    if (at >= 0) settle(waiting.splice(at, 1)[0]!, finding, free);
  }
}

/** Settles the pairs whose key is among the free findings, and takes those findings out of `free`. */
export function pairByKey(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  const findings = groupBy(free, keyOf);
  for (const [key, group] of groupBy(unsettled(pairs), ({ entry }) => keyOf(entry))) {
    const found = findings.get(key);
    if (!found) continue;
    if (group.length === 1 && found.length === 1 && !found[0]!.ambiguous) settle(group[0]!, found[0]!, free);
    else pairNamesakes(orderedPairs(group), orderedFindings(found), free, matcher);
  }
}

function likeness(entry: Entry, finding: Finding, matcher: Matcher): number {
  const now = matcher.sketch(finding) ?? "";
  if (!matcher.rule.edge) return similarity(entry.sketch ?? "", now);
  const before = endsOf(entry.sketch ?? "");
  const after = endsOf(now);
  const end = (side: number, from: string, to: string): number => {
    if (from === to) return 1;
    return matcher.exists(from) ? 0 : similarity(before[side] ?? "", after[side] ?? "");
  };
  return Math.min(end(0, entry.file, finding.file), end(1, entry.subject, finding.subject));
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Pairs what kept its content and one of its names, which settles a renamed folder in linear time. */
function pairUnedited(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  for (const nameOf of [(key: Entry | Finding) => baseName(key.file) + baseName(key.subject), () => ""]) {
    const signature = (key: Entry | Finding, sketch = ""): string => nameOf(key) + canonical(key.value) + sketch;
    const twins = groupBy([...free].toReversed(), (finding) => signature(finding, matcher.sketch(finding)));
    for (const pair of unsettled(pairs)) {
      const group = twins.get(signature(pair.entry, pair.entry.sketch));
      const twin = group?.at(-1);
      if (twin && likeness(pair.entry, twin, matcher) >= MOVED) settle(pair, group!.pop()!, free);
    }
  }
}

function pairEdited(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  const index = new Map<string, Finding[]>();
  for (const finding of free) for (const band of bandsOf(matcher.sketch(finding) ?? "")) addTo(index, band, finding);
  const offers = unsettled(pairs).flatMap((pair) => {
    const near = bandsOf(pair.entry.sketch ?? "").flatMap(
      (band) => index.get(band)?.slice(0, CANDIDATES_PER_BAND) ?? [],
    );
    const scored = [...new Set(near)].map((finding) => ({
      pair,
      finding,
      score: likeness(pair.entry, finding, matcher),
    }));
    return scored.filter(({ score }) => score >= MOVED);
  });
  const keptName = ({ pair, finding }: (typeof offers)[number]): number =>
    Number(pair.entry.subject === finding.subject);
  offers.sort((a, b) => keptName(b) - keptName(a) || b.score - a.score || byKey(a.finding, b.finding));
  for (const { pair, finding } of offers) if (!pair.finding && free.has(finding)) settle(pair, finding, free);
}

/** Settles the pairs whose content is found under another key. */
export function pairMoved(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  const sketched = orderedPairs(unsettled(pairs).filter(({ entry }) => entry.sketch !== undefined));
  for (const [variant, group] of groupBy(sketched, ({ entry }) => entry.variant)) {
    const candidates = new Set(orderedFindings(free).filter((finding) => finding.variant === variant));
    pairUnedited(group, candidates, matcher);
    pairEdited(group, candidates, matcher);
    for (const { finding } of group) if (finding) free.delete(finding);
  }
}
