import { closeSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { isAbsent, messageOf, PawlError } from "../../src/errors.ts";
import { NOT_UTF8 } from "../../src/json-text.ts";
import { decode } from "../../src/text.ts";
import { FORMATS } from "./formats/formats.ts";
import { readPieces } from "./formats/pieces.ts";
import { Report } from "./report.ts";
import { Malformed } from "./malformed.ts";
import type { Metric } from "./tally.ts";
import { Shapes } from "./units.ts";

const START_BYTES = 64 * 1024;
const XML_PROLOG = /^(?:\s|<\?[^]*?\?>|<!--[^]*?-->|<!DOCTYPE[^>[]*(?:\[[^\]]*\]\s*)?>)*/;
const GZIP = Buffer.from([0x1f, 0x8b]);
const BOM = Buffer.from("\ufeff");

function readOpen(descriptor: number, path: string, shapes: Shapes, wants: Set<Metric>): Report {
  const buffer = Buffer.alloc(START_BYTES);
  const bytes = buffer.subarray(0, readSync(descriptor, buffer));
  const start = decode(bytes).replace(XML_PROLOG, "");
  if (start === "") throw new Malformed("it is empty");
  const format = FORMATS.find((each) => each.recognises(start));
  if (!format && bytes.indexOf(GZIP) === 0) throw new Malformed("it is compressed; unpack it first");
  if (!format && start.includes("\0")) throw new Malformed(NOT_UTF8);
  if (!format) throw new Malformed(`it is in none of the formats ${FORMATS.map(({ name }) => name).join(", ")}`);
  const report = new Report(path, format.name, shapes, wants);
  const body = bytes.subarray(bytes.indexOf(BOM) === 0 ? BOM.length : 0);
  format.read((boundary) => readPieces(descriptor, body, boundary), report);
  if (![...report.files.values()].some(({ lines }) => lines.tally().total > 0))
    throw new Malformed("it is empty: it holds no record of any line");
  return report;
}

/** Reads reports, given by their paths from a folder, so that they can be merged. Each must hold data. */
export function readReports(folder: string, paths: string[], metrics: readonly Metric[]): Report[] {
  const shapes = new Shapes();
  return paths.map((path) => {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(resolve(folder, path), "r");
      return readOpen(descriptor, path, shapes, new Set(metrics));
    } catch (error) {
      if (isAbsent(error)) throw new PawlError("nothing-measured", `the report ${path} is missing`);
      if (!(error instanceof Malformed) && !(error as NodeJS.ErrnoException).syscall) throw error;
      throw new PawlError("measurement", `cannot read the report ${path}: ${messageOf(error)}`);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  });
}
