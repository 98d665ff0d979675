import { extremesOf, figureText, type Chart } from "../report/exhibits.ts";
import { alignedLines } from "../report/text.ts";
import { plural } from "../text.ts";
import { chartedOf, originOf, recordText } from "./exhibits.ts";
import type { Acceptance, History } from "./history.ts";

const BLOCKS = "▁▂▃▄▅▆▇█";
const WIDEST = 32;
const MOST_RECORDS = 5;

/** One block for each version, or for evenly spaced ones from the first to the last, between the series' own extremes. */
function sparkline(values: (number | null)[]): string {
  const width = Math.min(values.length, WIDEST);
  const picked = Array.from(
    { length: width },
    (_, at) => values[Math.round((at * (values.length - 1)) / Math.max(width - 1, 1))]!,
  );
  const [low, high] = extremesOf(values);
  const block = (value: number): string =>
    BLOCKS[Math.round(((value - low) / (high - low || 1)) * (BLOCKS.length - 1))]!;
  return picked.map((value) => (value === null ? " " : block(value))).join("");
}

function chartLines({ title, unit, series }: Chart): string[] {
  const rows = series.map(({ name, values }) => {
    const first = values.find((value) => value !== null);
    return [name, figureText(first, unit), figureText(values.at(-1), unit), sparkline(values)];
  });
  return ["", ...alignedLines([[title, "first", "latest", ""], ...rows])];
}

function acceptanceLines(each: Acceptance): string[] {
  const rest = each.records.length - MOST_RECORDS;
  return [
    `  ${originOf(each).join("  ")}: ${each.reason}`,
    ...each.records.slice(0, MOST_RECORDS).map((record) => `    ${recordText(record)}`),
    ...(rest > 0 ? [`    and ${rest} more; --json lists them`] : []),
  ];
}

/** A gate's history as a terminal shows it. */
export function historyLines(history: History): string[] {
  const { gate, versions, widenings } = history;
  const { charts, notes } = chartedOf(history);
  const days = [...new Set([versions[0], versions.at(-1)].flatMap((version) => version?.date.slice(0, 10) ?? []))];
  const counts = [
    plural(versions.length, "version"),
    plural(widenings.length, "widening"),
    ...(days.length > 0 ? [days.join(" to ")] : []),
  ];
  return [
    `${gate}: ${counts.join(", ")}`,
    ...charts.flatMap(chartLines),
    ...(widenings.length > 0 ? ["", ...widenings.flatMap(acceptanceLines)] : []),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}
