import type { Report } from "../report.ts";

/** A report's bytes, in pieces that end just before the given byte, or at the end of the file. */
export type Pieces = (boundary: string) => Iterable<Buffer>;

/** A kind of coverage report. */
export interface Format {
  name: string;
  /** Whether a report that starts with this text is of this kind. An XML prolog has been taken off. */
  recognises(start: string): boolean;
  /** Fills in the report, or throws `Malformed`. */
  read(pieces: Pieces, report: Report): void;
  /** The same report as if no test had run, which is the fault that `pawl selfcheck` plants. */
  unrun(text: string): string;
}
