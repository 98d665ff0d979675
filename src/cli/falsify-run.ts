import { existsSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../errors.ts";
import { commandOutput, outputTail, runCommand } from "../repo/command.ts";
import type { Repo } from "../repo/repo.ts";
import { commitOf, gitFor } from "../repo/tree.ts";
import { Worktrees } from "./falsify-trees.ts";
import { showProgress } from "./terminal.ts";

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
export type Evidence = { carried: string[]; before: Side | null; after: Side | null };

// A shell gives 126 and 127 when it cannot start a command, and 125 means "cannot be tested" to `git bisect run`.
const NOT_RUN = [125, 126, 127];
const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function unmeasured(why: string): never {
  throw new PawlError("measurement", why);
}

async function setUp({ setup, timeout }: Experiment, folder: string): Promise<void> {
  const shell = process.platform === "win32" ? ["cmd", "/d", "/s", "/c"] : ["sh", "-c"];
  if (setup !== undefined) await commandOutput({ command: [...shell, setup], timeout }, folder);
}

async function attempt(
  { command, timeout, expect }: Experiment,
  revision: string,
  folder: string,
): Promise<Pick<Side, "code" | "output">> {
  showProgress(`running the reproducer on ${revision}`);
  const finished = await runCommand({ command, timeout }, folder);
  const { code, stdout, stderr } = finished;
  const tail = outputTail(finished);
  if (NOT_RUN.includes(code)) unmeasured(`on ${revision} the reproducer could not run (exit ${code})${tail}`);
  if (code !== 0 && expect !== undefined && ![stdout, stderr].some((text) => text.includes(expect))) {
    unmeasured(`on ${revision} the reproducer failed without printing "${expect}"${tail}`);
  }
  return { code, output: tail.slice(1) };
}

async function compare(repo: Repo, experiment: Experiment, trees: Worktrees, evidence: Evidence): Promise<void> {
  const { before, after, prefix, command } = experiment;
  const commit = (name: string): string =>
    commitOf(gitFor("falsify", repo), name) ?? unmeasured(`this clone has no commit ${name}`);
  const [old, recent] = [commit(before), commit(after ?? "HEAD")];
  const later = after ?? "the working tree";
  const [oldTree, newTree] = [trees.add("before", old), trees.add("after", recent)];
  const [oldFolder, newFolder] = [join(oldTree, prefix), join(newTree, prefix)];
  if (after === undefined) await trees.copyChanges(newTree);
  if (!existsSync(newFolder)) unmeasured(`${later} has no folder ${prefix}`);
  evidence.carried = await trees.carry(newTree, oldTree, prefix, experiment.carry);
  if (!existsSync(oldFolder)) unmeasured(`${before} has no folder ${prefix}`);
  if (experiment.link) await trees.link([oldTree, newTree]);
  await setUp(experiment, oldFolder);
  // A runner that cannot find its test exits as it does when the test fails.
  const absent = command.find((word) => existsSync(join(newFolder, word)) && !existsSync(join(oldFolder, word)));
  if (absent !== undefined)
    unmeasured(`${before} has no ${absent}, so the reproducer cannot start there; add --carry ${absent}`);
  const first = await attempt(experiment, before, oldFolder);
  evidence.before = {
    revision: before,
    commit: old,
    verdict: first.code === 0 ? "NOT REPRODUCED" : "REPRODUCED",
    ...first,
  };
  if (first.code === 0) return;
  await setUp(experiment, newFolder);
  const second = await attempt(experiment, later, newFolder);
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
  const unwatch = (): void => INTERRUPTS.forEach((name) => process.off(name, onInterrupt));
  // The running command has a listener too, which must end it first.
  const onInterrupt = (name: NodeJS.Signals): void =>
    process.nextTick(() => {
      trees.remove();
      unwatch();
      process.kill(process.pid, name);
    });
  for (const name of INTERRUPTS) process.on(name, onInterrupt);
  try {
    await compare(repo, experiment, trees, evidence);
  } finally {
    trees.remove();
    unwatch();
  }
}
