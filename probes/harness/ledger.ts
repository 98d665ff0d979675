import { appendFileSync, readFileSync } from "node:fs";
import type { Write } from "./protocol.ts";
import type { Value } from "./verdicts.ts";

/** One thing that happened in a phase. `loading` marks what happened while a judging phase loaded. */
export type LedgerEntry =
  | { type: "model"; loading: boolean }
  | { type: "effect"; name: string; loading: boolean }
  /** `early` is a value to judge as `after` that was noted before the death. */
  | { type: "before" | "after" | "early"; values: Record<string, Value> }
  | { type: "unsupported"; rows: string[] }
  | ({ type: "write" } & Write)
  /** A file that changed between intercepted writes. */
  | { type: "unseen"; path: string }
  | { type: "proved" };

/** Adds to an arm's ledger, which lies outside the session's root. The entry outlives a SIGKILL. */
export function writeLedger(path: string, entry: LedgerEntry): void {
  appendFileSync(path, `${JSON.stringify(entry)}\n`);
}

/** The last value of each row among some kinds of note. */
export function noted(ledger: LedgerEntry[], ...sides: ("before" | "after" | "early")[]): Record<string, Value> {
  const notes = ledger.map((entry) => ("values" in entry && sides.includes(entry.type) ? entry.values : {}));
  return Object.assign({}, ...notes) as Record<string, Value>;
}

export function readLedger(path: string): LedgerEntry[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line) as LedgerEntry);
}
