import {
  constants,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Git } from "./git.ts";
import { onInterrupt } from "./interrupts.ts";
import type { Edits } from "./overlay.ts";
import type { Repo } from "./repo.ts";

/** Links each installed package, and leaves out the caches that tools write beside them. A workspace's link leads into the copy. */
export function linkPackages(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target, "junction");
    else if (!entry.isDirectory() || entry.name === ".bin")
      cpSync(source, target, { recursive: true, verbatimSymlinks: true });
    else if (entry.name.startsWith("@")) linkPackages(source, target);
    else if (!entry.name.startsWith(".") || entry.name === ".pnpm") symlinkSync(source, target, "junction");
  }
}

/** Gives the copy a repository of its own with the same commit and index, borrowing the objects. */
function borrowHistory(git: Git, top: string): void {
  const { GIT_DIR: _, GIT_WORK_TREE: __, GIT_INDEX_FILE: ___, ...env } = process.env;
  const copy = new Git(top, env);
  copy.bytes(["init", "--quiet", `--object-format=${git.line(["rev-parse", "--show-object-format"])}`]);
  writeFileSync(
    join(top, ".git/objects/info/alternates"),
    `${git.line(["rev-parse", "--path-format=absolute", "--git-path", "objects"])}\n`,
  );
  const head = git.line(["rev-parse", "--quiet", "--verify", "HEAD"]);
  if (head) copy.bytes(["update-ref", "HEAD", head]);
  copy.bytes(
    ["update-index", "-z", "--index-info"],
    git.bytes(["ls-files", "-z", "--stage", "--full-name", ":/"]).toString(),
  );
}

/** Runs `work` in a temporary copy of the checkout, ignored files included, and gives it the copy's root and top level. */
export async function inScratchCopy<T>(
  repo: Repo,
  edits: Edits,
  work: (root: string, top: string) => Promise<T>,
): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pawl-")));
  const top = join(folder, basename(repo.top) || "root");
  const root = resolve(top, repo.prefix);
  const whole = { recursive: true, force: true, maxRetries: 3 };
  const release = onInterrupt(() => rmSync(folder, whole));
  try {
    const filter = (from: string, to: string): boolean => {
      if (basename(from) === "node_modules") linkPackages(from, to);
      return !["node_modules", ".git"].includes(basename(from)) && from !== folder;
    };
    cpSync(repo.top, top, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter,
    });
    if (repo.git) borrowHistory(repo.git, top);
    for (const [path, content] of Object.entries(edits)) {
      // Removing it first keeps a write from passing through a link.
      rmSync(join(root, path), { force: true });
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (content !== null) writeFileSync(join(root, path), content);
    }
    return await work(root, top);
  } finally {
    // Waiting also lets a signal be heard that came during blocking work.
    await rm(folder, whole).finally(release);
  }
}
