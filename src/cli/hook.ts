import { appendFileSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PawlError } from "../errors.ts";
import type { Answer } from "../gate.ts";
import { createFile } from "../repo/create.ts";
import type { Git } from "../repo/git.ts";
import type { Repo } from "../repo/repo.ts";
import { gitFor } from "../repo/tree.ts";
import { callFromGit } from "./invocation.ts";

const CALLS_PAWL = /^[^#\n]*pawl.* hook run\b/m;

function gitPath(git: Git, name: string): string {
  return resolve(git.bytes(["rev-parse", "--path-format=absolute", "--git-path", name]).toString().replace(/\n$/, ""));
}

/** Both parts live in the git directory, since a clone never takes a driver's command from the tree. */
function installDriver(repo: Repo, git: Git): void {
  const driver = `pawl${repo.prefix.replace(/\W/g, "-").replace(/^(.+)-$/, "-$1")}`;
  const command = callFromGit(repo, "merge-driver").replaceAll("%", "%%");
  git.bytes(["config", "--local", `merge.${driver}.name`, "Pawl baselines"]);
  git.bytes(["config", "--local", `merge.${driver}.driver`, `${command} "$PWD"/%O "$PWD"/%A "$PWD"/%B`]);
  const attributes = gitPath(git, "info/attributes");
  const line = `/${repo.prefix.replace(/[^\w/-]/g, "?")}baselines/*.json merge=${driver}\n`;
  if (existsSync(attributes) && readFileSync(attributes, "utf8").includes(line)) return;
  mkdirSync(dirname(attributes), { recursive: true });
  appendFileSync(attributes, `\n${line}`);
}

function installHook(repo: Repo, git: Git): { path: string; hook: "installed" | "present" } {
  const path = join(gitPath(git, "hooks"), "pre-push");
  const call = `${callFromGit(repo, "hook run")} || exit`;
  const refuse = (cause: string): PawlError =>
    new PawlError(
      "usage",
      `the merge driver is installed, but not the hook: ${cause}. Add this line to your pre-push hook, before anything that reads its input:\n${call}`,
    );
  if (lstatSync(path, { throwIfNoEntry: false })) {
    const calls = existsSync(path) && CALLS_PAWL.test(readFileSync(path, "utf8"));
    if (calls && (process.platform === "win32" || statSync(path).mode & 0o111)) return { path, hook: "present" };
    if (calls) throw new PawlError("usage", `${path} calls Pawl, but git will not run it until it is executable`);
    throw refuse(`${path} exists, and is left as it is`);
  }
  if (/^(?:global|system)\s+(?:[~/]|\w:)/.test(git.line(["config", "--show-scope", "core.hooksPath"]) ?? "")) {
    throw refuse("core.hooksPath names a folder that all of your repositories share");
  }
  mkdirSync(dirname(path), { recursive: true });
  createFile(path, `#!/bin/sh\n# Judges the commits being pushed. Written by \`pawl hook install\`.\n${call}\n`, 0o755);
  return { path, hook: "installed" };
}

/** Installs the merge driver and the pre-push hook. An existing hook is never overwritten. */
export function install(repo: Repo, driverOnly: boolean): Answer {
  const git = gitFor("pawl hook install", repo);
  installDriver(repo, git);
  const driver = "Installed the merge driver for baselines.";
  if (driverOnly) return { data: { driver: "installed" }, lines: [driver] };
  const { path, hook } = installHook(repo, git);
  const line = hook === "installed" ? `Installed the pre-push hook at ${path}.` : `${path} already runs Pawl.`;
  return { data: { driver: "installed", hook, path }, lines: [line, driver] };
}
