import { memoize } from "../../../src/groups.ts";
import { dialectOf, isGo, isSource } from "../../../src/source/dialect.ts";
import type { Module, Project } from "../../../src/source/project.ts";
import { pathsTo, reachable, reversed, tangles, type Graph } from "../graph.ts";
import { importOf } from "../planting.ts";
import { defineRule, type ProjectHit } from "../rule.ts";

const LONGEST_SHOWN = 6;

/** What a module may load as it loads. */
interface Note {
  /** A re-export also lists the names that it passes on. */
  loads: [file: number, site: number, ...forwarded: string[]][];
  /** Its exports that are only types. */
  types: string[];
  guessed?: true | undefined;
}

function notes({ numberOf }: Project): (module: Module) => Note {
  const runs = memoize((file: string) => isSource(file) && dialectOf(file) !== "dts");
  return ({ dialect, links, targets }) => {
    const note: Note = { loads: [], types: [] };
    if (dialect === "go") return note;
    links.imports.forEach(({ timing, site, forwards, names }, at) => {
      const { file } = targets[at]!;
      if (timing === "load" && file && runs(file)) note.loads.push([numberOf(file), site, ...(forwards ? names : [])]);
    });
    return {
      ...note,
      types: links.exports.filter((fact) => fact.typeOnly).map(({ name }) => name),
      guessed: links.guessed,
    };
  };
}

/** TypeScript drops a re-export of nothing but types, even without the `type` keyword. */
function withoutTypes({ loads }: Note, all: Note[]): Note["loads"] {
  return loads.filter(
    (load) => load.length === 2 || load.slice(2).some((name) => !all[load[0]]!.types.includes(name as string)),
  );
}

function describe(file: string, target: string, back: string[] | undefined, size: number): string {
  const shown =
    back && back.length <= LONGEST_SHOWN ? [file, ...back].join(" → ") : `${file} → ${target} → … → ${file}`;
  return `import cycle: ${shown}${back?.length === size ? "" : ` (in a tangle of ${size} files)`}`;
}

function hitsIn(tangle: number[], loads: Note["loads"][], paths: string[]): ProjectHit[] {
  const places = new Map(tangle.map((file, place) => [file, place]));
  // Of several imports of one file, the first stands for all.
  const sites = tangle.map((file) => {
    const inside = loads[file]!.filter((load) => places.has(load[0]));
    return new Map(inside.toReversed().map((load) => [places.get(load[0])!, load[1]]));
  });
  const graph: Graph = sites.map((edges) => [...edges.keys()]);
  const importers = reversed(graph);
  const pathAt = (place: number): string => paths[tangle[place]!]!;
  return graph.flatMap((targets, place) => {
    const wayBack = pathsTo(place, targets, importers);
    return targets.map((target) => ({
      file: pathAt(place),
      site: sites[place]!.get(target)!,
      subject: pathAt(target),
      message: describe(pathAt(place), pathAt(target), wayBack(target)?.map(pathAt), tangle.length),
    }));
  });
}

export const cycle = defineRule({
  name: "cycle",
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
    notes,
    project(all: Note[], { paths }) {
      const loads = all.map((note) => withoutTypes(note, all));
      const graph: Graph = loads.map((own) => own.map((load) => load[0]));
      const hits = tangles(graph).flatMap((tangle) => hitsIn(tangle, loads, paths));
      const unparsed = [...all.keys()].filter((file) => all[file]!.guessed);
      if (unparsed.length === 0) return { hits };
      // A file that did not parse may close a cycle for anything that loads it.
      return { hits, unsure: reachable(unparsed, reversed(graph)).map((file) => paths[file]!) };
    },
  }),
});
