import { globList, matchGlobs } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { isGo } from "../../../src/source/dialect.ts";
import type { ExportFact } from "../../../src/source/facts.ts";
import type { Module } from "../../../src/source/project.ts";
import { goOrphans } from "../orphans/go.ts";
import { tiesReader, type Ties } from "../orphans/ties.ts";
import { findUses } from "../orphans/uses.ts";
import { defineRule, type Planted, type ProjectHit } from "../rule.ts";

/** Go's packages need no guesses, so a Go file is its own note. */
type Note = Ties & { go?: Module };

function messageFor({ name, usedLocally }: ExportFact, byTests: boolean): string {
  const what = name === "default" ? "the default export" : name;
  if (byTests) return `only tests use ${what}${usedLocally ? " outside this file" : ""}`;
  return usedLocally
    ? `${what} is never imported; it is used in this file, so drop only the export`
    : `${what} is ${name === "default" ? "" : "exported but "}never imported`;
}

function sabotage({ path }: { path: string }): Planted {
  if (!isGo(path)) return { fault: "an unused export", append: "export const plantedOrphan = 1;\n" };
  const append = "func PlantedOrphan() {}\n";
  const files = { [path.replace(/[^/]*$/, "internal/planted/planted.go")]: `package planted\n\n${append}` };
  return { fault: "an unused function", append, files };
}

export const orphan = defineRule({
  name: "orphan",
  enabled: "default",
  sparesTests: true,
  crossFile: true,
  wants:
    "Production code imports every export, directly or through re-exports. Tests and comments are not callers. The exports of entry points are free: what package.json names, the files that common frameworks load, and `entry`. Where a file may be loaded in a way that the source does not show, the rule stays silent. In Go it covers the exported functions under `internal/` and in main packages, which no other repository can call.",
  fix: "Delete the code, or only the `export` keyword if its own file uses it. If something outside loads the file, list it under `entry`.",
  options: () => ({ entry: globList().optional().describe("Further entry points.") }),
  proofs: { entry: tighterWhen.fewer },
  globs: ({ entry = [] }) => entry,
  create: ({ entry = [] }) => ({
    sabotage,
    notes(project) {
      const tiesOf = tiesReader(project, matchGlobs(entry));
      return (module): Note => (module.dialect === "go" ? { go: module } : tiesOf(module));
    },
    project(notes: Note[], project) {
      const { live, tested, assumed } = findUses(notes, project);
      const hits: ProjectHit[] = [];
      notes.forEach(({ exports }, file) => {
        for (const fact of exports ?? []) {
          const { name, site, typeOnly, usedLocally } = fact;
          // A type that its file uses may be part of another export's signature, which then needs it exported.
          if ((typeOnly && usedLocally) || live.has(file, name)) continue;
          hits.push({
            file: project.paths[file]!,
            site,
            subject: name,
            message: messageFor(fact, tested.has(file, name)),
          });
        }
      });
      const inGo = goOrphans(
        notes.map(({ go }) => go).filter((module) => module !== undefined),
        matchGlobs(entry),
      );
      return { hits: [...hits, ...inGo], unsure: assumed.map((file) => project.paths[file]!) };
    },
  }),
});
