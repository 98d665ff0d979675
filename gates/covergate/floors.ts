import { PawlError } from "../../src/errors.ts";
import { addTo, groupBy } from "../../src/groups.ts";
import type { JsonObject } from "../../src/json.ts";
import type { Table } from "../../src/report/report.ts";
import type { Part } from "./gaps.ts";
import type { FloorPath } from "./paths.ts";
import type { FileCoverage } from "./report.ts";
import type { Survey } from "./survey.ts";
import { percent, sum, unitOf, type Metric, type Tally } from "./tally.ts";

/** Today's count of one metric under one path. */
export interface Floor {
  path: FloorPath;
  metric: Metric;
  /** What is counted, in the plural. */
  unit: string;
  parts: Part[];
  tally: Tally;
}

/** Counts each metric under each path. A path without branches or functions has no floor for them. */
export function floorsOf({ paths, holdersOf, files, reports }: Survey, metrics: Metric[]): Floor[] {
  const heldBy = new Map<FloorPath, [string, FileCoverage][]>();
  for (const file of files) for (const path of holdersOf(file[0])) addTo(heldBy, path, file);
  const floors = paths.flatMap((path) => {
    const held = heldBy.get(path) ?? [];
    const records = held.map(([, record]) => record);
    return metrics.flatMap((metric): Floor[] => {
      const parts = held.map(([file, coverage]): Part => [file, coverage[metric]]);
      const tally = sum(parts.map(([, units]) => units.tally()));
      return tally.total === 0 ? [] : [{ path, metric, unit: unitOf(metric, records), parts, tally }];
    });
  });
  const absent = metrics.find((metric) => !floors.some((floor) => floor.metric === metric));
  const formats = [...new Set(reports.map(({ format }) => format))].join(", ");
  if (absent)
    throw new PawlError("nothing-measured", `the reports (${formats}) have no data on ${absent} under any path`);
  const floored = new Set(floors.map(({ path }) => path));
  const idle = paths.find((path) => path.origin && !floored.has(path));
  if (idle)
    throw new PawlError("nothing-measured", `the reports have no data on ${metrics.join(" or ")} in ${idle.path}`);
  return floors;
}

/** `details.paths`: the counts of the first metric, and those of each metric under its name. */
export function pathDetails(floors: Floor[]): JsonObject[] {
  return [...groupBy(floors, ({ path }) => path)].map(([{ path }, own]) => ({
    path,
    ...own[0]!.tally,
    ...Object.fromEntries(own.map(({ metric, tally }) => [metric, tally])),
  }));
}

/** One row of the table. */
export function rowOf(name: string, unit: string, tally: Tally): string[] {
  return [name, unit, `${tally.covered}/${tally.total}`, percent(tally)];
}

/** The floors for a person, with the folders that have none. */
export function floorTable({ unmeasured }: Survey, floors: Floor[], more: string[][]): Table {
  return {
    title: "Coverage",
    columns: ["path", "metric", "covered", "share"],
    rows: [
      ...floors.map(({ path, unit, tally }) => rowOf(path.path, unit, tally)),
      ...more,
      ...unmeasured.map((path) => [path, "", "", "in no report, so it has no floor"]),
    ],
  };
}
