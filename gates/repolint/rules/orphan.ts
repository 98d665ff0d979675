import { globList, matchGlobs } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { isCode } from "../../../src/source/dialect.ts";
import type { ExportFact } from "../../../src/source/facts.ts";
import { findUses } from "../orphans/uses.ts";
import { goOrphans } from "../go-orphans.ts";
import { isGo } from "../planting.ts";
import { defineRule, type Planted } from "../rule.ts";

function messageFor({ name, usedLocally }: ExportFact, byTests: boolean): string {
  const what = name === "default" ? "the default export" : name;
  if (byTests) return `only tests use ${what}${usedLocally ? " outside this file" : ""}`;
  return usedLocally
    ? `${what} is never imported; it is used in this file, so drop only the export`
    : `${what} is ${name === "default" ? "" : "exported but "}never imported`;
}

/** A type that its file uses may be part of another export's signature, which then needs it exported. */
function isOwnAndOptional({ from, typeOnly, usedLocally }: ExportFact): boolean {
  return from === undefined && !(typeOnly && usedLocally);
}

function sabotage({ path }: { path: string }): Planted {
  if (!isGo(path)) return { fault: "an unused export", append: "export const plantedOrphan = 1;\n" };
  const append = "func PlantedOrphan() {}\n";
  const files = { [path.replace(/[^/]*$/, "internal/planted/planted.go")]: `package planted\n\n${append}` };
  return { fault: "an unused function", append, files };
}

export const orphan = defineRule({
  name: "orphan",
  version: 1,
  enabled: "default",
  sparesTests: true,
  crossFile: true,
  wants:
    "Production code imports every export, directly or through re-exports. Tests and comments are not callers. The exports of entry points are free: what package.json names, the files that common frameworks load, and `entry`. Where a file may be loaded in a way that the source does not show, the rule stays silent. In Go it covers the exported functions under `internal/` and in main packages, which no other repository can call.",
  fix: "Delete the code, or only the `export` keyword if its own file uses it. If something outside loads the file, list it under `entry`.",
  options: { entry: globList().optional().describe("Further entry points.") },
  proofs: { entry: tighterWhen.fewer },
  globs: ({ entry = [] }) => entry,
  create: ({ entry = [] }) => ({
    sabotage,
    project(whole) {
      const project =
        whole.go.packages.size === 0
          ? whole
          : { ...whole, modules: new Map([...whole.modules].filter(([path]) => !isGo(path))) };
      const uses = findUses(project, matchGlobs(entry));
      const hits = [...project.modules.values()].flatMap(({ path, dialect, links }) =>
        (isCode(dialect) ? links.exports : [])
          .filter((fact) => isOwnAndOptional(fact) && !uses.live.has(path, fact.name))
          .map((fact) => ({
            file: path,
            site: fact.site,
            subject: fact.name,
            message: messageFor(fact, uses.tested.has(path, fact.name)),
          })),
      );
      return { hits: [...hits, ...goOrphans(whole, matchGlobs(entry))], unsure: uses.assumed };
    },
  }),
});
