import { digest, type Cache } from "../../../src/repo/cache.ts";
import type { Notes } from "../linter.ts";
import { column, manifestsOf, stillHold, type Ground, type Manifests } from "./survey.ts";

interface Saved {
  /** A digest of the project's paths. */
  paths: string;
  manifests: Manifests;
  /** For each path, the digest of the links that its notes were taken from. */
  links: string[];
  notes: Notes;
}

const KEPT_NOTEBOOKS = 8;

// Writing all the notes costs about as much as taking this share of them again.
const WORTH_SAVING = 1 / 500;

/** The graph rules' notes from earlier runs. They hold while the same files are there and the manifests stay. */
export class Notebook {
  readonly notes: Notes;
  /** The files whose notes are missing, or were taken from other links. */
  readonly stale: string[];
  readonly #ground: Ground;
  readonly #cache: Cache;
  readonly #name: string;
  readonly #now: Pick<Saved, "paths" | "links">;
  readonly #reads: string[];

  constructor(ground: Ground, name: string, paths: string[], links: string[]) {
    this.#ground = ground;
    this.#cache = ground.context.cache.within("notes");
    this.#name = name;
    this.#now = { paths: digest(column(paths)), links };
    const saved = this.#cache.read<Saved>(name);
    const kept = saved?.paths === this.#now.paths && stillHold(saved.manifests, ground) ? saved : undefined;
    this.notes = kept?.notes ?? {};
    this.stale = paths.filter((_, at) => kept?.links[at] !== links[at]);
    this.#reads = kept?.manifests.reads.map(([path]) => path) ?? [];
  }

  /** Saves the notes once they are up to date, and gives the manifests behind them. `reads` are those that this run read. */
  close(reads: Iterable<string>): Manifests {
    const manifests = manifestsOf(this.#ground, [...this.#reads, ...reads]);
    if (this.#ground.context.view !== "trial" && this.stale.length > this.#now.links.length * WORTH_SAVING) {
      this.#cache.write(this.#name, { ...this.#now, manifests, notes: this.notes } satisfies Saved);
      this.#cache.keepNewest(KEPT_NOTEBOOKS);
    }
    return manifests;
  }
}
