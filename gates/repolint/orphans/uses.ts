import { isGo } from "../../../src/source/dialect.ts";
import { EVERYTHING } from "../../../src/source/facts.ts";
import type { Project } from "../../../src/source/project.ts";
import { folderOf } from "../../../src/source/resolve/paths.ts";
import { importPathOf } from "./guesses.ts";
import { namesOf, Reach, Reexports } from "./reach.ts";
import type { Ties } from "./ties.ts";

/** The exports that production code may use, and those that tests do. */
export interface Uses {
  live: Reach;
  tested: Reach;
  /** The files that only a framework's convention makes live. Adding a dependency must not erase their entries. */
  assumed: number[];
}

/** The files of a package below any folder that its config files name. */
function scannedFiles(all: Ties[], { paths, resolver, numberOf }: Project): number[] {
  const ownerOf = (path: string): unknown => resolver.packages.around(folderOf(path));
  return all.flatMap(({ scans }, config) =>
    (scans ? resolver.files.modules : [])
      .filter((path) => scans!.some((name) => path.includes(`${name}/`)) && ownerOf(path) === ownerOf(paths[config]!))
      .map(numberOf),
  );
}

/**
 * A file that nothing imports may be loaded by a computed path. That is likely if code builds paths into a folder
 * of its name, or if a computed import lies above it. One elsewhere in its package may still want its default export.
 */
function computedLoads(callers: number[], all: Ties[], project: Project): (file: number) => string | undefined {
  const { paths, resolver } = project;
  const named = new Set(callers.flatMap((file) => all[file]!.folders ?? []).filter((name) => name !== "src"));
  const opaque = new Set(callers.filter((file) => all[file]!.opaque).map((file) => folderOf(paths[file]!)));
  const owners = new Set([...opaque].map(resolver.packages.around));
  return (file) => {
    if (named.has(importPathOf(paths[file]!).split("/").at(-2)!)) return EVERYTHING;
    let folder = folderOf(paths[file]!);
    const owner = resolver.packages.around(folder);
    while (folder !== owner.folder && !opaque.has(folder)) folder = folderOf(folder);
    if (!owners.has(owner)) return undefined;
    return opaque.has(folder) ? EVERYTHING : "default";
  };
}

function addWants({ wants }: Ties, reach: Reach): void {
  for (const want of wants ?? []) for (let at = 1; at < want.length; at++) reach.add(want[0], want[at] as string);
}

/** Works out who uses each export. Whatever is in doubt counts as live. */
export function findUses(all: Ties[], project: Project): Uses {
  const reexports = new Reexports(all);
  const [live, tested] = [new Reach(reexports), new Reach(reexports)];
  const files = [...all.keys()].filter((file) => !isGo(project.paths[file]!));
  const assumed = [...files.filter((file) => all[file]!.entry === "assumed"), ...scannedFiles(all, project)];
  const entries = new Set([...files.filter((file) => all[file]!.entry), ...assumed]);
  const isProduction = (file: number): boolean => all[file]!.role !== "test" || entries.has(file);
  const production = files.filter(isProduction);
  all.forEach((ties, file) => addWants(ties, isProduction(file) ? live : tested));
  for (const file of entries) live.add(file, EVERYTHING);

  const imported = new Set<number>();
  for (const file of production) all[file]!.imports?.forEach((target) => imported.add(target));
  const computed = computedLoads(production, all, project);
  for (const file of production) {
    const name = imported.has(file) || entries.has(file) ? undefined : computed(file);
    if (name) live.add(file, name);
    if (all[file]!.role === "support") for (const own of namesOf(all[file]!)) live.add(file, own);
  }
  all.forEach(({ loads }, caller) =>
    loads?.forEach(([file, name]) => {
      // A file that tests name and nobody imports is their fixture.
      const counts = isProduction(caller) || !(imported.has(file) || tested.touches(file));
      // A bare path may want any export, unless imports show what is used.
      if (counts) live.add(file, name ?? (imported.has(file) ? "default" : EVERYTHING));
    }),
  );
  return { live, tested, assumed };
}
