import type { PathTest } from "../../../src/config/globs.ts";
import { groupBy } from "../../../src/groups.ts";
import { EVERYTHING } from "../../../src/source/facts.ts";
import type { Module, Project } from "../../../src/source/project.ts";
import { folderOf, stemOf } from "../../../src/source/resolve/paths.ts";
import { isTest } from "../../../src/source/roles.ts";
import { entryPoints } from "./entries.ts";
import { Guesses } from "./guesses.ts";
import { Reach, Reexports, type FilesOf, type Want } from "./reach.ts";

// Helpers for tests often live among production files, where "only tests use it" is no fault.
const TEST_SUPPORT =
  /(?:^|[/._-])(?:mocks?|testing|test[-_]?(?:utils?|helpers?|data)|setup[-_]?tests?|(?:vitest|jest)\.setup)[/.]/i;

/** The exports that production code may use, and those that tests do. */
export interface Uses {
  live: Reach;
  tested: Reach;
  /** The files that only a framework's convention makes live. Adding a dependency must not erase their entries. */
  assumed: string[];
}

function filesFinder({ resolver }: Project, guesses: Guesses): FilesOf {
  return (specifier, importer, { file, outside } = resolver.resolve(specifier, importer)) => {
    if (file !== undefined) return resolver.files.twins(file);
    return outside ? [] : [undefined, ...guesses.aliased(specifier)];
  };
}

function addImports({ path, links, targets }: Module, reach: Reach, filesOf: FilesOf): void {
  for (let at = 0; at < links.imports.length; at++) {
    const { specifier, names, forwards } = links.imports[at]!;
    if (forwards || targets[at]!.outside) continue;
    for (const file of filesOf(specifier, path, targets[at])) for (const name of names) reach.add(file, name);
  }
}

/** A path in a string wants the export named after `#`. With none it may want any, unless imports show what is used. */
function mentionedBy({ path, links }: Module, imported: Set<unknown>, guesses: Guesses): Want[] {
  return links.mentions.flatMap((mention) => {
    // A function's handler is written as `path/file.export`.
    const [target = "", name] = mention.split(/(?!^)#|\.(?=(?:handler|main|default|\w+Handler)$)/);
    const files = guesses.mentioned(target, path).filter((file) => file !== path);
    return files.map((file): Want => [file, name ?? (imported.has(file) ? "default" : EVERYTHING)]);
  });
}

/** What a module may load without naming it in an import. */
function loadedBy(module: Module, imported: Set<unknown>, guesses: Guesses): Want[] {
  const globbed = module.links.globs.flatMap((glob) => guesses.globbed(glob, module.path));
  return [...mentionedBy(module, imported, guesses), ...globbed.map((file): Want => [file, EVERYTHING])];
}

/**
 * A file that nothing imports may be loaded by a computed path. That is likely if code builds paths into a folder
 * of its name, or if a computed import lies above it. One elsewhere in its package may still want its default export.
 */
function computedLoads(callers: Module[], unimported: string[], { resolver }: Project): Want[] {
  const named = new Set(callers.flatMap(({ links }) => links.folders).filter((name) => name !== "src"));
  const opaque = new Set(callers.filter(({ links }) => links.opaque).map(({ path }) => folderOf(path)));
  const owners = new Set([...opaque].map(resolver.packages.around));
  return unimported.flatMap((file): Want[] => {
    if (
      named.has(
        stemOf(file)
          .replace(/\/index$/, "")
          .split("/")
          .at(-2)!,
      )
    )
      return [[file, EVERYTHING]];
    let folder = folderOf(file);
    const owner = resolver.packages.around(folder);
    while (folder !== owner.folder && !opaque.has(folder)) folder = folderOf(folder);
    return owners.has(owner) ? [[file, opaque.has(folder) ? EVERYTHING : "default"]] : [];
  });
}

function importedBy(modules: Module[]): Set<unknown> {
  const files = new Set<unknown>();
  for (const { targets } of modules) for (const { file } of targets) files.add(file);
  return files;
}

/** Works out who uses each export. Whatever is in doubt counts as live. */
export function findUses(project: Project, configured: PathTest): Uses {
  const guesses = new Guesses(project);
  const filesOf = filesFinder(project, guesses);
  const reexports = new Reexports(project, filesOf);
  const [live, tested] = [new Reach(reexports), new Reach(reexports)];
  const { entries, assumed } = entryPoints(project, configured);
  const sides = groupBy(project.modules.values(), ({ path }) => !isTest(path) || entries.has(path));
  const [production = [], tests = []] = [sides.get(true), sides.get(false)];
  for (const module of production) addImports(module, live, filesOf);
  for (const module of tests) addImports(module, tested, filesOf);

  const imported = importedBy(production);
  const unimported = production.map(({ path }) => path).filter((path) => !imported.has(path));
  const support = production.filter(({ path }) => TEST_SUPPORT.test(path));
  const wants = [
    ...[...entries].map((file): Want => [file, EVERYTHING]),
    ...support.flatMap(({ path, links }) => links.exports.map(({ name }): Want => [path, name])),
    ...production.flatMap((module) => loadedBy(module, imported, guesses)),
    ...computedLoads(production, unimported, project),
    // A file that tests name and nobody imports is their fixture.
    ...tests
      .flatMap((module) => loadedBy(module, imported, guesses))
      .filter(([file]) => !imported.has(file) && !tested.touches(file!)),
  ];
  for (const [file, name] of wants) live.add(file, name);
  return { live, tested, assumed };
}
