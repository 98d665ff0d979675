import type { Git } from "./git.ts";
import {
  isFollowed,
  linkTarget,
  MAX_FILE_BYTES,
  stepsTo,
  TOO_LARGE,
  type Content,
  type Snapshot,
  type Unlisted,
} from "./snapshot.ts";

/** Files that are read from git's objects. */
class StoredFiles implements Snapshot {
  readonly #git: Git;
  readonly #ids = new Map<string, string>();
  readonly #others = new Map<string, Unlisted>();

  /** Each record is a mode, a blob id and any further fields, then a tab and the path. */
  constructor(git: Git, records: string[]) {
    this.#git = git;
    const links = new Map<string, string>();
    for (const record of records) {
      const tab = record.indexOf("\t");
      const [path, id] = [record.slice(tab + 1), record.slice(7, tab).replace(/^blob | \d$/, "")];
      if (record.startsWith("100")) this.#ids.set(path, id);
      else if (record.startsWith("120") && isFollowed(path)) links.set(path, id);
      else this.#others.set(path, record.startsWith("120") ? "a link" : "part of another repository");
    }
    const targets = git.objects([...links.values()]);
    const followed = [...links.keys()].map(
      (path, at) => [path, this.#ids.get(linkTarget(path, String(targets[at])))] as const,
    );
    for (const [path, id] of followed) if (id) this.#ids.set(path, id);
  }

  list(wanted: (path: string) => boolean): string[] {
    return [...this.#ids.keys()].filter(wanted);
  }

  id(path: string): string | undefined {
    return this.#ids.get(path);
  }

  unlisted(path: string): Unlisted | undefined {
    return stepsTo(path)
      .map((step) => this.#others.get(step))
      .find(Boolean);
  }

  read(paths: string[]): Content[] {
    const listed = paths.filter((path) => this.#ids.has(path));
    const blobs = this.#git.objectsUpTo(
      MAX_FILE_BYTES,
      listed.map((path) => this.#ids.get(path)!),
    );
    const found = new Map(listed.map((path, at) => [path, blobs[at]]));
    return paths.map((path) => {
      const bytes = found.get(path);
      if (!bytes) return { path, error: "git has no object for it" };
      return bytes === "too large" ? { path, error: TOO_LARGE } : { path, id: this.#ids.get(path)!, bytes };
    });
  }
}

/** The files as they are staged. */
export async function openIndex(git: Git): Promise<Snapshot> {
  return new StoredFiles(git, await git.records(["ls-files", "-z", "--stage"]));
}

/** The files of a commit below a folder, which need not be there. */
export async function openCommit(git: Git, commit: string, prefix: string): Promise<Snapshot> {
  const records = await git.records([
    "--literal-pathspecs",
    "ls-tree",
    "-r",
    "-z",
    "--full-tree",
    commit,
    ...(prefix ? [prefix] : []),
  ]);
  return new StoredFiles(git, prefix ? records.map((record) => record.replace(`\t${prefix}`, "\t")) : records);
}
