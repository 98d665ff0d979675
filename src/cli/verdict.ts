import { PawlError } from "../errors.ts";
import { printBaseline } from "../ratchet/format.ts";
import type { Movement, Needs } from "../ratchet/judge.ts";
import type { Baseline } from "../ratchet/model.ts";
import type { Review } from "../ratchet/review.ts";
import { baselinePath, replaceBaselineText } from "../ratchet/store.ts";
import { nextBaseline } from "../ratchet/update.ts";
import { isTracked } from "../repo/repo.ts";
import type { NextStep, Report } from "../report/report.ts";
import { plural } from "../text.ts";
import { byPlace, describeMovement, describeSetting } from "./describe.ts";
import type { Flags } from "./flags.ts";
import type { GateRun } from "./gate-run.ts";

/** How a gate was asked to run. */
export interface Request {
  flags: Flags;
  /** The command that updates the gate, with the flags that chose its part. */
  updateCommand(gate: string): string;
}

/** The selected part of a review. */
interface Selected extends Review {
  covers: ((movement: Movement) => boolean) | undefined;
  needs: Set<Needs>;
}

function select(run: GateRun, found: Review): Selected {
  const covers = run.selection.isWhole ? undefined : run.selection.movementTest(run.policy.rules, found.movements);
  const movements = found.movements.filter((movement) => movement.change !== "same" && (covers?.(movement) ?? true));
  const needs = new Set([...movements.map((each) => each.needs), ...found.settings.map(needsOfSetting)]);
  return { movements, settings: found.settings, covers, needs };
}

function needsOfSetting({ tighter }: Review["settings"][number]): Needs {
  return tighter ? "nothing" : "widen";
}

async function reportOf(
  run: GateRun,
  { movements, settings }: Selected,
  blocks: (needs: Needs) => boolean,
): Promise<Report> {
  const config = run.session.config();
  const since = [
    ...settings.map((change) => describeSetting(change, run.gate.name, config, blocks(needsOfSetting(change)))),
    ...movements.flatMap((movement) => describeMovement(movement, blocks(movement.needs))).toSorted(byPlace),
  ];
  return { ...(await run.report(since.some((moved) => moved.blocks) ? "broken" : "held")), since };
}

/** The command that accepts a widening. */
export function wideningStep(command: string): NextStep {
  return { text: "Fix what is listed, or accept it with a reason:", command: `${command} --allow-widen --reason "…"` };
}

function nextSteps({ needs, movements, settings }: Selected, command: string): NextStep[] {
  if (needs.has("fix")) return [];
  if (needs.has("widen")) return [wideningStep(command)];
  if (needs.has("update")) return [{ text: "This is not recorded yet. Fix what is listed, or record it:", command }];
  const count = movements.length + settings.length;
  return count === 0
    ? []
    : [{ text: `${plural(count, "change")} since the baseline, none for the worse. To record:`, command }];
}

function withoutDebt(run: GateRun, baseline: Baseline | undefined): Baseline | undefined {
  const levels = new Set(run.policy.rules.filter(({ kind }) => kind === "level").map(({ name }) => name));
  return baseline && { ...baseline, entries: baseline.entries.filter(({ rule }) => levels.has(rule)) };
}

/** Judges without writing. */
export async function check(run: GateRun, { flags, updateCommand }: Request): Promise<Report> {
  const { name } = run.gate;
  const { baseline } = run.stored();
  const held = flags.strict ? withoutDebt(run, baseline) : baseline;
  const found = await run.review(held);
  const selected = select(run, found);
  const report = await reportOf(run, selected, (needs) => needs !== "nothing" || flags.frozen === true);
  if (!baseline && report.status === "broken")
    report.notes.push(`There is no ${baselinePath(name)}, so nothing is accepted.`);
  if (flags.strict && report.status === "broken") report.notes.push("Under --strict, accepted debt fails too.");
  else report.next = nextSteps(selected, updateCommand(name));
  if (!flags.frozen || report.status === "broken") return report;

  const whole = flags.strict ? await run.review(baseline) : found;
  const next = nextBaseline(baseline, whole, await run.reading(), { covers: select(run, whole).covers });
  if (baseline && printBaseline(next) === printBaseline(baseline)) return report;
  const step = {
    text: `An update would ${baseline ? "change" : "create"} ${baselinePath(name)}:`,
    command: updateCommand(name),
  };
  return { ...report, status: "broken", next: [step] };
}

function summary(path: string, next: Baseline, { movements }: Selected): string {
  const counts = (["new", "worse", "better", "moved", "gone"] as const).flatMap((change) => {
    const count = movements.filter((movement) => movement.change === change).length;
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
  const selected = select(run, found);
  if (selected.covers && found.settings.some(({ tighter }) => !tighter)) {
    throw new PawlError(
      "usage",
      "a setting was loosened, which bears on every file; update without --only, --rule or --changed",
    );
  }
  const report = await reportOf(
    run,
    selected,
    (needs) => needs === "fix" || (needs === "widen" && reason === undefined),
  );
  if (report.status === "broken") {
    return { ...report, notes: ["Nothing was written."], next: nextSteps(selected, request.updateCommand(name)) };
  }
  const next = nextBaseline(baseline, found, await run.reading(), { covers: selected.covers, reason });
  const printed = printBaseline(next);
  if (baseline && printed === printBaseline(baseline)) return { ...report, notes: [`${path} is up to date.`] };
  if ((await replaceBaselineText(run.session.repo.root, name, text, printed)) === "stale") return update(run, request);
  return { ...report, notes: [summary(path, next, selected)] };
}
