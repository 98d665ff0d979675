import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import type { JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proofs } from "../../src/ratchet/settings.ts";
import { commandShape } from "../../src/repo/command.ts";
import { METRICS } from "./units.ts";

/** The schema of covergate's section of `pawl.json`. */
export function configSchema() {
  const { command, timeout } = commandShape();
  return z.strictObject({
    run: command.optional(),
    timeout,
    reports: globList().min(1).optional(),
    paths: globList().default([]),
    declaredIn: z.array(z.string().min(1)).default([]),
    exclude: globList().default([]),
    metrics: z
      .array(z.enum(METRICS))
      .min(1)
      .default(["lines"])
      .transform((chosen) => METRICS.filter((metric) => chosen.includes(metric))),
    slack: z.number().min(0).lt(100).default(0),
    perPlatform: z.boolean().default(false),
    changedLines: z.number().positive().max(100).optional(),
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
