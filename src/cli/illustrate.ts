import { causeOf } from "../errors.ts";
import { groupBy } from "../groups.ts";
import { presentHistory } from "../history/exhibits.ts";
import { readHistories } from "../history/history.ts";
import { byCodePoint } from "../json.ts";
import type { Bars, Ledger } from "../report/exhibits.ts";
import type { Chapter } from "../report/html/page.ts";
import type { ReportedFinding, Report } from "../report/report.ts";
import { rangeText } from "../report/text.ts";
import type { GateRun } from "./gate-run.ts";

const MOST_BARS = 12;

function bars(title: string, names: string[]): Bars {
  const all = [...groupBy(names, (name) => name)]
    .map(([name, same]) => ({ name, count: same.length }))
    .toSorted((a, b) => b.count - a.count || byCodePoint(a.name, b.name));
  if (all.length <= MOST_BARS) return { kind: "bars", title, bars: all };
  const rest = all.splice(MOST_BARS - 1);
  const others = { name: `${rest.length} others`, count: rest.reduce((sum, { count }) => sum + count, 0) };
  return { kind: "bars", title, bars: [...all, others] };
}

/** Each file's outermost folder. One that holds more than `most` of them gives way to its subfolders. */
function foldersOf(files: string[], most: number, within = ""): string[] {
  const groups = groupBy(files, (file) => file.slice(0, file.indexOf("/", within.length) + 1) || within);
  return [...groups].flatMap(([folder, same]) =>
    folder !== within && same.length > most ? foldersOf(same, most, folder) : same.map(() => folder || "./"),
  );
}

function debtBars(debt: ReportedFinding[]): Bars[] {
  const [rules, files] = [debt.map(({ rule }) => rule), debt.map(({ file }) => file)];
  const folders = files.some((file) => file.includes("/")) ? foldersOf(files, files.length / 3) : [];
  return [bars("Debt by rule", rules), bars("Debt by folder", folders)];
}

function debtLedger(debt: ReportedFinding[]): Ledger {
  const rows: Ledger["rows"] = debt.map((finding) => ({
    badge: { text: finding.rule, tone: "neutral" },
    cells: [rangeText(finding), finding.message],
  }));
  return { kind: "ledger", title: "All debt", columns: ["Rule", "Where", "What"], rows };
}

/** The verdict does not hang on the past, so a history that git cannot give is only mentioned. */
function pastOf({ gate, session: { repo, tree } }: GateRun): Omit<Chapter, "name"> {
  try {
    const [history] = readHistories(repo, [gate], { revision: tree.revision });
    const hasStory = history && (history.versions.length > 1 || history.widenings.length > 0);
    return hasStory ? presentHistory(history) : { notes: history?.notes ?? [], exhibits: [] };
  } catch (error) {
    return { notes: [`The history is left out: ${causeOf(error)}`], exhibits: [] };
  }
}

/** A report with what a page shows besides: its debt, its history and the gate's own exhibits. */
export async function illustrated(report: Report, run: GateRun): Promise<Report> {
  const owed = new Set(run.policy.rules.flatMap(({ name, kind }) => (kind === "debt" ? [name] : [])));
  const debt = report.findings.filter(({ rule }) => owed.has(rule));
  const own = (await (await run.measurement()).exhibits?.()) ?? [];
  const past = pastOf(run);
  const exhibits = [...debtBars(debt), ...own, ...past.exhibits, debtLedger(debt)];
  return { ...report, notes: [...report.notes, ...past.notes], exhibits };
}
