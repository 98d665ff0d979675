import * as z from "zod";
import { globList } from "../../src/config/globs.ts";

const BEHAVIOURS = ["value", "inert", "pure", "wraps", "effect", "fetch", "write", "storage", "telemetry"] as const;

/** A word of the vocabulary for what a library or a function does. */
export type Behaviour = (typeof BEHAVIOURS)[number];

/** The gate's section of `pawl.json`. */
export function configSchema() {
  return z.strictObject({
    include: globList().min(1).optional().describe("The files whose inputs count; what they import is always read."),
    exclude: globList().optional().describe("The files whose inputs do not count."),
    registry: z.string().min(1).optional().describe("A JSON file or a module that lists every action id."),
    count: z
      .array(z.enum(["storage", "telemetry", "recovery"]))
      .optional()
      .describe("The classes of write that count besides those that always do."),
    behaviours: z
      .record(z.string().min(1), z.enum(BEHAVIOURS))
      .default({})
      .describe("What a call does, by package, `package#export`, `file#function` or `window.global`."),
    reads: z
      .record(z.string().min(1), z.string().trim().min(1, "give the reason why this is a read"))
      .default({})
      .describe("Requests that only read, as `ui-census endpoints` spells them, each with the reason."),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>>;
