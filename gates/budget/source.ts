import * as z from "zod";
import type { Sabotage } from "../../src/gate.ts";
import type { Finding, Rule } from "../../src/ratchet/model.ts";

/** A finding, with the sketch of its content where it has any. */
export interface BudgetFinding extends Finding {
  sketch?(): string;
}

/** What one source measured. */
export interface Reading {
  findings: BudgetFinding[];
  /** What it examined, by a plural noun. */
  examined: Record<string, number>;
  /** Faults for its rules, as files to write or as options that replace the source's own. */
  faults(): Fault[];
}

export type Fault = Omit<Sabotage, "config"> & { options?: object };

/** One way of getting numbers or findings from outside. Each entry of its section has a name and these options. */
export interface Source<Options = unknown> {
  schema: z.ZodType<Options>;
  rules(name: string, options: Options): Rule[];
  read(name: string, options: Options, root: string): Promise<Reading>;
}

/** How a number is held. */
export interface Holding {
  direction?: "lower" | "higher" | undefined;
  slack?: number | string | undefined;
}

/** An amount, or a share of the recorded value as in "2%". */
export function slackSchema() {
  const error = 'expected a number, or a share such as "2%"';
  return z.union([z.number().min(0), z.string().regex(/^\d+(?:\.\d+)?%$/, { error })], { error }).optional();
}

/** How far a value may get worse than the recorded one. */
export function slackOf({ slack = 0 }: Holding, recorded: number): number {
  return typeof slack === "number" ? slack : (Math.abs(recorded) * Number.parseFloat(slack)) / 100;
}

/** The rule for a number that must stay measured. */
export function levelRule(name: string, holding: Holding): Rule<number> {
  const compare = (before: number, after: number): number =>
    holding.direction === "higher" ? before - after : after - before;
  // The margin keeps a step of exactly the slack, such as 0.8 to 0.7, from failing on a rounding error.
  const tolerates = (before: number, after: number): boolean =>
    compare(before, after) <= slackOf(holding, before) * (1 + 1e-9);
  return { name, kind: "level", version: 1, value: z.number(), compare, tolerates };
}
