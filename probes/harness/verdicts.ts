import { isObject, sameJson, type Json } from "../../src/json.ts";
import type { Declaration } from "./adapter.ts";

/** Each verdict's standing. A row may not move to a later one in `STANDINGS`. */
export const VERDICTS = {
  "persisted-direct": "sound",
  "reconstructed-exact": "sound",
  resumable: "sound",
  "interrupted-explicit": "sound",
  holds: "sound",
  contiguous: "sound",
  stable: "sound",
  changed: "sound",
  "reconstructed-lossy": "lossy",
  "rerun-declared": "lossy",
  lost: "lost",
  "LOST-SILENT": "defect",
  "GHOST-RUNNING": "defect",
  VIOLATED: "defect",
  HOLE: "defect",
  "not-measured": "unmeasured",
  unsupported: "unmeasured",
} as const;

const STANDINGS = ["sound", "lossy", "lost", "defect", "unmeasured"] as const;

/** What became of one row. */
export type Verdict = keyof typeof VERDICTS;

/** A row's value. It is `undefined` where no phase noted one. */
export type Value = Json | undefined;

/** Gives a row its verdict. */
export interface Judge {
  (before: Value, after: Value, declares?: readonly Declaration[]): Verdict;
  /** What a contract asks for, to explain a violation. */
  expected?: Json;
  /** For a control: the verdict without which the arm is invalid. */
  demands?: Verdict;
}

/** Positive when `after` is the worse verdict. */
export function compareVerdicts(before: Verdict, after: Verdict): number {
  return STANDINGS.indexOf(VERDICTS[after]) - STANDINGS.indexOf(VERDICTS[before]);
}

function isEmpty(value: Value): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.keys(value).length === 0 : value === undefined || value === null || value === "";
}

function survival(equal: Verdict): Judge {
  return (before, after) => {
    if (isEmpty(before)) return "not-measured";
    if (isEmpty(after)) return "lost";
    return sameJson(before, after) ? equal : "reconstructed-lossy";
  };
}

/** A value that the runtime stores as it is. Two empty sides are not measured. */
export const stored: Judge = survival("persisted-direct");

/** A value that the runtime works out again. */
export const derived: Judge = survival("reconstructed-exact");

/** A contract on the value after the death. */
export function mustBe(expected: Json): Judge {
  const judge: Judge = (_, after) => {
    if (after === undefined) return "not-measured";
    return sameJson(expected, after) ? "holds" : "VIOLATED";
  };
  return Object.assign(judge, { expected });
}

/** A contract that these effects ran, once each. With no list, any may have. A declared rerun is no defect. */
export function onceEach(expected?: string[]): Judge {
  const judge: Judge = (_, after, declares) => {
    if (!Array.isArray(after)) return "not-measured";
    const distinct = [...new Set(after)];
    if (expected && !sameJson(expected, distinct)) return "VIOLATED";
    if (distinct.length === after.length) return "holds";
    return declares?.includes("at-least-once") ? "rerun-declared" : "VIOLATED";
  };
  return Object.assign(judge, { expected: expected ?? "each once" });
}

/** A derived value that is known beforehand, so that being equally wrong on both sides is no pass. */
export function derivedAs(expected: Json): Judge {
  const judge: Judge = (before, after) => {
    if (before === undefined || after === undefined || isEmpty(expected)) return "not-measured";
    return sameJson(expected, before) && sameJson(expected, after) ? "reconstructed-exact" : "VIOLATED";
  };
  return Object.assign(judge, { expected });
}

/** A contract that every item of a list is still there, in order, whatever was added. */
export const retained: Judge = (before, after) => {
  if (!Array.isArray(before) || before.length === 0 || after === undefined) return "not-measured";
  let found = 0;
  for (const item of Array.isArray(after) ? after : []) if (sameJson(item, before[found])) found++;
  return found === before.length ? "holds" : "VIOLATED";
};

const LIVE: Value[] = ["pending", "queued", "running", "open"];

/** Work that was live at the death. Afterwards it is `resumable`, `interrupted…`, still shown live, or not shown. */
export const fate: Judge = (before, after) => {
  if (!LIVE.includes(before) || after === undefined) return "not-measured";
  if (after === "resumable") return "resumable";
  if (typeof after === "string" && after.startsWith("interrupted")) return "interrupted-explicit";
  return LIVE.includes(after) ? "GHOST-RUNNING" : "LOST-SILENT";
};

/** Of all the replies before, those kept must be a head and one unbroken run to the newest. */
export const contiguity: Judge = (all, kept) => {
  if (!Array.isArray(all) || all.length === 0 || !Array.isArray(kept)) return "not-measured";
  const parts = kept.findIndex((reply, at) => reply !== all[at]);
  if (parts < 0) return kept.length === all.length ? "contiguous" : "HOLE";
  const run = kept.slice(parts);
  return kept.length < all.length && sameJson(run, all.slice(-run.length)) ? "contiguous" : "HOLE";
};

/** Shows that an arm changed what it meant to change, or left alone what it meant to. */
export function control(demands: "stable" | "changed"): Judge {
  const judge: Judge = (before, after) => {
    if (isEmpty(before) || after === undefined) return "not-measured";
    return sameJson(before, after) ? "stable" : "changed";
  };
  return Object.assign(judge, { demands });
}
