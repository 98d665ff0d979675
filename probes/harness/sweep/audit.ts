import { readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";

// Reading a file and closing it would drop SQLite's locks on it, and a runtime may touch its lock file's time.
function sizesIn(root: string): Map<string, string> {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return new Map(
    files.map(({ parentPath, name }) => {
      const path = join(parentPath, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return [relative(root, path).replaceAll(sep, "/"), `${stats?.ino} ${stats?.size}`];
    }),
  );
}

/** Finds the files that change while no intercepted write is under way. */
export class Audit {
  readonly #root: string;
  readonly #report: (path: string) => void;
  #known = new Map<string, string>();
  #underWay = 0;

  constructor(root: string, report: (path: string) => void) {
    this.#root = root;
    this.#report = report;
  }

  check(): void {
    if (this.#underWay > 0) return;
    const now = sizesIn(this.#root);
    for (const path of new Set([...now.keys(), ...this.#known.keys()])) {
      if (now.get(path) !== this.#known.get(path)) this.#report(path);
    }
  }

  /** Notes the start of a write, and gives what to call at its end. */
  begin(): () => void {
    this.check();
    this.#underWay++;
    return () => {
      if (--this.#underWay === 0) this.#known = sizesIn(this.#root);
    };
  }
}
