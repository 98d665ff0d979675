import { groupBy } from "../groups.ts";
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
