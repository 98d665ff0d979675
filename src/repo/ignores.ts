import ignore from "ignore";
import { memoize } from "../groups.ts";
import { neededText, type Snapshot } from "./snapshot.ts";

/** Tests paths against the patterns in the files of one name, where the nearest that speaks of a path decides. */
function patternTest(
  snapshot: Snapshot,
  files: string[],
  name: string,
  patternsIn: (text: string) => string | string[],
) {
  const known = new Set(files);
  const matcherIn = memoize((prefix: string) => {
    const patterns = known.has(prefix + name) ? patternsIn(neededText(snapshot.read([prefix + name])[0]!)) : "";
    return patterns.length > 0 ? ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns) : undefined;
  });
  return (path: string): boolean => {
    for (let end = path.length; end >= 0 && known.size > 0;) {
      end = end === 0 ? -1 : path.lastIndexOf("/", end - 1);
      const result = matcherIn(path.slice(0, end + 1))?.test(path.slice(end + 1));
      if (result?.ignored || result?.unignored) return result.ignored;
    }
    return false;
  };
}

/** Whether the .gitignore files cover a path. Git's other lists do not count, since not every clone has them. */
export function ignoreTest(snapshot: Snapshot): (path: string) => boolean {
  const files = snapshot.list((path) => path.endsWith(".gitignore"));
  return patternTest(snapshot, files, ".gitignore", (text) => text);
}

/** Whether these .gitattributes files set an attribute on a path. */
export function attributeTest(snapshot: Snapshot, files: string[], attribute: string): (path: string) => boolean {
  const setting = new RegExp(`\\s([-!]?)${attribute}(?:=(\\w+))?(?=\\s|$)`);
  return patternTest(snapshot, files, ".gitattributes", (text) =>
    text.split("\n").flatMap((line) => {
      const [, quoted, plain] = /^\s*(?:"([^"]+)"|([^\s#]\S*))/.exec(line) ?? [];
      const [found, pattern] = [setting.exec(line), quoted ?? plain];
      if (!found || !pattern) return [];
      return [found[1] || found[2] === "false" ? `!${pattern}` : pattern];
    }),
  );
}
