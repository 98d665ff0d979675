import type { Json, JsonObject } from "../json.ts";
import type { Change } from "../ratchet/judge.ts";
import type { Key, Place } from "../ratchet/model.ts";
import type { Exhibit } from "./exhibits.ts";

/** How a gate's run ended. */
export type Status = "held" | "broken" | "not-measured" | "skipped";

/** A current finding, baselined or not. */
export interface ReportedFinding extends Key {
  line: number;
  value: Json;
  limit: Json;
  message: string;
  details?: JsonObject | undefined;
}

/** One thing that moved since the baseline. A setting appears with the rule `settings`. */
export interface Moved extends Key {
  change: Change;
  before: Json;
  after: Json;
  line: number;
  message: string;
  /** It is a reason why the gate is broken. */
  blocks: boolean;
  /** Where a moved entry was. */
  from?: Key | undefined;
  related?: Place[] | undefined;
  /** It moved since the merge base rather than since this tree's own baseline. */
  against?: "base" | undefined;
  /** What excuses a widening. */
  reason?: string | undefined;
}

/** Rows of text that a gate shows with its verdict. */
export interface Table {
  title: string;
  columns: string[];
  /** An empty first cell stands for the one above it. */
  rows: string[][];
}

/** A command that takes the user on from here. */
export interface NextStep {
  /** A sentence that ends in a colon. */
  text: string;
  command: string;
}

/** The one shape of every gate's result. */
export interface Report {
  gate: string;
  status: Status;
  /** The cause, when not measured. */
  error: string | null;
  /** What was judged, unless it was the working tree. */
  revision?: string | undefined;
  /** The merge base, if there was one. */
  base?: string | undefined;
  examined: Record<string, number>;
  /** Said in place of the count of findings. */
  tally?: string | undefined;
  findings: ReportedFinding[];
  since: Moved[];
  /** Stands above what blocks, in a run that has no baseline. */
  heading?: string | undefined;
  /** What is looser than at the merge base and has an excuse, for the reviewer. */
  widened: Moved[];
  details: JsonObject;
  tables: Table[];
  /** Only for a page. */
  exhibits?: Exhibit[];
  /** Sentences about the run, such as what an update wrote. */
  notes: string[];
  next: NextStep[];
}

/** What a command prints: one gate's report, or several under one status. */
export type Outcome = Report | { status: Status; error: string | null; gates: Report[]; notes: string[] };

/** What a renderer knows besides the outcome. */
export interface Surroundings {
  colour: boolean;
  /** The root's path from the git top level, which is where a CI service's paths start. */
  prefix: string;
}

/** What goes to each stream, and to a CI job's summary. */
export interface Rendered {
  stdout: string;
  stderr: string;
  summary?: string;
}

/** The reports in an outcome. */
export function reportsIn(outcome: Outcome): Report[] {
  return "gates" in outcome ? outcome.gates : [outcome];
}

/** A report with nothing in it yet. */
export function emptyReport(gate: string, status: Status, error: string | null = null): Report {
  return {
    gate,
    status,
    error,
    examined: {},
    findings: [],
    since: [],
    widened: [],
    details: {},
    tables: [],
    notes: [],
    next: [],
  };
}

/** Several gates' reports as one outcome. It holds only if some gate was measured and none fell short. */
export function combine(gates: Report[], notes: string[] = []): Outcome {
  const status = (["not-measured", "broken", "held"] as const).find((each) =>
    gates.some((gate) => gate.status === each),
  );
  return { status: status ?? "not-measured", error: status ? null : "every gate was skipped", gates, notes };
}
