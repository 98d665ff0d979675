import { PawlError } from "../../src/errors.ts";
import type { Answer } from "../../src/gate.ts";
import { byCodePoint } from "../../src/json.ts";
import { plural } from "../../src/text.ts";
import { readReports } from "./read-report.ts";
import { mergeRecords } from "./report.ts";
import { METRICS, percent, sum, unitOf, type Tally } from "./tally.ts";

/** `covergate read`: the counts in some reports, merged by the paths that they spell. */
export function readCommand(paths: string[], asked: unknown = "lines"): Answer {
  const metric = METRICS.find((each) => each === asked);
  if (!metric) throw new PawlError("usage", `--metric must be one of ${METRICS.join(", ")}`);
  const reports = readReports(process.cwd(), paths, [metric]);
  const files = [...mergeRecords(reports.flatMap((report) => [...report.files]))]
    .map(([path, file]) => ({ path, ...file[metric].tally() }))
    .toSorted((a, b) => byCodePoint(a.path, b.path));
  const whole = sum(files);
  if (whole.total === 0) throw new PawlError("nothing-measured", `${paths.join(", ")}: no data on ${metric}`);

  const width = Math.max("covered".length, String(whole.total).length);
  const row = (covered: unknown, total: unknown, share: string, name: string): string =>
    `${String(covered).padStart(width)}  ${String(total).padStart(width)}  ${share.padStart(7)}  ${name}`;
  const counts = (tally: Tally, name: string): string => row(tally.covered, tally.total, percent(tally), name);
  return {
    data: { metric, ...whole, reports: reports.map(({ path, format }) => ({ path, format })), files },
    lines: [
      row("covered", "total", "share", "file"),
      ...files.map((file) => counts(file, file.path)),
      counts(whole, `${unitOf(metric, reports)} in ${plural(files.length, "file")}`),
    ],
  };
}
