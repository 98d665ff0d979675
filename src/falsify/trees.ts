import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { PawlError } from "../errors.ts";
import { Git } from "../repo/git.ts";
import { linkPackages } from "../repo/scratch.ts";

/** Copies a file or a link, or removes it if the source has none. It never writes through a link. */
function mirror(from: string, to: string, path: string): void {
  const [source, target] = [join(from, path), join(to, path)];
  let folder = to;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
  }
  rmSync(target, { recursive: true, force: true });
  if (!existsSync(dirname(source)) || !lstatSync(dirname(source)).isDirectory()) return;
  if (!lstatSync(source, { throwIfNoEntry: false })) return;
  mkdirSync(folder, { recursive: true });
  cpSync(source, target, { recursive: true, verbatimSymlinks: true, filter: (each) => basename(each) !== ".git" });
}

/** The paths at which a checkout differs from a commit by some git command, and its untracked files. */
async function differing(git: Git, command: string[], commit: string): Promise<string[]> {
  const changed = await git.records([...command, "--name-only", "--no-renames", "-z", commit, "--"]);
  const untracked = await git.records(["ls-files", "-z", "--others", "--exclude-standard"]);
  return [...new Set([...changed, ...untracked.map((path) => path.replace(/\/$/, ""))])];
}

/** The paths at which one of our worktrees differs from a commit, apart from ignored files. It rewrites the index. */
export function changesIn(tree: string, commit: string): Promise<string[]> {
  return differing(new Git(tree), ["diff", "--ignore-submodules=dirty"], commit);
}

/** Temporary worktrees of one checkout. `remove` takes them all away. */
export class Worktrees {
  readonly #top: string;
  readonly #git: Git;
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), "pawl-falsify-")));
  readonly #made: string[] = [];

  constructor(top: string) {
    this.#top = top;
    this.#git = new Git(top);
  }

  /** Checks out a commit, with no hook run, and gives its folder. */
  add(name: string, commit: string): string {
    const tree = join(this.#folder, name, basename(this.#top));
    this.#made.push(tree);
    this.#git.bytes(["-c", `core.hooksPath=${devNull}`, "worktree", "add", "--quiet", "--detach", tree, commit]);
    return tree;
  }

  /** Makes a worktree of HEAD equal to the working tree, apart from ignored files. */
  async copyChanges(tree: string): Promise<void> {
    // The earlier revision has no submodule checked out, and one on this side alone would pass for a fix.
    const paths = await differing(this.#git, ["diff-index", "--ignore-submodules=all"], "HEAD");
    for (const path of paths) mirror(this.#top, tree, path);
  }

  /** Copies the files that some of git's pathspecs name, seen from `prefix`, and gives their paths. */
  async carry(from: string, to: string, prefix: string, pathspecs: string[]): Promise<string[]> {
    const git = new Git(join(from, prefix));
    const carried = new Set<string>();
    for (const pathspec of pathspecs) {
      const listed = await git.records(["ls-files", "-z", "--full-name", "--cached", "--others", "--", pathspec]);
      const paths = listed.filter((path) => existsSync(join(from, path)));
      if (paths.length === 0) throw new PawlError("usage", `--carry ${pathspec} matches no file in the later revision`);
      for (const path of paths) carried.add(path);
    }
    for (const path of carried) mirror(from, to, path);
    return [...carried].toSorted();
  }

  /** Gives worktrees the packages that the checkout has installed. */
  async link(trees: string[]): Promise<void> {
    const manifests = await this.#git.records([
      "ls-files",
      "-z",
      "--cached",
      "--others",
      "--exclude-standard",
      ":(glob)**/package.json",
    ]);
    for (const folder of new Set([".", ...manifests.map((path) => dirname(path))])) {
      const installed = join(this.#top, folder, "node_modules");
      for (const tree of trees) {
        const target = join(tree, folder, "node_modules");
        const isInside = existsSync(dirname(target)) && (realpathSync(dirname(target)) + sep).startsWith(tree + sep);
        if (isInside && existsSync(installed) && !existsSync(target)) linkPackages(installed, target);
      }
    }
  }

  remove(): void {
    try {
      rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
    } finally {
      for (const tree of this.#made) this.#git.attempt(["worktree", "remove", "--force", "--force", tree]);
    }
  }
}
