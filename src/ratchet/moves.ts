import { groupBy } from "../groups.ts";
import { canonical } from "../json.ts";
import { Lookalikes, type Trait } from "./lookalikes.ts";
import { byKey, type Entry, type Finding, type Key } from "./model.ts";
import { orderedFindings, orderedPairs, settle, unsettled, type Matcher, type Pair } from "./pairing.ts";
import { bandsOf, endsOf, similarity } from "./sketch.ts";

/** A finding that a pair could take. */
interface Offer {
  pair: Pair;
  finding: Finding;
  keptName: boolean;
  score: number;
}

const MOVED = 0.5;
const OFFERS_PER_PAIR = 4;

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

/** What a key keeps when its folder is renamed. */
function shortName({ file, subject }: Key): string {
  return baseName(file) + baseName(subject);
}

/** Pairs what kept its content and one of its names, which settles a renamed folder in linear time. */
function pairUnedited(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  for (const nameOf of [shortName, () => ""]) {
    if (free.size === 0) return;
    const signature = (key: Entry | Finding, sketch = ""): string => nameOf(key) + canonical(key.value) + sketch;
    const twins = groupBy([...free].toReversed(), (finding) => signature(finding, matcher.sketch(finding)));
    for (const pair of unsettled(pairs)) {
      const group = twins.get(signature(pair.entry, pair.entry.sketch));
      const twin = group?.at(-1);
      if (twin && likeness(pair.entry, twin, matcher) >= MOVED) settle(pair, group!.pop()!, free);
    }
  }
}

function byMerit(a: Offer, b: Offer): number {
  return Number(b.keptName) - Number(a.keptName) || b.score - a.score || byKey(a.finding, b.finding);
}

/** Lets each pair take the best of its candidates, the best offers first. */
function pairBest(
  pairs: Pair[],
  candidatesOf: (entry: Entry) => Finding[],
  free: Set<Finding>,
  matcher: Matcher,
): void {
  const offersTo = (pair: Pair): Offer[] => {
    const { entry } = pair;
    const offers: Offer[] = [];
    for (const finding of candidatesOf(entry)) {
      const score = free.has(finding) ? likeness(entry, finding, matcher) : 0;
      if (score >= MOVED) offers.push({ pair, finding, keptName: entry.subject === finding.subject, score });
    }
    return offers.toSorted(byMerit).slice(0, OFFERS_PER_PAIR);
  };
  const offers = unsettled(pairs).flatMap(offersTo).toSorted(byMerit);
  for (const { pair, finding } of offers) if (!pair.finding && free.has(finding)) settle(pair, finding, free);
  // Those whose best offers all went to others choose again from what is left.
  for (const pair of unsettled([...new Set(offers.map((offer) => offer.pair))])) {
    const [best] = offersTo(pair);
    if (best) settle(pair, best.finding, free);
  }
}

/** Tries the one finding that has an entry's name before any search by content. */
function pairEdited(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  const named = groupBy(free, shortName);
  const soleNamesake = (entry: Entry): Finding[] => {
    const namesakes = named.get(shortName(entry));
    return namesakes?.length === 1 ? namesakes : [];
  };
  pairBest(pairs, soleNamesake, free, matcher);
  if (pairs.every(({ finding }) => finding)) return;
  const traitsOf = (key: Key, sketch = ""): Trait[] => [shortName(key), ...bandsOf(sketch)];
  const index = new Lookalikes([...free], free, (finding) => traitsOf(finding, matcher.sketch(finding)));
  pairBest(pairs, (entry) => index.nearest(traitsOf(entry, entry.sketch)), free, matcher);
}

/** Settles the pairs whose content is found under another key. */
export function pairMoved(pairs: Pair[], free: Set<Finding>, matcher: Matcher): void {
  const sketched = orderedPairs(unsettled(pairs).filter(({ entry }) => entry.sketch !== undefined));
  const freeOf = groupBy(free, ({ variant }) => variant);
  for (const [variant, group] of groupBy(sketched, ({ entry }) => entry.variant)) {
    const candidates = new Set(orderedFindings(freeOf.get(variant) ?? []));
    pairUnedited(group, candidates, matcher);
    pairEdited(group, candidates, matcher);
    for (const { finding } of group) if (finding) free.delete(finding);
  }
}
