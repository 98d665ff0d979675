import { lstatSync, type Stats } from "node:fs";
import { digest, type Cache } from "./cache.ts";

/** Columns, which load several times faster than a row for each file. `numbers` has four for each. */
interface Table {
  paths: string[];
  ids: string[];
  numbers: number[];
}

// Some file systems keep times to two seconds, so a younger file could change again and keep its stamp.
const SETTLE_MS = 2100;
const KEPT_ROOTS = 32;

function isCurrent(path: string, numbers: number[], at: number): boolean {
  try {
    const { ctimeMs, mtimeMs, size, ino } = lstatSync(path);
    return (
      ctimeMs === numbers[at] && mtimeMs === numbers[at + 1] && size === numbers[at + 2] && ino === numbers[at + 3]
    );
  } catch {
    return false;
  }
}

/**
 * The content ids of files that have not been touched since they were hashed. A stamp includes the
 * change time, which no edit can put back. Git's index is not used: it compares times only to the second.
 */
export class Stamps {
  readonly #cache: Cache;
  readonly #name: string;
  readonly #table: Table;
  readonly #rows = new Map<string, number>();
  readonly #settledBefore = Date.now() - SETTLE_MS;
  #added = 0;

  constructor(root: string, cache: Cache) {
    this.#cache = cache.within("stamps");
    this.#name = digest(root);
    this.#table = this.#cache.read<Table>(this.#name) ?? { paths: [], ids: [], numbers: [] };
    const { paths, numbers } = this.#table;
    for (let row = 0; row < paths.length; row++) {
      if (isCurrent(`${root}/${paths[row]}`, numbers, row * 4)) this.#rows.set(paths[row]!, row);
    }
  }

  id(path: string): string | undefined {
    const row = this.#rows.get(path);
    return row === undefined ? undefined : this.#table.ids[row];
  }

  /** Remembers an id. `stats` must have been taken before the bytes were read. */
  record(path: string, id: string, { ctimeMs, mtimeMs, size, ino }: Stats): void {
    if (ctimeMs > this.#settledBefore || this.#rows.has(path)) return;
    this.#rows.set(path, this.#table.paths.push(path) - 1);
    this.#table.ids.push(id);
    this.#table.numbers.push(ctimeMs, mtimeMs, size, ino);
    this.#added++;
  }

  /** Writes the table once hashing the new files again would cost more than that. */
  save(): void {
    if (this.#added <= this.#rows.size / 100) return;
    const { ids, numbers } = this.#table;
    const rows = [...this.#rows.values()];
    const table = {
      paths: [...this.#rows.keys()],
      ids: rows.map((row) => ids[row]!),
      numbers: rows.flatMap((row) => numbers.slice(row * 4, row * 4 + 4)),
    };
    this.#cache.write(this.#name, table);
    this.#cache.keepNewest(KEPT_ROOTS);
  }
}
