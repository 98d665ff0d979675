import { memoize } from "../../groups.ts";
import { isObject, type Json, type JsonObject } from "../../json.ts";
import type { ProjectFiles } from "./files.ts";
import { splitSpecifier, type Packages } from "./packages.ts";
import { folderOf, joinPath, mapped, stringsIn } from "./paths.ts";

/** The options that bear on resolution. Folders are paths from the root. */
export interface CompilerOptions {
  paths?: Json;
  /** The folder of the file that declared `paths`. */
  pathsFolder?: string;
  /** What `${configDir}` stands for. */
  leaf?: string;
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
}

const CONFIG_NAMES = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];
const CONFIG_DIR = "${configDir}";

/** The tsconfig and jsconfig files of a repository, with `extends` followed into its own packages. */
export class Tsconfigs {
  readonly #files: ProjectFiles;
  readonly #packages: Packages;

  /** The nearest config upward, then the projects that it references. */
  readonly around: (folder: string) => CompilerOptions[] = memoize((folder: string) => {
    const path = CONFIG_NAMES.map((name) => joinPath(folder, name)).find((each) => this.#files.jsonPaths.has(each));
    if (path === undefined) return folder ? this.around(folderOf(folder)) : [];
    const references = stringsIn(this.#files.json(path)?.references).flatMap(
      (each) => this.#locate(joinPath(folder, each)) ?? [],
    );
    const beside = references.filter((reference) => folderOf(reference) === folder);
    return [path, ...beside].map((each) => this.#options(each, folder, new Set()));
  });

  constructor(files: ProjectFiles, packages: Packages) {
    this.#files = files;
    this.#packages = packages;
  }

  #locate(path: string): string | undefined {
    return [path, `${path}.json`, joinPath(path, "tsconfig.json")].find((each) => this.#files.jsonPaths.has(each));
  }

  #base(specifier: string, folder: string): string | undefined {
    if (specifier.startsWith(".")) return this.#locate(joinPath(folder, specifier));
    const [name, subpath] = splitSpecifier(specifier);
    const owner = this.#packages.named(name, folder);
    return owner && this.#locate(joinPath(owner.folder, mapped(owner.manifest.exports, subpath)[0] ?? subpath));
  }

  #options(path: string, leaf: string, seen: Set<string>): CompilerOptions {
    if (seen.has(path)) return {};
    seen.add(path);
    const folder = folderOf(path);
    const config = this.#files.json(path) ?? {};
    const bases = stringsIn(config.extends).flatMap((specifier) => this.#base(specifier, folder) ?? []);
    const options: CompilerOptions = Object.assign({}, ...bases.map((base) => this.#options(base, leaf, seen)));
    const own: JsonObject = isObject(config.compilerOptions) ? config.compilerOptions : {};
    for (const name of ["baseUrl", "outDir", "rootDir"] as const) {
      const value = own[name];
      if (typeof value === "string") options[name] = fromConfig(value, folder, leaf);
    }
    return own.paths === undefined ? options : { ...options, paths: own.paths, pathsFolder: folder, leaf };
  }
}

function fromConfig(value: string, folder: string, leaf: string): string {
  return value.startsWith(CONFIG_DIR) ? joinPath(leaf, `.${value.slice(CONFIG_DIR.length)}`) : joinPath(folder, value);
}

/** Where TypeScript would look for a non-relative specifier, in order. */
export function candidatesFor(specifier: string, options: CompilerOptions): string[] {
  const { paths, pathsFolder = "", baseUrl, leaf = "" } = options;
  const aliased = mapped(paths, specifier).map((target) => fromConfig(target, baseUrl ?? pathsFolder, leaf));
  return baseUrl === undefined ? aliased : [...aliased, joinPath(baseUrl, specifier)];
}
