import { extremesOf, figureText, type Chart, type Series } from "../exhibits.ts";
import { table } from "./lists.ts";
import { markup, type Markup } from "./markup.ts";

// One for each colour in the style sheet. The table under a chart has all of its series.
const MOST_LINES = 6;

/** Where each version stands from left to right, in percent. The last one needs room for its step. */
function placesOf(dates: string[]): number[] {
  let latest = -Infinity;
  const times = dates.map((date) => (latest = Math.max(latest, Date.parse(date))));
  const span = latest - times[0]!;
  return times.map((time, at) => Math.round(9600 * (span > 0 ? (time - times[0]!) / span : at / times.length)) / 100);
}

/** A baseline holds until the next one, so a line moves in steps. */
function steps({ values }: Series, places: number[], low: number, high: number): string {
  const parts = values.map((value, at) => {
    if (value === null) return "";
    const y = (100 * (1 - (value - low) / (high - low))).toFixed(2);
    return `${(values[at - 1] ?? null) === null ? `M${places[at]} ${y}` : `V${y}`}H${places[at + 1] ?? 100}`;
  });
  return parts.join("");
}

function rangeOf({ fromZero }: Chart, drawn: Series[]): [number, number] {
  const [low, high] = extremesOf(drawn.flatMap(({ values }) => values));
  return fromZero || low === high ? [Math.min(low, 0), high > 0 ? high : 1] : [low, high];
}

function legend(chart: Chart): Markup {
  const rows = chart.series.map(({ name, values }, at) => {
    const key =
      at < MOST_LINES && markup`<svg class="key" aria-hidden="true"><path class="line line${at}" d="M0 6H28"/></svg>`;
    const ends = [values.find((value) => value !== null), values.at(-1)];
    return { cells: [[key, name], ...ends.map((value) => figureText(value, chart.unit))] };
  });
  return table(chart.title, ["Series", "First", "Latest"], rows);
}

/** A step chart that stretches to the page, with its labels as text beside it. */
export function drawChart(chart: Chart): Markup {
  const { title, unit, dates, marks } = chart;
  const drawn = chart.series.slice(0, MOST_LINES);
  const places = placesOf(dates);
  const [low, high] = rangeOf(chart, drawn);
  const lines = drawn.map(
    (series, at) => markup`<path class="line line${at}" d="${steps(series, places, low, high)}"/>`,
  );
  const rules = marks.map(
    ({ at, text }) => markup`<path class="mark" d="M${places[at]} 102v7"><title>${text}</title></path>`,
  );
  const note = marks.length > 0 && markup`<span>Ticks are widenings</span>`;
  return markup`<div class="chart"><div class="y"><span>${figureText(high, unit)}</span><span>${figureText(low, unit)}</span></div>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${title}; the table below has its figures">${rules}${lines.toReversed()}</svg>
<div class="x"><span>${dates[0]!.slice(0, 10)}</span>${note}<span>${dates.at(-1)!.slice(0, 10)}</span></div></div>${legend(chart)}`;
}
