import { groupBy } from "../../../src/groups.ts";
import type { Report, Table } from "../../../src/report/report.ts";
import { plural } from "../../../src/text.ts";
import { findingsOf, keptTable, runtimeTable } from "../measurement.ts";
import { reportOf } from "../one-off.ts";
import { isUnsound, type RowResult } from "../results.ts";
import { VERDICTS } from "../verdicts.ts";
import { pointName, type PointResult, type SweepResult } from "./sweep.ts";

/** The points at which the same rows have the same verdicts. */
type Outcome = { isTorn: boolean; outcome: string; points: PointResult[] };

const isDefect = ({ verdict }: RowResult): boolean => VERDICTS[verdict] === "defect";
const fails = ({ result }: PointResult): boolean => result.rows.some(isDefect);

function outcomeOf({ result }: PointResult): string {
  if (result.status !== "valid") return result.status;
  const unsound = result.rows.filter(isUnsound);
  return unsound.map(({ name, verdict }) => `${name}: ${verdict}`).join("; ") || "survived";
}

function outcomesOf(points: PointResult[]): Outcome[] {
  const groups = groupBy(points, (point) => `${point.moment === "torn"} ${outcomeOf(point)}`).values();
  return [...groups].map((same) => ({
    isTorn: same[0]!.moment === "torn",
    outcome: outcomeOf(same[0]!),
    points: same,
  }));
}

function tableOf(title: string, outcomes: Outcome[]): Table {
  const rows = outcomes.map(({ outcome, points }) => [
    String(points.length),
    pointName(points[0]!),
    points[0]!.what,
    outcome,
  ]);
  return { title, columns: ["Points", "First", "Its write", "Outcome"], rows };
}

/** A sweep's report, with equal outcomes as one. `command` is the one that ran it. */
export function sweepReport(
  name: string,
  { adapter, runtime, writes, points, kept }: SweepResult,
  command: string,
): Report {
  const outcomes = outcomesOf(points);
  const firsts = outcomes.map((outcome) => outcome.points[0]!);
  const invalid = points.filter(({ result }) => result.status !== "valid");
  const [first] = invalid;
  const tables = [
    tableOf(
      `Deaths of ${adapter} between writes`,
      outcomes.filter(({ isTorn }) => !isTorn),
    ),
    tableOf(
      `Deaths of ${adapter} half way through a write`,
      outcomes.filter(({ isTorn }) => isTorn),
    ),
    runtimeTable(runtime),
    keptTable(kept),
  ];
  const report = reportOf(name, {
    findings: firsts
      .flatMap((point) =>
        point.result.rows.flatMap((row) => findingsOf(`write-${point.write}-${point.moment}`, adapter, row)),
      )
      .filter(({ rule }) => rule === "defect"),
    examined: { writes, points: points.length - invalid.length },
    tally: `${plural(points.filter(fails).length, "point")} with a defect`,
    tables: tables.filter(({ rows }) => rows.length > 0),
    details: {
      adapter,
      runtime,
      kept,
      outcomes: outcomes.map((each) => ({
        torn: each.isTorn,
        outcome: each.outcome,
        points: each.points.map(pointName),
      })),
      points: points.map(({ result: { name: _, ...result }, ...point }) => ({ ...point, ...result })),
    },
    unmeasured:
      first &&
      `the sweep is invalid at ${plural(invalid.length, "point")}, first at ${pointName(first)}: ${first.result.reason}`,
  });
  const failed = firsts.find(fails);
  return {
    ...report,
    notes: ["Not modelled: a lost fsync. Whatever the operating system was given is taken to be on disk."],
    next: failed
      ? [{ text: "To replay a failure and keep its files:", command: `${command} --at ${pointName(failed)} --keep` }]
      : [],
  };
}
