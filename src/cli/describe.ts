import type { ConfigFile } from "../config/config.ts";
import { byCodePoint } from "../json.ts";
import type { Movement } from "../ratchet/judge.ts";
import { byKey, keyOf, pickKey, type Finding, type Key } from "../ratchet/model.ts";
import type { SettingChange } from "../ratchet/settings.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import type { Moved, ReportedFinding } from "../report/report.ts";
import { changeText, valueText } from "../report/text.ts";

/** The order in which findings are shown. */
export function byPlace(a: Key & { line: number }, b: Key & { line: number }): number {
  return byCodePoint(a.file, b.file) || a.line - b.line || byKey(a, b);
}

/** A finding without what only the ratchet needs. */
export function describeFinding({
  rule,
  file,
  line,
  subject,
  variant,
  value,
  limit,
  message,
  details,
}: Finding): ReportedFinding {
  return { rule, file, line, subject, variant, value, limit: limit ?? null, message, details };
}

function movementMessage({ change, needs, entry, finding }: Movement, origin: Key | undefined): string {
  if (!finding)
    return `${entry!.subject} is ${needs === "nothing" ? "no longer a finding" : "no longer measured"} (was ${valueText(entry!.value)})`;
  const place = origin && ` as ${origin.subject === origin.file ? "" : `${origin.subject} in `}${origin.file}`;
  if (finding.exemption && !entry) return `${finding.message}; its file is now exempt as ${finding.exemption}`;
  if (finding.exemption)
    return `${finding.message}; it was baselined${place ?? ""} and is now exempt as ${finding.exemption}`;
  if (change === "new") return finding.message;
  return `${finding.message} (${entry ? `was ${(finding.spell ?? valueText)(entry.value)}` : "split off from what was baselined"}${place ?? ""})`;
}

/** A movement as a row of `since`. */
export function describeMovement(movement: Movement, blocks: boolean): Moved[] {
  const { change, entry, finding, splitFrom } = movement;
  if (change === "same") return [];
  const key = (finding ?? entry)!;
  const source = entry ?? splitFrom;
  const from = source && keyOf(source) !== keyOf(key) ? pickKey(source) : undefined;
  const values = { before: entry?.value ?? null, after: finding?.value ?? null };
  return [
    {
      change,
      ...pickKey(key),
      ...values,
      line: finding?.line ?? 1,
      message: movementMessage(movement, from),
      blocks,
      from,
      related: finding?.related,
    },
  ];
}

/** A changed setting as a row of `since`. */
export function describeSetting(change: SettingChange, gate: string, config: ConfigFile, blocks: boolean): Moved {
  const { setting, from, to, tighter } = change;
  const subject = setting.join(".");
  return {
    change: tighter ? "better" : "worse",
    rule: "settings",
    file: CONFIG_FILE,
    subject,
    before: from ?? null,
    after: to ?? null,
    line: config.lineOf([gate, ...setting]),
    message: `${subject} ${tighter ? "is tighter" : "may be looser"}: ${changeText(from, to)}`,
    blocks,
  };
}
