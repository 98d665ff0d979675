import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { matchGlobs } from "../../src/config/globs.ts";
import { PawlError } from "../../src/errors.ts";
import type { GateContext } from "../../src/gate.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { folderOf } from "../../src/source/resolve/paths.ts";
import { foreignByPath, type Foreign } from "../../src/source/roles.ts";
import type { Changes } from "./changes.ts";
import type { Config } from "./config.ts";
import { examples, placeReports, refuseAmbiguous, type Coverage } from "./coverage.ts";
import { FileIndex } from "./file-index.ts";
import { findReports } from "./find-reports.ts";
import { declaredPaths, holdersAmong, usualPaths, workspacesOf, type FloorPath } from "./paths.ts";
import { readReports } from "./read-report.ts";
import type { FileCoverage, Report } from "./report.ts";
import { hasIgnoreHint, holdingsOf, isPackageConfig, isSource, isTestFile } from "./sources.ts";
import { refuseStale } from "./stale.ts";

/** A source file that no report lists. */
export interface Omission {
  path: string;
  /** Why that is no fault. */
  exemption?: Foreign | undefined;
}

/** The reports, placed in the repository and found fit to judge by. */
export interface Survey {
  snapshot: Snapshot;
  reports: Report[];
  /** The reported files that are not excluded. */
  files: Map<string, FileCoverage>;
  paths: FloorPath[];
  holdersOf(file: string): FloorPath[];
  /** Where no path is declared, the source folders that get no floor because no report has them. */
  unmeasured: string[];
  omissions: Omission[];
}

const INSTALLED = /(?:^|\/)node_modules\//;

/** Why git lists nothing at a place that is on the disk. */
function unlistedCause(root: string, stem: string): string {
  for (let place = stem; place; place = folderOf(place)) {
    if (!existsSync(join(root, place))) continue;
    if (lstatSync(join(root, place)).isSymbolicLink()) return `: ${place} is a link, so name its target`;
    if (existsSync(join(root, place, ".git"))) return `: ${place} is a repository of its own, so run covergate there`;
  }
  return "";
}

function noData(
  { path, origin, stem, holds }: FloorPath,
  root: string,
  listed: string[],
  kept: string[],
  coverage: Coverage,
): PawlError {
  const here = kept.filter(holds);
  const subject = `${path} (${origin})`;
  if (here.length === 0) {
    const cause = listed.some(holds) ? "matches only excluded files" : `matches no file${unlistedCause(root, stem)}`;
    return new PawlError("nothing-measured", `${subject} ${cause}`);
  }
  const lines = [
    `the reports have no data on ${subject}`,
    `It matches: ${examples(here.toSorted())}`,
    `The reports have: ${examples([...coverage.files.keys()].toSorted())}`,
  ];
  return new PawlError("nothing-measured", lines.join("\n"));
}

/** A record with no lines is usual for a file of declarations, so it is an omission only if the file asked for it. */
function isLeftOut(path: string, file: FileCoverage | undefined, snapshot: Snapshot, workspaces: Set<string>): boolean {
  if (file && file.lines.tally().total > 0) return false;
  if (!isSource(path) || (workspaces.has(folderOf(path)) && isPackageConfig(posix.basename(path)))) return false;
  return !file || hasIgnoreHint(readText(snapshot, path) ?? "");
}

/** Reads everything that the verdict rests on, and refuses whatever would make a pass mean nothing. */
export async function survey(config: Config, context: GateContext, changes: Changes): Promise<Survey> {
  const { root, cache } = context;
  const snapshot = await context.snapshot();
  const listed = snapshot.list((path) => !INSTALLED.test(path));
  const declared = declaredPaths(config, snapshot);
  const workspaces = workspacesOf(listed);
  context.progress("covergate: reading the reports");
  const reports = readReports(root, await findReports(root, config.reports, workspaces), config.metrics);
  const index = new FileIndex(snapshot, listed);
  const coverage = placeReports(reports, root, index);

  const excluded = matchGlobs(config.exclude);
  const attributes = listed.filter((path) => /(?:^|\/)\.gitattributes$/.test(path));
  const foreign = foreignByPath(snapshot, attributes);
  const kept = listed.filter((path) => !excluded(path));
  const files = new Map([...coverage.files].filter(([path]) => !excluded(path)));
  const measured = [...files].flatMap(([path, { lines }]) => (lines.tally().total > 0 ? [path] : []));
  const isOwn = (path: string): boolean => !isTestFile(path) && !foreign(path);
  const usual = (among: string[]): FloorPath[] => usualPaths(among.filter(isOwn), workspaces);
  const doubtful = coverage.ambiguous.flatMap((stray) => stray.paths).filter((path) => !excluded(path));
  const paths = declared.length > 0 ? declared : usual([...measured, ...doubtful]);
  const holdersOf = holdersAmong(paths);
  const hasFloor = (path: string): boolean => holdersOf(path).length > 0;
  const judged = (path: string): boolean =>
    !excluded(path) && (hasFloor(path) || (config.changedLines !== undefined && changes.has(path)));

  refuseAmbiguous(coverage, judged);
  const withData = new Set(measured.flatMap(holdersOf));
  const idle = declared.find((path) => !withData.has(path));
  if (idle) throw noData(idle, root, listed, kept, coverage);
  if (paths.length === 0)
    throw new PawlError("nothing-measured", "the reports have data only on tests and on generated or excluded files");
  context.progress("covergate: comparing the reports with the sources");
  refuseStale(coverage, (path) => judged(path) && !foreign(path), root);

  const left = kept.filter((path) => isLeftOut(path, files.get(path), snapshot, workspaces));
  const missing = left.filter(hasFloor);
  const holdings = await holdingsOf(missing.filter(isOwn), snapshot, cache);
  const omissions = missing.flatMap((path): Omission[] => {
    const holding = holdings.get(path);
    return holding === "nothing" ? [] : [{ path, exemption: holding === "generated" ? holding : foreign(path) }];
  });
  const unmeasured = declared.length > 0 ? [] : usual(left.filter((path) => !hasFloor(path))).map(({ path }) => path);
  return { snapshot, reports, files, paths, holdersOf, unmeasured, omissions };
}
