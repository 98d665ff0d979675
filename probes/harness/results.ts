import type { Json } from "../../src/json.ts";
import type { Arm } from "./arm.ts";
import type { LedgerEntry } from "./ledger.ts";
import { mustBe, type Judge, type Value, type Verdict } from "./verdicts.ts";

/** One line of the matrix. */
export type RowResult = { name: string; before: Json; after: Json; verdict: Verdict; expected?: Json | undefined };

/** What one arm found. An `invalid` arm did not prove its premise, and is never a pass. */
export type ArmResult = {
  name: string;
  status: "valid" | "invalid" | "unsupported";
  /** Why it is not valid. */
  reason?: string | undefined;
  rows: RowResult[];
};

const RAN_ON_LOAD = "ran on load";
const FAILED = "failure after restart";

function judgesOf(arm: Arm): [string, Judge][] {
  return Object.entries({ ...arm.rows, [RAN_ON_LOAD]: mustBe([]), [FAILED]: mustBe(null) });
}

/** The result of an arm that measured nothing. */
export function unmeasured(arm: Arm, status: "invalid" | "unsupported", reason: string): ArmResult {
  const verdict = status === "invalid" ? "not-measured" : "unsupported";
  const rows = judgesOf(arm).map(([name]): RowResult => ({ name, before: null, after: null, verdict }));
  return { name: arm.name, status, reason, rows };
}

function noted(ledger: LedgerEntry[], side: "before" | "after"): Record<string, Value> {
  return Object.assign({}, ...ledger.map((entry) => (entry.type === side ? entry.values : {}))) as Record<
    string,
    Value
  >;
}

/** Judges an arm by its ledger. `failure` is what a judging phase threw. */
export function judgeArm(arm: Arm, ledger: LedgerEntry[], failure: string | null): ArmResult {
  if (!ledger.some(({ type }) => type === "proved")) return unmeasured(arm, "invalid", "it proved no premise");
  if (!arm.phases.some(({ kind }) => kind === "judging")) return unmeasured(arm, "invalid", "it has no judging phase");
  const ran = ledger.flatMap((entry) => ("loading" in entry && entry.loading ? [entry.type] : []));
  const before = noted(ledger, "before");
  const after: Record<string, Value> = { ...noted(ledger, "after"), [RAN_ON_LOAD]: ran, [FAILED]: failure };
  const unsupported = new Set(ledger.flatMap((entry) => (entry.type === "unsupported" ? entry.rows : [])));
  const rows: RowResult[] = [];
  for (const [name, judge] of judgesOf(arm)) {
    const verdict = unsupported.has(name) ? "unsupported" : judge(before[name], after[name]);
    if (judge.demands && verdict !== judge.demands && failure === null) {
      return unmeasured(arm, "invalid", `its control "${name}" is ${verdict}`);
    }
    const expected = verdict === "VIOLATED" ? judge.expected : undefined;
    rows.push({ name, before: before[name] ?? null, after: after[name] ?? null, verdict, expected });
  }
  return { name: arm.name, status: "valid", rows };
}
