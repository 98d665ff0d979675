import { addTo, groupBy } from "../../src/groups.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { folderOf, joinPath } from "../../src/source/resolve/paths.ts";

/** A path's endings that start at a segment, longest first. */
export function endingsOf(path: string): string[] {
  const endings = [path];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) endings.push(path.slice(at + 1));
  return endings;
}

function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** A repository's files, as a report may name them. */
export class FileIndex {
  readonly all: Set<string>;
  readonly #snapshot: Snapshot;
  #byEnding: Map<string, string[]> | undefined;
  #spellings: Map<string, string[]> | undefined;
  #modules: Map<string, string[]> | undefined;

  constructor(snapshot: Snapshot, files: string[]) {
    this.#snapshot = snapshot;
    this.all = new Set(files);
  }

  /** The files whose path is this one, or ends in it. */
  endingIn(ending: string): string[] {
    if (!this.#byEnding) {
      this.#byEnding = new Map();
      for (const file of this.all) for (const each of endingsOf(file)) addTo(this.#byEnding, each, file);
    }
    return this.#byEnding.get(ending) ?? [];
  }

  /** A path with each name spelt as it is here, where only letter case or the form of an accent differs, as on macOS and Windows. */
  respell(path: string): string {
    if (this.all.has(path)) return path;
    const spellings = (this.#spellings ??= groupBy(new Set([...this.all].flatMap((file) => file.split("/"))), fold));
    return path.replace(/[^/]+/g, (name) => {
      const known = spellings.get(fold(name));
      return known?.length === 1 ? known[0]! : name;
    });
  }

  /** Where a Go import path lies, by the longest module path that starts it. Another module's lies nowhere. */
  inGoModules(importPath: string): string[] | undefined {
    this.#modules ??= this.#readModules();
    for (let module = folderOf(importPath); module; module = folderOf(module)) {
      const folders = this.#modules.get(module);
      if (folders) return folders.map((folder) => this.respell(joinPath(folder, importPath.slice(module.length + 1))));
    }
    return this.#modules.size > 0 && /^[\w-]+(?:\.[\w-]+)+\//.test(importPath) ? [] : undefined;
  }

  #readModules(): Map<string, string[]> {
    const modules = new Map<string, string[]>();
    for (const path of this.endingIn("go.mod")) {
      const name = /^\s*module[\s(]+["`]?([^\s"`]+)/m.exec(readText(this.#snapshot, path) ?? "")?.[1];
      if (name) addTo(modules, name, folderOf(path));
    }
    return modules;
  }
}
