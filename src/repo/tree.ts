import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAbsent, messageOf, PawlError } from "../errors.ts";
import { memoize } from "../groups.ts";
import { decode } from "../text.ts";
import type { Git } from "./git.ts";
import { throughLinks } from "./links.ts";
import { CONFIG_FILE, type Repo } from "./repo.ts";
import type { Snapshot } from "./snapshot.ts";
import { openCommit, openIndex } from "./stored.ts";
import { listFiles, WorkingTree, type FileList } from "./working-tree.ts";

/** One state of a repository: its files, and among them the config and the baselines. */
export interface Tree {
  /** The commit, `staged` for the index, or nothing for the working tree. */
  revision: string | undefined;
  /** A file's text, which needs no listing. `others` will be asked for next, and a revision reads them in the same call. */
  text(path: string, others?: string[]): string | undefined;
  /** Lets git start on the listing, which `snapshot` will need. */
  prepare(): void;
  snapshot(): Promise<Snapshot>;
  close(): Promise<void>;
}

/** The `revision` of the index. */
export const STAGED = "staged";

/** The git of a repository, for something that cannot do without. */
export function gitFor(need: string, { git }: Repo): Git {
  if (!git) throw new PawlError("usage", `${need} needs a git checkout`);
  return git;
}

/** The commit that a name stands for, if this clone has it. */
export function commitOf(git: Git, name: string): string | undefined {
  return git.line(["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`]);
}

/** The files on disk. */
export function workingTree({ root, git, cache }: Repo): Tree {
  let listing: Promise<FileList> | undefined;
  let files: Promise<WorkingTree> | undefined;
  const list = (): Promise<FileList> => (listing ??= listFiles(root, git));
  return {
    revision: undefined,
    text(path) {
      try {
        return decode(readFileSync(join(root, path)));
      } catch (error) {
        const isDangling =
          (error as NodeJS.ErrnoException).code === "ENOENT" && lstatSync(join(root, path), { throwIfNoEntry: false });
        if (isAbsent(error) && !isDangling) return undefined;
        throw new PawlError(
          "config",
          `cannot read ${path}: ${isDangling ? "it is a link whose target is missing" : messageOf(error)}`,
        );
      }
    },
    prepare: () => void list().catch(() => {}),
    snapshot: () => (files ??= WorkingTree.open(root, list(), cache)),
    close: async () => (await files?.catch(() => undefined))?.close(),
  };
}

/** The files of a commit, or those that are `STAGED`. `prefix` is the root's path from the top level in that commit. */
export function storedTree(git: Git, revision: string, prefix: string): Tree {
  let files: Promise<Snapshot> | undefined;
  const commit = revision === STAGED ? "" : revision;
  const objects = new Map<string, Buffer | undefined>();
  const textOf = memoize((path: string) => {
    const bytes = throughLinks(git, commit, prefix + path, objects.get(path));
    return bytes && decode(bytes);
  });
  const text = (path: string, others: string[] = []): string | undefined => {
    const paths = objects.has(path) ? [] : [...new Set([path, ...others])].filter((each) => !objects.has(each));
    const blobs = git.objects(paths.map((each) => `${commit}:${prefix}${each}`));
    for (const [at, each] of paths.entries()) objects.set(each, blobs[at]);
    return textOf(path);
  };
  const snapshot = (): Promise<Snapshot> =>
    (files ??= revision === STAGED ? openIndex(git) : openCommit(git, revision, prefix));
  return { revision, text, prepare: () => void snapshot().catch(() => {}), snapshot, close: async () => {} };
}

/** The tree of a base. If the root's config is not there and one other has since vanished, the root was moved from it. */
export function baseTree({ git, prefix }: Repo, commit: string, head: Tree): Tree {
  const here = storedTree(git!, commit, prefix);
  if (here.text(CONFIG_FILE) !== undefined) return here;
  const sides = head.revision === STAGED ? ["--cached", commit] : [commit, head.revision ?? []].flat();
  const verb = head.revision === undefined ? "diff-index" : "diff";
  const diff = [verb, "-z", "--name-only", "--no-renames", "--no-relative", "--diff-filter=D"];
  const [vanished, other] = git!
    .bytes([...diff, ...sides, "--", `:(top,glob)**/${CONFIG_FILE}`])
    .toString()
    .split("\0");
  return vanished && !other ? storedTree(git!, commit, vanished.slice(0, -CONFIG_FILE.length)) : here;
}
