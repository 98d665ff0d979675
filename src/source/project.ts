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

/** A repository's import graph. */
export interface Project {
  /** Every file that was read, judged or not, in the order of their paths. */
  modules: Map<string, Module>;
  resolver: Resolver;
  go: GoModules;
}

/** Resolves every import. */
export function buildProject(snapshot: Snapshot, links: Map<string, Links>, manifests: string[]): Project {
  const paths = [...links.keys()].toSorted();
  const dialects = paths.map((path) => dialectOf(path)!);
  const importable = paths.filter((_, at) => dialects[at] !== "reference" && dialects[at] !== "go");
  const resolver = new Resolver(new ProjectFiles(snapshot, importable, manifests.toSorted()));
  const go = new GoModules(
    snapshot,
    paths.filter((_, at) => dialects[at] === "go"),
    manifests,
  );
  for (const path of go.manifests) resolver.files.reads.set(path, snapshot.id(path));
  const modules = new Map<string, Module>();
  for (const [at, path] of paths.entries()) {
    const own = links.get(path)!;
    const language = dialects[at] === "go" ? go : resolver;
    const targets = own.imports.map(({ specifier }) => language.resolve(specifier, path));
    modules.set(path, { path, dialect: dialects[at]!, links: own, targets });
  }
  return { modules, resolver, go };
}
