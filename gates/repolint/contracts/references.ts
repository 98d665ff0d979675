import { isSource } from "../../../src/source/dialect.ts";
import type { Reference, Shape } from "../../../src/source/outline.ts";
import { folderOf, joinPath } from "../../../src/source/resolve/paths.ts";
import { withoutComments } from "../../../src/source/scan.ts";
import { type Scanned } from "./sources.ts";
import { matchesIn, wildcards } from "./text.ts";

/** Finds the references that some patterns name. */
export interface ReferenceTest {
  /** Whether a text could hold one. */
  mayBeIn(text: string): boolean;
  matches(reference: Pick<Reference, "names">, path: string): boolean;
}

/** A name from a relative import, as `src/lib/db.query`. */
function fromRoot(name: string, path: string): string {
  return name.startsWith(".") ? joinPath(folderOf(path), name).replace(/\.[cm]?[jt]sx?(?=\.|$)/, "") : name;
}

const SPELLED = /[\w$]+(?:\??\.[\w$]+)*(\s*\(\s*(?:(["'])([^"'\\\n]*)\2\s*[,)])?)?/g;

/** Whether the references of a file can be read: from its tree, or as a component spells them. */
export function hasReferences(path: string): boolean {
  return isSource(path) || /\.(?:vue|svelte|astro|g[jt]s|marko)$/i.test(path);
}

/** A file's references. One that has no tree is read by its spelling, which shows only a call's first argument. */
export function referencesIn({ text, facts }: Scanned): Reference[] {
  return (
    facts?.outline?.references ??
    matchesIn(withoutComments(text), SPELLED).map(({ match: [written, call = "", , first], line }) => {
      const name = written.slice(0, written.length - call.length).replaceAll("?", "");
      const unknown: Shape = { is: "unknown", what: `${name}(…)`, line };
      const args = [first === undefined ? unknown : { is: "member" as const, text: first, line }];
      return { names: [name], line, args: call ? args : undefined };
    })
  );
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
