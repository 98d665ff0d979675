import type { Movement } from "./judge.ts";
import {
  entryOf,
  isSettingWidening,
  keyOf,
  ruleOf,
  type Baseline,
  type Entry,
  type Key,
  type Widening,
} from "./model.ts";
import { isRemoval, recordOf, remainingRecords } from "./records.ts";
import { versionsOf, type Reading, type Review } from "./review.ts";

/** Which part of a review an update records, and the reason for whatever in it is a widening. */
export interface Acceptance {
  /** Absent for a whole update. A narrowed one leaves the other entries and the settings as they are. */
  covers?: ((movement: Movement) => boolean) | undefined;
  reason?: string | undefined;
}

function entryAfter({ change, needs, entry, finding }: Movement, { policy, observation }: Reading): Entry | undefined {
  if (change === "same") return entry;
  if (!finding || finding.exemption) return undefined;
  const rule = ruleOf(finding, policy.rules)!;
  // A move within the slack keeps the recorded value, or small steps would add up.
  const withinSlack = entry && needs === "nothing" && rule.compare(entry.value, finding.value) > 0;
  return { ...entryOf(finding, observation), ...(withinSlack && { value: entry.value }) };
}

function carriedRecords(
  records: Widening[],
  covered: Movement[],
  entries: Entry[],
  { policy, observation }: Reading,
): Widening[] {
  const moves = covered.flatMap(({ entry, splitFrom, finding }): [Key, Key][] => {
    const origin = entry ?? splitFrom;
    return origin && finding && keyOf(origin) !== keyOf(finding) ? [[origin, finding]] : [];
  });
  let exempt: Set<string> | undefined;
  const stillExempt = (key: Key): boolean =>
    (exempt ??= new Set(observation.exempt?.().map(keyOf))).has(keyOf(key)) ||
    observation.exemptFiles?.has(key.file) ||
    !observation.inScope(key);
  const added = new Set(covered.flatMap(({ change, finding }) => (change === "new" ? [keyOf(finding!)] : [])));
  const isRestored = (record: Widening): boolean =>
    isSettingWidening(record) ? isRemoval(record) : record.to === undefined && added.has(keyOf(record));
  return remainingRecords(
    records.filter((record) => !isRestored(record)),
    { policy, entries, moves, stillExempt },
  );
}

/** The baseline that an update would write. The caller has made sure that what it covers may be accepted. */
export function nextBaseline(
  before: Baseline | undefined,
  found: Review,
  reading: Reading,
  accept: Acceptance,
): Baseline {
  const { policy } = reading;
  const { covers, reason } = accept;
  const covered = found.movements.filter((movement) => covers?.(movement) ?? true);
  const untouched = covers ? found.movements.filter((movement) => !covers(movement)) : [];
  const entries = [
    ...covered.map((movement) => entryAfter(movement, reading)),
    ...untouched.map(({ entry }) => entry),
  ].filter((entry) => entry !== undefined);
  const { rules, settings } =
    covers && before ? before : { rules: versionsOf(policy.rules), settings: policy.settings };
  const widened = [
    ...covered.filter(({ needs }) => needs === "widen"),
    ...found.settings.filter(({ tighter }) => !tighter),
  ];
  const widenings = [
    ...carriedRecords(before?.widenings ?? [], covered, entries, { ...reading, policy: { ...policy, settings } }),
    ...(reason === undefined ? [] : widened.map((change) => recordOf(change, reason))),
  ];
  return { gate: policy.gate, rules, settings, entries, widenings };
}
