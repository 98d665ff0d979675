import type { PathTest } from "../../../src/config/globs.ts";
import { EVERYTHING, type ExportFact } from "../../../src/source/facts.ts";
import type { Module, Project } from "../../../src/source/project.ts";
import { isTest } from "../../../src/source/roles.ts";
import { Entries, scannedFolders, type EntryKind } from "./entries.ts";
import { Guesses } from "./guesses.ts";

/** Stands for a file that a specifier does not show. */
export const UNKNOWN = -1;

/** An export that passes on another file's. */
export type Forward = [name: string, files: number[], theirName: string];

/** What one JavaScript or TypeScript file offers and asks for. Files go by their numbers, and empty lists are left out. */
export interface Ties {
  /** The exports that it declares itself. */
  exports?: ExportFact[] | undefined;
  forwards?: Forward[] | undefined;
  stars?: number[] | undefined;
  /** The files that its imports resolve to. */
  imports?: number[] | undefined;
  /** The names that it may import of each file. */
  wants?: [file: number, ...names: string[]][] | undefined;
  /** The files that it may load without importing them, each with the name that it shows. */
  loads?: [file: number, name?: string][] | undefined;
  folders?: string[] | undefined;
  /** The names of the folders that a framework may scan because this config file names them. */
  scans?: string[] | undefined;
  opaque?: true | undefined;
  entry?: EntryKind | undefined;
  role?: "test" | "support" | undefined;
}

// Helpers for tests often live among production files, where "only tests use it" is no fault.
const TEST_SUPPORT =
  /(?:^|[/._-])(?:mocks?|testing|test[-_]?(?:utils?|helpers?|data)|setup[-_]?tests?|(?:vitest|jest)\.setup)[/.]/i;

function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** A path in a string may name an export after `#`. A glob may want any. */
function loadedBy({ path, links }: Module, guesses: Guesses, { numberOf }: Project): NonNullable<Ties["loads"]> {
  const mentioned = links.mentions.flatMap((mention) => {
    // A function's handler is written as `path/file.export`.
    const [target = "", name] = mention.split(/(?!^)#|\.(?=(?:handler|main|default|\w+Handler)$)/);
    const files = guesses.mentioned(target, path).filter((file) => file !== path);
    return files.map((file): [number, string?] => (name === undefined ? [numberOf(file)] : [numberOf(file), name]));
  });
  const globbed = links.globs.flatMap((glob) => guesses.globbed(glob, path));
  return [...mentioned, ...globbed.map((file): [number, string] => [numberOf(file), EVERYTHING])];
}

/** Reads the ties of a project's modules. */
export function tiesReader(project: Project, configured: PathTest): (module: Module) => Ties {
  const { resolver, numberOf } = project;
  const guesses = new Guesses(resolver);
  const entries = new Entries(resolver, configured);
  const filesOf = (specifier: string, importer: string, { file, outside } = resolver.resolve(specifier, importer)) => {
    if (file !== undefined) return resolver.files.twins(file).map(numberOf);
    return outside ? [] : [UNKNOWN, ...guesses.aliased(specifier).map(numberOf)];
  };
  return (module) => {
    const { path, dialect, links, targets } = module;
    const wants: Ties["wants"] = [];
    const imports: number[] = [];
    links.imports.forEach(({ specifier, names, forwards }, at) => {
      const target = targets[at]!;
      if (target.file !== undefined) imports.push(numberOf(target.file));
      if (!forwards && !target.outside)
        for (const file of filesOf(specifier, path, target)) wants.push([file, ...names]);
    });
    const entry = dialect === "reference" ? undefined : entries.kindOf(path);
    return {
      exports: unlessEmpty(links.exports.filter(({ from }) => !from)),
      forwards: unlessEmpty(
        links.exports
          .filter(({ from }) => from)
          .map(({ name, from }): Forward => [name, filesOf(from!.specifier, path), from!.name]),
      ),
      stars: unlessEmpty(links.stars.flatMap((specifier) => filesOf(specifier, path))),
      imports: unlessEmpty(imports),
      wants: unlessEmpty(wants),
      loads: unlessEmpty(loadedBy(module, guesses, project)),
      folders: unlessEmpty(links.folders),
      scans: unlessEmpty(scannedFolders(module, resolver)),
      opaque: links.opaque,
      entry,
      role: isTest(path) ? "test" : TEST_SUPPORT.test(path) ? "support" : undefined,
    };
  };
}
