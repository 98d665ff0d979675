import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { PawlError } from "../errors.ts";
import { Cache, digest } from "./cache.ts";
import { Git } from "./git.ts";

/** The name of the config file, which also marks the root. */
export const CONFIG_FILE = "pawl.json";

/** The folder that Pawl judges, with its checkout if it is in one. */
export interface Repo {
  root: string;
  /** The git top level, or the root outside a checkout. */
  top: string;
  /** The root's path from there, with a slash at its end unless it is empty. */
  prefix: string;
  /** Runs in the root. Absent outside a checkout. */
  git: Git | undefined;
  cache: Cache;
}

interface Checkout {
  top: string;
  commonDir: string;
  env: NodeJS.ProcessEnv;
}

function nearestConfigFolder(folder: string): string | undefined {
  if (existsSync(join(folder, CONFIG_FILE))) return folder;
  // A config above a checkout belongs to another repository, which does not see these files.
  return dirname(folder) === folder || existsSync(join(folder, ".git"))
    ? undefined
    : nearestConfigFolder(dirname(folder));
}

/** Hooks are given GIT_DIR with no work tree, which would make git take whatever folder it runs in for the top. */
function gitEnvironment(): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, ...rest } = process.env;
  if (GIT_DIR === undefined || GIT_WORK_TREE === undefined) return rest;
  return { ...rest, GIT_DIR: resolve(GIT_DIR), GIT_WORK_TREE: resolve(GIT_WORK_TREE) };
}

function isInCheckout(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInCheckout(dirname(folder)));
}

function findCheckout(folder: string): Checkout | undefined {
  const env = gitEnvironment();
  const { status, stdout, stderr } = new Git(folder, env).attempt(["rev-parse", "--show-toplevel", "--git-common-dir"]);
  // Listing a checkout as a plain folder would judge other files than git does.
  if (status !== 0 && !isInCheckout(folder) && (status === null || stderr.includes("not a git repository")))
    return undefined;
  if (status === null)
    throw new PawlError("git", `${folder} is in a git checkout, but git cannot be started; put it on the PATH`);
  if (status !== 0) throw new PawlError("git", stderr.trim());
  const [top = "", commonDir = ""] = stdout.toString().split("\n");
  return { top: resolve(top), commonDir: resolve(folder, commonDir), env };
}

/** Opens `root`, or else the nearest folder upward that holds the config, the git top level, or here. */
export function openRepo(root: string | undefined, cwd: string): Repo {
  if (root !== undefined && !statSync(resolve(cwd, root), { throwIfNoEntry: false })?.isDirectory()) {
    throw new PawlError("usage", `--root ${root} is not a folder`);
  }
  const chosen = root === undefined ? nearestConfigFolder(cwd) : realpathSync(resolve(cwd, root));
  const checkout = findCheckout(chosen ?? cwd);
  const folder = chosen ?? checkout?.top ?? cwd;
  if (checkout) {
    const prefix = relative(checkout.top, folder).replaceAll(sep, "/").replace(/.$/, "$&/");
    return {
      root: folder,
      top: checkout.top,
      prefix,
      git: new Git(folder, checkout.env),
      cache: new Cache(join(checkout.commonDir, "pawl")),
    };
  }
  const home = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return {
    root: folder,
    top: folder,
    prefix: "",
    git: undefined,
    cache: new Cache(join(home, "pawl", digest(folder))),
  };
}

/** Whether git has a file in its index or in the last commit. */
export function isTracked({ git }: Repo, path: string): boolean {
  return git?.objects([`:./${path}`, `HEAD:./${path}`]).some((object) => object !== undefined) ?? false;
}
