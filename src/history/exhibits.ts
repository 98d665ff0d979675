import { groupBy } from "../groups.ts";
import { byCodePoint } from "../json.ts";
import { isSettingWidening, type Widening } from "../ratchet/model.ts";
import { extremesOf, type Chart, type Ledger, type Series } from "../report/exhibits.ts";
import type { Chapter } from "../report/html/page.ts";
import { changeText, valueText } from "../report/text.ts";
import type { Acceptance, History, Version } from "./history.ts";

function debtSeries(versions: Version[]): Series[] {
  const rules = [...new Set(versions.flatMap(({ debt }) => Object.keys(debt)))];
  const each = rules
    .map((name) => ({ name, values: versions.map(({ debt }) => (Object.hasOwn(debt, name) ? debt[name]! : 0)) }))
    .toSorted((a, b) => b.values.at(-1)! - a.values.at(-1)! || byCodePoint(a.name, b.name));
  const total = versions.map(({ debt }) => Object.values(debt).reduce((sum, count) => sum + count, 0));
  return each.length === 1 ? each : [{ name: "all rules", values: total }, ...each];
}

/** How far a series has ranged. A chart draws only its first few. */
function spreadOf({ values }: Series): number {
  const [low, high] = extremesOf(values);
  return high - low;
}

/** Debt is one chart, unless there never was any, and the levels of each scale are another. */
function chartsOf({ versions }: History): Chart[] {
  const dates = versions.map(({ date }) => date);
  const marks = versions.flatMap(({ reasons }, at) => (reasons.length > 0 ? [{ at, text: reasons.join("; ") }] : []));
  const points = versions.flatMap(({ levels }, at) => levels.map((level) => ({ ...level, at })));
  const charts = [...groupBy(points, ({ chart }) => chart)].map(([title, same]): Chart => {
    const series = [...groupBy(same, ({ name }) => name)].map(([name, own]) => {
      const values = Array<number | null>(versions.length).fill(null);
      for (const { at, value } of own) values[at] = value;
      return { name, values };
    });
    series.sort((a, b) => spreadOf(b) - spreadOf(a));
    return { kind: "chart", title: `${title} over time`, unit: same[0]!.unit ?? "", dates, marks, series };
  });
  if (versions.every(({ debt }) => Object.keys(debt).length === 0)) return charts;
  const series = debtSeries(versions);
  return [{ kind: "chart", title: "Debt over time", unit: "", fromZero: true, dates, marks, series }, ...charts];
}

/** What one record accepted. */
export function recordText(record: Widening): string {
  const { from, to } = record;
  if (isSettingWidening(record)) return `[settings] ${record.setting.join(".")}: ${changeText(from, to)}`;
  const { rule, file, subject, exemption } = record;
  // A finding that measures nothing has the value 1.
  const change = from === undefined ? `new${to === 1 ? "" : `, at ${valueText(to)}`}` : changeText(from, to);
  return `[${rule}] ${file}${subject === file ? "" : ` ${subject}`}: ${exemption ? `exempt as ${exemption}` : change}`;
}

/** The day, the commit and the author. */
export function originOf({ date, commit, author }: Acceptance): [string, string, string] {
  return [date?.slice(0, 10) ?? "earlier", commit.slice(0, 7), author ?? "author unknown"];
}

function wideningLedger(widenings: Acceptance[]): Ledger {
  const rows = widenings.toReversed().map((each): Ledger["rows"][number] => {
    const [day, commit, author] = originOf(each);
    return {
      badge: { text: author, tone: "neutral" },
      cells: [day, commit, each.reason],
      steps: each.records.map(recordText),
    };
  });
  return { kind: "ledger", title: "Widenings, newest first", columns: ["Author", "Date", "Commit", "Reason"], rows };
}

/** A gate's charts, and what they leave unsaid. */
export function chartedOf(history: History): { charts: Chart[]; notes: string[] } {
  const charts = chartsOf(history);
  const isClean = charts.length === 0 && history.versions.length > 0;
  return { charts, notes: isClean ? ["No version holds any debt.", ...history.notes] : history.notes };
}

/** A gate's history as a page shows it. */
export function presentHistory(history: History): Chapter {
  const { charts, notes } = chartedOf(history);
  return { name: history.gate, notes, exhibits: [...charts, wideningLedger(history.widenings)] };
}
