import { PawlError } from "../errors.ts";
import { reviewBase, type Base, type BaseReview } from "../ratchet/base.ts";
import type { Baseline } from "../ratchet/model.ts";
import { checkValues, versionsOf, type Policy } from "../ratchet/review.ts";
import { baselinePath } from "../ratchet/store.ts";
import { policyOf, preparedConfig, readStored, type GateRun, type Stored } from "./gate-run.ts";
import type { Session } from "./session.ts";

/** Runs something that reads the base's config, which may be of another Pawl or simply broken. */
export async function unlessUnreadable<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof PawlError && error.code === "config") return undefined;
    throw error;
  }
}

function policyAt(base: Session, { gate }: GateRun): Promise<Policy | undefined> {
  return unlessUnreadable(async () =>
    base.configured().includes(gate.name) ? policyOf(gate, await preparedConfig(gate, base)) : undefined,
  );
}

/** A damaged baseline at the base must not block the commit that mends it. */
function recordedAt(base: Session, { gate, policy }: GateRun, head: Stored): Baseline | "damaged" | undefined {
  try {
    const { baseline } = readStored(base, gate.name, head);
    if (baseline && baseline !== head.baseline) checkValues(baseline, policy.rules, baselinePath(gate.name));
    return baseline;
  } catch (error) {
    if (error instanceof PawlError && error.code === "baseline") return "damaged";
    throw error;
  }
}

async function gateAt(base: Session, run: GateRun, head: Stored): Promise<Base> {
  const recorded = recordedAt(base, run, head);
  const policy = await policyAt(base, run);
  const empty: Baseline = { gate: run.gate.name, rules: {}, settings: run.policy.settings, entries: [], widenings: [] };
  const known = typeof recorded === "object" ? recorded : empty;
  // A rule that was on allowed only what was recorded for it. The debt of any other is listed as uncovered.
  const rules = { ...(recorded !== "damaged" && versionsOf(policy?.rules ?? [])), ...known.rules };
  const baseline = { ...known, rules, settings: policy?.settings ?? known.settings };
  const isMeasured = run.gate.reads === "source" && Object.keys(rules).length > 0;
  return {
    baseline,
    versions: known.rules,
    reading: isMeasured ? await run.recall(baseline.settings, base) : undefined,
  };
}

/** Holds a head's baseline to the base, if the run has one. */
export async function againstBase(run: GateRun, head: Stored): Promise<BaseReview | undefined> {
  const { base } = run.session;
  if (!base) return undefined;
  return reviewBase(await gateAt(base, run, head), head.baseline, await run.reading(), (settings) =>
    run.recall(settings),
  );
}
