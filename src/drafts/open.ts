import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Program } from "../cli/actions.ts";
import { programWords } from "../cli/invocation.ts";
import { DRAFT, openSession } from "../cli/session.ts";
import { PawlError } from "../errors.ts";
import { openDesk, type Desk } from "../kernel/drafts/desk.ts";
import type { Forge } from "../kernel/drafts/forge.ts";
import type { Repo } from "../repo/repo.ts";
import { shellWord } from "../text.ts";
import { draftSchema, type DraftConfig } from "./config.ts";
import { filesForge } from "./forges/files.ts";
import { githubForge } from "./forges/github.ts";
import { commandForge } from "./forges/protocol.ts";
import { modelOf } from "./model.ts";

/** What one run of `pawl draft` works with. */
export interface Office {
  desk: Desk;
  recipes: string[];
  /** A `pawl draft` command as the user would type it where they stand. */
  command(...words: string[]): string;
}

function forgeOf({ files, command, timeout }: DraftConfig["forge"], root: string): Forge {
  if (files !== undefined) return filesForge(resolve(root, files));
  return command ? commandForge({ command, timeout }, root) : githubForge(root, timeout);
}

/** In git's own folder no commit, stash or clean reaches a draft, and every worktree sees the same sends. */
function draftsFolder({ root, git, prefix }: Repo): string {
  const beside = join(root, ".pawl-drafts");
  if (!git || existsSync(beside)) return beside;
  const common = git.bytes(["rev-parse", "--git-common-dir"]).toString().trimEnd();
  return resolve(root, common, prefix ? `pawl-drafts-${encodeURIComponent(prefix.slice(0, -1))}` : "pawl-drafts");
}

/** Opens the drafts of the root that `--root` names, or of the nearest one. */
export function openOffice(program: Program, root: string | undefined): Office {
  const session = openSession(program.listings, { root, base: false });
  if (!session.config().sections.includes(DRAFT))
    throw new PawlError("config", 'pawl.json needs a "draft" section, with "forge", "model" and "recipes"');
  const { forge, model, recipes } = session.config().section(DRAFT, draftSchema());
  const { repo } = session;
  const desk = openDesk({
    dir: draftsFolder(repo),
    forge: forgeOf(forge, repo.root),
    provider: modelOf(model, repo.root),
    recipes,
  });
  const rooted = root === undefined ? [] : ["--root", root];
  return {
    desk,
    recipes: Object.keys(recipes),
    command: (...words) => [programWords(program.name), "draft", ...[...words, ...rooted].map(shellWord)].join(" "),
  };
}
