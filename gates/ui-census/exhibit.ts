import type { Ledger, Tone } from "../../src/report/exhibits.ts";
import { spot, stepsOf, type Row, type Verdict } from "./ledger.ts";

const TONES: Record<Verdict, Tone> = { MUTATION: "bad", READ_ONLY: "good", UNRESOLVED: "open" };

/** The roots as a page shows them. */
export function exhibitOf(roots: Row[]): Ledger {
  return {
    kind: "ledger",
    title: "Inputs",
    columns: ["Verdict", "Place", "Element", "Prop", "Actions"],
    rows: roots.map((row) => ({
      badge: { text: row.verdict, tone: TONES[row.verdict] },
      cells: [spot(row), row.element, row.prop, row.actions.join(", ")],
      steps: stepsOf(row),
    })),
  };
}
