import { groupBy } from "../groups.ts";
import type { Answer, Gate } from "../gate.ts";
import type { JsonObject } from "../json.ts";
import { isSettingWidening, keyOf, type EntryWidening } from "../ratchet/model.ts";
import { locatedLine } from "../report/text.ts";
import { plural } from "../text.ts";
import { byPlace, describeFinding } from "./describe.ts";
import type { Flags } from "./flags.ts";
import { GateRun } from "./gate-run.ts";
import { Selection } from "./narrowing.ts";
import type { Session } from "./session.ts";

/** The accepted findings at today's lines, worst first. */
export async function listAccepted(gate: Gate, session: Session, flags: Flags): Promise<Answer> {
  const run = await GateRun.open(gate, session, await Selection.of(flags, session));
  const rules = new Map(run.policy.rules.map((rule) => [rule.name, rule]));
  run.selection.checkRules([...rules.keys()]);
  await run.isSelected();
  run.selection.checkPaths();
  const { baseline } = run.stored();
  const records = (baseline?.widenings ?? []).filter((record): record is EntryWidening => !isSettingWidening(record));
  const reasons = groupBy(records, keyOf);
  const selects = run.selection.keyTest(run.policy.rules);
  const accepted = (await run.review(baseline)).movements.flatMap(({ entry, splitFrom, finding }) => {
    const origin = entry ?? splitFrom;
    if (!origin || !finding || finding.exemption || !selects(finding)) return [];
    const severity = rules.get(finding.rule)!.severity?.(finding.value, finding.limit) ?? 0;
    const reason = reasons.get(keyOf(origin))?.at(-1)?.reason;
    return [{ severity, row: { ...describeFinding(finding), accepted: origin.value, reason } }];
  });
  const rows = accepted.toSorted((a, b) => b.severity - a.severity || byPlace(a.row, b.row)).map(({ row }) => row);
  const counts = [...groupBy(rows, ({ rule }) => rule)].map(([rule, same]) => `${same.length} ${rule}`);
  const lines = rows.map((row) => locatedLine(row) + (row.reason ? ` (accepted: ${row.reason})` : ""));
  const total = `${plural(rows.length, "accepted finding")}${rows.length > 0 ? `: ${counts.join(", ")}` : ""}`;
  return { data: { gate: gate.name, findings: rows as JsonObject[] }, lines: [...lines, total] };
}
