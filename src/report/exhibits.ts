import type { Place } from "../ratchet/model.ts";

/** How a verdict reads at a glance. */
export type Tone = "good" | "bad" | "open" | "neutral";

/** A word with its tone, such as a root's verdict. */
export interface Badge {
  text: string;
  tone: Tone;
}

/** Rows that each have a verdict to filter by, and perhaps a chain of places that explains it. */
export interface Ledger {
  kind: "ledger";
  title: string;
  /** The first is the badge's. */
  columns: string[];
  rows: { badge: Badge; cells: string[]; steps?: (Place | string)[] }[];
}

/** Verdicts in groups, each drawn as one tile. */
export interface Matrix {
  kind: "matrix";
  title: string;
  groups: { name: string; tiles: { name: string; badge: Badge; detail: string }[] }[];
}

/** Lines of source, some of them marked. A gap in the numbers is drawn as one. */
export interface Listing {
  kind: "listing";
  title: string;
  files: { file: string; summary: string; lines: [number: number, text: string, isMarked: boolean][] }[];
}

/** An ink on its ground. Colours are `#rrggbb`. */
export interface Sample {
  text: string;
  /** Where it is: the page, selector, scene and scheme. */
  place: string;
  summary: string;
  ink: string;
  ground: string;
  /** The nearest ink that passes. */
  suggestion?: string | undefined;
  /** A PNG of the text as it is painted, in base64. */
  picture?: string | undefined;
}

/** Colours, drawn as they are and as they could be. */
export interface Swatches {
  kind: "swatches";
  title: string;
  samples: Sample[];
}

/** Counts, side by side. */
export interface Bars {
  kind: "bars";
  title: string;
  bars: { name: string; count: number }[];
}

/** A value for each date of a chart, or null where there was none. */
export interface Series {
  name: string;
  values: (number | null)[];
}

/** Figures over time. A mark stands at the date of that index. */
export interface Chart {
  kind: "chart";
  title: string;
  unit: string;
  /** Otherwise the scale is that of the values, so that a small change in a large figure shows. */
  fromZero?: boolean;
  dates: string[];
  series: Series[];
  marks: { at: number; text: string }[];
}

/** Something that only a page can show. */
export type Exhibit = Ledger | Matrix | Listing | Swatches | Bars | Chart;

/** The least and the greatest of a series' values. */
export function extremesOf(values: Series["values"]): [number, number] {
  const known = values.filter((value) => value !== null);
  return [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
}

/** A figure of a chart, as a person reads it. */
export function figureText(value: number | null | undefined, unit: string): string {
  return typeof value === "number" ? `${value}${unit}` : "none";
}
