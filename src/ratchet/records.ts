import { groupBy } from "../groups.ts";
import { sameJson } from "../json.ts";
import type { Movement } from "./judge.ts";
import {
  isSettingWidening,
  keyOf,
  pickKey,
  ruleOf,
  type Baseline,
  type Entry,
  type EntryWidening,
  type Key,
  type SettingWidening,
  type Widening,
} from "./model.ts";
import type { Policy } from "./review.ts";
import { looserSettings, withSetting, type SettingChange } from "./settings.ts";

/** What the records are held against. */
export interface Aftermath {
  policy: Policy;
  entries: Entry[];
  /** The keys that changed, from and to. */
  moves: [Key, Key][];
  stillExempt(key: Key): boolean;
}

/** Taking a gate out of the config, as a change of settings. */
export const REMOVAL: SettingChange = { setting: ["(gate)"], from: "on", to: "off", tighter: false };

/** Whether a record is that of the gate's removal. */
export function isRemoval(record: Widening): boolean {
  return isSettingWidening(record) && sameJson(record.setting, REMOVAL.setting);
}

/** The record that accepts a change. */
export function recordOf(change: Movement | SettingChange, reason: string): Widening {
  if ("setting" in change) return { setting: change.setting, from: change.from, to: change.to, reason };
  const { entry, finding } = change;
  return {
    ...pickKey((finding ?? entry)!),
    from: entry?.value,
    to: finding?.value,
    exemption: finding?.exemption,
    reason,
  };
}

/** Records a gate's removal. Its entries stay, so that putting the gate back is no fresh start. */
export function retire(baseline: Baseline, reason: string): Baseline {
  return { ...baseline, widenings: [...baseline.widenings, recordOf(REMOVAL, reason)] };
}

/** Whether the setting is still looser than it was before the record. */
function stillLoosened({ setting, from }: SettingWidening, { settings, proofs }: Policy): boolean {
  return looserSettings(withSetting(settings, setting, from), settings, proofs).length > 0;
}

/** Keeps the records whose debt remains, under the key that it has now. */
export function remainingRecords(records: Widening[], { policy, entries, moves, stillExempt }: Aftermath): Widening[] {
  if (records.length === 0) return [];
  const recorded = groupBy(entries, keyOf);
  const heirs = groupBy(moves, ([from]) => keyOf(from));
  const remains = (record: EntryWidening): boolean => {
    if (record.exemption) return stillExempt(record);
    if (record.to === undefined) return true;
    const rule = ruleOf(record, policy.rules);
    const isRepaid = ({ value }: Entry): boolean =>
      record.from !== undefined && rule !== undefined && rule.compare(record.from, value) <= 0;
    return !(recorded.get(keyOf(record)) ?? []).every(isRepaid);
  };
  return records.flatMap((record): Widening[] => {
    if (isSettingWidening(record)) return stillLoosened(record, policy) ? [record] : [];
    return [record, ...(heirs.get(keyOf(record)) ?? []).map(([, to]) => ({ ...record, ...pickKey(to) }))].filter(
      remains,
    );
  });
}
