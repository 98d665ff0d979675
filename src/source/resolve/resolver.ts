import { isBuiltin } from "node:module";
import { memoize } from "../../groups.ts";
import { isObject, type Json } from "../../json.ts";
import type { ProjectFiles } from "./files.ts";
import { Packages, splitSpecifier, type Package } from "./packages.ts";
import { folderOf, isBelow, joinPath, mapped, stringsIn } from "./paths.ts";
import { candidatesFor, Tsconfigs } from "./tsconfig.ts";

/** What a specifier names. With neither `file` nor `outside`, it is a guess such as a bundler's alias. */
export interface Resolution {
  file?: string | undefined;
  /** A Go package of this repository. `file` is then one of its files. */
  folder?: string | undefined;
  /** The package that a bare specifier spells, as in `react` or `node:fs`. */
  package?: string | undefined;
  /** It is known to be no module of this repository: a dependency, a built-in or an asset. */
  outside?: boolean | undefined;
}

const MAIN_FIELDS = ["source", "module", "main", "browser", "types", "typings"];
const SOURCE_FOLDERS = ["src", "source", "lib", ""];
const OUTPUT_FOLDER = /^\.?(?:dist|build|out|output|lib|es|esm|cjs|umd|types|target|prod|dev)(?:[-_.]\w+)?$/;
const RELATIVE = /^\.\.?(?:\/|$)/;
const NAMES_FOLDER = /(?:^|\/)\.{0,2}$/;
const ASSET = /\.(?:css|s[ac]ss|less|json|svg|png|jpe?g|gif|webp|woff2?|ttf|wasm|md|txt|ya?ml|graphql)$/;

function subpathTable(exports: Json | undefined): Json | undefined {
  const bySubpath = isObject(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  return bySubpath || exports === undefined ? exports : { ".": exports };
}

/** Resolves specifiers to a repository's own source, with no need of node_modules or a build. */
export class Resolver {
  readonly files: ProjectFiles;
  readonly packages: Packages;
  readonly #tsconfigs: Tsconfigs;
  readonly #inFolder = memoize((folder: string) => ({
    bare: this.#inPackage(this.packages.around(folder)),
    aliased: this.#inConfig(this.#tsconfigs.around(folder)),
  }));
  readonly #inPackage = memoize((owner: Package) =>
    memoize((specifier: string) => this.#fromPackages(specifier, owner)),
  );
  readonly #inConfig = memoize((configs: ReturnType<Tsconfigs["around"]>) =>
    memoize((specifier: string) => this.#first(configs.flatMap((options) => candidatesFor(specifier, options)))),
  );

  constructor(files: ProjectFiles) {
    this.files = files;
    this.packages = new Packages(files);
    this.#tsconfigs = new Tsconfigs(files, this.packages);
  }

  resolve(written: string, importer: string): Resolution {
    const folder = folderOf(importer);
    // Bundlers put loaders before a specifier and a query after it.
    const specifier = written.includes("!") || written.includes("?") ? written.replace(/^.*!|\?.*$/g, "") : written;
    if (RELATIVE.test(specifier)) {
      const path = joinPath(folder, specifier);
      const file = this.#first(NAMES_FOLDER.test(specifier) ? [joinPath(path, "index"), path] : [path]);
      return file === undefined ? { outside: ASSET.test(specifier) } : { file };
    }
    const scope = this.#inFolder(folder);
    const bare = scope.bare(specifier);
    const file = scope.aliased(specifier);
    return file === undefined ? bare : { file, package: bare.file === undefined ? undefined : bare.package };
  }

  /** The paths that a package's target may have been built from, itself included, likeliest first. */
  origins({ folder }: Package, target: string): string[] {
    const path = joinPath(folder, target);
    const declared = this.#tsconfigs.around(folder).flatMap(({ outDir, rootDir }) => {
      if (!outDir || !isBelow(path, outDir)) return [];
      const roots = rootDir === undefined ? SOURCE_FOLDERS.map((each) => joinPath(folder, each)) : [rootDir];
      return roots.map((root) => joinPath(root, path.slice(outDir.length + 1)));
    });
    const segments = joinPath("", target).split("/");
    const isOutput = (segment: string, at: number): boolean =>
      OUTPUT_FOLDER.test(segment) || (at > 0 && `/${folder}`.endsWith(`/${segment}`));
    const depth = segments.findIndex((segment, at) => at === segments.length - 1 || !isOutput(segment, at));
    const tails = Array.from({ length: depth }, (_, at) => segments.slice(at + 1).join("/"));
    const guessed = tails.flatMap((tail) => SOURCE_FOLDERS.map((each) => joinPath(joinPath(folder, each), tail)));
    // A file in `lib` or `types` is likely source, and one in `dist` a committed build.
    return declared.length > 0 || segments[0] === "dist" ? [...declared, ...guessed, path] : [path, ...guessed];
  }

  #first(paths: string[]): string | undefined {
    for (const path of paths) {
      const file = this.files.find(path) ?? this.#mainOf(path);
      if (file !== undefined) return file;
    }
    return undefined;
  }

  #built(owner: Package, targets: string[]): string | undefined {
    const origins = targets.flatMap((target) => this.origins(owner, target));
    return origins.map((path) => this.files.find(path)).find((file) => file !== undefined);
  }

  #mainOf(folder: string): string | undefined {
    if (!this.files.jsonPaths.has(joinPath(folder, "package.json"))) return undefined;
    return this.#exported(this.packages.around(folder), ".");
  }

  #exported(owner: Package, subpath: string): string | undefined {
    const { manifest } = owner;
    const declared = mapped(subpathTable(manifest.exports), subpath);
    const main = subpath === "." ? MAIN_FIELDS.flatMap((field) => stringsIn(manifest[field]).slice(0, 1)) : [];
    return this.#built(owner, [...declared, ...main, joinPath("src", subpath), subpath]);
  }

  #fromPackages(specifier: string, importer: Package): Resolution {
    if (specifier.startsWith("#")) return { file: this.#built(importer, mapped(importer.manifest.imports, specifier)) };
    if (isBuiltin(specifier))
      return { package: `node:${splitSpecifier(specifier.replace(/^node:/, ""))[0]}`, outside: true };
    const [name, subpath] = splitSpecifier(specifier);
    const owner = this.packages.named(name, importer.folder);
    if (owner) return { file: this.#exported(owner, subpath), package: name };
    return { package: name, outside: importer.dependencies.has(name) };
  }
}
