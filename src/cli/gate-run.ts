import { PawlError } from "../errors.ts";
import type { Gate, Measurement } from "../gate.ts";
import type { JsonObject } from "../json.ts";
import { parseBaseline } from "../ratchet/format.ts";
import type { Baseline } from "../ratchet/model.ts";
import { checkValues, review, type Policy, type Reading, type Review } from "../ratchet/review.ts";
import { baselinePath, readBaselineText } from "../ratchet/store.ts";
import { emptyReport, type Report, type Status } from "../report/report.ts";
import { byPlace, describeFinding } from "./describe.ts";
import type { Selection } from "./narrowing.ts";
import type { Session } from "./session.ts";

/** A baseline with the text that it was read from. Both are absent where there is no file. */
export interface Stored {
  text: string | undefined;
  baseline: Baseline | undefined;
}

function policyOf(gate: Gate, config: unknown): Policy {
  return { gate: gate.name, rules: gate.rules(config), settings: gate.settings(config), proofs: gate.proofs };
}

/** Reads and checks a gate's baseline. */
export function readStored(session: Session, gate: string): Stored {
  const text = readBaselineText(session.repo.root, gate);
  const baseline = text === undefined ? undefined : parseBaseline(text, baselinePath(gate));
  if (baseline && baseline.gate !== gate) {
    throw new PawlError("baseline", `${baselinePath(gate)} is the baseline of ${baseline.gate}`);
  }
  return { text, baseline };
}

/** One gate, measured once, for a check, an update or a listing. */
export class GateRun {
  readonly gate: Gate;
  readonly session: Session;
  readonly selection: Selection;
  readonly policy: Policy;
  readonly #config: unknown;
  #measurement: Promise<Measurement> | undefined;

  constructor(gate: Gate, session: Session, selection: Selection) {
    this.gate = gate;
    this.session = session;
    this.selection = selection;
    this.#config = session.config().section(gate.name, gate.schema);
    this.policy = policyOf(gate, this.#config);
    if (this.policy.rules.length === 0) throw new PawlError("nothing-measured", "every rule is off");
  }

  stored(): Stored {
    const stored = readStored(this.session, this.gate.name);
    if (stored.baseline) checkValues(stored.baseline, this.policy.rules, baselinePath(this.gate.name));
    return stored;
  }

  measurement(): Promise<Measurement> {
    return (this.#measurement ??= this.gate.measure(this.#config, this.session.context(this.selection)));
  }

  async reading(): Promise<Reading> {
    return { policy: this.policy, observation: await this.measurement() };
  }

  /** Everything that differs from a baseline, selected or not. */
  async review(baseline: Baseline | undefined): Promise<Review> {
    const { files } = await this.measurement();
    if (this.selection.only)
      this.selection.checkPaths([...files, ...(baseline?.entries ?? []).map(({ file }) => file)]);
    return review(baseline, await this.reading(), (settings) => this.#recall(settings));
  }

  /** A report of the selected findings, with nothing said yet of the baseline. */
  async report(status: Status): Promise<Report> {
    const { findings, examined, details = {}, tables = [] } = await this.measurement();
    const selects = this.selection.keyTest(this.policy.rules);
    const shown = findings.filter(selects).map(describeFinding);
    return { ...emptyReport(this.gate.name, status), examined, details, tables, findings: shown.toSorted(byPlace) };
  }

  async #recall(settings: JsonObject): Promise<Reading | undefined> {
    const config = this.gate.recall?.(settings);
    if (config === undefined) return undefined;
    try {
      return {
        policy: policyOf(this.gate, config),
        observation: await this.gate.measure(config, this.session.context()),
      };
    } catch (error) {
      // Old settings may name paths that are gone. Nothing is then known to be merely uncovered.
      if (error instanceof PawlError && error.code === "nothing-measured") return undefined;
      throw error;
    }
  }
}
