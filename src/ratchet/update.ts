import { groupBy } from "../groups.ts";
import { sameJson } from "../json.ts";
import type { Movement } from "./judge.ts";
import {
  isSettingWidening,
  keyOf,
  pickKey,
  type Baseline,
  type Entry,
  type EntryWidening,
  type Key,
  type SettingWidening,
  type Widening,
} from "./model.ts";
import { versionsOf, type Policy, type Reading, type Review } from "./review.ts";
import { compareSettings, withSetting } from "./settings.ts";

/** Which part of a review an update records, and the reason for whatever in it is a widening. */
export interface Acceptance {
  /** Absent for a whole update. A narrowed one leaves the other entries and the settings as they are. */
  covers?: ((movement: Movement) => boolean) | undefined;
  reason?: string | undefined;
}

/** Taking a gate out of the config, as a change of settings. */
export const REMOVAL = { setting: ["(gate)"], from: "on", to: "off" };

function isRemoval(record: Widening): boolean {
  return isSettingWidening(record) && sameJson(record.setting, REMOVAL.setting);
}

/** Whether a baseline records that its gate was taken out. */
export function isRetired({ widenings }: Baseline): boolean {
  return widenings.some(isRemoval);
}

/** Records a gate's removal. Its entries stay, so that putting the gate back is no fresh start. */
export function retire(baseline: Baseline, reason: string): Baseline {
  return { ...baseline, widenings: [...baseline.widenings, { ...REMOVAL, reason }] };
}

function entryAfter({ change, needs, entry, finding }: Movement, { policy, observation }: Reading): Entry | undefined {
  if (change === "same") return entry;
  if (!finding || finding.exemption) return undefined;
  const rule = policy.rules.find(({ name }) => name === finding.rule)!;
  // A move within the slack keeps the recorded value, or small steps would add up.
  const withinSlack = entry && needs === "nothing" && rule.compare(entry.value, finding.value) > 0;
  return {
    ...pickKey(finding),
    value: withinSlack ? entry.value : finding.value,
    sketch: observation.sketch?.(finding),
  };
}

function wideningOf({ entry, finding }: Movement, reason: string): EntryWidening {
  const key = pickKey((finding ?? entry)!);
  return { ...key, from: entry?.value, to: finding?.value, exemption: finding?.exemption, reason };
}

/** Whether the setting is still looser than it was before the record. */
function stillLoosened({ setting, from }: SettingWidening, { settings, proofs }: Policy): boolean {
  return compareSettings(withSetting(settings, setting, from), settings, proofs).some(({ tighter }) => !tighter);
}

/** Keeps the records whose debt remains, under the key that it has now. */
function remainingRecords(
  records: EntryWidening[],
  moves: [Key, Key][],
  entries: Entry[],
  reading: Reading,
): Widening[] {
  if (records.length === 0) return [];
  const { policy, observation } = reading;
  const recorded = groupBy(entries, keyOf);
  const exempt = new Set(records.some(({ exemption }) => exemption) ? observation.exempt?.().map(keyOf) : []);
  const heirs = groupBy(moves, ([from]) => keyOf(from));
  const remains = (record: EntryWidening): boolean => {
    const rule = policy.rules.find(({ name }) => name === record.rule);
    const held = recorded.get(keyOf(record)) ?? [];
    if (record.exemption) return exempt.has(keyOf(record)) || !observation.inScope(record);
    if (record.to === undefined) return true;
    return held.some(({ value }) => record.from === undefined || !rule || rule.compare(record.from, value) > 0);
  };
  return records
    .flatMap((record) => [record, ...(heirs.get(keyOf(record)) ?? []).map(([, to]) => ({ ...record, ...pickKey(to) }))])
    .filter(remains);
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
  const moves = covered.flatMap(({ entry, splitFrom, finding }): [Key, Key][] => {
    const origin = entry ?? splitFrom;
    return origin && finding && keyOf(origin) !== keyOf(finding) ? [[origin, finding]] : [];
  });
  const records = before?.widenings ?? [];
  const restored = new Set(covered.flatMap(({ change, finding }) => (change === "new" ? [keyOf(finding!)] : [])));
  const entryRecords = records
    .filter((record): record is EntryWidening => !isSettingWidening(record))
    .filter((record) => record.to !== undefined || !restored.has(keyOf(record)));
  const widenings = remainingRecords(entryRecords, moves, entries, reading);
  if (reason !== undefined) {
    for (const movement of covered) if (movement.needs === "widen") widenings.push(wideningOf(movement, reason));
  }
  const settingRecords = records.filter(isSettingWidening);
  if (covers && before) return { ...before, entries, widenings: [...widenings, ...settingRecords] };

  widenings.push(...settingRecords.filter((record) => !isRemoval(record) && stillLoosened(record, policy)));
  for (const { setting, from, to, tighter } of found.settings) {
    if (!tighter && reason !== undefined) widenings.push({ setting, from, to, reason });
  }
  return { gate: policy.gate, rules: versionsOf(policy.rules), settings: policy.settings, entries, widenings };
}
