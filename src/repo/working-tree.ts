import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { isAbsent, messageOf, PawlError } from "../errors.ts";
import { memoize, once } from "../groups.ts";
import type { Cache } from "./cache.ts";
import { UNTRACKED, type Git } from "./git.ts";
import {
  blobId,
  isFollowed,
  linkTarget,
  MAX_FILE_BYTES,
  stepsTo,
  TOO_LARGE,
  type Content,
  type Snapshot,
  type Unlisted,
} from "./snapshot.ts";
import { Stamps } from "./stamps.ts";
import { openIndex } from "./stored.ts";

/** The paths under a root. */
export interface FileList {
  paths: string[];
  /** Files that a sparse checkout leaves off the disk. They are read from the index, or they would seem deleted. */
  sparse?: { paths: Set<string>; index: Snapshot };
}

// A file that was read for its id is usually asked for next, so a little is kept in hand.
const HELD_BYTES = 8 * 1024 * 1024;

/** The index still names the files of a folder that has become a link, through which they would be read twice. */
function withoutReplaced(paths: string[], untracked: Set<string>): string[] {
  if (untracked.size === 0) return paths;
  const isReplaced = memoize((folder: string) => stepsTo(folder).some((step) => untracked.has(step)));
  return paths.filter((path) => !isReplaced(path.slice(0, Math.max(0, path.lastIndexOf("/")))));
}

async function listCheckout(git: Git): Promise<FileList> {
  const records = await git.records(["ls-files", "-z", "-t", "--cached", ...UNTRACKED]);
  const tagged = (tag: string): string[] =>
    records.filter((record) => record[0] === tag).map((record) => record.slice(2));
  // A conflicted file is listed once for each stage.
  const listed = records.filter((record, at) => record !== records[at - 1]).map((record) => record.slice(2));
  const paths = withoutReplaced(listed, new Set(tagged("?")));
  const skipped = tagged("S");
  return skipped.length > 0 ? { paths, sparse: { paths: new Set(skipped), index: await openIndex(git) } } : { paths };
}

async function listFolder(root: string): Promise<FileList> {
  const { globby } = await import("globby");
  const ignore = ["**/node_modules/**", "**/.git/**"];
  const options = {
    cwd: root,
    dot: true,
    gitignore: true,
    followSymbolicLinks: false,
    onlyFiles: false,
    markDirectories: true,
    ignore,
  };
  const paths = await globby("**", options).catch((error: unknown) => {
    throw new PawlError("measurement", `the files cannot be listed: ${messageOf(error)}`);
  });
  return { paths: paths.filter((path) => !path.endsWith("/")) };
}

/** Starts listing the files under a root. */
export function listFiles(root: string, git: Git | undefined): Promise<FileList> {
  return git ? listCheckout(git) : listFolder(root);
}

/** The files on disk: tracked or not, but never ignored. */
export class WorkingTree implements Snapshot {
  readonly #root: string;
  readonly #listing: FileList;
  readonly #stamps: Stamps;
  readonly #stats = new Map<string, Stats | Error>();
  readonly #ids = new Map<string, string | undefined>();
  readonly #held = new Map<string, Content>();
  readonly #listed = once(() => new Set(this.#listing.paths));
  #heldBytes = 0;

  private constructor(root: string, listing: FileList, stamps: Stamps) {
    this.#root = root;
    this.#listing = listing;
    this.#stamps = stamps;
  }

  static async open(root: string, listing: Promise<FileList>, cache: Cache): Promise<WorkingTree> {
    // Git lists the files while this process checks the stamps.
    const stamps = new Stamps(root, cache);
    return new WorkingTree(root, await listing, stamps);
  }

  list(wanted: (path: string) => boolean): string[] {
    return this.#listing.paths.filter(
      (path) => wanted(path) && (this.#stamps.id(path) !== undefined || this.#exists(path)),
    );
  }

  id(path: string): string | undefined {
    const stamped = this.#stamps.id(path);
    if (stamped !== undefined || this.#ids.has(path)) return stamped ?? this.#ids.get(path);
    const index = this.#indexFor(path);
    if (index) return index.id(path);
    if (this.#heldBytes > HELD_BYTES) {
      this.#held.clear();
      this.#heldBytes = 0;
    }
    const content = this.#readDisk(path);
    this.#held.set(path, content);
    this.#ids.set(path, "id" in content ? content.id : undefined);
    this.#heldBytes += "bytes" in content ? content.bytes.length : 0;
    return this.#ids.get(path);
  }

  read(paths: string[]): Content[] {
    const stored = this.#listing.sparse?.index.read(paths.filter((path) => this.#indexFor(path))).toReversed();
    return paths.map((path) =>
      this.#indexFor(path) ? stored!.pop()! : (this.#held.get(path) ?? this.#readDisk(path)),
    );
  }

  unlisted(path: string): Unlisted | undefined {
    for (const step of stepsTo(path)) {
      const stats = this.#stat(step);
      if (stats instanceof Error) return undefined;
      if (stats.isSymbolicLink()) return "a link";
      // Git lists a submodule by its folder, and a nested repository with a slash.
      const isListed = this.#listed().has(step) || this.#listed().has(`${step}/`);
      if (stats.isDirectory() && isListed) return step === path ? undefined : "part of another repository";
      if (stats.isFile() && step === path && !isListed) return "ignored";
    }
    return undefined;
  }

  /** Keeps the ids that this run learnt. */
  close(): void {
    this.#stamps.save();
  }

  #stat(path: string): Stats | Error {
    let stats = this.#stats.get(path);
    try {
      stats ??= this.#followed(path, lstatSync(`${this.#root}/${path}`));
    } catch (error) {
      // Such a name cannot be spelt as a string, so the file is there but out of reach.
      stats = path.includes("\ufffd") ? new Error("its name is not UTF-8") : (error as Error);
    }
    this.#stats.set(path, stats);
    return stats;
  }

  #followed(path: string, stats: Stats): Stats {
    if (!stats.isSymbolicLink() || !isFollowed(path)) return stats;
    const target = linkTarget(path, readlinkSync(`${this.#root}/${path}`));
    const behind = this.#listed().has(target) ? lstatSync(`${this.#root}/${target}`) : stats;
    return behind.isFile() ? behind : stats;
  }

  #exists(path: string): boolean {
    const stats = this.#stat(path);
    if (!(stats instanceof Error)) return stats.isFile();
    return !isAbsent(stats) || this.#indexFor(path)?.id(path) !== undefined;
  }

  #indexFor(path: string): Snapshot | undefined {
    const { sparse } = this.#listing;
    return sparse?.paths.has(path) && isAbsent(this.#stat(path)) ? sparse.index : undefined;
  }

  #readDisk(path: string): Content {
    const stats = this.#stat(path);
    try {
      if (stats instanceof Error) throw stats;
      if (stats.size > MAX_FILE_BYTES) return { path, error: TOO_LARGE };
      const bytes = readFileSync(`${this.#root}/${path}`);
      const id = blobId(bytes);
      this.#stamps.record(path, id, stats);
      return { path, id, bytes };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return { path, error: code ? `it cannot be read (${code})` : message };
    }
  }
}
