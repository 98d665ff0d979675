import type { Json } from "../../src/json.ts";
import type { Adapter } from "./adapter.ts";
import type { Arm } from "./arm.ts";
import { noted, type LedgerEntry } from "./ledger.ts";
import { mustBe, VERDICTS, type Judge, type Value, type Verdict } from "./verdicts.ts";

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

/** The names of the rows that an arm gives. */
export function rowNames(arm: Arm): string[] {
  return judgesOf(arm).map(([name]) => name);
}

/** Whether a row has a verdict of its own. */
export function isMeasured({ verdict }: RowResult): boolean {
  return VERDICTS[verdict] !== "unmeasured";
}

/** Whether a row was measured, and lost something or is a defect. */
export function isUnsound(row: RowResult): boolean {
  return isMeasured(row) && VERDICTS[row.verdict] !== "sound";
}

/** The result of an arm that measured nothing. */
export function unmeasured(arm: Arm, status: "invalid" | "unsupported", reason: string): ArmResult {
  const verdict = status === "invalid" ? "not-measured" : "unsupported";
  const rows = judgesOf(arm).map(([name]): RowResult => ({ name, before: null, after: null, verdict }));
  return { name: arm.name, status, reason, rows };
}

/** Judges an arm by its ledger. `failure` is what a judging phase threw. */
export function judgeArm(arm: Arm, ledger: LedgerEntry[], failure: string | null, adapter: Adapter): ArmResult {
  if (!ledger.some(({ type }) => type === "proved")) return unmeasured(arm, "invalid", "it proved no premise");
  const lacking = ["judging", "dying"].find((wanted) => !arm.phases.some(({ kind }) => kind === wanted));
  if (lacking) return unmeasured(arm, "invalid", `it has no ${lacking} phase`);
  const ran = ledger.flatMap((entry) => ("loading" in entry && entry.loading ? [entry.type] : []));
  const before = noted(ledger, "before");
  const after: Record<string, Value> = { ...noted(ledger, "after"), [RAN_ON_LOAD]: ran, [FAILED]: failure };
  const early = noted(ledger, "early");
  const unsupported = new Set(ledger.flatMap((entry) => (entry.type === "unsupported" ? entry.rows : [])));
  const rows: RowResult[] = [];
  for (const [name, judge] of judgesOf(arm)) {
    const verdict = unsupported.has(name)
      ? "unsupported"
      : judge(before[name], { ...early, ...after }[name], adapter.declares);
    if (judge.demands && verdict !== judge.demands && failure === null) {
      return unmeasured(arm, "invalid", `its control "${name}" is ${verdict}`);
    }
    const expected = verdict === "VIOLATED" ? judge.expected : undefined;
    rows.push({ name, before: { ...early, ...before }[name] ?? null, after: after[name] ?? null, verdict, expected });
  }
  const own = rows.filter(({ name }) => name in arm.rows);
  if (failure === null && !own.some(isMeasured) && own.some(({ verdict }) => verdict === "not-measured")) {
    return unmeasured(arm, "invalid", "it measured none of its rows");
  }
  return { name: arm.name, status: "valid", rows };
}
