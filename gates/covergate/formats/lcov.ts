import { addTo } from "../../../src/groups.ts";
import { shortChecksum, type FileCoverage, type Report } from "../report.ts";
import { Malformed } from "../malformed.ts";
import { WHOLE_LINE } from "../units.ts";
import type { Format } from "./format.ts";
import { badRecord, eachLine } from "./pieces.ts";

const A = 0x41;
const B = 0x42;
const D = 0x44;
const F = 0x46;
const COLON = 0x3a;
const COMMA = 0x2c;
const ZERO = 0x30;
const NINE = 0x39;

const LINE = /^DA: *(\d+), *(-?\d[\d.]*(?:e[+-]?\d+)?) *(?:,(.*))?$/i;
const BRANCH = /^BRDA:(\d+|None),(.+),(-|None|-?\d[\d.]*(?:e[+-]?\d+)?)$/i;
const FUNCTION = /^(FN|FNDA|FNL|FNA):(-?\d[\d.e+]*),(.*)$/;
const MD5 = /^[A-Za-z\d+/]{22}(?:==)?$/;

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= NINE;
}

function addChecksum(file: FileCoverage, line: number, checksum: string): void {
  if (MD5.test(checksum)) file.checksums.push(line, shortChecksum(checksum));
}

/** The state of one report, between `SF` and `end_of_record`. */
class LcovReader {
  readonly #report: Report;
  readonly #branches: boolean;
  readonly #functions: boolean;
  #file: FileCoverage | undefined;
  /** The lines of the functions by name, and their counts, which come in the same order. */
  readonly #declared = new Map<string, number[]>();
  readonly #called = new Map<string, boolean[]>();
  /** The line and shape of each `FNL`, by its index. Its aliases are one function. */
  readonly #leaders = new Map<string, [line: number, shape: number]>();

  constructor(report: Report) {
    this.#report = report;
    this.#branches = report.wants.has("branches");
    this.#functions = report.wants.has("functions");
  }

  take(bytes: Buffer, start: number, end: number): void {
    const first = bytes[start];
    if (this.#file) {
      if (first === D && this.#plainLine(this.#file, bytes, start, end)) return;
      if ((first === B && !this.#branches) || (first === F && !this.#functions)) return;
    }
    this.#record(bytes.toString("utf8", start, end));
  }

  finish(): void {
    if (this.#file) throw new Malformed(`the record of ${this.#file.name} has no end_of_record, so it is truncated`);
  }

  /** Reads `DA:12,3` from the bytes, which is most of any report. Other spellings are left to `#record`. */
  #plainLine(file: FileCoverage, bytes: Buffer, start: number, end: number): boolean {
    if (bytes[start + 1] !== A || bytes[start + 2] !== COLON) return false;
    let at = start + 3;
    let line = 0;
    for (; at < end && isDigit(bytes[at]!); at++) line = line * 10 + bytes[at]! - ZERO;
    if (line === 0 || bytes[at++] !== COMMA || at >= end) return false;
    let ran = false;
    for (; at < end && isDigit(bytes[at]!); at++) ran ||= bytes[at] !== ZERO;
    if (at < end && (bytes[at] !== COMMA || bytes[at - 1] === COMMA)) return false;
    file.lines.add(line, WHOLE_LINE, ran);
    if (at < end) addChecksum(file, line, bytes.toString("latin1", at + 1, end));
    return true;
  }

  #record(text: string): void {
    const tag = text.slice(0, text.indexOf(":") + 1);
    if (tag === "SF:") {
      this.finish();
      this.#file = this.#report.file(text.slice(3));
    } else if (tag === "DA:") this.#line(text);
    else if (tag === "BRDA:") this.#branch(text);
    else if (/^FN(?:DA|L|A)?:$/.test(tag)) this.#function(text);
    else if (text === "end_of_record") this.#end();
    // Summaries are often wrong, so they are passed over with every other tag.
    else if (!/^[A-Z]+:|^#/.test(text)) throw badRecord(text);
  }

  #fields(pattern: RegExp, text: string): [FileCoverage, string, string, string] {
    const found = pattern.exec(text);
    if (!found) throw badRecord(text);
    if (!this.#file) throw new Malformed(`"${text.slice(0, 80)}" belongs to no SF record`);
    return [this.#file, found[1]!, found[2]!, found[3] ?? ""];
  }

  #line(text: string): void {
    const [file, line, count, checksum] = this.#fields(LINE, text);
    // coverage.py gives an empty module a line 0.
    if (Number(line) === 0) return;
    file.lines.add(Number(line), WHOLE_LINE, Number(count) > 0);
    addChecksum(file, Number(line), checksum);
  }

  #branch(text: string): void {
    const [file, line, label, taken] = this.#fields(BRANCH, text);
    file.branches.add(Number(line) || 0, this.#report.shapes.id(label), Number(taken) > 0);
  }

  #function(text: string): void {
    const [file, tag, number, rest] = this.#fields(FUNCTION, text);
    if (tag === "FN") addTo(this.#declared, rest.replace(/^\d+,/, ""), Number(number));
    else if (tag === "FNDA") addTo(this.#called, rest, Number(number) > 0);
    else if (tag === "FNL") {
      const [line, end = ""] = rest.split(",");
      this.#leaders.set(number, [Number(line), this.#report.shapes.id(end)]);
      file.functions.add(...this.#leaders.get(number)!, false);
    } else {
      const leader = this.#leaders.get(number);
      if (!leader) throw new Malformed(`"${text.slice(0, 80)}" belongs to no FNL record`);
      file.functions.add(...leader, Number.parseFloat(rest) > 0);
    }
  }

  #end(): void {
    for (const [name, lines] of this.#declared) {
      const calls = this.#called.get(name) ?? [];
      const anyRan = calls.includes(true);
      for (const [at, line] of lines.entries()) {
        const ran = calls.length === lines.length ? calls[at]! : anyRan;
        this.#file!.functions.add(line, this.#report.shapes.id(name), ran);
      }
    }
    for (const table of [this.#declared, this.#called, this.#leaders]) if (table.size > 0) table.clear();
    this.#file = undefined;
  }
}

/** The tracefile of lcov, which most languages' tools can write. */
export const lcov: Format = {
  name: "lcov",
  recognises: (start) => /^(?:#.*[\r\n]\s*)*(?:TN|SF):/.test(start),
  read(pieces, report) {
    const reader = new LcovReader(report);
    eachLine(pieces("\n"), (bytes, start, end) => reader.take(bytes, start, end));
    reader.finish();
  },
  unrun: (text) => text.replace(/^(DA:\d+,|FNDA:|FNA:\d+,|BRDA:.*,)[^,\s]+/gm, (_, head) => `${head}0`),
};
