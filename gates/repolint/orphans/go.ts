import type { PathTest } from "../../../src/config/globs.ts";
import { groupBy } from "../../../src/groups.ts";
import { EVERYTHING, OWN_PACKAGE } from "../../../src/source/facts.ts";
import type { Module } from "../../../src/source/project.ts";
import { folderOf } from "../../../src/source/resolve/paths.ts";
import { foreignByName, isTest } from "../../../src/source/roles.ts";
import type { ProjectHit } from "../rule.ts";

const INTERNAL = /(?:^|\/)internal\//;
const TEST_SUPPORT =
  /(?:^|[/_])(?:\w*(?<!la|con|at|pro)test(?:ing|utils?|helpers?|env)?|test\w+|(?:mock|fake)\w*)(?:\/|\.go$)/;

/** A folder may hold several packages: external tests, and scripts that builds ignore. */
function packageKey({ path, links }: Module): string {
  return `${folderOf(path)}\0${links.package}`;
}

/** The uses that some files make, each as a package's key and a name. */
function usesBy(callers: Module[], packagesIn: Map<string, string[]>): Set<string> {
  const uses = new Set<string>();
  for (const module of callers) {
    for (const [at, { specifier, names, assumed }] of module.links.imports.entries()) {
      const { folder } = module.targets[at]!;
      const keys = specifier === OWN_PACKAGE ? [packageKey(module)] : (packagesIn.get(folder!) ?? []);
      for (const key of keys) {
        // The names were looked for under another qualifier than the package's, so any may be in use.
        const isMistaken = assumed !== undefined && !key.endsWith(`\0${assumed}`);
        for (const name of isMistaken ? [EVERYTHING] : names) uses.add(`${key}\0${name}`);
      }
    }
  }
  return uses;
}

function supportsTests({ path, links }: Module): boolean {
  return TEST_SUPPORT.test(path) || links.imports.some(({ specifier }) => specifier === "testing");
}

/** The exported Go functions that only this repository could call, and that its production code does not. */
export function goOrphans(files: Module[], isEntry: PathTest): ProjectHit[] {
  const importable = files.filter(({ path, links }) => links.package !== "main" && !path.endsWith("_test.go"));
  const packagesIn = groupBy(new Set(importable.map(packageKey)), (key) => key.split("\0")[0]!);
  const callers = files.filter(({ path }) => foreignByName(path) !== "testdata");
  const live = usesBy(
    callers.filter(({ path }) => !isTest(path)),
    packagesIn,
  );
  const tested = usesBy(
    callers.filter(({ path }) => isTest(path)),
    packagesIn,
  );
  // A main package with no `func main` is a plugin or a magefile, whose exports are called from outside.
  const programs = new Set(files.filter(({ links }) => links.program).map(packageKey));
  return files.flatMap((module) => {
    const { path, links } = module;
    const key = packageKey(module);
    if (isEntry(path) || !(links.package === "main" ? programs.has(key) : INTERNAL.test(path))) return [];
    return links.exports.flatMap(({ name, site }) => {
      const isIn = (uses: Set<string>): boolean => uses.has(`${key}\0${name}`) || uses.has(`${key}\0${EVERYTHING}`);
      if (isIn(live) || (isIn(tested) && supportsTests(module))) return [];
      const message = isIn(tested) ? `only tests use ${name}` : `${name} is exported but never used`;
      return [{ file: path, site, subject: name, message }];
    });
  });
}
