import { PawlError } from "../errors.ts";
import type { BaseReview } from "../ratchet/base.ts";
import { printBaseline } from "../ratchet/format.ts";
import type { Movement, Needs } from "../ratchet/judge.ts";
import type { Baseline } from "../ratchet/model.ts";
import { recordOf } from "../ratchet/records.ts";
import type { SettingChange } from "../ratchet/settings.ts";
import { baselinePath, replaceBaselineText } from "../ratchet/store.ts";
import { nextBaseline } from "../ratchet/update.ts";
import { isTracked } from "../repo/repo.ts";
import type { Report } from "../report/report.ts";
import { plural } from "../text.ts";
import { Assessment, isBare, UNCOVERED } from "./assessment.ts";
import { againstBase, unlessUnreadable } from "./at-base.ts";
import type { Flags } from "./flags.ts";
import type { GateRun } from "./gate-run.ts";

/** How a gate was asked to run. */
export interface Request {
  flags: Flags;
  /** Only what the commits since the base brought in blocks. */
  push?: boolean;
  /** The command that updates a gate, or with no name all of them, with the flags that chose its part. */
  updateCommand(gate?: string): string;
}

function withoutDebt(run: GateRun, baseline: Baseline | undefined): Baseline | undefined {
  const levels = new Set(run.policy.rules.filter(({ kind }) => kind === "level").map(({ name }) => name));
  return baseline && { ...baseline, entries: baseline.entries.filter(({ rule }) => levels.has(rule)) };
}

/** Drops what was wrong at the base already. A setting that these commits loosened stays among the loosenings. */
function forgiveInherited(assessment: Assessment, base: BaseReview): number {
  const all = [...assessment.changes, ...assessment.loosenings.map(({ change }) => change)];
  const failing = all.flatMap((change) =>
    "setting" in change || change.needs === "nothing" ? [] : (change.finding ?? []),
  );
  const inherited = base.inherited([...new Set(failing)]);
  const isInherited = (change: Movement | SettingChange): boolean =>
    !("setting" in change) && inherited.has(change.finding!);
  const count = assessment.changes.filter(isInherited).length;
  assessment.changes = assessment.changes.filter((change) => !("setting" in change) && !isInherited(change));
  assessment.loosenings = assessment.loosenings.filter((each) => !isBare(each) || !isInherited(each.change));
  return count;
}

async function frozenReport(
  run: GateRun,
  baseline: Baseline | undefined,
  report: Report,
  command: string,
): Promise<Report> {
  const found = await run.review(baseline);
  const next = nextBaseline(baseline, found, await run.reading(), { covers: new Assessment(run, found).covers });
  if (baseline && printBaseline(next) === printBaseline(baseline)) return report;
  const text = `An update would ${baseline ? "change" : "create"} ${baselinePath(run.gate.name)}:`;
  return { ...report, status: "broken", next: [{ text, command }] };
}

function notesOn(report: Report, baseline: Baseline | undefined, { strict, widen }: Flags): string[] {
  const notes: [boolean | undefined, string][] = [
    [!baseline, `There is no ${baselinePath(report.gate)}, so nothing is accepted.`],
    [strict, "Under --strict, accepted debt fails too."],
    [
      widen === false && report.widened.length > 0,
      "Under --no-widen, whatever is looser than the base fails, even with a reason.",
    ],
  ];
  return notes.flatMap(([applies, note]) => (applies && report.status === "broken" ? [note] : []));
}

/** All the debt of a gate that the base lacks is uncovered, and whoever pushes it needs only the count. */
async function summarisedIfNew(report: Report, { session: { base }, gate }: GateRun): Promise<Report> {
  if (!base || report.widened.length === 0 || base.tree.text(baselinePath(gate.name)) !== undefined) return report;
  if ((await unlessUnreadable(() => base.configured().includes(gate.name))) !== false) return report;
  const widened = report.widened.filter(({ reason }) => reason !== UNCOVERED);
  const count = report.widened.length - widened.length;
  const note = `This gate is new since the base, and starts with ${plural(count, "finding")}.`;
  return count > 0 ? { ...report, widened, notes: [...report.notes, note] } : report;
}

/** Judges without writing. */
export async function check(run: GateRun, { flags, push, updateCommand }: Request): Promise<Report> {
  const command = updateCommand(run.gate.name);
  const stored = run.stored();
  const { baseline } = stored;
  const assessment = new Assessment(run, await run.review(flags.strict ? withoutDebt(run, baseline) : baseline));
  const fails = (["widen", "update", "fix"] as const).some((needs) => assessment.needs(needs));
  const base = await againstBase(run, stored);
  if (base) assessment.addBase(base.loosenings);
  const forgiven = push && base && fails ? forgiveInherited(assessment, base) : 0;
  const blocks = (needs: Needs): boolean => needs !== "nothing" || flags.frozen === true;
  const whole = await assessment.report(blocks, flags.widen === false);
  const report = push ? await summarisedIfNew(whole, run) : whole;
  report.notes.push(...notesOn(report, baseline, flags));
  if (forgiven > 0)
    report.notes.push(`${plural(forgiven, "finding")} failed before these commits, and so cannot block them.`);
  if (!flags.strict || report.status === "held") report.next = assessment.nextSteps(command);
  return flags.frozen && report.status === "held" ? frozenReport(run, baseline, report, command) : report;
}

function summary(path: string, next: Baseline, { since }: Report): string {
  const counts = (["new", "worse", "better", "moved", "gone"] as const).flatMap((change) => {
    const count = since.filter((row) => row.change === change && row.rule !== "settings").length;
    return count > 0 ? [`${count} ${change}`] : [];
  });
  return `Wrote ${path} with ${plural(next.entries.length, "entry", "entries")}${counts.length > 0 ? ` (${counts.join(", ")})` : ""}.`;
}

/** Records what may be recorded, or lists what may not and writes nothing. */
export async function update(run: GateRun, request: Request): Promise<Report> {
  const { name } = run.gate;
  const { reason } = request.flags;
  const path = baselinePath(name);
  const { text, baseline } = run.stored();
  if (!baseline && isTracked(run.session.repo, path)) {
    throw new PawlError(
      "baseline",
      `${path} is missing, but git tracks it; restore it with: git checkout HEAD -- ${path}`,
    );
  }
  const found = await run.review(baseline);
  const assessment = new Assessment(run, found);
  if (assessment.covers && found.settings.some(({ tighter }) => !tighter)) {
    throw new PawlError(
      "usage",
      "a setting was loosened, which bears on every file; update without --only, --rule or --changed",
    );
  }
  const next = nextBaseline(baseline, found, await run.reading(), { covers: assessment.covers, reason });
  assessment.addBase((await againstBase(run, { text: undefined, baseline: next }))?.loosenings ?? []);
  const report = await assessment.report((needs) => needs === "fix" || (needs === "widen" && reason === undefined));
  if (report.status === "broken") {
    return { ...report, notes: ["Nothing was written."], next: assessment.nextSteps(request.updateCommand(name)) };
  }
  for (const { change } of assessment.loosenings.filter(isBare)) next.widenings.push(recordOf(change, reason!));
  const printed = printBaseline(next);
  if (baseline && printed === printBaseline(baseline)) return { ...report, notes: [`${path} is up to date.`] };
  if ((await replaceBaselineText(run.session.repo.root, name, text, printed)) === "stale") return update(run, request);
  return { ...report, notes: [summary(path, next, report)] };
}
