import { plural } from "../text.ts";
import { reportsIn, type Moved, type Outcome, type Report, type Table } from "./report.ts";
import { countsText, inert, rangeText, STATUS_WORDS } from "./text.ts";

// GitHub refuses a comment of more than 65,536 characters.
const LONGEST = 60_000;
const MOST_ROWS = 50;

/** Text in which no character is markup. Inside `code`, GitHub also leaves mentions and issue numbers alone. */
function code(text: string): string {
  const escaped = inert(text).replace(
    /[&<>"'`|\\*_~[\]!$@#]|:(?=\/\/|\w+:)|(?<=www)\./gi,
    (character) => `&#${character.charCodeAt(0)};`,
  );
  return text ? `<code>${escaped}</code>` : "";
}

function table({ title, columns, rows }: Table): string[] {
  if (rows.length === 0) return [];
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const more = rows.length > MOST_ROWS ? ["", `And ${plural(rows.length - MOST_ROWS, "more row")}.`] : [];
  const body = rows.slice(0, MOST_ROWS).map((row) => line(row.map((cell) => code(cell.slice(0, 400)))));
  return [`**${title}**`, "", line(columns), line(columns.map(() => "---")), ...body, ...more, ""];
}

function rowsOf(moved: Moved): string[][] {
  const related = (moved.related ?? []).map((place) => [rangeText(place), "", place.message]);
  return [[rangeText(moved), moved.rule, moved.message], ...related];
}

function section(report: Report): string[] {
  const { gate, status, error, since, widened, tables, notes, next } = report;
  const counts = countsText(report);
  const reviewed = widened.map((moved) => [...rowsOf(moved)[0]!, moved.reason ?? ""]);
  return [
    `### ${gate}: ${STATUS_WORDS[status]}`,
    "",
    ...(counts ? [`${counts}.`, ""] : []),
    ...(error?.split("\n").flatMap((line) => [code(line), ""]) ?? []),
    ...table({
      title: report.heading ?? "Since the baseline:",
      columns: ["Where", "Rule", "What"],
      rows: since.filter(({ blocks }) => blocks).flatMap(rowsOf),
    }),
    ...table({
      title: "Looser than the base, for review:",
      columns: ["Where", "Rule", "What", "Reason"],
      rows: reviewed,
    }),
    ...tables.flatMap((each) => table({ ...each, title: code(each.title), columns: each.columns.map(code) })),
    ...notes.flatMap((note) => [code(note), ""]),
    ...next.flatMap(({ text, command }) => [text, "", `    ${inert(command)}`, ""]),
  ];
}

/** A pull-request comment, or a job's summary. */
export function markdownOf(outcome: Outcome): string {
  const own =
    "gates" in outcome
      ? [`## Pawl: ${STATUS_WORDS[outcome.status]}`, ...[outcome.error ?? [], outcome.notes].flat().map(code)]
      : [];
  const text = [...own.flatMap((line) => [line, ""]), ...reportsIn(outcome).flatMap(section)].join("\n");
  return text.length > LONGEST
    ? `${text.slice(0, text.lastIndexOf("\n", LONGEST))}\n\nThe rest is cut; see the job's log.\n`
    : text;
}
