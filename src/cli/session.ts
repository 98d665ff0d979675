import { ConfigFile } from "../config/config.ts";
import { PawlError } from "../errors.ts";
import type { GateContext, GateListing, Narrowing, View } from "../gate.ts";
import { changedLines } from "../repo/changes.ts";
import { findMergeBase } from "../repo/merge-base.ts";
import { pullRequestBase } from "../repo/pull-request.ts";
import { CONFIG_FILE, openRepo, type Repo } from "../repo/repo.ts";
import { baseTree, commitOf, gitFor, STAGED, storedTree, workingTree, type Tree } from "../repo/tree.ts";
import { formatOf, type Flags } from "./flags.ts";
import { showProgress } from "./terminal.ts";

/** The section of the config that belongs to no gate. */
export const SELFCHECK = "selfcheck";

/** The section of `pawl draft`. */
export const DRAFT = "draft";

/** What the gates of one command share: a state of the repository, its config and one listing of its files. */
export class Session {
  readonly repo: Repo;
  readonly listings: GateListing[];
  readonly tree: Tree;
  readonly view: View;
  /** The same repository at the merge base. */
  readonly base: Session | undefined;
  /** The commits that a push sends, as `git log` takes them. */
  outgoing: string[] | undefined;
  readonly #flags: Flags;
  #config: ConfigFile | undefined;

  constructor(shared: { repo: Repo; listings: GateListing[]; flags: Flags }, tree: Tree, view: View, base?: string) {
    this.repo = shared.repo;
    this.listings = shared.listings;
    this.#flags = shared.flags;
    this.tree = tree;
    this.view = view;
    this.base = base === undefined ? undefined : new Session(shared, baseTree(shared.repo, base, tree), "base");
  }

  /** Another state of the same repository. */
  at(tree: Tree, view: View, base?: string): Session {
    return new Session({ repo: this.repo, listings: this.listings, flags: this.#flags }, tree, view, base);
  }

  hasConfig(): boolean {
    return this.tree.text(CONFIG_FILE) !== undefined;
  }

  /** The config, which is empty where there is no file. */
  config(): ConfigFile {
    const sections = [...this.listings.map(({ name }) => name), SELFCHECK, DRAFT];
    return (this.#config ??= new ConfigFile(this.tree.text(CONFIG_FILE) ?? "{}", sections));
  }

  /** The gates that the config has a section for. */
  configured(): string[] {
    return this.config().sections.filter((name) => name !== SELFCHECK && name !== DRAFT);
  }

  context(narrowing: Narrowing = {}): GateContext {
    const { root, git, cache } = this.repo;
    const commit = this.base?.tree.revision;
    const base = commit === undefined ? undefined : { commit, changedLines: () => changedLines(git!, commit) };
    return {
      root,
      cache,
      narrowing,
      view: this.view,
      base,
      outgoing: this.outgoing,
      flags: { ...this.#flags },
      isIllustrated: formatOf(this.#flags) === "html",
      snapshot: this.tree.snapshot,
      workingTree: (this.tree.revision ? workingTree(this.repo) : this.tree).snapshot,
      progress: showProgress,
    };
  }
}

function treeOf(repo: Repo, { rev, staged }: Flags): Tree {
  if (rev === undefined && !staged) return workingTree(repo);
  const git = gitFor(staged ? "--staged" : "--rev", repo);
  const revision = rev === undefined ? STAGED : commitOf(git, rev);
  if (revision === undefined) throw new PawlError("git", `--rev ${rev}: this clone has no such commit`);
  return storedTree(git, revision, repo.prefix);
}

function baseOf(repo: Repo, { revision }: Tree, { base, fetchBase, widen }: Flags): string | undefined {
  const detected = base === undefined && repo.git ? pullRequestBase(repo.git, repo.root, process.env) : undefined;
  const wanted = typeof base === "string" ? { name: base } : detected;
  if (!wanted && widen === false)
    throw new PawlError("usage", "--no-widen needs a base to compare with; give --base REF");
  const head = revision === undefined || revision === STAGED ? "HEAD" : revision;
  return wanted && findMergeBase(gitFor("--base", repo), wanted, head, fetchBase === true);
}

/** The session that flags ask for. */
export function openSession(listings: GateListing[], flags: Flags): Session {
  const repo = openRepo(flags.root, process.cwd());
  const tree = treeOf(repo, flags);
  return new Session({ repo, listings, flags }, tree, tree.revision ? "stored" : "working", baseOf(repo, tree, flags));
}
