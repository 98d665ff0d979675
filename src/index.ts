export { PawlError, type ErrorCode } from "./errors.ts";
export type { Answer, Gate, GateContext, Measurement, Narrowing, Subcommand } from "./gate.ts";
export type { Json, JsonObject } from "./json.ts";
export { parseBaseline, printBaseline } from "./ratchet/format.ts";
export type { Baseline, Entry, Finding, Key, Place, Rule, RuleKind, Widening } from "./ratchet/model.ts";
export type { Moved, Outcome, Report, ReportedFinding, Status, Table } from "./report/report.ts";
