import type { Measurement } from "../../src/gate.ts";
import type { Json } from "../../src/json.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import type { Table } from "../../src/report/report.ts";
import type { ArmResult, RowResult } from "./results.ts";
import type { ProbeResult } from "./run.ts";
import type { Shard } from "./selection.ts";
import { VERDICTS } from "./verdicts.ts";

const CELL_WIDTH = 32;

function spelled(value: Json): string {
  if (value === null) return "-";
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.length === 0 ? "none" : value.map(spelled).join(", ");
  return spelled(Object.entries(value).map(([key, member]) => `${key} ${spelled(member ?? null)}`));
}

/** Both ends of a long value stay, since a loss is usually at one of them. */
function cell(value: Json): string {
  const text = spelled(value);
  const half = CELL_WIDTH / 2;
  return text.length <= CELL_WIDTH ? text : `${text.slice(0, half - 1)}…${text.slice(-half)}`;
}

function matrix(adapter: string, arms: ArmResult[]): Table {
  const rows = arms.flatMap((arm) =>
    arm.status === "valid"
      ? arm.rows.map((row, at) => [at === 0 ? arm.name : "", row.name, cell(row.before), cell(row.after), row.verdict])
      : [[arm.name, cell(arm.reason ?? null), "-", "-", arm.status]],
  );
  return { title: `What survives in ${adapter}`, columns: ["Arm", "Row", "Before", "After", "Verdict"], rows };
}

function findingsOf(arm: string, adapter: string, { name, before, after, verdict, expected }: RowResult): Finding[] {
  const wanted = expected === undefined ? "" : `; expected ${spelled(expected)}`;
  const message = `${name}: ${verdict} (before: ${spelled(before)}; after: ${spelled(after)}${wanted})`;
  const row = { rule: "row", file: arm, subject: name, variant: adapter, line: 1, value: verdict, message };
  return VERDICTS[verdict] === "defect" ? [row, { ...row, rule: "defect" }] : [row];
}

function whyUnmeasured(arms: ArmResult[]): string | undefined {
  const invalid = arms.filter(({ status }) => status === "invalid");
  if (invalid.length > 0) return invalid.map(({ name, reason }) => `arm ${name} is invalid: ${reason}`).join("\n");
  return arms.some(({ status }) => status === "valid") ? undefined : "the runtime supports none of these arms";
}

/** A run as the ratchet sees it. Only a whole run can find that a baselined arm is gone. */
export function measurementOf({ adapter, arms, kept }: ProbeResult, isWhole: boolean, shard?: Shard): Measurement {
  const names = arms.map(({ name }) => name);
  const valid = arms.filter(({ status }) => status === "valid");
  const keptTable = kept ? [{ title: "Kept", columns: ["A folder for each arm is in"], rows: [[kept]] }] : [];
  return {
    files: names,
    findings: arms.flatMap((arm) => arm.rows.flatMap((row) => findingsOf(arm.name, adapter, row))),
    inScope: ({ file, variant }) => variant === adapter && (isWhole || names.includes(file)),
    examined: { arms: valid.length, rows: valid.reduce((sum, { rows }) => sum + rows.length, 0) },
    details: { adapter, shard, kept, arms },
    tables: [matrix(adapter, arms), ...keptTable],
    unmeasured: whyUnmeasured(arms),
  };
}
