import { existsSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../../src/errors.ts";
import { Git } from "../../src/repo/git.ts";
import { hasGeneratedHeader } from "../../src/source/origin.ts";
import { plural } from "../../src/text.ts";
import type { Coverage } from "./coverage.ts";
import type { FileCoverage } from "./report.ts";
import { SourceText } from "./source-text.ts";
import { isSource } from "./sources.ts";

const SHOWN = 10;

// A source map can put the odd statement on a blank line, so one alone shows nothing.
const MISPLACED = { count: 2, share: 0.1 };

function checksumFault({ checksums }: FileCoverage, text: SourceText): string | undefined {
  let first = Infinity;
  // Tools disagree on whether a byte order mark is part of line 1.
  for (let at = 0; at < checksums.length; at += 2) {
    const line = checksums[at]!;
    if (line < first && text.checksum(line) !== checksums[at + 1] && (line > 1 || !text.hasMark)) first = line;
  }
  return first < Infinity ? `line ${first} does not have the checksum that the report gives` : undefined;
}

/** Why a record cannot be of this text, if it plainly cannot. */
function faultOf(file: FileCoverage, text: SourceText): string | undefined {
  let last = -1;
  let runs = 0;
  let overrun = 0;
  const misplaced: number[] = [];
  file.lines.each((line, _, { extent, column }) => {
    // Some tools list every line of a block, blank or not, so only the line that opens a run is telling.
    if (line > last + 1 && line > 1 && line <= text.count) {
      runs++;
      if (text.isIdle(line)) misplaced.push(line);
    }
    if (column > 1 && line <= text.count && column > text.line(line).length + 1) overrun ||= line;
    last = Math.max(last, line + extent);
  });
  // Kotlin numbers the lines that it inlines on from the end of the file.
  if (last > text.count && !file.name.endsWith(".kt")) return `the report has line ${last}, past the end of the file`;
  if (overrun) return `the report has a block that starts past the end of line ${overrun}`;
  if (misplaced.length >= Math.max(MISPLACED.count, runs * MISPLACED.share))
    return `the report has code on lines that hold none, such as ${misplaced.slice(0, 3).join(", ")}`;
  return checksumFault(file, text);
}

function changedFault(path: string, file: FileCoverage, source: SourceText): string[] {
  const fault = faultOf(file, source);
  if (fault === undefined) return [];
  const { text } = source;
  // Tools disagree on whether a lone CR, U+2028 or U+2029 ends a line.
  if (/\r(?!\n)|\xe2\x80[\xa8\xa9]/.test(text)) return [];
  // The lines of generated code, and of Go with line directives, may be those of another file.
  return hasGeneratedHeader(text) || (file.format === "go" && /^\/\/line /m.test(text)) ? [] : [`${path}: ${fault}`];
}

/** Sources that a report lists and that are gone. One that git ignores was built, so it may well be absent. */
function deletedFaults({ absent }: Coverage, judged: (path: string) => boolean, root: string): string[] {
  const gone = absent
    .filter(({ paths }) => !paths.some((path) => existsSync(join(root, path))))
    .flatMap(({ paths }) => paths.find((path) => judged(path) && isSource(path)) ?? []);
  if (gone.length === 0) return [];
  const { stdout } = new Git(root).attempt(["check-ignore", "-z", "--stdin"], gone.join("\0"));
  const ignored = new Set(stdout.toString().split("\0"));
  return [...new Set(gone)].filter((path) => !ignored.has(path)).map((path) => `${path}: the file is gone`);
}

/** Refuses reports that the judged files contradict. Times are never looked at, since a checkout resets them. */
export function refuseStale(coverage: Coverage, judged: (path: string) => boolean, root: string): void {
  const source = new SourceText();
  const changed = [...coverage.files].flatMap(([path, file]) =>
    judged(path) && source.load(`${root}/${path}`) ? changedFault(path, file, source) : [],
  );
  const faults = [...changed, ...deletedFaults(coverage, judged, root)].toSorted();
  if (faults.length === 0) return;
  const cause = `the coverage is out of date with ${plural(faults.length, "source file")}; run the tests again`;
  throw new PawlError("measurement", [cause, ...faults.slice(0, SHOWN)].join("\n"));
}
