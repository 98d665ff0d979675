import { addTo, memoize } from "../../../src/groups.ts";
import { EVERYTHING, type ExportFact } from "../../../src/source/facts.ts";
import type { Module, Project } from "../../../src/source/project.ts";
import type { Resolution } from "../../../src/source/resolve/resolver.ts";

const ALL_BUT_DEFAULT = "**";

/** A name that is wanted of a file. With no file, the specifier did not show which. */
export type Want = [file: string | undefined, name: string];

/** The files that a specifier may name. `undefined` among them means that it may also name one unknown. */
export type FilesOf = (specifier: string, importer: string, known?: Resolution) => (string | undefined)[];

/** Where each module's re-exports lead. */
export class Reexports {
  readonly #project: Project;
  readonly #filesOf: FilesOf;
  readonly #forwards = memoize(({ links }: Module) => links.stars.length > 0 || links.exports.some(({ from }) => from));
  readonly #exportsOf = memoize(({ links }: Module) => new Map(links.exports.map((fact) => [fact.name, fact])));

  /** The files behind a module's `export *`, by the names that they declare, so that a wide barrel is searched once. */
  readonly #starsOf = memoize(({ path, links }: Module) => {
    const all = links.stars.flatMap((specifier) => this.#filesOf(specifier, path));
    const byName = new Map<string, (string | undefined)[]>();
    for (const file of all)
      for (const { name } of this.#project.modules.get(file ?? "")?.links.exports ?? []) addTo(byName, name, file);
    const deeper = all.filter((file) => file === undefined || this.#project.modules.get(file)!.links.stars.length > 0);
    return { all, byName, deeper };
  });

  constructor(project: Project, filesOf: FilesOf) {
    this.#project = project;
    this.#filesOf = filesOf;
  }

  /** What wanting a name of a file wants of others. */
  onward(file: string, wanted: string): Want[] {
    const module = this.#project.modules.get(file)!;
    const { exports, stars } = module.links;
    const follow = ({ from }: ExportFact): Want[] =>
      from ? this.#filesOf(from.specifier, file).map((target) => [target, from.name]) : [];
    if (!this.#forwards(module)) return [];
    if (wanted === EVERYTHING || wanted === ALL_BUT_DEFAULT) {
      const named = exports.filter(({ name }) => wanted === EVERYTHING || name !== "default").flatMap(follow);
      return [...named, ...this.#starsOf(module).all.map((target): Want => [target, ALL_BUT_DEFAULT])];
    }
    const own = this.#exportsOf(module).get(wanted);
    if (own || stars.length === 0 || wanted === "default") return own ? follow(own) : [];
    const { byName, deeper } = this.#starsOf(module);
    return (byName.get(wanted) ?? deeper).map((target) => [target, wanted]);
  }
}

/** The exports that some set of callers reaches, followed through re-exports. */
export class Reach {
  readonly #reexports: Reexports;
  readonly #names = new Map<string | undefined, Set<string>>();

  constructor(reexports: Reexports) {
    this.#reexports = reexports;
  }

  has(file: string, name: string): boolean {
    const names = this.#names.get(file);
    if (names?.has(name) || names?.has(EVERYTHING)) return true;
    return name !== "default" && Boolean(names?.has(ALL_BUT_DEFAULT) || this.#names.get(undefined)?.has(name));
  }

  /** Whether anything of a file is reached. */
  touches(file: string): boolean {
    return this.#names.has(file);
  }

  /** Reaches one export, or `EVERYTHING`. With no file, it reaches that name wherever it is exported. */
  add(file: string | undefined, name: string): void {
    if (this.#names.get(file)?.has(name)) return;
    const queue: Want[] = [[file, name]];
    for (let want = queue.pop(); want; want = queue.pop()) {
      const [target, wanted] = want;
      const names = this.#names.get(target) ?? new Set();
      if (names.has(wanted)) continue;
      this.#names.set(target, names.add(wanted));
      if (target !== undefined) for (const next of this.#reexports.onward(target, wanted)) queue.push(next);
    }
  }
}
