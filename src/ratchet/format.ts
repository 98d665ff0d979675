import * as z from "zod";
import { messageOf, PawlError } from "../errors.ts";
import { groupBy } from "../groups.ts";
import { parseJson } from "../json-text.ts";
import { byCodePoint, canonical, isObject, membersOf, type Json, type JsonObject } from "../json.ts";
import { lineAt } from "../text.ts";
import { byKey, isSettingWidening, pickKey, type Baseline, type Entry, type Widening } from "./model.ts";

const FORMAT_VERSION = 1;
const MAX_ENTRIES = 1_000_000;
const MAX_MIB = 256;

function baselineSchema() {
  const json = z.custom<Json>((value) => value !== undefined, "a value is required");
  const key = { rule: z.string(), file: z.string(), subject: z.string(), variant: z.string().optional() };
  const record = { from: json.optional(), to: json.optional(), reason: z.string().regex(/\S/, "a reason is required") };
  const count = z.int().min(1).optional();
  return z.strictObject({
    version: z.literal(FORMAT_VERSION),
    gate: z.string(),
    rules: z.record(z.string(), z.int()),
    settings: z.custom<JsonObject>(isObject, "an object is required"),
    entries: z.array(z.strictObject({ ...key, value: json, count, sketch: z.string().optional() })),
    widenings: z.array(
      z.union([
        z.strictObject({ ...key, ...record, exemption: z.string().optional() }),
        z.strictObject({ setting: z.array(z.string()).min(1), ...record }),
      ]),
    ),
  });
}

let schema: ReturnType<typeof baselineSchema> | undefined;

function refuseLarge(source: string, entries: number, characters: number): void {
  if (entries > MAX_ENTRIES || characters > MAX_MIB * 2 ** 20)
    throw new PawlError("baseline", `${source} is over the limit of ${MAX_ENTRIES} entries or ${MAX_MIB} MiB`);
}

function readJson(text: string, source: string): unknown {
  refuseLarge(source, 0, text.length);
  try {
    return parseJson(text);
  } catch (error) {
    const marker = /^(?:<{7}|={7}|>{7})/m.exec(text);
    const cause = marker
      ? `has merge conflict markers at line ${lineAt(text, marker.index)}; mend it with \`pawl resolve\``
      : `is damaged (${messageOf(error)}); restore it from git`;
    throw new PawlError("baseline", `${source} ${cause}`);
  }
}

/** Reads a baseline's text. `source` names it in errors. */
export function parseBaseline(text: string, source: string): Baseline {
  const data = readJson(text, source);
  if (isObject(data) && typeof data.version === "number" && data.version > FORMAT_VERSION) {
    const versions = `has format version ${data.version}, and this Pawl reads up to ${FORMAT_VERSION}`;
    throw new PawlError("baseline", `${source} ${versions}; upgrade Pawl`);
  }
  const parsed = (schema ??= baselineSchema()).safeParse(data);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw new PawlError("baseline", `${source} is damaged at ${z.core.toDotPath(path) || "the top"}: ${message}`);
  }
  const { gate, rules, settings, widenings } = parsed.data;
  refuseLarge(
    source,
    parsed.data.entries.reduce((sum, { count = 1 }) => sum + count, 0),
    0,
  );
  const entries: Entry[] = [];
  for (const entry of parsed.data.entries) for (let left = entry.count ?? 1; left > 0; left--) entries.push(entry);
  return { gate, rules, settings, entries, widenings };
}

function inline(members: JsonObject): string {
  const defined = Object.entries(members).filter(([, value]) => value !== undefined);
  return `{${defined.map(([name, value]) => `"${name}":${canonical(value)}`).join(",")}}`;
}

function entryLines(entries: Entry[]): string[] {
  const line = (entry: Entry, count?: number): string =>
    inline({ ...pickKey(entry), value: entry.value, count, sketch: entry.sketch });
  return [...groupBy(entries, (entry) => line(entry))]
    .toSorted(([lineA, a], [lineB, b]) => byKey(a[0]!, b[0]!) || byCodePoint(lineA, lineB))
    .map(([single, same]) => (same.length > 1 ? line(same[0]!, same.length) : single));
}

/** A record as one line of a baseline, which is also its identity. */
export function wideningLine(record: Widening): string {
  const { from, to, reason } = record;
  if (isSettingWidening(record)) return inline({ setting: record.setting, from, to, reason });
  return inline({ ...pickKey(record), from, to, exemption: record.exemption, reason });
}

function block(open: string, lines: string[], close: string, indent: string): string {
  if (lines.length === 0) return open + close;
  return `${open}\n${lines.map((line) => `${indent}  ${line}`).join(",\n")}\n${indent}${close}`;
}

/** Objects open up to `depth` levels, so that each rule's settings have a line of their own. */
function nested(value: Json, depth: number, indent: string): string {
  if (depth === 0 || !isObject(value)) return canonical(value);
  const lines = membersOf(value).map(
    ([name, inner]) => `${JSON.stringify(name)}: ${nested(inner, depth - 1, `${indent}  `)}`,
  );
  return block("{", lines, "}", indent);
}

/** The one text of a baseline: sorted, with one entry a line. */
export function printBaseline(baseline: Baseline): string {
  const widenings = [...new Set(baseline.widenings.map(wideningLine))].toSorted(byCodePoint);
  const members = [
    `"version": ${FORMAT_VERSION}`,
    `"gate": ${JSON.stringify(baseline.gate)}`,
    `"rules": ${nested(baseline.rules, 1, "  ")}`,
    `"settings": ${nested(baseline.settings, 2, "  ")}`,
    `"entries": ${block("[", entryLines(baseline.entries), "]", "  ")}`,
    `"widenings": ${block("[", widenings, "]", "  ")}`,
  ];
  const text = `${block("{", members, "}", "")}\n`;
  // What could not be read back is never written.
  refuseLarge(`the new baseline of ${baseline.gate}`, baseline.entries.length, text.length);
  return text;
}
