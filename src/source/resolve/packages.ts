import { groupBy, memoize } from "../../groups.ts";
import { isObject, type JsonObject } from "../../json.ts";
import type { ProjectFiles } from "./files.ts";
import { folderOf, isBelow, joinPath } from "./paths.ts";

/** A folder with a package.json. The root always counts as one. */
export interface Package {
  folder: string;
  manifest: JsonObject;
  /** The names that it or a package around it depends on. */
  dependencies: Set<string>;
}

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/** A bare specifier's package name, and its subpath as `exports` spells it. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  return [name, `.${specifier.slice(name.length)}`];
}

/** The packages of a repository. Any of them may be imported by name, whatever declares the workspaces. */
export class Packages {
  readonly all: Package[];
  readonly #files: ProjectFiles;
  readonly #byName: Map<unknown, Package[]>;

  /** The package that holds a folder. */
  readonly around: (folder: string) => Package = memoize((folder: string) => {
    const outer = folder ? this.around(folderOf(folder)) : undefined;
    const manifest = this.#files.json(joinPath(folder, "package.json"));
    if (!manifest && outer) return outer;
    const own = DEPENDENCY_FIELDS.flatMap((field) => (isObject(manifest?.[field]) ? Object.keys(manifest[field]) : []));
    return { folder, manifest: manifest ?? {}, dependencies: new Set([...(outer?.dependencies ?? []), ...own]) };
  });

  constructor(files: ProjectFiles) {
    this.#files = files;
    const folders = [...files.jsonPaths].filter((path) => path.endsWith("/package.json")).map(folderOf);
    this.all = ["", ...folders].map(this.around);
    this.#byName = groupBy(this.all, ({ manifest }) => manifest.name);
  }

  /** The package of that name, and of several the one nearest to the importing folder. */
  named(name: string, from: string): Package | undefined {
    const candidates = this.#byName.get(name);
    if (!candidates) return undefined;
    for (let folder = from; ; folder = folderOf(folder)) {
      const near = candidates.find((each) => each.folder === folder || isBelow(each.folder, folder));
      if (near) return near;
    }
  }
}
