import { existsSync, readFileSync, realpathSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { messageOf, PawlError } from "../errors.ts";
import type { Git } from "./git.ts";

/** What to compare with, before it is known to be in the clone. */
export interface WantedBase {
  /** A commit id or a ref. */
  name: string;
  /** It is the merge base itself, so no history is needed. */
  exact?: boolean;
  /** Where else it can be fetched from, when `origin` is a fork. */
  upstream?: string | undefined;
}

interface GitHubEvent {
  merge_group?: { base_sha?: string };
  pull_request?: { head?: { sha?: string }; base?: { sha?: string; repo?: { clone_url?: string } } };
}

type Environment = NodeJS.ProcessEnv;

/** A job's variables say nothing of other repositories, such as those that its tests make. */
function isWithin(root: string, workspace: string | undefined): boolean {
  const inner = workspace ? relative(existsSync(workspace) ? realpathSync(workspace) : workspace, root) : "";
  return !inner.startsWith("..") && !isAbsolute(inner);
}

function eventOf(path: string | undefined): GitHubEvent {
  try {
    return path ? (JSON.parse(readFileSync(path, "utf8")) as GitHubEvent) : {};
  } catch (error) {
    throw new PawlError("git", `cannot read GITHUB_EVENT_PATH: ${messageOf(error)}`);
  }
}

/** A shallow clone hides a commit's parents from everything but its raw text. */
function mergedInto(git: Git, env: Environment, tip: string | undefined): string | undefined {
  const header = git.attempt(["cat-file", "commit", "HEAD"]).stdout.toString().split("\n\n")[0]!;
  const [first, second] = [...header.matchAll(/^parent (\w+)$/gm)].map((match) => match[1]);
  const isTestMerge = tip ? second === tip : second && git.line(["rev-parse", "HEAD"]) === env.GITHUB_SHA;
  return isTestMerge ? first : undefined;
}

function onGitHub(git: Git, env: Environment): WantedBase | undefined {
  const { merge_group: group, pull_request: request = {} } = eventOf(env.GITHUB_EVENT_PATH);
  if (group?.base_sha) return { name: group.base_sha, exact: true };
  const upstream = request.base?.repo?.clone_url;
  const parent = mergedInto(git, env, request.head?.sha);
  if (parent) return { name: parent, exact: true, upstream };
  const name = request.base?.sha ?? (env.GITHUB_BASE_REF && `origin/${env.GITHUB_BASE_REF}`);
  if (!name) throw new PawlError("git", "this job's event names no base; give --base REF, or --no-base");
  return { name, upstream };
}

function onGitLab(env: Environment): WantedBase | undefined {
  const upstream = env.CI_MERGE_REQUEST_PROJECT_URL && `${env.CI_MERGE_REQUEST_PROJECT_URL}.git`;
  // The target's tip is set only where the pipeline runs on a merge with it.
  const commit = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  if (commit) return { name: commit, exact: true, upstream };
  return env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    ? { name: `origin/${env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME}`, upstream }
    : undefined;
}

/** The base of the GitHub or GitLab pull request that this job checks, if it checks one. */
export function pullRequestBase(git: Git, root: string, env: Environment): WantedBase | undefined {
  const isGitHub = env.GITHUB_BASE_REF || /^(?:pull_request|merge_group)/.test(env.GITHUB_EVENT_NAME ?? "");
  if (isGitHub) return isWithin(root, env.GITHUB_WORKSPACE) ? onGitHub(git, env) : undefined;
  const wanted = onGitLab(env);
  return wanted && isWithin(root, env.CI_PROJECT_DIR) ? wanted : undefined;
}
