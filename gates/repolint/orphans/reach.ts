import { addTo, memoize } from "../../../src/groups.ts";
import { EVERYTHING } from "../../../src/source/facts.ts";
import { UNKNOWN, type Forward, type Ties } from "./ties.ts";

const ALL_BUT_DEFAULT = "**";

/** A name that is wanted of a file. */
export type Want = [file: number, name: string];

/** Every name that a file exports, apart from those behind its stars. */
export function namesOf({ exports = [], forwards = [] }: Ties): string[] {
  return [...exports.map(({ name }) => name), ...forwards.map(([name]) => name)];
}

/** Where each file's re-exports lead. */
export class Reexports {
  readonly #ties: Ties[];

  /** What each name of a barrel leads to, through its stars too, so that a wide one is searched once. */
  readonly #routesOf = memoize(({ exports = [], forwards = [], stars = [] }: Ties) => {
    const routes = new Map<string, Want[]>();
    for (const file of stars) for (const name of namesOf(this.#ties[file] ?? {})) addTo(routes, name, [file, name]);
    routes.set("default", []);
    for (const { name } of exports) routes.set(name, []);
    for (const forward of forwards) routes.set(forward[0], follow(forward));
    return { routes, deeper: stars.filter((file) => file === UNKNOWN || this.#ties[file]!.stars) };
  });

  constructor(ties: Ties[]) {
    this.#ties = ties;
  }

  /** What wanting a name of a file wants of others. */
  onward(file: number, wanted: string): Want[] {
    const ties = this.#ties[file];
    if (!ties?.forwards && !ties?.stars) return [];
    if (wanted === EVERYTHING || wanted === ALL_BUT_DEFAULT) {
      const { forwards = [], stars = [] } = ties;
      const named = forwards.filter(([name]) => wanted === EVERYTHING || name !== "default").flatMap(follow);
      return [...named, ...stars.map((target): Want => [target, ALL_BUT_DEFAULT])];
    }
    const { routes, deeper } = this.#routesOf(ties);
    return routes.get(wanted) ?? deeper.map((target) => [target, wanted]);
  }
}

function follow([, files, name]: Forward): Want[] {
  return files.map((file) => [file, name]);
}

/** The exports that some set of callers reaches, followed through re-exports. */
export class Reach {
  readonly #reexports: Reexports;
  readonly #names = new Map<number, Set<string>>();

  constructor(reexports: Reexports) {
    this.#reexports = reexports;
  }

  has(file: number, name: string): boolean {
    const names = this.#names.get(file);
    if (names?.has(name) || names?.has(EVERYTHING)) return true;
    return name !== "default" && Boolean(names?.has(ALL_BUT_DEFAULT) || this.#names.get(UNKNOWN)?.has(name));
  }

  /** Whether anything of a file is reached. */
  touches(file: number): boolean {
    return this.#names.has(file);
  }

  /** Reaches one export, or `EVERYTHING`. With an `UNKNOWN` file, it reaches that name wherever it is exported. */
  add(file: number, name: string): void {
    if (this.#names.get(file)?.has(name)) return;
    const queue: Want[] = [[file, name]];
    for (let want = queue.pop(); want; want = queue.pop()) {
      const [target, wanted] = want;
      const names = this.#names.get(target) ?? new Set();
      if (names.has(wanted)) continue;
      this.#names.set(target, names.add(wanted));
      for (const next of this.#reexports.onward(target, wanted)) queue.push(next);
    }
  }
}
