import { groupBy, memoize } from "../../groups.ts";
import type { Snapshot } from "../../repo/snapshot.ts";
import { OWN_PACKAGE } from "../facts.ts";
import { manifestText } from "./manifests.ts";
import { folderOf, joinPath } from "./paths.ts";
import type { Resolution } from "./resolver.ts";

/** An import path's prefix, and the folder that it stands for. */
type Root = [prefix: string, folder: string];

/** What a go.mod or a go.work says. */
interface Manifest {
  folder: string;
  module: string | undefined;
  replaces: Root[];
  uses: string[];
}

function readManifest(path: string, source: string): Manifest {
  const folder = folderOf(path);
  const text = source.replace(/\/\/.*|["`]/g, "");
  const replaces = [...text.matchAll(/^[ \t]*(?:replace\s+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)/gm)];
  const uses = [...text.matchAll(/^[ \t]*use\b\s*(?:\(([^)]*)\)|(\S+))/gm)].map((match) => match[1] ?? match[2]!);
  return {
    folder,
    module: /^[ \t]*module\b[\s(]*(\S+)/m.exec(text)?.[1],
    replaces: replaces.map((match) => [match[1]!, joinPath(folder, match[2]!)]),
    uses: uses.flatMap((list) => list.match(/\S+/g) ?? []).map((used) => joinPath(folder, used)),
  };
}

function rootsOf(modules: (Manifest | undefined)[]): Root[] {
  return modules.flatMap((each): Root[] => (each?.module ? [[each.module, each.folder]] : []));
}

function nearest(manifests: Map<string, Manifest>, folder: string): Manifest | undefined {
  return manifests.get(folder) ?? (folder ? nearest(manifests, folderOf(folder)) : undefined);
}

/** Resolves Go's import paths to a repository's own packages, through go.mod and go.work. */
export class GoModules {
  /** The go.mod and go.work files, all of which were read. */
  readonly manifests: string[];
  /** The files of each folder, with tests last. */
  readonly packages: Map<string, string[]>;
  readonly #modules: Map<string, Manifest>;
  readonly #workspaces: Map<string, Manifest>;

  /** Where two modules have one path, the importer's own, its replacements and its workspace come first. */
  readonly #resolverIn = memoize((own: Manifest | undefined) => {
    const work = own && nearest(this.#workspaces, own.folder);
    const roots = [
      ...rootsOf([own]),
      ...(work?.replaces ?? []),
      ...rootsOf(work?.uses.map((folder) => this.#modules.get(folder)) ?? []),
      ...(own?.replaces ?? []),
      ...rootsOf([...this.#modules.values()]),
    ].toSorted((a, b) => b[0].length - a[0].length);
    return memoize((path: string): Resolution => {
      const declared = roots.flatMap(([prefix, folder]) =>
        `${path}/`.startsWith(`${prefix}/`) ? [joinPath(folder, path.slice(prefix.length + 1))] : [],
      );
      // With the go.mod above the root or missing, only the end of a path can tell.
      const tails = own ? [] : [...path.matchAll(/\//g)].map(({ index }) => path.slice(index + 1));
      const likely = tails.filter((tail) => /^[^/]*\./.test(path) || tail.includes("/"));
      const folder = [...declared, ...likely].find((each) => this.packages.has(each));
      return folder === undefined
        ? { package: path, outside: true }
        : { package: path, folder, file: this.packages.get(folder)![0] };
    });
  });

  constructor(snapshot: Snapshot, files: string[], manifests: string[]) {
    const named = (name: string): Map<string, Manifest> =>
      new Map(
        snapshot
          .read(manifests.filter((path) => path.endsWith(name)))
          .map((content) => [folderOf(content.path), readManifest(content.path, manifestText(content))]),
      );
    this.manifests = manifests.filter((path) => !path.endsWith(".json"));
    this.#modules = named("go.mod");
    this.#workspaces = named("go.work");
    const testsLast = files.toSorted((a, b) => Number(a.endsWith("_test.go")) - Number(b.endsWith("_test.go")));
    this.packages = groupBy(testsLast, folderOf);
  }

  resolve(path: string, importer: string): Resolution {
    const folder = folderOf(importer);
    return path === OWN_PACKAGE ? { folder } : this.#resolverIn(nearest(this.#modules, folder))(path);
  }

  /** The folder of the module that holds a package, and the path by which the package is imported. */
  locate(folder: string): { root: string; path: string } {
    const { folder: root = "", module = "example.com/module" } = nearest(this.#modules, folder) ?? {};
    return { root, path: joinPath(module, folder.slice(root.length).replace(/^\//, "")) };
  }
}
