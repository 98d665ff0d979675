import { addTo, groupBy, memoize, once } from "../../../src/groups.ts";
import { folderOf, isBelow, joinPath, lastSegment, stemOf } from "../../../src/source/resolve/paths.ts";
import type { Resolver } from "../../../src/source/resolve/resolver.ts";

const ALIAS = /^(?:\.{0,2}\/|[@~$#]+\/?)+/;
const OUTPUT = /^(?:.*\/)?(?:dist|build|lib|out)\//;

/** A path as an import would spell it, with no extension and no `/index`. */
export function importPathOf(path: string): string {
  return stemOf(path).replace(/\/index$/, "");
}

/** Finds the files that a string may mean where resolution cannot tell. It errs towards too many. */
export class Guesses {
  readonly #resolver: Resolver;

  /** The files by the last one and the last two segments of their import paths. */
  readonly #byTail = once(() => {
    const byTail = new Map<string, string[]>();
    for (const file of this.#resolver.files.modules) {
      const path = importPathOf(file);
      addTo(byTail, lastSegment(path), file);
      if (path.includes("/")) addTo(byTail, lastTwoSegments(path), file);
    }
    return byTail;
  });

  readonly #byFolderName = once(() =>
    groupBy(new Set(this.#resolver.files.modules.map(folderOf).flatMap(withAncestors)), lastSegment),
  );

  readonly #endingIn = memoize((tail: string) =>
    (this.#byTail().get(lastTwoSegments(tail)) ?? []).filter((file) => `/${importPathOf(file)}`.endsWith(`/${tail}`)),
  );

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  /** The files that an unresolved specifier may name through a bundler's alias or a build folder. */
  aliased(specifier: string): string[] {
    const tail = importPathOf(specifier.replace(/\?.*/, "").replace(ALIAS, ""));
    const tails = [
      tail,
      tail.replace(OUTPUT, ""),
      ...(specifier.startsWith(".") ? [] : [tail.slice(tail.indexOf("/") + 1)]),
    ];
    return tails.map(this.#endingIn).find((files) => files.length > 0) ?? [];
  }

  /** The files that a path in a string may name: from its own folder, from one above, or by its ending. */
  mentioned(path: string, file: string): string[] {
    const resolver = this.#resolver;
    if (
      !this.#byTail().has(lastSegment(stemOf(path).replace(/\/index$|\/$/, ""))) &&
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
    const { modules } = this.#resolver.files;
    const fixed = glob.replace(/[^/]*[*?{[(].*$/, "").replace(/\/$/, "");
    if (/^(?:\.|$)/.test(glob)) {
      const folder = joinPath(folderOf(file), fixed);
      const ending = /\*(\.[\w.]+)$/.exec(glob)?.[1] ?? "";
      return modules.filter((each) => isBelow(each, folder) && each.endsWith(ending));
    }
    const folders = this.#byFolderName().get(lastSegment(fixed).replace(ALIAS, "")) ?? [];
    return modules.filter((each) => folders.some((folder) => isBelow(each, folder)));
  }
}

function lastTwoSegments(path: string): string {
  return path.slice(path.lastIndexOf("/", path.lastIndexOf("/") - 1) + 1);
}

function withAncestors(folder: string): string[] {
  return folder === "" ? [] : [folder, ...withAncestors(folderOf(folder))];
}
