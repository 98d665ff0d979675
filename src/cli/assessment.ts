import type { Loosening } from "../ratchet/base.ts";
import type { Movement, Needs } from "../ratchet/judge.ts";
import type { Review } from "../ratchet/review.ts";
import type { SettingChange } from "../ratchet/settings.ts";
import type { Moved, NextStep, Report } from "../report/report.ts";
import { plural } from "../text.ts";
import { byPlace, describeMovement, describeSetting } from "./describe.ts";
import type { GateRun } from "./gate-run.ts";

/** What stands for a reason where debt has only come to light. */
export const UNCOVERED = "uncovered by a new rule or a tighter setting";

/** The command that accepts a widening. */
export function wideningStep(command: string): NextStep {
  return { text: "Fix what is listed, or accept it with a reason:", command: `${command} --allow-widen --reason "…"` };
}

function needsOf(change: Movement | SettingChange): Needs {
  if ("setting" in change) return change.tighter ? "nothing" : "widen";
  return change.needs;
}

/** Whether nothing excuses a loosening. */
export function isBare({ reason, uncovered }: Loosening): boolean {
  return reason === undefined && !uncovered;
}

/** The selected part of what differs from the baseline and from the base, on its way to a report. */
export class Assessment {
  readonly covers: ((movement: Movement) => boolean) | undefined;
  changes: (Movement | SettingChange)[];
  loosenings: Loosening[] = [];
  readonly #run: GateRun;

  constructor(run: GateRun, { movements, settings }: Review) {
    this.#run = run;
    this.covers = run.selection.isWhole ? undefined : run.selection.movementTest(run.policy.rules, movements);
    this.changes = [
      ...settings,
      ...movements.filter((movement) => movement.change !== "same" && (this.covers?.(movement) ?? true)),
    ];
  }

  addBase(loosenings: Loosening[]): void {
    const selects = this.#run.selection.movementTest(this.#run.policy.rules, []);
    this.loosenings = loosenings.filter(({ change }) => "setting" in change || selects(change));
  }

  needs(what: Needs): boolean {
    return this.changes.some((change) => needsOf(change) === what);
  }

  /** `blocks` decides on each change. `noWiden` also fails the loosenings that have an excuse. */
  async report(blocks: (needs: Needs) => boolean, noWiden = false): Promise<Report> {
    const own = this.changes.flatMap((change) => this.#describe(change, blocks(needsOf(change))));
    const identity = ({ rule, file, subject, variant, line }: Moved): string =>
      [rule, file, subject, variant, line].join("\0");
    const blocking = new Set(own.filter((row) => row.blocks).map(identity));
    const rows = this.loosenings.flatMap((each) =>
      this.#describeAtBase(each, isBare(each) ? blocks("widen") : noWiden),
    );
    const atBase = rows.filter((row) => row.blocks && !blocking.has(identity(row)));
    const since = [...own, ...atBase].toSorted(
      (a, b) => Number(b.rule === "settings") - Number(a.rule === "settings") || byPlace(a, b),
    );
    const report = await this.#run.report(since.some((row) => row.blocks) ? "broken" : "held");
    return { ...report, since, widened: rows.filter(({ reason }) => reason !== undefined).toSorted(byPlace) };
  }

  nextSteps(update: string): NextStep[] {
    if (this.needs("fix")) return [];
    const commit = this.#run.session.base?.tree.revision?.slice(0, 12);
    if (this.loosenings.some(isBare)) return [wideningStep(`${update} --base ${commit}`)];
    if (this.needs("widen")) return [wideningStep(update)];
    if (this.needs("update"))
      return [{ text: "This is not recorded yet. Fix what is listed, or record it:", command: update }];
    const text = `${plural(this.changes.length, "change")} since the baseline, none for the worse. To record:`;
    return this.changes.length > 0 ? [{ text, command: update }] : [];
  }

  #describe(change: Movement | SettingChange, blocks: boolean): Moved[] {
    if ("setting" in change) return [describeSetting(change, this.#run.gate.name, this.#run.session.config(), blocks)];
    return describeMovement(change, blocks);
  }

  #describeAtBase(loosening: Loosening, blocks: boolean): Moved[] {
    const reason = loosening.uncovered ? UNCOVERED : loosening.reason;
    const why = reason === undefined ? "; that is looser than the base, and no new record gives a reason" : "";
    return this.#describe(loosening.change, blocks).map((row) => ({
      ...row,
      message: row.message + why,
      against: "base",
      reason,
    }));
  }
}
