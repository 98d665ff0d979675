// What the contract rules know of a file. It is the same for every language, and read only when such a rule asks.
import type { Span } from "./facts.ts";

/** One member of a set: a property, a key, a string or a constant's value. */
export interface MemberShape {
  is: "member";
  text: string;
  line: number;
  /** The name of the constant or enum member whose value `text` is. */
  name?: string | undefined;
  optional?: boolean | undefined;
  /** What a key maps to. */
  value?: Shape | undefined;
}

/** A name to be looked up in the file, its package, or the module that `from` names. */
export interface NameShape {
  is: "name";
  name: string;
  line: number;
  from?: string | undefined;
  space?: "type" | "value" | undefined;
}

/** A field of a Go struct, before the rules of encoding/json are applied. */
export interface GoField {
  name: string;
  line: number;
  /** The `json` tag. */
  tag: string | undefined;
  embedded: boolean;
  pointer: boolean;
  /** Absent unless the type is a name. */
  type: NameShape | undefined;
}

/** How a set is written down. `keyed` says that the parts are an object's keys. */
export type Shape =
  | MemberShape
  | NameShape
  | { is: "all"; parts: Shape[]; keyed?: boolean }
  | { is: "either"; parts: Shape[] }
  | { is: "only" | "without"; of: Shape; keys: Shape }
  | { is: "optional" | "required" | "values"; of: Shape }
  | { is: "entry"; key: Shape; value: Shape }
  | { is: "struct"; fields: GoField[] }
  | { is: "unknown"; what: string; line: number };

/** A name at the top of a file, or a function with the labels of its `case`s. */
export interface Declaration {
  name: string;
  /** An import or an enum is in both spaces, and has none. `*` is an `export *`. */
  space?: "type" | "value" | "cases" | undefined;
  shape: Shape;
  /** The type of a Go constant. */
  type?: string | undefined;
}

/** A use of a name, as a chain such as `a.b.c`. A part that is no name is `()`. */
export interface Reference {
  /** As it is written, then as imports and aliases spell it. */
  names: string[];
  line: number;
  /** Present for a call. */
  args?: Shape[] | undefined;
  /** It is handed on as a value, to be called where its name no longer shows. */
  handed?: boolean | undefined;
  /** For `f.call(…)`, `f.apply(…)` and `f.bind(…)`, the names of `f`. */
  lender?: string[] | undefined;
}

/** Where comments and strings are, as pairs of offsets. */
export type Regions = Record<"comments" | "strings", [start: number, end: number][]>;

/** A piece of code, by its name or its text. */
export interface Spot {
  name: string;
  span: Span;
}

/** What can be asked of a file. */
export interface Outline {
  declarations: Declaration[];
  references: Reference[];
  regions: Regions;
  /** Classes, and structs that hold a lock, with the number of their mutable scalar fields. */
  state: (Spot & { count: number })[];
}

export type Topic = keyof Outline;

/** Stands for the computed part of a string. */
export const HOLE = "{}";

/** A piece of source on one short line. */
export function excerpt(source: string): string {
  const line = source.slice(0, 400).replace(/\s+/g, " ");
  return line.length > 80 ? `${line.slice(0, 79)}…` : line;
}

/** Two pieces of a string joined by `+`, unless neither is known. */
export function concatenated(left: Shape, right: Shape, line: number): Shape | undefined {
  if (left.is !== "member" && right.is !== "member") return undefined;
  return { is: "member", line, text: [left, right].map((side) => (side.is === "member" ? side.text : HOLE)).join("") };
}
