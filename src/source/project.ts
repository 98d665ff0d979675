import type { Snapshot } from "../repo/snapshot.ts";
import { dialectOf, type Dialect } from "./dialect.ts";
import type { Links } from "./facts.ts";
import { ProjectFiles } from "./resolve/files.ts";
import { GoModules } from "./resolve/go-modules.ts";
import { Resolver, type Resolution } from "./resolve/resolver.ts";

/** One file in the import graph. */
export interface Module {
  path: string;
  dialect: Dialect;
  links: Links;
  /** What each of `links.imports` resolves to. */
  targets: Resolution[];
}

/** What imports are resolved against: which files there are, and what the manifests say. It holds no source. */
export class Project {
  /** Every file that is read, judged or not, sorted. A file's place here is its number. */
  readonly paths: string[];
  readonly resolver: Resolver;
  readonly go: GoModules;
  readonly #numbers = new Map<string, number>();

  constructor(snapshot: Snapshot, paths: string[], manifests: string[]) {
    this.paths = paths;
    const [importable, go]: [string[], string[]] = [[], []];
    for (const path of paths) {
      const dialect = dialectOf(path);
      this.#numbers.set(path, this.#numbers.size);
      if (dialect !== "reference") (dialect === "go" ? go : importable).push(path);
    }
    this.resolver = new Resolver(new ProjectFiles(snapshot, importable, manifests));
    this.go = new GoModules(snapshot, go, manifests);
    for (const path of this.go.manifests) this.resolver.files.reads.set(path, snapshot.id(path));
  }

  /** The number of one of `paths`. */
  readonly numberOf = (path: string): number => this.#numbers.get(path)!;

  /** A file with its imports resolved. */
  module(path: string, links: Links): Module {
    const dialect = dialectOf(path)!;
    const language = dialect === "go" ? this.go : this.resolver;
    return { path, dialect, links, targets: links.imports.map(({ specifier }) => language.resolve(specifier, path)) };
  }
}
