import { existsSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { showProgress } from "../cli/terminal.ts";
import { PawlError } from "../errors.ts";
import { commandOutput, outputTail, runCommand } from "../repo/command.ts";
import { onInterrupt } from "../repo/interrupts.ts";
import type { Repo } from "../repo/repo.ts";
import { commitOf, gitFor } from "../repo/tree.ts";
import { whyUnmeasured } from "./failure.ts";
import { markDescendants } from "./strays.ts";
import { changesIn, Worktrees } from "./trees.ts";

/** What to run, and where. */
export interface Experiment {
  command: string[];
  before: string;
  /** Default: the working tree. */
  after?: string | undefined;
  /** The path from the top level to the folder in which commands run. */
  prefix: string;
  carry: string[];
  setup?: string | undefined;
  link: boolean;
  expect?: string | undefined;
  timeout: number;
}

/** The reproducer's run on one revision. */
export type Side = {
  revision: string;
  commit: string | null;
  verdict: "REPRODUCED" | "NOT REPRODUCED" | "FIXED" | "STILL BROKEN";
  code: number;
  output: string;
};

/** What has been found so far. It is filled in as the runs end, so that a later error loses nothing. */
export type Evidence = {
  carried: string[];
  /** The files that the command names and that are not the same on both sides. */
  differing: string[];
  before: Side | null;
  after: Side | null;
};

function unmeasured(why: string): never {
  throw new PawlError("measurement", why);
}

async function setUp({ setup, timeout }: Experiment, folder: string): Promise<void> {
  const shell = process.platform === "win32" ? ["cmd", "/d", "/s", "/c"] : ["sh", "-c"];
  process.env.PWD = folder;
  if (setup !== undefined) await commandOutput({ command: [...shell, setup], timeout }, folder);
}

/** Sets a worktree up and runs the reproducer in it. `named` are its words that are files in either revision. */
async function attempt(
  experiment: Experiment,
  revision: string,
  folder: string,
  named: string[],
): Promise<Pick<Side, "code" | "output">> {
  const { command, timeout, expect } = experiment;
  await setUp(experiment, folder);
  // A runner that cannot find its test exits as it does when the test fails, or even passes.
  const absent = named.find((word) => !existsSync(join(folder, word)));
  const advice = revision === experiment.before ? `; add --carry ${absent}` : "";
  if (absent !== undefined) unmeasured(`${revision} has no ${absent}, so the reproducer cannot start there${advice}`);
  showProgress(`running the reproducer on ${revision}`);
  const finished = await runCommand({ command, timeout }, folder);
  const [why, tail] = [whyUnmeasured(finished, expect), outputTail(finished)];
  if (why !== undefined) unmeasured(`on ${revision} the reproducer ${why}${tail}`);
  return { code: finished.code, output: tail.slice(1) };
}

/** An absolute path into the checkout would run the user's own files on both sides, so it is made relative. */
function localised({ command, prefix }: Experiment, top: string, tree: string): string[] {
  return command.map((word) => {
    const inside = isAbsolute(word) ? relative(top, word) : "..";
    if (inside.split(sep)[0] === ".." || isAbsolute(inside) || !existsSync(join(tree, inside))) return word;
    return `.${sep}${relative(join(top, prefix), word)}`;
  });
}

async function compare(
  repo: Repo,
  given: Experiment,
  trees: Worktrees,
  evidence: Evidence,
  endStrays: () => void,
): Promise<void> {
  const { before, after, prefix } = given;
  const commit = (name: string): string =>
    commitOf(gitFor("falsify", repo), name) ?? unmeasured(`this clone has no commit ${name}`);
  const [old, recent] = [commit(before), commit(after ?? "HEAD")];
  const later = after ?? "the working tree";
  const [oldTree, newTree] = [trees.add("before", old), trees.add("after", recent)];
  const [oldFolder, newFolder] = [join(oldTree, prefix), join(newTree, prefix)];
  if (after === undefined) await trees.copyChanges(newTree);
  if (!existsSync(newFolder)) unmeasured(`${later} has no folder ${prefix}`);
  evidence.carried = await trees.carry(newTree, oldTree, prefix, given.carry);
  if (!existsSync(oldFolder)) unmeasured(`${before} has no folder ${prefix}`);
  const carried = new Set(evidence.carried);
  const differing = (await changesIn(newTree, old)).filter((path) => !carried.has(path));
  const experiment = { ...given, command: localised(given, repo.top, newTree) };
  const named = experiment.command.filter((word) => [oldFolder, newFolder].some((at) => existsSync(join(at, word))));
  evidence.differing = differing.filter((path) => named.some((word) => join(newFolder, word) === join(newTree, path)));
  if (given.link) await trees.link([oldTree, newTree]);
  const first = await attempt(experiment, before, oldFolder, named);
  evidence.before = {
    revision: before,
    commit: old,
    verdict: first.code === 0 ? "NOT REPRODUCED" : "REPRODUCED",
    ...first,
  };
  if (first.code === 0) return;
  // A server of the earlier revision would answer for the later one.
  endStrays();
  const second = await attempt(experiment, later, newFolder, named);
  if (second.code === 0 && differing.length === 0)
    unmeasured(`it passed on ${later}, which has the same files as ${before}, so the reproducer is unsteady`);
  evidence.after = {
    revision: later,
    commit: after === undefined ? null : recent,
    verdict: second.code === 0 ? "FIXED" : "STILL BROKEN",
    ...second,
  };
}

/** Runs a reproducer on both revisions. It throws if either run measured nothing, and always removes its worktrees. */
export async function falsify(repo: Repo, experiment: Experiment, evidence: Evidence): Promise<void> {
  // Inside a hook these name the user's own index and repository, on which git in a worktree would then act.
  for (const name of ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]) delete process.env[name];
  const trees = new Worktrees(repo.top);
  const endStrays = markDescendants();
  const tidy = (): void => {
    endStrays();
    trees.remove();
  };
  const release = onInterrupt(tidy);
  try {
    await compare(repo, experiment, trees, evidence, endStrays);
  } finally {
    tidy();
    release();
  }
}
