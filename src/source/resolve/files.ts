import { groupBy, memoize, once } from "../../groups.ts";
import type { JsonObject } from "../../json.ts";
import type { Snapshot } from "../../repo/snapshot.ts";
import { manifestJson } from "./manifests.ts";
import { stemOf } from "./paths.ts";

// These are read together at first need, since a revision costs a call to git for each read.
const USUAL = /(?:^|\/)(?:package|tsconfig)\.json$/;
const PREFERRED = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];

function rank(path: string, stem: string): number {
  const at = PREFERRED.indexOf(path.slice(stem.length));
  return at < 0 ? PREFERRED.length : at;
}

/** The files that resolution may see. It never looks at the disk, so it answers for a revision too. */
export class ProjectFiles {
  /** The id of each JSON file that was read. Whatever was derived from them holds while these do. */
  readonly reads = new Map<string, string | undefined>();
  readonly modules: string[];
  readonly jsonPaths: Set<string>;
  readonly #snapshot: Snapshot;
  readonly #byStem: Map<string, string[]>;
  readonly #twins = new Map<string, string[]>();
  readonly #usual = once(
    () =>
      new Map(
        this.#snapshot.read([...this.jsonPaths].filter((path) => USUAL.test(path))).map((each) => [each.path, each]),
      ),
  );
  readonly #parsed = memoize((path: string): JsonObject => {
    this.reads.set(path, this.#snapshot.id(path));
    return manifestJson(this.#usual().get(path) ?? this.#snapshot.read([path])[0]!);
  });

  constructor(snapshot: Snapshot, modules: string[], jsonPaths: string[]) {
    this.#snapshot = snapshot;
    this.modules = modules;
    this.jsonPaths = new Set(jsonPaths);
    this.#byStem = groupBy(modules, stemOf);
    for (const [stem, twins] of this.#byStem) {
      if (twins.length === 1) continue;
      twins.sort((a, b) => rank(a, stem) - rank(b, stem));
      for (const twin of twins) this.#twins.set(twin, twins);
    }
  }

  /** A module, with the files that differ from it only in their extension. */
  twins(module: string): string[] {
    return this.#twins.get(module) ?? [module];
  }

  /** The module at a path: as written, with `.js` for `.ts`, with no extension, or as a folder's index. */
  find(path: string): string | undefined {
    const stem = stemOf(path);
    const twins = this.#byStem.get(stem);
    if (!twins) return this.#byStem.get(path ? `${path}/index` : "index")?.[0];
    if (twins.length === 1 || stem === path) return twins[0];
    const typed = path.replace(/js(x?)$/, "ts$1");
    return twins.find((twin) => twin === path) ?? twins.find((twin) => twin === typed) ?? twins[0];
  }

  /** A JSON file's object, comments allowed. A damaged one gives as much as can be made out. */
  json(path: string): JsonObject | undefined {
    return this.jsonPaths.has(path) ? this.#parsed(path) : undefined;
  }
}
