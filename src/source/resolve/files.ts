import { parse } from "jsonc-parser";
import { groupBy } from "../../groups.ts";
import { isObject, type JsonObject } from "../../json.ts";
import type { Snapshot } from "../../repo/snapshot.ts";
import { decode } from "../../text.ts";
import { stemOf } from "./paths.ts";

// These are read together at first need, since a revision costs a call to git for each read.
const USUAL = /(?:^|\/)(?:package|tsconfig)\.json$/;
const PREFERRED = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];

function rank(path: string, stem: string): number {
  const at = PREFERRED.indexOf(path.slice(stem.length));
  return at < 0 ? PREFERRED.length : at;
}

/** Most of these files are plain JSON, which the built-in parser reads much faster. */
function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parse(text, [], { allowTrailingComma: true });
  }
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
  readonly #json = new Map<string, JsonObject>();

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
    if (!this.jsonPaths.has(path)) return undefined;
    if (!this.#json.has(path))
      this.#load(this.#json.size > 0 ? [path] : [path, ...[...this.jsonPaths].filter((each) => USUAL.test(each))]);
    return this.#json.get(path);
  }

  #load(paths: string[]): void {
    for (const content of this.#snapshot.read(paths)) {
      const value = "bytes" in content ? parseLeniently(decode(content.bytes)) : undefined;
      this.reads.set(content.path, this.#snapshot.id(content.path));
      this.#json.set(content.path, isObject(value) ? value : {});
    }
  }
}
