import { PawlError } from "../errors.ts";
import type { Gate, Measurement } from "../gate.ts";
import type { JsonObject } from "../json.ts";
import { parseBaseline } from "../ratchet/format.ts";
import { ruleOf, type Baseline, type Key, type Rule } from "../ratchet/model.ts";
import { checkValues, review, type Policy, type Reading, type Review } from "../ratchet/review.ts";
import { baselinePath } from "../ratchet/store.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { emptyReport, type Report, type Status } from "../report/report.ts";
import { plural } from "../text.ts";
import { byPlace, describeFinding } from "./describe.ts";
import type { Selection } from "./narrowing.ts";
import type { Session } from "./session.ts";

/** A baseline with the text that it was read from. Both are absent where there is no file. */
export interface Stored {
  text: string | undefined;
  baseline: Baseline | undefined;
}

/** The rules and settings of a config. */
export function policyOf(gate: Gate, config: unknown): Policy {
  return { gate: gate.name, rules: gate.rules(config), settings: gate.settings(config), proofs: gate.proofs };
}

/** The section that a gate offers, as a line of the config. */
export function sectionFor(gate: string, { section }: NonNullable<Gate["offer"]>): string {
  return `"${gate}": ${JSON.stringify(section, null, 1)
    .replace(/(?<=\[)\s+|\s+(?=\])/g, "")
    .replace(/\s+/g, " ")}`;
}

/** A gate's section of a session's config, completed. */
export async function preparedConfig(gate: Gate, session: Session): Promise<unknown> {
  const config = session.config().section(gate.name, gate.schema);
  return gate.prepare ? gate.prepare(config, session.context()) : config;
}

/** Reads a gate's baseline. One with the same text as `known` is not parsed again. */
export function readStored({ tree, view, listings }: Session, gate: string, known?: Stored): Stored {
  const source = (view === "base" ? "the base's " : "") + baselinePath(gate);
  const text = tree.text(
    baselinePath(gate),
    listings.map(({ name }) => baselinePath(name)),
  );
  if (text !== undefined && text === known?.text) return known;
  const baseline = text === undefined ? undefined : parseBaseline(text, source);
  if (baseline && baseline.gate !== gate)
    throw new PawlError("baseline", `${source} is the baseline of ${baseline.gate}`);
  return { text, baseline };
}

/** A level, such as a floor, is reported even when all is well, so it is not counted as a finding. */
function tallyOf(findings: Key[], rules: Rule[]): string | undefined {
  const levels = findings.filter((finding) => ruleOf(finding, rules)?.kind === "level").length;
  const others = findings.length > levels ? `, ${plural(findings.length - levels, "finding")}` : "";
  return levels > 0 ? plural(levels, "level") + others : undefined;
}

/** One gate, measured once, for a check, an update or a listing. */
export class GateRun {
  readonly gate: Gate;
  readonly session: Session;
  readonly selection: Selection;
  readonly config: unknown;
  readonly policy: Policy;
  #stored: Stored | undefined;
  #measurement: Promise<Measurement> | undefined;

  private constructor(gate: Gate, session: Session, selection: Selection, config: unknown) {
    this.gate = gate;
    this.session = session;
    this.selection = selection;
    this.config = config;
    this.policy = policyOf(gate, config);
    if (this.policy.rules.length > 0) return;
    const advice = gate.offer ? `; ${CONFIG_FILE} needs a section such as ${sectionFor(gate.name, gate.offer)}` : "";
    throw new PawlError("nothing-measured", `no rule is on${advice}`);
  }

  static async open(gate: Gate, session: Session, selection: Selection): Promise<GateRun> {
    return new GateRun(gate, session, selection, await preparedConfig(gate, session));
  }

  stored(): Stored {
    const stored = readStored(this.session, this.gate.name, this.#stored);
    if (stored.baseline && stored !== this.#stored)
      checkValues(stored.baseline, this.policy.rules, baselinePath(this.gate.name));
    return (this.#stored = stored);
  }

  /** Whether the gate needs more than a revision holds. Only its baseline and settings can then be judged. */
  get isBlind(): boolean {
    return this.gate.reads !== "source" && this.session.view === "stored";
  }

  measurement(): Promise<Measurement> {
    const unanswered = this.policy.rules.map(({ name }) => name);
    if (this.isBlind)
      return Promise.resolve({ findings: [], inScope: () => false, files: [], examined: {}, unanswered });
    return (this.#measurement ??= this.gate.measure(this.config, this.session.context(this.selection)));
  }

  /** Whether `--only` leaves the gate anything to judge, among its files and those in its baseline. */
  async isSelected(): Promise<boolean> {
    if (!this.selection.only) return true;
    const baselined = (this.stored().baseline?.entries ?? []).map(({ file }) => file);
    return this.selection.selectsAny([...(await this.measurement()).files, ...baselined]);
  }

  async reading(): Promise<Reading> {
    return { policy: this.policy, observation: await this.measurement() };
  }

  /** Everything that differs from a baseline, selected or not. */
  async review(baseline: Baseline | undefined): Promise<Review> {
    const { unmeasured } = await this.measurement();
    if (unmeasured !== undefined) throw new PawlError("nothing-measured", unmeasured);
    return review(baseline, await this.reading(), (settings) => this.recall(settings));
  }

  /** A report of the selected findings, with nothing said yet of the baseline. */
  async report(status: Status): Promise<Report> {
    const { findings, examined, tally, details = {}, tables = [], unanswered = [] } = await this.measurement();
    const selects = this.selection.keyTest(this.policy.rules);
    const shown = findings.filter(selects).map(describeFinding).toSorted(byPlace);
    const notes =
      unanswered.length > 0
        ? [`A revision cannot answer these rules, so they were not judged: ${unanswered.join(", ")}.`]
        : [];
    const { revision } = this.session.tree;
    const report = { ...emptyReport(this.gate.name, status), examined, details, tables, findings: shown, notes };
    return {
      ...report,
      tally: tally ?? tallyOf(shown, this.policy.rules),
      revision: revision?.slice(0, 7),
      base: this.session.base?.tree.revision,
    };
  }

  /** Measures this session, or another, under recorded settings. */
  async recall(settings: JsonObject, session = this.session): Promise<Reading | undefined> {
    const config = this.gate.recall?.(settings, this.config);
    if (config === undefined) return undefined;
    try {
      return { policy: policyOf(this.gate, config), observation: await this.gate.measure(config, session.context()) };
    } catch (error) {
      // Old settings may name paths that are gone. The baseline alone then says what they allowed.
      if (error instanceof PawlError && error.code === "nothing-measured") return undefined;
      throw error;
    }
  }
}
