import { memoize } from "../../src/groups.ts";
import { edgeSketch, sketch } from "../../src/ratchet/sketch.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { isGo } from "../../src/source/dialect.ts";
import { LINE_BREAK } from "../../src/source/lines.ts";
import { folderOf } from "../../src/source/resolve/paths.ts";
import type { LintFinding } from "./linter.ts";

// Moving a file rewrites the specifiers around it, which says nothing of its content.
const SPECIFIER = /\b(?:from|import|require) ?\(?(["'])[^"'\n]*\1/g;

/** Finds the file at a path. The end of an edge may be a Go package, for which its first file stands. */
export function fileFinder(modules: string[]): (path: string) => string | undefined {
  let files: Map<string, string> | undefined;
  const index = (): Map<string, string> => {
    const go = modules
      .filter((path) => isGo(path))
      .toSorted()
      .toReversed();
    return new Map([
      ...go.map((path) => [folderOf(path) || ".", path] as const),
      ...modules.map((path) => [path, path] as const),
    ]);
  };
  return (path) => (files ??= index()).get(path);
}

/** Sketches findings from their source. `edgeRules` names the rules whose subject is a second file. */
export function sketcher(
  snapshot: Snapshot,
  edgeRules: Set<string>,
  fileAt: (path: string) => string | undefined,
): (finding: LintFinding) => string {
  const textOf = (path: string): string => (readText(snapshot, path) ?? path).replace(SPECIFIER, "");
  const linesOf = memoize((path: string) => textOf(path).split(LINE_BREAK));
  const whole = memoize((path: string) => sketch(fileAt(path) ? textOf(fileAt(path)!) : path));
  return ({ rule, file, subject, content, sketch: known }) => {
    if (edgeRules.has(rule)) return edgeSketch(whole(file), whole(subject));
    return (
      known ??
      (content
        ? sketch(
            linesOf(file)
              .slice(content[0] - 1, content[1])
              .join("\n"),
          )
        : whole(file))
    );
  };
}
