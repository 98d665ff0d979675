import { addTo } from "../../../src/groups.ts";
import { isCode } from "../../../src/source/dialect.ts";
import type { ImportFact } from "../../../src/source/facts.ts";
import type { Module, Project } from "../../../src/source/project.ts";
import { pathsTo, reachable, tangles, type Graph } from "../graph.ts";
import { importOf, isGo } from "../planting.ts";
import { defineRule, type ProjectHit } from "../rule.ts";

const LONGEST_SHOWN = 6;

/** TypeScript drops an import of nothing but types, even without the `type` keyword. */
function bindsOnlyTypes({ names }: ImportFact, target: Module): boolean {
  const isType = (name: string): boolean => target.links.exports.some((each) => each.typeOnly && each.name === name);
  return names.length > 0 && names.every(isType);
}

/** The files that a module loads as it loads, each with the site of its first import. */
function loadedBy({ links, targets }: Module, { modules }: Project): Map<string, number> {
  const loaded = new Map<string, number>();
  for (const [at, fact] of links.imports.entries()) {
    const target = fact.timing === "load" ? modules.get(targets[at]!.file ?? "") : undefined;
    if (!target || !isCode(target.dialect) || target.dialect === "dts" || loaded.has(target.path)) continue;
    if (!(fact.forwards && bindsOnlyTypes(fact, target))) loaded.set(target.path, fact.site);
  }
  return loaded;
}

function describe(file: string, target: string, back: string[] | undefined, size: number): string {
  const shown =
    back && back.length <= LONGEST_SHOWN ? [file, ...back].join(" → ") : `${file} → ${target} → … → ${file}`;
  return `import cycle: ${shown}${back?.length === size ? "" : ` (in a tangle of ${size} files)`}`;
}

function hitsIn(tangle: string[], sites: Map<string, Map<string, number>>): ProjectHit[] {
  const members = new Set(tangle);
  const edgesOf = (file: string): [string, number][] => [...sites.get(file)!].filter(([target]) => members.has(target));
  const importers: Graph = new Map();
  for (const file of tangle) for (const [target] of edgesOf(file)) addTo(importers, target, file);
  return tangle.flatMap((file) => {
    const edges = edgesOf(file);
    const wayBack = pathsTo(
      file,
      edges.map(([target]) => target),
      importers,
    );
    return edges.map(([target, site]) => ({
      file,
      site,
      subject: target,
      message: describe(file, target, wayBack(target), tangle.length),
    }));
  });
}

export const cycle = defineRule({
  name: "cycle",
  version: 1,
  enabled: "default",
  measures: "edge",
  crossFile: true,
  wants:
    "No module needs itself in order to load. Each import that lies on a cycle is one finding, so a new import inside a known tangle is new debt. Imports of types, `import()`, and `require` inside a function do not count.",
  fix: "Move what both sides need to a third file, import from the file itself instead of a barrel, or use `import type`.",
  create: () => ({
    sabotage({ path }) {
      const other = `${path}.planted.js`;
      // Go's compiler refuses cycles, so beside a Go file the fault is a script that imports itself.
      if (isGo(path))
        return { fault: "a script's import cycle", append: "", files: { [other]: importOf(other, other) } };
      return { fault: "an import cycle", append: importOf(other, path), files: { [other]: importOf(path, other) } };
    },
    project(project) {
      const modules = [...project.modules.values()].filter(({ dialect }) => dialect !== "go");
      const sites = new Map(modules.map((module) => [module.path, loadedBy(module, project)]));
      const graph: Graph = new Map([...sites].map(([file, loaded]) => [file, [...loaded.keys()]]));
      const hits = tangles(graph).flatMap((tangle) => hitsIn(tangle, sites));
      const unparsed = modules.filter(({ links }) => links.guessed).map(({ path }) => path);
      if (unparsed.length === 0) return { hits };
      // A file that did not parse may close a cycle for anything that loads it.
      const importers: Graph = new Map();
      for (const [file, loaded] of graph) for (const target of loaded) addTo(importers, target, file);
      return { hits, unsure: reachable(unparsed, importers) };
    },
  }),
});
