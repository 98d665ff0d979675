import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import type { JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proofs } from "../../src/ratchet/settings.ts";
import { commandShape } from "../../src/repo/command.ts";
import { METRICS } from "./tally.ts";

/** The schema of covergate's section of `pawl.json`. */
export function configSchema() {
  const { command, timeout } = commandShape();
  return z.strictObject({
    run: command.optional().describe("A command that makes the reports, as an array of arguments. No shell runs it."),
    timeout: timeout.describe("The seconds that `run` may take; 600 if absent."),
    reports: globList()
      .min(1)
      .optional()
      .describe("The reports, as files or globs, each of which must match; the usual places if absent."),
    paths: globList()
      .default([])
      .describe(
        "Globs, folders or files that each have a floor; if none is declared, each workspace or top-level folder.",
      ),
    declaredIn: z
      .array(z.string().min(1))
      .default([])
      .describe("Documents to read `sensitive:` bullets from, besides AGENTS.md and CLAUDE.md."),
    exclude: globList().default([]).describe("Files that count nowhere."),
    metrics: z
      .array(z.enum(METRICS))
      .min(1)
      .default(["lines"])
      .transform((chosen) => METRICS.filter((metric) => chosen.includes(metric)))
      .describe("What each path has a floor for. For Go, `lines` counts statements."),
    slack: z
      .number()
      .min(0)
      .lt(100)
      .default(0)
      .describe("The percentage points by which a share may fall below its floor."),
    perPlatform: z.boolean().default(false).describe("Keep floors for each operating system."),
    changedLines: z
      .number()
      .positive()
      .max(100)
      .optional()
      .describe("With a base, the least percentage of changed lines that must be covered."),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>>;

/** What the baseline records. Paths are not among them, since each has a floor that cannot silently go. */
export function settingsOf({ run, reports, exclude, metrics, slack, perPlatform, changedLines }: Config): JsonObject {
  const named = reports && [...new Set(reports.map((pattern) => pattern.replace(/^\.\//, "")))].toSorted();
  return { run, reports: named, exclude, metrics, slack, perPlatform, changedLines };
}

/** Which changes of the settings are tighter. None of `run` or `reports` is: one report more can cover anything. */
export const PROOFS: Proofs = {
  exclude: tighterWhen.fewer,
  metrics: tighterWhen.more,
  slack: tighterWhen.lower,
  changedLines: tighterWhen.higher,
};
