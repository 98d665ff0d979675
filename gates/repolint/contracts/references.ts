import type { Reference } from "../../../src/source/outline.ts";
import { folderOf, joinPath } from "../../../src/source/resolve/paths.ts";
import { wildcards } from "./text.ts";

/** Finds the references that some patterns name. */
export interface ReferenceTest {
  /** Whether a text could hold one. */
  mayBeIn(text: string): boolean;
  matches(reference: Reference, path: string): boolean;
}

/** A name from a relative import, as `src/lib/db.query`. */
function fromRoot(name: string, path: string): string {
  return name.startsWith(".") ? joinPath(folderOf(path), name).replace(/\.[cm]?[jt]sx?(?=\.|$)/, "") : name;
}

/** However it is renamed, the last word of a name must be written somewhere in a file that uses it. */
export function referenceTest(patterns: string[]): ReferenceTest {
  const isNamed = wildcards(patterns.map((pattern) => pattern.replace(/^node:/, "")));
  const words = patterns.map((pattern) => pattern.match(/[\w$]+/g)?.at(-1) ?? "");
  return {
    mayBeIn: (text) => words.some((word) => text.includes(word)),
    matches: ({ names }, path) => names.some((name) => isNamed(fromRoot(name, path))),
  };
}
