import * as z from "zod";
import type { Sabotage } from "../../src/gate.ts";
import type { Finding, Rule } from "../../src/ratchet/model.ts";
import { commandShape } from "../../src/repo/command.ts";

/** A finding, with the sketch of its content where it has any. */
export interface BudgetFinding extends Finding {
  sketch?(): string;
}

/** What one source measured. */
export interface Outcome {
  findings: BudgetFinding[];
  /** What it examined, by a plural noun. */
  examined: Record<string, number>;
  /** Faults for its rules, as files to write or as options that replace the source's own. */
  faults(): Fault[];
}

export type Fault = Omit<Sabotage, "config"> & { options?: object };

/** One way of getting numbers or findings from outside. Each entry of its section has a name and these options. */
export interface Source<Options = unknown> {
  /** What its section holds, in a line. */
  summary: string;
  schema: z.ZodType<Options>;
  rules(name: string, options: Options): Rule[];
  read(name: string, options: Options, root: string): Promise<Outcome>;
}

/** How a number is held. */
export interface Terms {
  direction?: "lower" | "higher" | undefined;
  slack?: number | string | undefined;
}

/** An amount, or a share of the recorded value as in "2%". */
export function slackSchema() {
  const error = 'expected a number, or a share such as "2%"';
  return z
    .union([z.number().min(0), z.string().regex(/^\d+(?:\.\d+)?%$/, { error })], { error })
    .optional()
    .describe('How far a value may get worse: an amount, or a share of the recorded value such as "2%".');
}

/** The settings of a source that runs a command. `prints` says what. */
export function commandSettings(prints: string) {
  const { command, timeout } = commandShape();
  return {
    command: command.describe(`A command that prints ${prints}, as an array of arguments. No shell runs it.`),
    timeout: timeout.describe("The seconds that the command may take; 600 if absent."),
  };
}

/** How far a value may get worse than the recorded one. */
export function slackOf({ slack = 0 }: Terms, recorded: number): number {
  return typeof slack === "number" ? slack : (Math.abs(recorded) * Number.parseFloat(slack)) / 100;
}

/** The rule for a number that must stay measured. */
export function levelRule(name: string, terms: Terms): Rule<number> {
  const compare = (before: number, after: number): number =>
    terms.direction === "higher" ? before - after : after - before;
  // The margin keeps a step of exactly the slack, such as 0.8 to 0.7, from failing on a rounding error.
  const tolerates = (before: number, after: number): boolean =>
    compare(before, after) <= slackOf(terms, before) * (1 + 1e-9);
  return { name, kind: "level", version: 1, value: z.number(), compare, tolerates };
}
