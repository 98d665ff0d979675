import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { patternText } from "../config/globs.ts";
import { PawlError } from "../errors.ts";
import { commandShape, outputTail, runCommand, type Finished } from "../repo/command.ts";
import { Git } from "../repo/git.ts";
import type { Repo } from "../repo/repo.ts";
import { inScratchCopy } from "../repo/scratch.ts";
import type { Trial } from "./trial.ts";

// Shells and runners end with these when a program is missing or was killed.
const CRASH_CODES_FROM = 126;

/** The `selfcheck` section of the config. */
export function selfcheckSchema() {
  const guard = z.strictObject({
    name: z.string().min(1).describe("Its name in the report."),
    ...commandShape(),
    patch: z.string().min(1).describe("The path of a `git diff` that the command must refuse."),
    expect: patternText().optional().describe("A regular expression that the failure's output must match."),
  });
  return z.strictObject({
    guards: z.array(guard).default([]).describe("Your own checks, each with a fault that it must catch."),
  });
}

type Guard = z.output<ReturnType<typeof selfcheckSchema>>["guards"][number];

function verdictOn(finished: Finished, { expect }: Guard): string | undefined {
  if (finished.code === 0) return "it stayed green";
  if (finished.code >= CRASH_CODES_FROM) return `it crashed with exit code ${finished.code}${outputTail(finished)}`;
  const matches = expect === undefined || new RegExp(expect).test(finished.stdout + finished.stderr);
  return matches ? undefined : `it failed without printing /${expect}/${outputTail(finished)}`;
}

async function problemOf(guard: Guard, root: string, top: string): Promise<string | undefined> {
  const untouched = await runCommand(guard, root);
  if (untouched.code !== 0) return `it is red without the patch${outputTail(untouched)}`;
  // A patch names paths from the top level, as `git diff` writes them.
  const applied = new Git(top).attempt(["apply", "--ignore-whitespace", join(root, guard.patch)]);
  if (applied.status !== 0) return `the patch does not apply: ${applied.stderr.trim()}`;
  return verdictOn(await runCommand(guard, root), guard);
}

/** Proves, in a copy of the tree, that a command passes as it is and fails with a patch. */
export async function tryGuard(guard: Guard, repo: Repo): Promise<Trial> {
  if (!existsSync(join(repo.root, guard.patch)))
    throw new PawlError("config", `the guard ${guard.name} has no patch at ${guard.patch}`);
  const trial = { gate: "guard", rule: guard.name, fault: guard.patch };
  try {
    return { ...trial, problem: await inScratchCopy(repo, {}, (root, top) => problemOf(guard, root, top)) };
  } catch (error) {
    if (error instanceof PawlError && error.code === "measurement") return { ...trial, problem: error.message };
    throw error;
  }
}
