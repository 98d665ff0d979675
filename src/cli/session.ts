import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ConfigFile } from "../config/config.ts";
import { isAbsent, messageOf, PawlError } from "../errors.ts";
import type { GateContext, GateListing, Narrowing } from "../gate.ts";
import { CONFIG_FILE, openRepo, type Repo } from "../repo/repo.ts";
import { WorkingTree } from "../repo/working-tree.ts";
import { decode } from "../text.ts";
import type { Flags } from "./flags.ts";
import { showProgress } from "./terminal.ts";

/** What the gates of one command share: the repository, its config and one listing of its files. */
export class Session {
  readonly repo: Repo;
  readonly listings: GateListing[];
  readonly #flags: Flags;
  #config: ConfigFile | undefined;
  #tree: Promise<WorkingTree> | undefined;

  constructor(listings: GateListing[], flags: Flags) {
    this.listings = listings;
    this.#flags = flags;
    this.repo = openRepo(flags.root, process.cwd());
  }

  /** The text of `pawl.json`, if there is one. */
  configText(): string | undefined {
    try {
      return decode(readFileSync(join(this.repo.root, CONFIG_FILE)));
    } catch (error) {
      if (isAbsent(error)) return undefined;
      throw new PawlError("config", `cannot read ${CONFIG_FILE}: ${messageOf(error)}`);
    }
  }

  /** The config, which is empty where there is no file. */
  config(): ConfigFile {
    return (this.#config ??= new ConfigFile(
      this.configText() ?? "{}",
      this.listings.map(({ name }) => name),
    ));
  }

  context(narrowing: Narrowing = {}): GateContext {
    const { root, git, cache } = this.repo;
    const snapshot = (): Promise<WorkingTree> => (this.#tree ??= WorkingTree.open(root, git, cache));
    return { root, cache, narrowing, flags: { ...this.#flags }, snapshot, progress: showProgress };
  }

  async close(): Promise<void> {
    await this.#tree?.then(
      (tree) => tree.close(),
      () => {},
    );
  }
}
