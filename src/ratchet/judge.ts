import { groupBy, memoize } from "../groups.ts";
import { sameJson } from "../json.ts";
import { pickKey, type Entry, type Finding, type Observation, type Rule } from "./model.ts";
import { pairMoved } from "./moves.ts";
import { pairByKey, type Matcher, type Pair } from "./pairing.ts";
import { pairPieces } from "./splits.ts";

/** How a subject differs from the baseline. */
export type Change = "new" | "worse" | "better" | "moved" | "gone";

/**
 * What it takes to accept a change. `nothing` holds as it is. The others fail until a plain `update`,
 * until an update that may `widen`, or until a `fix`.
 */
export type Needs = "nothing" | "update" | "widen" | "fix";

/** What became of one entry, or of one finding that has none. */
export interface Movement {
  /** `same` also covers a value within its slack, and an entry outside the measured scope. */
  change: Change | "same";
  needs: Needs;
  entry?: Entry | undefined;
  finding?: Finding | undefined;
  /** The entry that this finding is a piece of. */
  splitFrom?: Entry | undefined;
}

const UNRECORDED = { debt: "widen", level: "update", absolute: "fix" } as const;

function judgeFound(entry: Entry, finding: Finding, rule: Rule): Movement {
  const order = rule.compare(entry.value, finding.value);
  if (finding.exemption || (order > 0 && !rule.tolerates?.(entry.value, finding.value))) {
    return { change: "worse", needs: "widen", entry, finding };
  }
  const kept = order > 0 || sameJson(entry.value, finding.value) ? "same" : "better";
  const moved = entry.file !== finding.file || entry.subject !== finding.subject;
  return { change: moved ? "moved" : kept, needs: "nothing", entry, finding };
}

function judgePairs(pairs: Pair[], rule: Rule): Movement[] {
  const movements: Movement[] = [];
  for (const { entry, finding, pieces } of pairs) {
    if (finding) movements.push(judgeFound(entry, finding, rule));
    else movements.push({ change: "gone", needs: rule.kind === "level" ? "widen" : "nothing", entry });
    for (const piece of pieces) movements.push({ change: "moved", needs: "nothing", finding: piece, splitFrom: entry });
  }
  return movements;
}

function judgeRule(entries: Entry[], findings: Finding[], matcher: Matcher, observation: Observation): Movement[] {
  const { rule } = matcher;
  const free = new Set(findings);
  const pairs = entries.map((entry): Pair => ({ entry, finding: undefined, pieces: [] }));
  pairByKey(pairs, free, matcher);

  const unseen = new Set(pairs.filter(({ entry, finding }) => !finding && !observation.inScope(entry)));
  const measured = pairs.filter((pair) => !unseen.has(pair));
  pairMoved(measured, free, matcher);
  pairPieces(measured, free, matcher);
  if (measured.some(({ finding }) => !finding)) {
    const exempt = new Set(observation.exempt?.().filter((finding) => finding.rule === rule.name));
    pairByKey(measured, exempt, matcher);
    pairMoved(measured, exempt, matcher);
    // Whatever became of the debt in a file that is now exempt, nothing measures it any more.
    for (const pair of measured) {
      const exemption = pair.finding ? undefined : observation.exemptFiles?.get(pair.entry.file);
      if (exemption)
        pair.finding = {
          ...pickKey(pair.entry),
          line: 1,
          value: pair.entry.value,
          message: `${pair.entry.subject} is no longer judged`,
          exemption,
        };
    }
  }
  for (const pair of measured)
    if (!pair.finding && pair.pieces.length === 0 && observation.mayHide?.(pair.entry)) unseen.add(pair);
  return [
    ...judgePairs(
      measured.filter((pair) => !unseen.has(pair)),
      rule,
    ),
    ...[...unseen].map(({ entry }): Movement => ({ change: "same", needs: "nothing", entry })),
    ...[...free].map((finding): Movement => ({
      change: "new",
      needs: rule.holdsUnrecorded ? "nothing" : UNRECORDED[rule.kind],
      finding,
    })),
  ];
}

/** Accounts for every entry and every reported finding, once each. */
export function judge(entries: Entry[], observation: Observation, rules: Rule[]): Movement[] {
  const entriesOf = groupBy(entries, ({ rule }) => rule);
  const findingsOf = groupBy(observation.findings, ({ rule }) => rule);
  const sketch = memoize((finding: Finding) => observation.sketch?.(finding));
  const exists = (file: string): boolean => observation.exists?.(file) ?? false;
  const judged = rules.flatMap((rule) => {
    const allowed = rule.kind === "absolute" ? [] : (entriesOf.get(rule.name) ?? []);
    if (rule.kind !== "absolute") entriesOf.delete(rule.name);
    const findings = findingsOf.get(rule.name) ?? [];
    findingsOf.delete(rule.name);
    return judgeRule(allowed, findings, { rule, sketch, exists }, observation);
  });
  const [undeclared] = findingsOf.keys();
  if (undeclared !== undefined) throw new Error(`a gate reported the rule "${undeclared}" without declaring it`);
  // Turning a rule off is judged as a change of settings, so its entries simply go.
  const retired = [...entriesOf.values()]
    .flat()
    .map((entry): Movement => ({ change: "gone", needs: "nothing", entry }));
  return [...judged, ...retired];
}
