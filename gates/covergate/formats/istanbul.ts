import { isObject } from "../../../src/json.ts";
import type { Report } from "../report.ts";
import { Malformed } from "../malformed.ts";
import { WHOLE_LINE } from "../units.ts";
import type { Format } from "./format.ts";
import { jsonMembers } from "./json-members.ts";

type Position = { line?: number | null; column?: number | null };
type Location = { start?: Position; end?: Position };
type Located = { loc?: Location; decl?: Location; line?: number; type?: string };

/** One file's record. Checking a large report against a schema would take longer than reading it. */
interface FileData {
  path?: unknown;
  statementMap: Record<string, Location>;
  s: Record<string, number>;
  fnMap?: Record<string, Located>;
  f?: Record<string, number>;
  branchMap?: Record<string, Located>;
  b?: Record<string, number[]>;
}

/** Shards number their functions and branches differently, so one is known by where it lies. */
function placeOf(located: Located | undefined): [line: number, label: string] {
  const { start, end } = located?.loc ?? located?.decl ?? {};
  const line = start?.line ?? located?.line ?? 0;
  return [line, `${located?.type ?? ""} ${start?.column} ${(end?.line ?? line) - line} ${end?.column}`];
}

/** Calls `add` for each record, with a label that tells apart those which lie in the same place. */
function eachPlace(records: Record<string, Located>, add: (id: string, line: number, label: string) => void): void {
  const seen = new Map<string, number>();
  for (const id of Object.keys(records)) {
    const [line, label] = placeOf(records[id]);
    const repeat = seen.get(`${line} ${label}`) ?? 0;
    seen.set(`${line} ${label}`, repeat + 1);
    add(id, line, `${label} ${repeat}`);
  }
}

/** A count that went wrong in a merge is NaN, which JSON spells `null`. */
function ran(count: number | null = null): boolean {
  if (count !== null && typeof count !== "number") throw new Malformed("a count is not a number");
  return count !== null && count > 0;
}

function readFile(name: string, data: FileData, report: Report): void {
  const { shapes, wants } = report;
  const { lines, functions, branches } = report.file(typeof data.path === "string" ? data.path : name);
  // Ids are nearly always 0, 1, 2 and so on, and an index is much faster to look up than a string.
  const counts = Object.values(data.s);
  const ids = counts.every((_, id) => id in data.s) ? counts.keys() : Object.keys(data.s);
  for (const id of ids) {
    const line = data.statementMap[id]?.start?.line;
    if (typeof line !== "number") throw new Malformed(`statement ${id} of ${name} has no line`);
    lines.add(line, WHOLE_LINE, ran(data.s[id]));
  }
  if (wants.has("functions"))
    eachPlace(data.fnMap ?? {}, (id, line, label) => functions.add(line, shapes.id(label), ran(data.f?.[id])));
  if (!wants.has("branches")) return;
  eachPlace(data.branchMap ?? {}, (id, line, label) => {
    const arms = data.b?.[id];
    if (!Array.isArray(arms)) throw new Malformed(`branch ${id} of ${name} has no counts`);
    for (const [arm, count] of arms.entries()) branches.add(line, shapes.id(`${label} ${arm}`), ran(count));
  });
}

function dataOf(entry: unknown): FileData | undefined {
  const data = isObject(entry) && isObject(entry.data) ? entry.data : entry;
  return isObject(data) && isObject(data.statementMap) && isObject(data.s) ? (data as unknown as FileData) : undefined;
}

/** `coverage-final.json`. As in Istanbul, a line ran if any statement that starts on it did. */
export const istanbul: Format = {
  name: "istanbul",
  recognises: (start) => start.startsWith("{"),
  read(pieces, report) {
    let stranger: string | undefined;
    let hasMap = false;
    for (const [key, member] of jsonMembers(pieces(","))) {
      // The results of `jest --json` hold the same map, among much else.
      const isMap = key === "coverageMap" && isObject(member);
      for (const [name, entry] of isMap ? Object.entries(member) : [[key, member] as const]) {
        const data = dataOf(entry);
        if (data) readFile(name, data, report);
        else stranger ??= name;
      }
      if (isMap) hasMap = true;
    }
    if (stranger !== undefined && !hasMap)
      throw new Malformed(
        `"${stranger}" has no statementMap and counts, so this is not Istanbul's coverage-final.json`,
      );
  },
  unrun: (text) => text.replace(/"[sfb]":\s*\{[^{}]*\}/g, (counts) => counts.replace(/(?<=[:[,]\s*)\d[\d.e+]*/g, "0")),
};
