import type { Json, JsonObject } from "../json.ts";
import type { Change } from "../ratchet/judge.ts";
import type { Key, Place } from "../ratchet/model.ts";

/** How a gate's run ended. */
export type Status = "held" | "broken" | "not-measured" | "skipped";

/** A current finding, baselined or not. */
export interface ReportedFinding extends Key {
  line: number;
  value: Json;
  limit: Json;
  message: string;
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
}

/** Rows of text that a gate shows with its verdict. */
export interface Table {
  title: string;
  columns: string[];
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
  examined: Record<string, number>;
  findings: ReportedFinding[];
  since: Moved[];
  details: JsonObject;
  tables: Table[];
  /** Sentences about the run, such as what an update wrote. */
  notes: string[];
  next: NextStep[];
}

/** What a command prints: one gate's report, or several under one status. */
export type Outcome = Report | { status: Status; error: string | null; gates: Report[]; notes: string[] };

/** A report with nothing in it yet. */
export function emptyReport(gate: string, status: Status, error: string | null = null): Report {
  return { gate, status, error, examined: {}, findings: [], since: [], details: {}, tables: [], notes: [], next: [] };
}

/** Several gates' reports as one outcome. It holds only if some gate was measured and none fell short. */
export function combine(gates: Report[], notes: string[] = []): Outcome {
  const status = (["not-measured", "broken", "held"] as const).find((each) =>
    gates.some((gate) => gate.status === each),
  );
  return { status: status ?? "not-measured", error: status ? null : "every gate was skipped", gates, notes };
}
