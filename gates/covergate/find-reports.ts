import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesOnDisk, isFile, spellingOnDisk } from "../../src/config/disk.ts";
import { PawlError } from "../../src/errors.ts";
import { joinPath } from "../../src/source/resolve/paths.ts";

/** Where tools write by default. One run often writes several of a row, so only the first of each is taken. */
const USUAL_PLACES = [
  [
    "coverage/lcov.info",
    "coverage/coverage-final.json",
    "coverage/cobertura-coverage.xml",
    "coverage/clover.xml",
    "coverage/coverage.xml",
  ],
  ["lcov.info", "coverage.lcov", "coverage.info", "coverage.xml", "cobertura.xml", "coverage.cobertura.xml"],
  ["coverage.out", "cover.out", "c.out", "coverage.txt"],
  ["target/site/jacoco/jacoco.xml", "build/reports/jacoco/test/jacocoTestReport.xml"],
  ["build/logs/clover.xml", "clover.xml"],
];

/** `coverage.txt` is as often a table for people as it is a Go profile. */
function isUsualReport(root: string, path: string): boolean {
  return isFile(root, path) && (!path.endsWith(".txt") || readFileSync(join(root, path)).includes("mode: "));
}

/** The reports in the usual places of the root and of each workspace. */
function usualReports(root: string, workspaces: Set<string>): string[] {
  return ["", ...[...workspaces].toSorted()].flatMap((folder) =>
    USUAL_PLACES.flatMap(
      (row) => row.map((place) => joinPath(folder, place)).find((path) => isUsualReport(root, path)) ?? [],
    ),
  );
}

async function matching(root: string, pattern: string): Promise<string[]> {
  const named = spellingOnDisk(root, pattern);
  if (isFile(root, named) || !/[*?[{(]/.test(pattern)) return [named];
  if (!/[*?[(]/.test(pattern)) {
    // `shard-{1..4}.info` names four files, and each must be there.
    const { default: braces } = await import("braces");
    return braces(pattern, { expand: true, rangeLimit: Infinity });
  }
  const found = await filesOnDisk(root, pattern, ["**/node_modules/**"]);
  if (found.length === 0) throw new PawlError("nothing-measured", `no report matches ${pattern}`);
  return found;
}

/** The reports to read, by their paths from the root. */
export async function findReports(
  root: string,
  patterns: string[] | undefined,
  workspaces: Set<string>,
): Promise<string[]> {
  const paths = patterns ? [] : usualReports(root, workspaces);
  for (const pattern of patterns ?? []) for (const path of await matching(root, pattern)) paths.push(path);
  if (paths.length > 0) return [...new Set(paths.map((path) => path.replace(/^\.\//, "")))].toSorted();
  throw new PawlError(
    "nothing-measured",
    [
      `found no coverage report; run the tests with coverage first, or set "reports" or "run" in pawl.json`,
      `Looked in the root and in each workspace for: ${USUAL_PLACES.flat().join(", ")}`,
    ].join("\n"),
  );
}
