import { groupBy } from "../groups.ts";
import { sameJson } from "../json.ts";
import { wideningLine } from "./format.ts";
import type { Movement } from "./judge.ts";
import {
  isSettingWidening,
  keyOf,
  pickKey,
  ruleOf,
  type Baseline,
  type EntryWidening,
  type Finding,
  type SettingWidening,
} from "./model.ts";
import type { Policy } from "./review.ts";
import { looserSettings, withSetting, type SettingChange } from "./settings.ts";

/** Finds the reason for a loosening, among the records that a head has and its base has not. */
export class Reasons {
  readonly #base: Baseline;
  readonly #policy: Policy;
  readonly #old: Set<string>;
  readonly #ofEntries: Map<string, EntryWidening[]>;
  readonly #ofSettings: SettingWidening[];

  constructor(base: Baseline, head: Baseline | undefined, policy: Policy) {
    this.#base = base;
    this.#policy = policy;
    this.#old = new Set(base.widenings.map(wideningLine));
    const fresh = (head?.widenings ?? []).filter((record) => !this.#old.has(wideningLine(record)));
    this.#ofEntries = groupBy(
      fresh.filter((record): record is EntryWidening => !isSettingWidening(record)),
      keyOf,
    );
    this.#ofSettings = fresh.filter(isSettingWidening);
  }

  /** The record must allow at least as much as the movement needs. */
  forMovement({ entry, finding }: Movement): string | undefined {
    const key = (finding ?? entry)!;
    const rule = ruleOf(key, this.#policy.rules)!;
    const reaches = ({ to, exemption }: EntryWidening): boolean => {
      if (!finding || to === undefined) return !finding && to === undefined;
      if (finding.exemption || exemption) return Boolean(finding.exemption && exemption);
      return rule.compare(to, finding.value) <= 0 || Boolean(rule.tolerates?.(to, finding.value));
    };
    // A record that only followed its entry to another key is not new.
    const followed = (record: EntryWidening): boolean =>
      entry !== undefined && this.#old.has(wideningLine({ ...record, ...pickKey(entry) }));
    return this.#ofEntries.get(keyOf(key))?.find((record) => reaches(record) && !followed(record))?.reason;
  }

  /** For an entry that nothing backs, only a record of that very value will do, since `compare` cannot tell them apart. */
  forValue(claim: Finding): string | undefined {
    return this.#ofEntries.get(keyOf(claim))?.find(({ to }) => sameJson(to, claim.value))?.reason;
  }

  /** The setting must be no looser than the record left it. */
  forSetting(change: SettingChange): string | undefined {
    const { settings, proofs } = this.#policy;
    const overlaps = ({ setting }: SettingChange): boolean => {
      const shared = Math.min(setting.length, change.setting.length);
      return sameJson(setting.slice(0, shared), change.setting.slice(0, shared));
    };
    const reaches = ({ setting, to }: SettingWidening): boolean =>
      !looserSettings(withSetting(this.#base.settings, setting, to), settings, proofs).some(overlaps);
    return this.#ofSettings.find(reaches)?.reason;
  }
}
