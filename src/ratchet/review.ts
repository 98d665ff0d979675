import { PawlError } from "../errors.ts";
import { canonical, sameJson, type JsonObject } from "../json.ts";
import { judge, type Movement } from "./judge.ts";
import { keyOf, type Baseline, type Observation, type Rule } from "./model.ts";
import { compareSettings, type Proofs, type SettingChange } from "./settings.ts";

/** The rules and settings in force. */
export interface Policy {
  gate: string;
  rules: Rule[];
  settings: JsonObject;
  proofs: Proofs;
}

/** An observation with the policy that it was made under. */
export interface Reading {
  policy: Policy;
  observation: Observation;
}

/** Everything that differs between a baseline and a reading. */
export interface Review {
  movements: Movement[];
  settings: SettingChange[];
}

/** Measures again under recorded settings, or gives nothing where the gate cannot. */
export type Recall = (settings: JsonObject) => Promise<Reading | undefined>;

/** The version of each rule, as a baseline records it. */
export function versionsOf(rules: Rule[]): Record<string, number> {
  return Object.fromEntries(rules.map(({ name, version }) => [name, version]));
}

/** Refuses a baseline whose values its rules cannot have written, or that a newer rule wrote. */
export function checkValues(baseline: Baseline, rules: Rule[], source: string): void {
  for (const rule of rules) {
    if ((baseline.rules[rule.name] ?? 0) > rule.version) {
      throw new PawlError("baseline", `${source} holds a newer version of the rule ${rule.name}; upgrade Pawl`);
    }
    const values = new Set(baseline.entries.filter((entry) => entry.rule === rule.name).map(({ value }) => value));
    for (const value of values) {
      if (rule.value.safeParse(value).success) continue;
      throw new PawlError(
        "baseline",
        `${source} is damaged: ${canonical(value)} is not a value of the rule ${rule.name}`,
      );
    }
  }
}

/**
 * The keys that were worse than the baseline under the recorded settings too, even within their slack.
 * If a lower slack uncovered those, each small step down would let an update record nearly a whole slack of growth.
 */
function refusedBy(earlier: Reading, baseline: Baseline, blocked: Movement[]): Set<string> {
  const now = new Map(blocked.map(({ finding }) => [keyOf(finding!), finding!.value]));
  const refused = judge(baseline.entries, earlier.observation, earlier.policy.rules).filter(
    ({ needs, entry, finding }) =>
      finding &&
      (needs !== "nothing" ||
        (entry && !sameJson(entry.value, finding.value) && sameJson(now.get(keyOf(finding)), finding.value))),
  );
  return new Set(refused.map(({ finding }) => keyOf(finding!)));
}

/** Lets a plain update record the debt that only a new rule, a new version or a changed setting brought to light. */
async function markUncovered(found: Review, baseline: Baseline, policy: Policy, recall: Recall): Promise<void> {
  const renewed = new Set(
    policy.rules.filter(({ name, version }) => baseline.rules[name] !== version).map(({ name }) => name),
  );
  const blocked = found.movements.filter(({ needs, finding }) => needs === "widen" && finding && !finding.exemption);
  const doubtful = blocked.filter(({ finding }) => !renewed.has(finding!.rule));
  const earlier = doubtful.length > 0 && found.settings.length > 0 ? await recall(baseline.settings) : undefined;
  const refused = earlier && refusedBy(earlier, baseline, doubtful);
  const recalled = new Set(earlier?.policy.rules.map(({ name }) => name));
  for (const movement of blocked) {
    const { rule } = movement.finding!;
    if (renewed.has(rule) || (recalled.has(rule) && !refused?.has(keyOf(movement.finding!)))) movement.needs = "update";
  }
}

/** Holds a reading to a baseline. With no baseline there is no allowance, and a plain update records everything. */
export async function review(baseline: Baseline | undefined, reading: Reading, recall: Recall): Promise<Review> {
  const { policy, observation } = reading;
  const held = baseline ?? { gate: policy.gate, rules: {}, settings: policy.settings, entries: [], widenings: [] };
  const found = {
    movements: judge(held.entries, observation, policy.rules),
    settings: compareSettings(held.settings, policy.settings, policy.proofs),
  };
  await markUncovered(found, held, policy, recall);
  return found;
}
