import * as z from "zod";
import { globList } from "../../src/config/globs.ts";

const BEHAVIOURS = ["value", "inert", "pure", "wraps", "effect", "fetch", "write", "storage", "telemetry"] as const;

/** A word of the vocabulary for what a library or a function does. */
export type Behaviour = (typeof BEHAVIOURS)[number];

/** The gate's section of `pawl.json`. */
export function configSchema() {
  return z.strictObject({
    include: globList().min(1).optional(),
    exclude: globList().optional(),
    registry: z.string().min(1).optional(),
    count: z.array(z.enum(["storage", "telemetry", "recovery"])).optional(),
    behaviours: z.record(z.string().min(1), z.enum(BEHAVIOURS)).default({}),
    reads: z.record(z.string().min(1), z.string().trim().min(1, "give the reason why this is a read")).default({}),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>>;
