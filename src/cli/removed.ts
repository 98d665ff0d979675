import { printBaseline } from "../ratchet/format.ts";
import type { Baseline } from "../ratchet/model.ts";
import { isRemoval, REMOVAL, retire } from "../ratchet/records.ts";
import { baselinePath, replaceBaselineText } from "../ratchet/store.ts";
import { emptyReport, type Report } from "../report/report.ts";
import { wideningStep } from "./assessment.ts";
import { unlessUnreadable } from "./at-base.ts";
import { describeSetting } from "./describe.ts";
import { readStored } from "./gate-run.ts";
import type { Session } from "./session.ts";
import type { Request } from "./verdict.ts";

/** The gate's baseline at the base, or an empty one, if the gate was in force there. */
async function inForceAt(base: Session | undefined, gate: string): Promise<Baseline | undefined> {
  if (!base) return undefined;
  const { baseline } = readStored(base, gate);
  const configured = await unlessUnreadable(() => base.configured().includes(gate));
  if (!configured) return baseline?.widenings.some(isRemoval) ? undefined : baseline;
  const known = baseline ?? { gate, rules: {}, settings: {}, entries: [], widenings: [] };
  return { ...known, widenings: known.widenings.filter((record) => !isRemoval(record)) };
}

function removalCommand({ base }: Session, { updateCommand }: Request): string {
  return updateCommand() + (base ? ` --base ${base.tree.revision}` : "");
}

/** Judges a gate that has no section in the config. If it has a baseline, or had one at the base, taking it out was a widening. */
export async function judgeRemoved(gate: string, session: Session, request: Request): Promise<Report[]> {
  const { text, baseline } = readStored(session, gate);
  const earlier = await inForceAt(session.base, gate);
  const record = baseline?.widenings.find(isRemoval);
  const held = baseline ?? earlier;
  if (!held || (record && !earlier)) return [];
  const reason = record?.reason ?? request.flags.reason;
  const blocks = reason === undefined || request.flags.widen === false;
  const message = `${gate} ${baseline ? "has a baseline but" : "was on at the base, and has"} no section in the config`;
  const row = { ...describeSetting(REMOVAL, gate, session.config(), blocks), message, reason };
  const report = { ...emptyReport(gate, blocks ? "broken" : "held"), since: [row] };
  if (record) return [{ ...report, widened: [row] }];
  if (reason === undefined) return [{ ...report, next: [wideningStep(removalCommand(session, request))] }];
  const outcome = await replaceBaselineText(session.repo.root, gate, text, printBaseline(retire(held, reason)));
  if (outcome === "stale") return judgeRemoved(gate, session, request);
  return [{ ...report, notes: [`Recorded the gate's removal in ${baselinePath(gate)}.`] }];
}
