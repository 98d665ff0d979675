import { styleText } from "node:util";
import { plural } from "../text.ts";
import type { Moved, Outcome, Report, Status, Table } from "./report.ts";

/** What goes to each stream. */
export interface Rendered {
  stdout: string;
  stderr: string;
}

const STATUS = {
  held: ["green", "held"],
  broken: ["red", "broken"],
  "not-measured": ["yellow", "not measured"],
  skipped: ["yellow", "skipped"],
} as const;

/** Spells out control characters, so that a file name or a comment cannot drive the terminal or start a line. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\t" ? " " : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The form that editors and CI logs link to. */
export function locatedLine({ file, line, rule, message }: Pick<Moved, "file" | "line" | "rule" | "message">): string {
  return `${file}:${line}: [${rule}] ${message}`;
}

/** What a report examined, as in "665 files". */
function examinedText({ examined }: Report): string {
  return Object.entries(examined)
    .map(([noun, count]) => plural(count, noun.replace(/s$/, ""), noun))
    .join(", ");
}

function headline(name: string, status: Status, colour: boolean): string {
  const [tint, words] = STATUS[status];
  return `${name}: ${colour ? styleText(["bold", tint], words, { validateStream: false }) : words}`;
}

function errorLines(name: string, error: string, colour: boolean): string[] {
  const [first, ...rest] = error.split(/\r?\n/).map(inert);
  return [`${headline(name, "not-measured", colour)}: ${first}`, ...rest.map((line) => `  ${line}`)];
}

function tableLines({ title, columns, rows }: Table): string[] {
  const cells = [columns, ...rows].map((row) => row.map(inert));
  const widths = columns.map((_, at) => cells.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0));
  const lines = cells.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")}`.trimEnd());
  return ["", inert(title), ...lines];
}

function movedLines(moved: Moved): string[] {
  const related = (moved.related ?? []).map(
    ({ file, line, endLine = line, message }) => `  ${file}:${line}${endLine > line ? `-${endLine}` : ""}: ${message}`,
  );
  return [locatedLine(moved), ...related].map(inert);
}

function reportLines(report: Report, colour: boolean): string[] {
  const examined = examinedText(report);
  const counts = examined && ` (${examined}, ${plural(report.findings.length, "finding")})`;
  const blocking = report.since.filter(({ blocks }) => blocks);
  return [
    headline(report.gate, report.status, colour) + counts,
    ...report.tables.flatMap(tableLines),
    ...(blocking.length > 0 ? ["", "Since the baseline:", ...blocking.flatMap(movedLines), ""] : []),
    ...report.notes.map(inert),
    ...report.next.flatMap(({ text, command }) => [text, `  ${inert(command)}`]),
  ];
}

function joined(lines: string[]): string {
  const text = lines.join("\n").trimEnd();
  return text && `${text}\n`;
}

/** Results for a person. Why a gate was not measured goes to stderr. */
export function renderText(outcome: Outcome, colour: boolean): Rendered {
  const reports = "gates" in outcome ? outcome.gates : [outcome];
  const stdout = reports.flatMap((report) => {
    const lines = report.error === null ? reportLines(report, colour) : [];
    return lines.length > 2 ? [...lines, ""] : lines;
  });
  const stderr = reports.flatMap(({ gate, error }) => (error === null ? [] : errorLines(gate, error, colour)));
  if ("gates" in outcome) {
    stdout.push(...outcome.notes.map(inert));
    if (outcome.error !== null) stderr.push(...errorLines("pawl", outcome.error, colour));
  }
  return { stdout: joined(stdout), stderr: joined(stderr) };
}
