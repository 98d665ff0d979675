import type { Measurement } from "../../src/gate.ts";
import { groupBy } from "../../src/groups.ts";
import type { Json } from "../../src/json.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import type { Matrix, Tone } from "../../src/report/exhibits.ts";
import type { Table } from "../../src/report/report.ts";
import { plural } from "../../src/text.ts";
import type { About } from "./adapter.ts";
import type { Arm } from "./arm.ts";
import { isMeasured, isUnsound, type ArmResult, type RowResult } from "./results.ts";
import type { ProbeResult } from "./run.ts";
import type { Shard } from "../../src/shard.ts";
import { compareVerdicts, VERDICTS } from "./verdicts.ts";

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

function linesOf(arm: ArmResult, shows: (row: RowResult) => boolean): string[][] {
  const rows = arm.rows.filter(shows);
  return rows.map((row, at) => [at === 0 ? arm.name : "", row.name, cell(row.before), cell(row.after), row.verdict]);
}

/** The arms that are not valid, by their reason. */
function byReason(arms: ArmResult[], status: ArmResult["status"]): [string, string[]][] {
  const chosen = arms.filter((arm) => arm.status === status);
  return [...groupBy(chosen, ({ reason = "" }) => reason)].map(([why, same]) => [why, same.map(({ name }) => name)]);
}

const some = (names: string[]): string =>
  names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(", ");

function tablesOf({ adapter, runtime, arms }: ProbeResult, isBrief: boolean): Table[] {
  const shows = (row: RowResult): boolean => !isBrief || isUnsound(row);
  const matrix = {
    title: `What ${isBrief ? "is not sound" : "survives"} in ${adapter}`,
    columns: ["Arm", "Row", "Before", "After", "Verdict"],
    rows: arms.filter(({ status }) => status === "valid").flatMap((arm) => linesOf(arm, shows)),
  };
  if (isBrief) return [matrix];
  const rows = byReason(arms, "unsupported").map(([reason, names]) => [some(names), reason]);
  return [matrix, { title: "Unsupported", columns: ["Arms", "Why"], rows }, runtimeTable(runtime)];
}

/** What an adapter says of its runtime. */
export function runtimeTable({ versions = {}, options, storage }: About): Table {
  const rows = [
    ...Object.entries(versions),
    ["options", options && JSON.stringify(options)],
    ["the adapter stores", storage],
  ];
  return {
    title: "Runtime",
    columns: ["What", "Value"],
    rows: rows.filter((row): row is string[] => row[1] !== undefined),
  };
}

/** Where `--keep` left its folders, if it did. */
export function keptTable(kept: string | undefined): Table {
  return { title: "Kept", columns: ["A folder for each session is in"], rows: kept ? [[kept]] : [] };
}

const TONES = { sound: "good", lossy: "open", lost: "open", defect: "bad" } as const;

function tileOf({ name, status, reason, rows }: ArmResult, premise: string): Matrix["groups"][0]["tiles"][0] {
  const measured = rows.filter(isMeasured).toSorted((a, b) => compareVerdicts(a.verdict, b.verdict));
  const standing = VERDICTS[measured[0]?.verdict ?? "not-measured"];
  if (status !== "valid" || standing === "unmeasured") {
    const tone: Tone = status === "unsupported" ? "neutral" : "bad";
    return { name, badge: { text: status === "valid" ? "not-measured" : status, tone }, detail: reason ?? premise };
  }
  const unsound = measured.filter(isUnsound);
  const said = unsound.map((row) => `${row.name}: ${row.verdict}`).join(", ") || plural(measured.length, "sound row");
  return {
    name,
    badge: { text: unsound[0]?.verdict ?? "sound", tone: TONES[standing] },
    detail: `${premise}; ${said}`,
  };
}

/** Each arm by its worst row, in its family. */
export function matrixOf({ adapter, arms }: ProbeResult, declared: Arm[]): Matrix {
  const byName = new Map(declared.map((arm) => [arm.name, arm]));
  const groups = [...groupBy(arms, ({ name }) => byName.get(name)!.family)].map(([family, members]) => ({
    name: family,
    tiles: members.map((arm) => tileOf(arm, byName.get(arm.name)!.premise)),
  }));
  return { kind: "matrix", title: `What survives in ${adapter}`, groups };
}

/** A row's findings: its verdict, and a defect if it is one. */
export function findingsOf(
  arm: string,
  adapter: string,
  { name, before, after, verdict, expected }: RowResult,
): Finding[] {
  const wanted = expected === undefined ? "" : `; expected ${spelled(expected)}`;
  const message = `${name}: ${verdict} (before: ${spelled(before)}; after: ${spelled(after)}${wanted})`;
  const row = { rule: "row", file: arm, subject: name, variant: adapter, line: 1, value: verdict, message };
  return VERDICTS[verdict] === "defect" ? [row, { ...row, rule: "defect" }] : [row];
}

function whyUnmeasured(arms: ArmResult[]): string | undefined {
  const invalid = byReason(arms, "invalid").map(([reason, names]) =>
    names.length > 1 ? `arms ${some(names)} are invalid: ${reason}` : `arm ${names[0]} is invalid: ${reason}`,
  );
  if (invalid.length > 0) return invalid.join("\n");
  const hollow = arms.find(({ status, rows }) => status === "valid" && !rows.some(isMeasured));
  if (hollow) return `arm ${hollow.name} measured none of its rows`;
  return arms.some(({ status }) => status === "valid") ? undefined : "the runtime supports none of these arms";
}

interface Extent {
  /** Only a whole run can find that a baselined arm is gone. */
  isWhole: boolean;
  shard?: Shard | undefined;
  build?: string;
  /** Shows only the rows that are not sound, to leave room for other gates. */
  isBrief?: boolean;
}

/** A run as the ratchet sees it. */
export function measurementOf(result: ProbeResult, { isWhole, shard, build, isBrief = false }: Extent): Measurement {
  const { adapter, runtime, arms, kept } = result;
  const names = arms.map(({ name }) => name);
  const valid = arms.filter(({ status }) => status === "valid");
  // A recorded arm that turns unsupported fails all the same, since its rows are then gone.
  const findings = valid.flatMap((arm) => arm.rows.flatMap((row) => findingsOf(arm.name, adapter, row)));
  return {
    files: names,
    findings,
    inScope: ({ file, variant }) => variant === adapter && (isWhole || names.includes(file)),
    examined: { arms: valid.length, rows: valid.flatMap(({ rows }) => rows).filter(isMeasured).length },
    tally: plural(findings.filter(({ rule }) => rule === "defect").length, "defect"),
    details: { adapter, runtime, build, shard, kept, arms },
    tables: [...tablesOf(result, isBrief), keptTable(kept)].filter(({ rows }) => rows.length > 0),
    unmeasured: whyUnmeasured(arms),
  };
}
