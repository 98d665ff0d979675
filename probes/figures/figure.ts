import type { Table } from "../../src/report/report.ts";

/** A `cost` may not rise, and a `gain` may not fall. */
export type Direction = "cost" | "gain";

/** One number of an arm. */
export interface Figure {
  name: string;
  /** Null where there is none, as for a share of nothing. */
  value: number | null;
  unit?: "ms" | "%" | "×" | "tokens";
  /** The rule that holds it to the baseline. Without one it is only shown. */
  rule?: Direction | undefined;
  /** Its part of some whole, in percent. */
  share?: number | null;
  /** Shown after the value. */
  note?: string | undefined;
}

/** Something that must be so, whatever the baseline says. */
export interface Contract {
  claim: string;
  holds: boolean;
}

/** What one scenario, or one of the user's inputs, came to. */
export interface Reading {
  arm: string;
  figures: Figure[];
  contracts?: Contract[];
  /** Why the input is not whole, which makes its figures floors. */
  floor?: string | undefined;
}

/** Two values that the probe's lever must part. If they are equal, the probe is blind. */
export interface Control {
  of: string;
  between: [string, string];
  values: [number | null, number | null];
}

/** All that one run of a probe found. */
export interface Readings {
  arms: Reading[];
  controls?: Control[];
  /** Shown after the figures. */
  tables?: Table[];
}

/** A ratio to two decimals. Nothing has a share of nothing. */
export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? Math.round((part / whole) * 100) / 100 : null;
}

/** A share in percent. */
export function percent(part: number, whole: number): number | null {
  return ratio(part * 100, whole);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The value of an arm's figure. */
export function valueOf({ figures }: Reading, name: string): number | null {
  return figures.find((figure) => figure.name === name)!.value;
}

/** The control that one figure differs between two arms. */
export function differs(of: string, arm: Reading, control: Reading): Control {
  return { of, between: [arm.arm, control.arm], values: [valueOf(arm, of), valueOf(control, of)] };
}

/** A value with its unit. */
export function spell({ value, unit }: Pick<Figure, "value" | "unit">): string {
  if (value === null) return "-";
  return `${value}${unit === "ms" || unit === "tokens" ? " " : ""}${unit ?? ""}`;
}

/** What follows a figure's value. `sign` goes before a share. */
export function noteOf({ share = null, note }: Figure, sign = ""): string | undefined {
  return share === null ? note : `${sign}${share}%`;
}

function cellOf(figure: Figure | undefined, isFloor: boolean): string {
  if (!figure) return "";
  // A ratio of two floors can be off either way.
  const isRatio = figure.unit === "%" || figure.unit === "×";
  const sign = isFloor && figure.value !== null ? (isRatio ? "~" : "≥ ") : "";
  const note = noteOf(figure, isFloor ? "~" : "");
  return sign + spell(figure) + (note === undefined ? "" : ` (${note})`);
}

/** A row for each arm, and a column for each figure. */
export function tableOf(title: string, arms: Reading[]): Table {
  const names = [...new Set(arms.flatMap(({ figures }) => figures.map(({ name }) => name)))];
  const rows = arms.map(({ arm, figures, floor }) => {
    const byName = new Map(figures.map((figure) => [figure.name, figure]));
    return [arm, ...names.map((name) => cellOf(byName.get(name), floor !== undefined))];
  });
  return { title, columns: ["Arm", ...names.map((name) => name[0]!.toUpperCase() + name.slice(1))], rows };
}
