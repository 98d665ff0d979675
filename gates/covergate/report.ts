import { PawlError } from "../../src/errors.ts";
import { addTo } from "../../src/groups.ts";
import { Malformed } from "./malformed.ts";
import { METRICS, type Metric } from "./tally.ts";
import { Units, type Shapes } from "./units.ts";

/** What the reports say of one source file. */
export interface FileCoverage extends Record<Metric, Units> {
  /** The path as the report spells it, with forward slashes. */
  name: string;
  /** The JaCoCo groups around it, outermost first. */
  groups: string[];
  format: string;
  /** Pairs of a line and the start of its text's MD5, where lcov gives them. */
  checksums: number[];
}

const MAX_PATH = 4096;
const MAX_BRANCHES_A_LINE = 65_535;
const MAX_COUNTED_BRANCHES = 10_000_000;

/** The first four characters of a checksum in base 64, as a small integer. */
export function shortChecksum(text: string): number {
  return (text.charCodeAt(0) << 21) | (text.charCodeAt(1) << 14) | (text.charCodeAt(2) << 7) | text.charCodeAt(3);
}

/** A path with forward slashes and no leading `./`. */
export function tidyPath(path: string): string {
  if (path.length > MAX_PATH) throw new Malformed(`it has a path of over ${MAX_PATH} characters`);
  if (path.includes("\ufffd")) throw new Malformed(`the path ${path} is not UTF-8 text; save the report as UTF-8`);
  return path
    .trim()
    .replaceAll("\\", "/")
    .replace(/^(?:\.\/)+/, "");
}

/** One report file, which its format fills in. */
export class Report {
  readonly path: string;
  readonly format: string;
  readonly shapes: Shapes;
  /** The metrics that are asked for. A format may skip the others, but always reads lines. */
  readonly wants: Set<Metric>;
  /** By their groups and name. */
  readonly files = new Map<string, FileCoverage>();
  /** The folders that Cobertura says its paths start from. */
  readonly sources: string[] = [];
  #countedBranches = 0;

  constructor(path: string, format: string, shapes: Shapes, wants: Set<Metric>) {
    this.path = path;
    this.format = format;
    this.shapes = shapes;
    this.wants = wants;
  }

  /** The record of a file, which is the same one each time that the report names it. */
  file(spelling: string, groups: string[] = []): FileCoverage {
    const name = tidyPath(spelling);
    const key = [...groups, name].join("/");
    let file = this.files.get(key);
    if (!file) {
      const [lines, branches, functions] = [new Units(this.shapes), new Units(this.shapes), new Units(this.shapes)];
      file = { name, groups, format: this.format, lines, branches, functions, checksums: [] };
      this.files.set(key, file);
    }
    return file;
  }

  /** Adds branches of which a format gives only the counts. Merging them keeps the best count, never the sum. */
  countBranches({ branches }: FileCoverage, line: number, covered: number, total: number): void {
    if (!(covered >= 0 && covered <= total && Number.isInteger(covered) && Number.isInteger(total)))
      throw new Malformed(`line ${line} has ${covered} of ${total} branches covered`);
    this.#countedBranches += total;
    if (total > MAX_BRANCHES_A_LINE || this.#countedBranches > MAX_COUNTED_BRANCHES)
      throw new Malformed(
        `it counts over ${MAX_BRANCHES_A_LINE} branches on a line, or ${MAX_COUNTED_BRANCHES} in all`,
      );
    for (let at = 0; at < total; at++) branches.add(line, this.shapes.ordinal(at), at < covered);
  }
}

/** Formats agree only on what a line is. */
function hasOwnUnits({ format, branches, functions }: FileCoverage): boolean {
  return format === "go" || branches.tally().total + functions.tally().total > 0;
}

function merged(path: string, records: FileCoverage[]): FileCoverage {
  const formats = [...new Set(records.map(({ format }) => format))].toSorted();
  if (formats.length > 1 && records.some(hasOwnUnits))
    throw new PawlError(
      "measurement",
      `${path} is reported in ${formats.join(" and ")}, whose statements, branches and functions cannot be paired; use one format for it`,
    );
  return records.reduce((first, other) => {
    for (const metric of METRICS) first[metric].absorb(other[metric]);
    for (const number of other.checksums) first.checksums.push(number);
    return first;
  });
}

/** One record for each path. All of a path's are judged together, so that their order cannot matter. */
export function mergeRecords(records: [path: string, file: FileCoverage][]): Map<string, FileCoverage> {
  const byPath = new Map<string, FileCoverage[]>();
  for (const [path, file] of records) addTo(byPath, path, file);
  return new Map([...byPath].map(([path, files]) => [path, merged(path, files)]));
}
