import type { Ledger, Tone } from "../../src/report/exhibits.ts";
import { spot, stepsOf, type Row, type Verdict } from "./ledger.ts";

const TONES: Record<Verdict, Tone> = { MUTATION: "bad", READ_ONLY: "good", UNRESOLVED: "open" };
const URGENCY: Tone[] = ["bad", "open", "neutral", "good"];

/** A write that has a name is no debt. */
function toneOf({ verdict, actions }: Row): Tone {
  return verdict !== "READ_ONLY" && actions.length > 0 ? "neutral" : TONES[verdict];
}

/** The roots as a page shows them, with unnamed writes first. */
export function exhibitOf(roots: Row[]): Ledger {
  const urgent = roots.toSorted((a, b) => URGENCY.indexOf(toneOf(a)) - URGENCY.indexOf(toneOf(b)));
  return {
    kind: "ledger",
    title: "Inputs",
    columns: ["Verdict", "Place", "Element", "Prop", "Actions"],
    rows: urgent.map((row) => ({
      badge: { text: row.verdict, tone: toneOf(row) },
      cells: [spot(row), row.element, row.prop, row.actions.join(", ")],
      steps: stepsOf(row),
    })),
  };
}
