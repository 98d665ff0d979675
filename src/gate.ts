import type { ZodType } from "zod";
import type { PathTest } from "./config/globs.ts";
import type { Json, JsonObject } from "./json.ts";
import type { Entry, Finding, Observation, Rule } from "./ratchet/model.ts";
import type { Proofs } from "./ratchet/settings.ts";
import type { Cache } from "./repo/cache.ts";
import type { LineRanges } from "./repo/changes.ts";
import type { Edits } from "./repo/overlay.ts";
import type { Snapshot } from "./repo/snapshot.ts";
import type { Exhibit } from "./report/exhibits.ts";
import type { Report, Table } from "./report/report.ts";

/** The part of a gate's work that a run asks about. The core filters by it, so a gate may ignore it. */
export interface Narrowing {
  /** The files named by `--only`. */
  only?: PathTest | undefined;
  /** The rules named by `--rule`. */
  rules?: Set<string> | undefined;
  /** The files that `--changed` found. */
  changed?: Set<string> | undefined;
}

/**
 * What the snapshot shows: the `working` tree, a `stored` revision or the index, the merge `base`, or a `trial`
 * with a planted fault. Nothing that the config of a base names may be run.
 */
export type View = "working" | "stored" | "base" | "trial";

/** What a gate is given to measure with. */
export interface GateContext {
  /** The absolute path of the root. */
  root: string;
  snapshot(): Promise<Snapshot>;
  /** The files on disk, whatever the view. */
  workingTree(): Promise<Snapshot>;
  cache: Cache;
  narrowing: Narrowing;
  /** The values of the gate's own `flags`, by their camel-case names, and its `operands` as a list of that name. */
  flags: Record<string, unknown>;
  /** The report is a page, so `exhibits` will be called. */
  isIllustrated: boolean;
  view: View;
  /** The merge base, when there is one to compare with. */
  base?: { commit: string; changedLines(): Promise<LineRanges> } | undefined;
  /** In a pre-push hook, the arguments with which `git log` lists the commits that are leaving. */
  outgoing?: string[] | undefined;
  /** Shows what is going on, on a terminal only. */
  progress(text: string): void;
}

/** What a gate hands back. A gate that measured nothing throws a `PawlError` instead. */
export interface Measurement<F extends Finding = Finding> extends Observation<F> {
  files: string[];
  /** Counts of what was examined, by a plural noun, within the narrowing. */
  examined: Record<string, number>;
  /** What the headline says in place of the count of findings, where most of them are sound: "0 defects". */
  tally?: string;
  details?: JsonObject;
  /** The rules that this view cannot answer. Their entries must be out of scope. */
  unanswered?: string[];
  /** Shown with the verdict. What a program should read goes in `details`. */
  tables?: Table[];
  /** What a page shows besides. */
  exhibits?(): Exhibit[] | Promise<Exhibit[]>;
  /** Hides what no report may show, even where the baseline or a setting holds it. */
  redact?: ((text: string) => string) | undefined;
  /** Why the run counts as not measured, although it has details to report. Nothing is then judged or recorded. */
  unmeasured?: string | undefined;
}

/** What a subcommand answers, for `--json` and for a person. */
export interface Answer {
  data: Json;
  lines: string[];
  /** For `--format html`. */
  page?(): string;
}

/** A recorded figure that `pawl history` follows. Those of one chart and name are added up. */
export interface Level {
  /** The chart that it shares with figures of the same scale. */
  chart: string;
  name: string;
  value: number;
  unit?: string;
}

/** A flag that only one gate has. */
export interface GateFlag {
  /** As commander spells it: `--jobs <n>`. */
  usage: string;
  /** Its value chooses what is judged, so a suggested update must repeat it. */
  selects?: true;
  summary: string;
  /** Its value is a list separated by commas, and it may be repeated. */
  isList?: boolean;
  /** Makes the flag a question, such as `--list`: this is printed, and the gate does not run. */
  answer?(flags: Record<string, unknown>): Promise<Answer>;
}

/** What a subcommand is given. One that calls neither function needs no repository. */
export interface SubcommandContext {
  flags: Record<string, unknown>;
  /** The words that start the gate again from the user's shell. */
  command: string;
  measure(): Promise<Measurement>;
  /** The gate's section of the config, and the root that holds it. */
  configured(): Promise<{ root: string; config: unknown }>;
}

/** A subcommand of a gate, such as `repolint explain`. One named `list` replaces the common one. */
export interface Subcommand {
  /** Its name and arguments, as commander spells them. */
  usage: string;
  summary: string;
  flags?: GateFlag[];
  /** A report is printed in any format, and sets the exit code. */
  run(args: string[], context: SubcommandContext): Answer | Promise<Answer | Report>;
}

/** A fault that must turn one rule red. Of several for a rule, the first that does is enough. */
export interface Sabotage<Config = unknown> {
  rule: string;
  /** What it does, in a few words. */
  fault: string;
  /** Written over a copy of the tree. */
  files: Edits;
  /** The config to measure under, where the real one would undo the fault by making a report anew. */
  config?: Config;
}

/** A gate measures. It never reads a baseline and never prints. */
export interface Gate<Config = unknown> {
  name: string;
  /** A `source` gate reads only the snapshot and runs nothing, so it can judge any revision. */
  reads: "source" | "world";
  /** The gate's section of `pawl.json`. It must accept `{}`. */
  schema: ZodType<Config>;
  /** Completes a config with what the files that it names hold. */
  prepare?(config: Config, context: GateContext): Promise<Config>;
  /** The rules that a config turns on. */
  rules(config: Config): Rule[];
  /** The part of the config that bears on the verdict, which the baseline records. */
  settings(config: Config): JsonObject;
  /** Which changes of those settings are tighter. */
  proofs: Proofs;
  /** The config that recorded settings stand for. Offer it only if it runs nothing that `current` does not. */
  recall?(settings: JsonObject, current?: Config): Config | undefined;
  measure(config: Config, context: GateContext): Promise<Measurement>;
  /** The section that `pawl init` should write, as JSON with comments, if the gate applies to this repository. */
  detect?(context: GateContext): Promise<string | undefined>;
  /** A first section, for `pawl init` to suggest where it has not turned the gate on, and what that section needs. */
  offer?: { section: JsonObject; needs: string };
  /** Faults for `pawl selfcheck`, given the untouched measurement. A rule that has none fails it. */
  sabotages(config: Config, measurement: Measurement, context: GateContext): Promise<Sabotage<Config>[]>;
  /** What an entry of any past baseline stands for, unless it is debt. */
  levelOf?(entry: Entry, settings: JsonObject): Level | undefined;
  /** For a gate that runs in shards: one measurement from the `details` of all their reports, by file name. */
  join?(reports: Map<string, JsonObject>): Promise<Measurement>;
  flags?: GateFlag[];
  /** The words that its own command takes, as commander spells them: `[targets...]`. */
  operands?: { usage: string; summary: string };
  subcommands?: Subcommand[];
}

/** A gate that is loaded only when a run needs it. */
export interface GateListing {
  name: string;
  summary: string;
  isProbe?: true;
  load(): Promise<Gate>;
}

/** Whether a file is within a narrowing. */
export function narrowsTo({ only, changed }: Narrowing, file: string): boolean {
  return (only?.(file) ?? true) && (changed?.has(file) ?? true);
}
