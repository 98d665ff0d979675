import { realpathSync } from "node:fs";
import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import { isFile } from "../../src/config/disk.ts";
import { PawlError } from "../../src/errors.ts";
import type { FileIndex } from "./file-index.ts";
import { locate, type Location } from "./locate.ts";
import { mergeRecords, type FileCoverage, type Report } from "./report.ts";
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

/** Git lists nothing behind a link or in a submodule. Such a path means its target, and never a namesake. */
function throughDisk(name: string, location: Location, root: string, index: FileIndex): Location {
  const { found, expected } = location;
  const isCut =
    found.length > 0 &&
    !isAbsolute(name) &&
    !name.startsWith("../") &&
    !found.some((path) => path.length >= name.length);
  const onDisk = (isCut || found.length === 0 ? [...expected, name] : []).find((path) => isFile(root, path));
  if (onDisk === undefined) return location;
  const target = relative(root, realpathSync(resolve(root, onDisk))).replaceAll(sep, "/");
  return index.all.has(target) ? { found: [target], expected: [] } : { found: [], expected };
}

/** Places and merges the reports. One of which no file is here is refused. */
export function placeReports(reports: Report[], root: string, index: FileIndex): Coverage {
  const placed: [string, FileCoverage][] = [];
  const ambiguous: Stray[] = [];
  const absent: Stray[] = [];
  for (const report of reports) {
    const locations = [...locate(report, root, index)].map(([file, location]) => ({
      file,
      ...throughDisk(file.name, location, root, index),
    }));
    if (locations.every(({ found }) => found.length === 0)) throw unmatched(report, index);
    for (const { file, found, expected } of locations) {
      const stray = { report: report.path, name: file.name };
      if (found.length === 1) placed.push([found[0]!, file]);
      else if (file.lines.tally().total === 0) continue;
      else if (found.length > 1) ambiguous.push({ ...stray, paths: found });
      else absent.push({ ...stray, paths: expected });
    }
  }
  return { files: mergeRecords(placed), ambiguous, absent };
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
