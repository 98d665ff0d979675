import { groupBy } from "../groups.ts";
import { byCodePoint, canonical } from "../json.ts";
import { byKey, keyOf, type Entry, type Finding, type Rule } from "./model.ts";
import { similarity } from "./sketch.ts";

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

const SAME_NAMESAKE = 0.2;

function byKeyAndValue(a: Entry | Finding, b: Entry | Finding): number {
  return byKey(a, b) || byCodePoint(canonical(a.value), canonical(b.value));
}

/** Wherever there is a choice, both sides are put in a total order, so that the order of discovery never matters. */
export function orderedPairs(pairs: Pair[]): Pair[] {
  return pairs.toSorted(
    ({ entry: a }, { entry: b }) => byKeyAndValue(a, b) || byCodePoint(a.sketch ?? "", b.sketch ?? ""),
  );
}

/** The other side of `orderedPairs`. */
export function orderedFindings(findings: Iterable<Finding>): Finding[] {
  return [...findings].toSorted((a, b) => byKeyAndValue(a, b) || a.line - b.line);
}

/** Gives a pair its finding, which no other can then have. */
export function settle(pair: Pair, finding: Finding, free: Set<Finding>): void {
  pair.finding = finding;
  free.delete(finding);
}

/** The pairs that have no finding yet. */
export function unsettled(pairs: Pair[]): Pair[] {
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
