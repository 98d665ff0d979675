import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAbsent, messageOf, PawlError } from "../../src/errors.ts";
import { Git } from "../../src/repo/git.ts";
import { hasGeneratedHeader } from "../../src/source/origin.ts";
import { plural } from "../../src/text.ts";
import type { Coverage } from "./coverage.ts";
import { shortChecksum, type FileCoverage } from "./report.ts";
import { isSource } from "./sources.ts";

const SHOWN = 10;

// A source map can put the odd statement on a blank line, so one alone shows nothing.
const MISPLACED = { count: 2, share: 0.1 };

/** A file's lines, with one character for each byte. */
class Text {
  readonly #text: string;
  readonly #starts = [0];

  constructor(text: string) {
    this.#text = text;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#starts.push(at + 1);
    this.#starts.push(text.length + 1);
  }

  /** It counts the empty line after a final line break, as some tools do. */
  get count(): number {
    return this.#starts.length - 1;
  }

  get hasMark(): boolean {
    return this.#text.startsWith("\xef\xbb\xbf");
  }

  line(line: number): string {
    return this.#text.slice(this.#starts[line - 1], this.#starts[line]! - 1);
  }

  /** Whether a line is blank or opens with a comment that cannot have code after it. */
  isIdle(line: number): boolean {
    const end = this.#starts[line]! - 1;
    let at = this.#starts[line - 1]!;
    while (at < end && this.#text.charCodeAt(at) <= 32) at++;
    return at === end || (this.#text[at] === "/" && /^\/(?:\/|\*(?!.*\*\/))/.test(this.#text.slice(at, end)));
  }

  /** The start of a line's MD5, as lcov takes it. */
  checksum(line: number): number {
    const bytes = Buffer.from(this.line(line).replace(/\r$/, ""), "latin1");
    return shortChecksum(hash("md5", bytes, "base64"));
  }
}

function checksumFault({ checksums }: FileCoverage, text: Text): string | undefined {
  let first = Infinity;
  // Tools disagree on whether a byte order mark is part of line 1.
  for (let at = 0; at < checksums.length; at += 2) {
    const line = checksums[at]!;
    if (line < first && text.checksum(line) !== checksums[at + 1] && (line > 1 || !text.hasMark)) first = line;
  }
  return first < Infinity ? `line ${first} does not have the checksum that the report gives` : undefined;
}

/** Why a record cannot be of this text, if it plainly cannot. */
function faultOf(file: FileCoverage, text: Text): string | undefined {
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
  if (last > text.count) return `the report has line ${last}, past the end of the file`;
  if (overrun) return `the report has a block that starts past the end of line ${overrun}`;
  if (misplaced.length >= Math.max(MISPLACED.count, runs * MISPLACED.share))
    return `the report has code on lines that hold none, such as ${misplaced.slice(0, 3).join(", ")}`;
  return checksumFault(file, text);
}

/** Reads from the disk, where the tests ran. A snapshot would also hash every source, which takes longer than the rest. */
function readSource(path: string): string | undefined {
  try {
    return readFileSync(path, "latin1");
  } catch (error) {
    // A sparse checkout lists files that it does not have.
    if (isAbsent(error)) return undefined;
    throw new PawlError("measurement", `cannot compare a source with its report: ${messageOf(error)}`);
  }
}

function changedFault(path: string, file: FileCoverage, root: string): string[] {
  const text = readSource(`${root}/${path}`);
  const fault = text === undefined ? undefined : faultOf(file, new Text(text));
  if (text === undefined || fault === undefined) return [];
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
  const changed = [...coverage.files].flatMap(([path, file]) => (judged(path) ? changedFault(path, file, root) : []));
  const faults = [...changed, ...deletedFaults(coverage, judged, root)].toSorted();
  if (faults.length === 0) return;
  const cause = `the coverage is out of date with ${plural(faults.length, "source file")}; run the tests again`;
  throw new PawlError("measurement", [cause, ...faults.slice(0, SHOWN)].join("\n"));
}
