import * as z from "zod";

/** Why the kernel refused a step. The part before the dot names what refused. */
export type KernelCode =
  | `log.${"damaged" | "version" | "write_failed" | "invalid_record"}`
  | `session.${"read_only" | "closed" | "busy" | "invalid_option"}`
  | `turn.${"too_many_rounds" | "nothing_to_resume"}`
  | `transcript.out_of_range`
  | `events.gap`
  | `draft.${"unknown" | "refused" | "busy" | "invalid"}`
  | `fold.${"no_cut" | "not_smaller" | "empty_digest"}`
  | `tasks.${"drops_active" | "duplicate_id"}`
  | `question.${"unknown" | "ended" | "interrupted" | "held" | "cancelled" | "superseded"}`
  | `tool.${"unknown" | "hidden" | "not_admitted" | "invalid_input" | "duplicate_name" | "read_only" | "outside_claim"}`
  | `tool.${"failed" | "cancelled" | "interrupted" | "not_started"}`
  | `fleet.${"duplicate_id" | "unknown_dependency" | "cycle" | "overlap" | "not_adoptable"}`
  | `run.${"invalid" | "unknown" | "unknown_skill" | "caller_owned" | "outside_workspace" | "no_answer"}`
  | `provider.${"unavailable" | "rate_limited" | "connection" | "refused" | "too_long" | "truncated" | "malformed"}`;

/** A refusal. Callers tell them apart by `code`. */
export class KernelError extends Error {
  readonly code: KernelCode;

  constructor(code: KernelCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "KernelError";
    this.code = code;
  }
}

/** A value as a schema reads it, or else a refusal with that code. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, code: KernelCode): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new KernelError(code, z.prettifyError(result.error));
  return result.data;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A failed write refuses the whole step, so it is never filed as a tool's or a child's own failure. */
export function rethrowFailedWrite(error: unknown): void {
  if (error instanceof KernelError && error.code === "log.write_failed") throw error;
}

/** The code of a failed system call. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Waits for all of the work, even when some of it fails, and then throws the first failure. */
export async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
