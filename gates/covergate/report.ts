import { PawlError } from "../../src/errors.ts";
import { METRICS, Units, type Metric, type Shapes } from "./units.ts";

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

/** The first four characters of a checksum in base 64, as a small integer. */
export function shortChecksum(text: string): number {
  return (text.charCodeAt(0) << 21) | (text.charCodeAt(1) << 14) | (text.charCodeAt(2) << 7) | text.charCodeAt(3);
}

/** A path with forward slashes and no leading `./`. */
export function tidyPath(path: string): string {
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
}

/** Merges a file's record into what is known of its path. Formats agree only on what a line is. */
export function mergeInto(merged: Map<string, FileCoverage>, path: string, file: FileCoverage): void {
  const known = merged.get(path);
  if (!known) return void merged.set(path, file);
  const named = (each: FileCoverage): boolean =>
    each.format === "go" || each.branches.tally().total + each.functions.tally().total > 0;
  if (known.format !== file.format && (named(known) || named(file))) {
    const formats = [known.format, file.format].toSorted().join(" and ");
    throw new PawlError(
      "measurement",
      `${path} is reported in both ${formats}, whose statements, branches and functions cannot be paired; use one format for it`,
    );
  }
  for (const metric of METRICS) known[metric].absorb(file[metric]);
  for (const number of file.checksums) known.checksums.push(number);
}
