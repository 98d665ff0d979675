import { groupBy } from "../groups.ts";
import { sameJson } from "../json.ts";
import { judge, type Movement } from "./judge.ts";
import { keyOf, type Entry, type Finding, type Observation, type Rule } from "./model.ts";

/** An entry, seen as the finding that it claims to stand for. */
interface Claim extends Finding {
  sketch: string | undefined;
}

/** The rules with no slack, for comparing what was recorded rather than what was measured. */
export function withoutSlack(rules: Rule[]): Rule[] {
  return rules.map((rule) => ({ ...rule, tolerates: () => false }));
}

/** A judged claim as the entry that it was made from. */
export function entryOfClaim(claim: Finding): Entry {
  const { rule, file, subject, variant, value, sketch } = claim as Claim;
  return { rule, file, subject, variant, value, sketch };
}

/** Judges one baseline's entries against another's. `seen` lends them the lines and limits of today's findings. */
export function judgeEntries(before: Entry[], after: Entry[], rules: Rule[], seen?: Observation): Movement[] {
  const findings = groupBy(seen?.findings ?? [], keyOf);
  const names = new Set(rules.map(({ name }) => name));
  const claims = after
    .filter(({ rule }) => names.has(rule))
    .map((entry): Claim => {
      const { line = 1, limit } = findings.get(keyOf(entry))?.[0] ?? {};
      return {
        ...entry,
        sketch: entry.sketch,
        line,
        limit,
        message: `the baseline accepts ${JSON.stringify(entry.value)} for ${entry.subject}`,
      };
    });
  const observation: Observation<Claim> = {
    findings: claims,
    inScope: () => true,
    sketch: ({ sketch }) => sketch,
    exists: (file) => seen?.exists?.(file) ?? false,
  };
  return judge(before, observation, withoutSlack(rules));
}

/** The entries that differ from the base's and that their rule finds unbacked, each as a finding. */
export function overstatedEntries(before: Entry[], after: Entry[], rules: Rule[], seen: Observation): Finding[] {
  const wary = new Map(rules.filter((rule) => rule.overstates).map((rule) => [rule.name, rule]));
  const byKey = <T extends Entry | Finding>(all: T[]): Map<string, T> =>
    new Map(all.filter(({ rule }) => wary.has(rule)).map((each) => [keyOf(each), each]));
  const [earlier, findings] = [byKey(before), byKey(seen.findings)];
  return [...byKey(after)].flatMap(([key, { rule, value }]) => {
    const finding = findings.get(key);
    const atBase = earlier.get(key)?.value;
    if (!finding || sameJson(atBase, value) || !wary.get(rule)!.overstates!(value, finding.value, atBase)) return [];
    const spell = finding.spell ?? JSON.stringify;
    const message = `the baseline has ${spell(value)}, which this run (${spell(finding.value)}) does not back`;
    return [{ ...finding, value, message, related: undefined }];
  });
}
