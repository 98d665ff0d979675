import { groupBy } from "../groups.ts";
import { judgeEntries, overstatedEntries, withoutSlack } from "./claims.ts";
import { judge, type Movement } from "./judge.ts";
import { entryOf, keyOf, ruleOf, type Baseline, type Entry, type Finding, type Rule } from "./model.ts";
import { Reasons } from "./reasons.ts";
import { review, type Policy, type Reading, type Recall } from "./review.ts";
import { looserSettings, type SettingChange } from "./settings.ts";

/** A gate at the merge base. */
export interface Base {
  /** Its baseline, with the settings that its config had in force. */
  baseline: Baseline;
  /** The rules' versions as they were recorded there. */
  versions: Baseline["rules"];
  /** Its files, measured. Only a source gate has this. */
  reading: Reading | undefined;
}

/** Something that is looser than at the base, with what excuses it. */
export interface Loosening {
  change: Movement | SettingChange;
  /** The reason in a record that the base does not have. */
  reason?: string | undefined;
  /** A new rule or a tighter setting brought it to light. */
  uncovered?: boolean;
}

/** How a head stands to its base. */
export interface BaseReview {
  loosenings: Loosening[];
  /** The given findings that failed at the base already, and are no worse now. */
  inherited(failing: Finding[]): Set<Finding>;
}

/** The base's entries as an update there would have left them, and the findings that failed there. */
function heldAt({ baseline, reading }: Base): { allowance: Entry[]; failures: () => Entry[] } {
  if (!reading) return { allowance: baseline.entries, failures: () => [] };
  const { policy, observation } = reading;
  const rules = new Map(policy.rules.map((rule) => [rule.name, rule]));
  const measured = groupBy(baseline.entries, ({ rule }) => rules.has(rule));
  const movements = judge(measured.get(true) ?? [], observation, policy.rules);
  const recorded = (finding: Finding): Entry => entryOf(finding, observation);
  const allowance = movements.flatMap(({ change, needs, entry, finding }): Entry[] => {
    if (needs !== "nothing" || change === "same") return entry ? [entry] : [];
    if (!finding || !entry) return finding ? [recorded(finding)] : [];
    const value = rules.get(entry.rule)!.compare(entry.value, finding.value) > 0 ? entry.value : finding.value;
    return [{ ...(change === "moved" ? recorded(finding) : entry), value }];
  });
  const failures = (): Entry[] =>
    movements.flatMap(({ needs, finding }) => (needs !== "nothing" && finding ? [recorded(finding)] : []));
  return { allowance: [...allowance, ...(measured.get(false) ?? [])], failures };
}

/** Entries that allow more than the base's did, and more than a finding that is judged in its own right. */
function looserEntries(
  base: Baseline,
  head: Baseline | undefined,
  { policy, observation }: Reading,
  judged: Movement[],
): Movement[] {
  const after = head?.entries ?? [];
  if (base.entries === after) return [];
  const rules = policy.rules.filter(({ name }) => Object.hasOwn(base.rules, name));
  const accounted = groupBy(
    judged.filter(({ change }) => change !== "same" && change !== "better"),
    ({ entry, finding }) => keyOf((finding ?? entry)!),
  );
  return judgeEntries(base.entries, after, rules, observation).filter(({ needs, entry, finding: claim }) => {
    if (needs !== "widen") return false;
    const others = accounted.get(keyOf((claim ?? entry)!)) ?? [];
    const rule = ruleOf((claim ?? entry)!, rules)!;
    // A move within the slack passes as a finding, but its entry may not rise with it.
    const stands = (other: Movement): boolean =>
      claim && other.finding
        ? rule.compare(
            claim.value,
            other.needs === "nothing" && other.entry ? other.entry.value : other.finding.value,
          ) >= 0
        : !claim && !other.finding;
    const at = others.findIndex(stands);
    return others.splice(at, at < 0 ? 0 : 1).length === 0;
  });
}

/** A rule whose recorded version fell would pass for a new one, and let the next update record anything. */
function olderVersions({ versions }: Base, head: Baseline | undefined, { rules }: Policy): Loosening[] {
  return rules
    .filter(({ name }) => head && (head.rules[name] ?? 0) < (versions[name] ?? 0))
    .map(({ name }) => ({
      change: { setting: ["(version)", name], from: versions[name], to: head!.rules[name], tighter: false },
    }));
}

/** The findings in files that were judged at the base and have made themselves exempt since. */
function escapes(base: Base, { observation }: Reading, judged: Movement[]): Movement[] {
  const before = new Set(base.reading?.observation.files);
  const escaped = new Set([...(observation.exemptFiles?.keys() ?? [])].filter((file) => before.has(file)));
  if (escaped.size === 0) return [];
  const known = new Set(judged.map(({ finding }) => finding));
  const hidden = observation.exempt?.().filter((finding) => escaped.has(finding.file) && !known.has(finding)) ?? [];
  return hidden.map((finding) => ({ change: "new", needs: "widen", finding }));
}

/** Holds a head's findings, baseline and settings to those of its base. */
export async function reviewBase(
  base: Base,
  head: Baseline | undefined,
  reading: Reading,
  recall: Recall,
): Promise<BaseReview> {
  const { policy, observation } = reading;
  const { allowance, failures } = heldAt(base);
  const { movements } = await review({ ...base.baseline, entries: allowance }, reading, recall);
  const reasons = new Reasons(base.baseline, head, policy);
  const debts = new Set(policy.rules.filter(({ kind }) => kind === "debt").map(({ name }) => name));
  const widened = [
    ...movements.filter(({ needs }) => needs === "widen"),
    ...escapes(base, reading, movements),
    ...looserEntries(base.baseline, head, reading, movements),
  ];
  const unbacked = overstatedEntries(base.baseline.entries, head?.entries ?? [], policy.rules, observation);
  const uncovered = movements.filter(({ needs, finding }) => needs === "update" && debts.has(finding!.rule));
  return {
    loosenings: [
      ...olderVersions(base, head, policy),
      ...looserSettings(base.baseline.settings, policy.settings, policy.proofs).map((change) => ({
        change,
        reason: reasons.forSetting(change),
      })),
      ...widened.map((change) => ({ change, reason: reasons.forMovement(change) })),
      ...unbacked.map((finding): Loosening => ({
        change: { change: "new", needs: "widen", finding },
        reason: reasons.forValue(finding),
      })),
      ...uncovered.map((change) => ({ change, uncovered: true })),
    ],
    inherited(failing) {
      const asDebt = withoutSlack(policy.rules).map((rule): Rule => ({ ...rule, kind: "debt" }));
      const findings = failing.filter(({ exemption }) => !exemption);
      const judged = judge(failures(), { ...observation, findings, exempt: () => [] }, asDebt);
      return new Set(judged.flatMap(({ needs, finding }) => (needs === "nothing" && finding ? [finding] : [])));
    },
  };
}
