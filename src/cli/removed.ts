import { printBaseline } from "../ratchet/format.ts";
import { baselinePath, replaceBaselineText } from "../ratchet/store.ts";
import { isRetired, retire, REMOVAL } from "../ratchet/update.ts";
import { emptyReport, type Report } from "../report/report.ts";
import { describeSetting } from "./describe.ts";
import { readStored } from "./gate-run.ts";
import type { Session } from "./session.ts";
import { wideningStep, type Request } from "./verdict.ts";

/** Judges a gate that has no section in the config. If it has a baseline, taking it out was a widening. */
export async function judgeRemoved(gate: string, session: Session, request: Request): Promise<Report[]> {
  const { text, baseline } = readStored(session, gate);
  if (!baseline || isRetired(baseline)) return [];
  const { reason } = request.flags;
  const row = describeSetting({ ...REMOVAL, tighter: false }, gate, session.config(), reason === undefined);
  const since = [{ ...row, message: `${gate} has a baseline but no section in the config` }];
  if (reason === undefined)
    return [{ ...emptyReport(gate, "broken"), since, next: [wideningStep(request.updateCommand(""))] }];
  const outcome = await replaceBaselineText(session.repo.root, gate, text, printBaseline(retire(baseline, reason)));
  if (outcome === "stale") return judgeRemoved(gate, session, request);
  return [{ ...emptyReport(gate, "held"), since, notes: [`Recorded the gate's removal in ${baselinePath(gate)}.`] }];
}
