import type { Shape } from "../../../../src/source/outline.ts";

/** One member of a set, with where it is written. */
export interface Member {
  text: string;
  file: string;
  line: number;
  /** The name of its constant, enum member or Go field. */
  name?: string | undefined;
  /** Whether JSON may lack it. Absent where that goes either way. */
  optional?: boolean | undefined;
  value?: Located | undefined;
}

/** A shape, with the file in which its names are looked up. */
export interface Located {
  shape: Shape;
  file: string;
}

/** Says why a side cannot be read. */
export class NotUnderstood extends Error {}
