/** Why a run measured nothing. Every code ends in exit 2. */
export type ErrorCode = "usage" | "config" | "baseline" | "git" | "nothing-measured" | "measurement";

/** A failure whose message is written for the user, so it is printed with no stack trace. */
export class PawlError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.name = "PawlError";
    this.code = code;
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a file-system call failed because nothing is at that path. */
export function isAbsent(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOENT" || code === "ENOTDIR";
}

/** A thrown thing as the cause of a run that measured nothing. */
export function causeOf(error: unknown): string {
  if (error instanceof PawlError) return error.message;
  if (process.env.PAWL_DEBUG && error instanceof Error) return error.stack ?? error.message;
  return `unexpected error: ${messageOf(error)} (set PAWL_DEBUG=1 for a trace)`;
}
