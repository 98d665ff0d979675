import { addTo, groupBy, memoize } from "../../../src/groups.ts";
import type { Project } from "../../../src/source/project.ts";
import { folderOf, isBelow, joinPath, stemOf } from "../../../src/source/resolve/paths.ts";

const ALIAS = /^(?:\.{0,2}\/|[@~$#]+\/?)+/;
const OUTPUT = /^(?:.*\/)?(?:dist|build|lib|out)\//;

function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Finds the files that a string may mean where resolution cannot tell. It errs towards too many. */
export class Guesses {
  readonly #project: Project;
  readonly #byTail = new Map<string, string[]>();
  readonly #endingIn = memoize((tail: string) => {
    const near = this.#byTail.get(tail.split("/").slice(-2).join("/")) ?? [];
    return near.filter((file) => `/${stemOf(file).replace(/\/index$/, "")}`.endsWith(`/${tail}`));
  });

  #byFolderName: Map<string, string[]> | undefined;

  constructor(project: Project) {
    this.#project = project;
    for (const file of project.resolver.files.modules) {
      const segments = stemOf(file)
        .replace(/\/index$/, "")
        .split("/");
      addTo(this.#byTail, segments.at(-1)!, file);
      if (segments.length > 1) addTo(this.#byTail, segments.slice(-2).join("/"), file);
    }
  }

  /** The files that an unresolved specifier may name through a bundler's alias or a build folder. */
  aliased(specifier: string): string[] {
    const tail = stemOf(specifier.replace(/\?.*/, "").replace(ALIAS, "")).replace(/\/index$/, "");
    const tails = [
      tail,
      tail.replace(OUTPUT, ""),
      ...(specifier.startsWith(".") ? [] : [tail.slice(tail.indexOf("/") + 1)]),
    ];
    return tails.map(this.#endingIn).find((files) => files.length > 0) ?? [];
  }

  /** The files that a path in a string may name: from its own folder, from one above, or by its ending. */
  mentioned(path: string, file: string): string[] {
    const { resolver } = this.#project;
    if (
      !this.#byTail.has(lastSegment(stemOf(path).replace(/\/index$|\/$/, ""))) &&
      !path.includes("index") &&
      !path.startsWith("@")
    )
      return [];
    const imported = resolver.resolve(path, file).file;
    if (imported !== undefined) return [imported];
    for (let folder = folderOf(file); ; folder = folderOf(folder)) {
      const found = resolver.files.find(joinPath(folder, `./${path}`));
      if (found !== undefined) return [found];
      if (folder === "") break;
    }
    const tail = stemOf(path.replace(ALIAS, ""));
    return tail === path && !path.startsWith(".")
      ? []
      : this.#endingIn(tail.replace(OUTPUT, "").replace(/\/index$/, ""));
  }

  /** The files that a glob in a module may load: all those below its fixed folder. */
  globbed(glob: string, file: string): string[] {
    if (glob.startsWith("!")) return [];
    const { modules } = this.#project.resolver.files;
    const fixed = glob.replace(/[^/]*[*?{[(].*$/, "").replace(/\/$/, "");
    if (/^(?:\.|$)/.test(glob)) {
      const folder = joinPath(folderOf(file), fixed);
      const ending = /\*(\.[\w.]+)$/.exec(glob)?.[1] ?? "";
      return modules.filter((each) => isBelow(each, folder) && each.endsWith(ending));
    }
    this.#byFolderName ??= groupBy(new Set(modules.map(folderOf).flatMap(withAncestors)), lastSegment);
    const folders = this.#byFolderName.get(lastSegment(fixed).replace(ALIAS, "")) ?? [];
    return modules.filter((each) => folders.some((folder) => isBelow(each, folder)));
  }
}

function withAncestors(folder: string): string[] {
  return folder === "" ? [] : [folder, ...withAncestors(folderOf(folder))];
}
