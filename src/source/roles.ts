import { attributeTest } from "../repo/ignores.ts";
import type { Snapshot } from "../repo/snapshot.ts";
import { isGo } from "./dialect.ts";

const TEST =
  /(?:^|\/)(?:__(?:tests?|mocks|fixtures|snapshots|testfixtures)__|tests?|e2e|cypress|fixtures)\/|(?:^|\/)test\.\w+$|[._](?:test|spec)\.\w+$|\.(?:\w+-(?:test|spec)|test-d|tests|cy|e2e|stories|story|bench)\.\w+$/i;
const GO_TEST = /_test\.go$|(?:^|\/)(?:tests?|e2e|fixtures)\//;
const GO_TESTDATA = /(?:^|\/)testdata\/.*\.go$/;
const VENDORED = /(?:^|\/)(?:vendor|vendored|third[_-]party|bower_components|\.yarn)\/|(?:^|\/)\.pnp\.[\w.]+$/i;
const GENERATED = /(?:^|\/)(?:dist|generated|__generated__|_generated)\/|[._](?:gen|generated|pb)\.(?:d\.)?\w+$/;
const MINIFIED = /[.-]min\.[cm]?js$/i;

/** Why no rule judges a file. */
export type Foreign = "generated" | "vendored" | "minified" | "testdata";

/** Whether a path is a test, or supports one, by the usual conventions. */
export function isTest(path: string): boolean {
  return (isGo(path) ? GO_TEST : TEST).test(path);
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
