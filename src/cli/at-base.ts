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

async function gateAt(base: Session, run: GateRun, head: Stored, measure: boolean): Promise<Base> {
  const { name } = run.gate;
  const { baseline: recorded } = readStored(base, name, head);
  if (recorded && recorded !== head.baseline)
    checkValues(recorded, run.policy.rules, `the base's ${baselinePath(name)}`);
  const policy = await policyAt(base, run);
  // A gate that was configured with no baseline allowed nothing. One that was not is new, and so are its rules.
  const empty: Baseline = {
    gate: name,
    rules: versionsOf(policy?.rules ?? []),
    settings: run.policy.settings,
    entries: [],
    widenings: [],
  };
  const baseline = { ...(recorded ?? empty), ...(policy && { settings: policy.settings }) };
  const worthMeasuring = run.gate.reads === "source" && (baseline.entries.length > 0 || measure);
  return { baseline, reading: worthMeasuring ? await run.recall(baseline.settings, base) : undefined };
}

/** Holds a head's baseline to the base, if the run has one. `measure` asks for the base's own failures too. */
export async function againstBase(run: GateRun, head: Stored, measure = false): Promise<BaseReview | undefined> {
  const { base } = run.session;
  if (!base) return undefined;
  return reviewBase(await gateAt(base, run, head, measure), head.baseline, await run.reading(), (settings) =>
    run.recall(settings),
  );
}
