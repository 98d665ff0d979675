import { posix } from "node:path";
import { PawlError } from "../../src/errors.ts";
import type { FileIndex } from "./file-index.ts";
import { locate } from "./locate.ts";
import { mergeInto, type FileCoverage, type Report } from "./report.ts";
import { isSource } from "./sources.ts";

/** A report's name for a file that is not exactly one file here. */
export interface Stray {
  report: string;
  name: string;
  paths: string[];
}

/** All reports, merged by the repository's paths. */
export interface Coverage {
  files: Map<string, FileCoverage>;
  /** Each may be any of several files. */
  ambiguous: Stray[];
  /** Each would be at one of its paths, but git lists no such file. */
  absent: Stray[];
}

const EXAMPLES = 3;

/** The first few of some names, for a message. */
export function examples(names: string[]): string {
  const more = names.length > EXAMPLES ? `, and ${names.length - EXAMPLES} more` : "";
  return names.slice(0, EXAMPLES).join(", ") + more;
}

function unmatched(report: Report, index: FileIndex): PawlError {
  const names = [...report.files.values()].map(({ name }) => name);
  const namesakes = [...new Set(names.map((name) => posix.basename(name)))].flatMap((name) => index.endingIn(name));
  const here = namesakes.length > 0 ? namesakes : [...index.all].filter(isSource);
  const lines = [
    `no path in ${report.path} matches a file here`,
    `The report has: ${examples(names)}`,
    ...(report.sources.length > 0 ? [`below: ${examples(report.sources)}`] : []),
    `The repository has: ${examples(here.toSorted()) || "no source files"}`,
  ];
  return new PawlError("nothing-measured", lines.join("\n"));
}

/** Places and merges the reports. One of which no file is here is refused. */
export function placeReports(reports: Report[], root: string, index: FileIndex): Coverage {
  const coverage: Coverage = { files: new Map(), ambiguous: [], absent: [] };
  for (const report of reports) {
    const locations = [...locate(report, root, index)];
    if (locations.every(([, { found }]) => found.length === 0)) throw unmatched(report, index);
    for (const [file, { found, expected }] of locations) {
      const stray = { report: report.path, name: file.name };
      if (found.length === 1) mergeInto(coverage.files, found[0]!, file);
      else if (file.lines.tally().total === 0) continue;
      else if (found.length > 1) coverage.ambiguous.push({ ...stray, paths: found });
      else coverage.absent.push({ ...stray, paths: expected });
    }
  }
  return coverage;
}

/** Refuses an ambiguous path that bears on a file which is judged. */
export function refuseAmbiguous({ ambiguous }: Coverage, judged: (path: string) => boolean): void {
  const stray = ambiguous.find(({ paths }) => paths.some(judged));
  if (!stray) return;
  const lines = [
    `${stray.name} in ${stray.report} is ambiguous: it may be any of ${examples(stray.paths)}`,
    "Have the tool write paths from the repository's root, or keep each report inside its own package.",
  ];
  throw new PawlError("measurement", lines.join("\n"));
}
