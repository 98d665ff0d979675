import ignore from "ignore";
import { readText, type Snapshot } from "../repo/snapshot.ts";

const TEST =
  /(?:^|\/)(?:__(?:tests?|mocks|fixtures|snapshots|testfixtures)__|tests?|e2e|cypress|fixtures)\/|(?:^|\/)test\.\w+$|[._](?:test|spec)\.\w+$|\.(?:\w+-(?:test|spec)|test-d|tests|cy|e2e|stories|story|bench)\.\w+$/i;
const GO_TEST = /_test\.go$|(?:^|\/)(?:tests?|e2e|fixtures)\//;
const GO_TESTDATA = /(?:^|\/)testdata\/.*\.go$/;
const VENDORED = /(?:^|\/)(?:vendor|vendored|third[_-]party|bower_components|\.yarn)\/|(?:^|\/)\.pnp\.[\w.]+$/i;
const GENERATED = /(?:^|\/)(?:dist|generated|__generated__|_generated)\/|[._](?:gen|generated|pb)\.(?:d\.)?\w+$/;
const MINIFIED = /[.-]min\.[cm]?js$/i;

/** The name of the files that may mark others as generated or vendored. */
const ATTRIBUTES_FILE = ".gitattributes";

/** Why no rule judges a file. */
export type Foreign = "generated" | "vendored" | "minified" | "testdata";

/** Whether a path is a test, or supports one, by the usual conventions. */
export function isTest(path: string): boolean {
  return (path.endsWith(".go") ? GO_TEST : TEST).test(path);
}

function attributeTest(snapshot: Snapshot, files: string[], attribute: string): (path: string) => boolean {
  const setting = new RegExp(`\\s([-!]?)${attribute}(?:=(\\w+))?(?=\\s|$)`);
  const layers = files
    .toSorted((a, b) => b.length - a.length)
    .map((file) => {
      const patterns = (readText(snapshot, file) ?? "").split("\n").flatMap((line) => {
        const found = setting.exec(line);
        const pattern = line.trim().split(/\s/)[0]!;
        if (!found || pattern.startsWith("#")) return [];
        return [found[1] || found[2] === "false" ? `!${pattern}` : pattern];
      });
      return {
        folder: file.slice(0, -ATTRIBUTES_FILE.length),
        patterns,
        matcher: ignore({ ignorecase: false }).add(patterns),
      };
    })
    .filter(({ patterns }) => patterns.length > 0);
  return (path) => {
    for (const { folder, matcher } of layers) {
      const result = path.startsWith(folder) ? matcher.test(path.slice(folder.length)) : undefined;
      if (result?.ignored || result?.unignored) return result.ignored;
    }
    return false;
  };
}

/** Tells from its path, and from linguist's attributes, whether a file is not the project's own work. */
export function foreignByPath(snapshot: Snapshot, attributeFiles: string[]): (path: string) => Foreign | undefined {
  const generated = attributeTest(snapshot, attributeFiles, "linguist-generated");
  const vendored = attributeTest(snapshot, attributeFiles, "linguist-vendored");
  return (path) => foreignByName(path) ?? (vendored(path) ? "vendored" : generated(path) ? "generated" : undefined);
}

/** Tells the same from the path alone. */
export function foreignByName(path: string): Foreign | undefined {
  if (VENDORED.test(path)) return "vendored";
  if (GO_TESTDATA.test(path)) return "testdata";
  if (GENERATED.test(path)) return "generated";
  return MINIFIED.test(path) ? "minified" : undefined;
}
