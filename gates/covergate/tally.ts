/** What a floor can count. For a Go profile, `lines` counts statements. */
export const METRICS = ["lines", "branches", "functions"] as const;
export type Metric = (typeof METRICS)[number];

/** How many units ran, and how many there are. */
export type Tally = { covered: number; total: number };

/** The sum of several tallies. */
export function sum(tallies: Tally[]): Tally {
  return tallies.reduce((a, b) => ({ covered: a.covered + b.covered, total: a.total + b.total }), {
    covered: 0,
    total: 0,
  });
}

/** A share to two decimals, rounded down so that only complete coverage reads 100%. */
export function percent({ covered, total }: Tally): string {
  return total === 0 ? "no data" : `${Math.floor((covered * 10_000) / total) / 100}%`;
}

/** What a metric counts in reports of these formats, in the plural. */
export function unitOf(metric: Metric, counted: { format: string }[]): string {
  return counted.every(({ format }) => format === "go") ? "statements" : metric;
}
