import * as z from "zod";
import type { Level } from "../../src/gate.ts";
import type { Entry, Rule } from "../../src/ratchet/model.ts";
import type { Config } from "./config.ts";
import type { Metric, Tally } from "./tally.ts";

const SLACK_PRECISION = 1_000_000;

/** The fall in share, times both totals. Shares are compared as integers, so that no rounding decides a verdict. */
function fall(before: Tally, after: Tally): bigint {
  return BigInt(before.covered) * BigInt(after.total) - BigInt(after.covered) * BigInt(before.total);
}

/** Whether a share fell by more than some percentage points. */
export function fellByMore(before: Tally, after: Tally, points: number): boolean {
  const allowed = BigInt(Math.round(points * SLACK_PRECISION)) * BigInt(before.total) * BigInt(after.total);
  return fall(before, after) * BigInt(100 * SLACK_PRECISION) > allowed;
}

function pairRule(): Omit<Rule<Tally>, "name" | "kind"> {
  return {
    version: 1,
    value: z
      .strictObject({ covered: z.int().min(0), total: z.int().min(1) })
      .refine(({ covered, total }) => covered <= total),
    compare: (before, after) => Number(fall(before, after)),
    severity: ({ covered, total }) => 1 - covered / total,
    // A change to any test can move any floor.
    crossFile: true,
  };
}

const missed = ({ covered, total }: Tally): number => total - covered;

/**
 * A floor lets its own uncovered count pass at any share. That count is backed if the run or the base has as many, or if
 * the share would allow it at today's size, so a floor that was recorded a few commits ago stands.
 */
function overstates(claimed: Tally, measured: Tally, atBase: Tally | undefined, slack: number): boolean {
  const backing = atBase ? [measured, atBase] : [measured];
  if (backing.some((tally) => missed(claimed) <= missed(tally))) return false;
  const allowed = { covered: measured.total - missed(claimed), total: measured.total };
  return fellByMore(claimed, allowed, slack) && (!atBase || fellByMore(atBase, allowed, slack));
}

function floorRule(metric: Metric, slack: number): Rule<Tally> {
  return {
    ...pairRule(),
    name: metric,
    kind: "level",
    tolerates: (before, after) => missed(after) <= missed(before) || !fellByMore(before, after, slack),
    overstates: (claimed, measured, atBase) => overstates(claimed, measured, atBase, slack),
  };
}

/** The rules that a config turns on. */
export function rulesOf({ metrics, slack, changedLines }: Config): Rule[] {
  const unreported: Rule<number> = {
    name: "unreported",
    kind: "debt",
    version: 1,
    value: z.number(),
    compare: (before, after) => after - before,
    crossFile: true,
  };
  const changed: Rule<Tally> = { ...pairRule(), name: "changed-lines", kind: "absolute" };
  return [...metrics.map((metric) => floorRule(metric, slack)), unreported, ...(changedLines ? [changed] : [])];
}

/** A floor as a share. */
export function levelOf({ rule, file, variant, value }: Entry): Level | undefined {
  if (rule === "unreported") return undefined;
  const { covered, total } = Object(value) as Tally;
  const name = `${file} ${rule}${variant ? ` (${variant})` : ""}`;
  return { chart: "Coverage", name, value: Math.floor((10_000 * covered) / total) / 100, unit: "%" };
}
