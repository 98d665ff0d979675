import { styleText } from "node:util";
import { canonical, type Json } from "../json.ts";
import { plural } from "../text.ts";
import type { Place } from "../ratchet/model.ts";
import {
  reportsIn,
  type Moved,
  type Outcome,
  type Rendered,
  type Report,
  type Status,
  type Surroundings,
  type Table,
} from "./report.ts";

/** Each status as a person reads it. */
export const STATUS_WORDS: Record<Status, string> = {
  held: "held",
  broken: "broken",
  "not-measured": "not measured",
  skipped: "skipped",
};

const TINTS = { held: "green", broken: "red", "not-measured": "yellow", skipped: "yellow" } as const;

/** Spells out control characters, so that a file name or a comment cannot drive the terminal or start a line. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\t" ? " " : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A line that a CI service will not take for a command. */
export function logLine(line: string): string {
  return line.replace(/^(\s*)::/, "$1\\::").replace(/##(?=\w*\[)/g, "#\\#");
}

/** A place as `file:line`, or `file:line-line`. */
export function rangeText({ file, line, endLine = line }: Place): string {
  return `${file}:${line}${endLine > line ? `-${endLine}` : ""}`;
}

/** The form that editors and CI logs link to. */
export function locatedLine({ file, line, rule, message }: Pick<Moved, "file" | "line" | "rule" | "message">): string {
  return `${file}:${line}: [${rule}] ${message}`;
}

/** A recorded value, cut to a length that fits a message. */
export function valueText(value: Json | undefined): string {
  const text = value === undefined ? "nothing" : canonical(value);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** How a value changed. Of two long lists, only what differs is said. */
export function changeText(from: Json | undefined, to: Json | undefined): string {
  const whole = `from ${valueText(from)} to ${valueText(to)}`;
  if (!Array.isArray(from) || !Array.isArray(to) || whole.length < 100) return whole;
  const beyond = (verb: string, items: Json[], others: Json[]): string[] => {
    const known = new Set(others.map(canonical));
    const rest = items.filter((item) => !known.has(canonical(item)));
    return rest.length > 0 ? [`${verb} ${valueText(rest)}`] : [];
  };
  return (
    [...beyond("adds", to, from), ...beyond("drops", from, to)].join(", and ") || "its order or its repeats differ"
  );
}

/** What a report examined and found, and against which base. */
export function countsText(report: Report): string {
  const { tally = plural(report.findings.length, "finding"), base } = report;
  const examined = Object.entries(report.examined)
    .map(([noun, count]) => plural(count, noun.replace(/s$/, ""), noun))
    .join(", ");
  return examined && `${examined}, ${tally}${base ? `; base ${base.slice(0, 7)}` : ""}`;
}

function headline(name: string, status: Status, colour: boolean): string {
  const words = STATUS_WORDS[status];
  return `${name}: ${colour ? styleText(["bold", TINTS[status]], words, { validateStream: false }) : words}`;
}

function errorLines(name: string, error: string, colour: boolean): string[] {
  const [first, ...rest] = error.split(/\r?\n/).map(inert);
  return [`${headline(name, "not-measured", colour)}: ${first}`, ...rest.map((line) => `  ${line}`)];
}

/** Rows as indented lines, with their columns lined up. */
export function alignedLines(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(inert));
  const widths = cells[0]!.map((_, at) => cells.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0));
  return cells.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")}`.trimEnd());
}

function tableLines({ title, columns, rows }: Table): string[] {
  return ["", inert(title), ...alignedLines([columns, ...rows])];
}

function movedLines(moved: Moved): string[] {
  const related = (moved.related ?? []).map((place) => `  ${rangeText(place)}: ${place.message}`);
  return [locatedLine(moved), ...related].map(inert);
}

function listed(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", heading, ...lines, ""] : [];
}

function reportLines(report: Report, colour: boolean): string[] {
  const { gate, revision, status, since, widened } = report;
  const counts = countsText(report);
  const reviewed = widened.map(({ file, rule, message, reason }) =>
    inert(`  ${file} [${rule}] ${message}. Reason: ${reason}`),
  );
  return [
    headline(inert(revision ? `${gate} (${revision})` : gate), status, colour) + (counts && ` (${counts})`),
    ...report.tables.flatMap(tableLines),
    ...listed("Looser than the base, for review:", reviewed),
    ...listed(report.heading ?? "Since the baseline:", since.filter(({ blocks }) => blocks).flatMap(movedLines)),
    ...report.notes.map(inert),
    ...report.next.flatMap(({ text, command }) => [text, `  ${inert(command)}`]),
  ];
}

function joined(lines: string[]): string {
  const text = lines
    .map(logLine)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trimEnd();
  return text && `${text}\n`;
}

/** Results for a person. Why a gate was not measured goes to stderr. */
export function renderText(outcome: Outcome, { colour }: Surroundings): Rendered {
  const reports = reportsIn(outcome);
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
