import { realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { causeOf, PawlError } from "../errors.ts";
import { openRepo } from "../repo/repo.ts";
import { gitFor } from "../repo/tree.ts";
import { falsify, type Evidence, type Side } from "./run.ts";
import { commaList, formatOf, withCommonFlags, type Flags } from "../cli/flags.ts";
import { EXIT_CODES, printAnswer } from "../cli/terminal.ts";

interface FalsifyFlags extends Flags {
  before: string;
  after?: string;
  carry?: string[];
  setup?: string;
  link?: boolean;
  expect?: string;
  timeout: string;
}

const LONGEST_TIMEOUT = 86_400;

function linesOf(side: Side | null): string[] {
  if (!side) return [];
  const { verdict, revision, commit, code, output } = side;
  const name = commit === null || commit.startsWith(revision) ? revision : `${revision} (${commit.slice(0, 7)})`;
  const shown = code === 0 || output === "" ? [] : output.split(/\r?\n/).map((line) => `  ${line}`);
  return [`${verdict} on ${name}: exit ${code}`, ...shown];
}

async function falsifyAction(command: string[], flags: FalsifyFlags): Promise<void> {
  const { before, after, carry = [], setup, expect, link = setup === undefined } = flags;
  const format = formatOf(flags);
  const timeout = Number(flags.timeout);
  if (!(timeout > 0 && timeout <= LONGEST_TIMEOUT))
    throw new PawlError("usage", `--timeout takes seconds, up to ${LONGEST_TIMEOUT}, not "${flags.timeout}"`);
  if (format !== "text" && format !== "json")
    throw new PawlError("usage", `falsify prints text or json, not ${format}`);
  const repo = openRepo(flags.root, process.cwd());
  gitFor("falsify", repo);
  const prefix = relative(repo.top, realpathSync(flags.root ?? "."));
  const evidence: Evidence = { carried: [], differing: [], before: null, after: null };
  const experiment = { command, before, after, prefix, carry, setup, link, expect, timeout };
  const error = await falsify(repo, experiment, evidence).then(() => null, causeOf);
  const verdict = error === null ? (evidence.after ?? evidence.before)!.verdict : "NOT MEASURED";
  const measured = verdict === "FIXED" ? "held" : "broken";
  const status = error === null ? measured : "not-measured";
  const lines = [
    ...evidence.carried.map((path) => `Carried back ${path}`),
    ...[evidence.before, evidence.after].flatMap(linesOf),
    ...(evidence.after ? evidence.differing : []).map(
      (path) => `${path} differs between the revisions. If it is the test, --carry it, so that both run the same one.`,
    ),
    ...(error === null ? [] : `NOT MEASURED: ${error}`.split(/\r?\n/).map((line, at) => (at > 0 ? `  ${line}` : line))),
  ];
  process.exitCode = EXIT_CODES[status];
  printAnswer({ data: { status, verdict, error, ...evidence }, lines }, format);
}

/** `pawl falsify`. */
export function defineFalsify(command: Command): void {
  withCommonFlags(command)
    .usage("--before <rev> [options] -- <command...>")
    .argument("<command...>", "the reproducer, which fails while the fault is there")
    .requiredOption("--before <rev>", "a revision that has the fault")
    .option("--after <rev>", "a revision that has the fix (default: the working tree)")
    .option("--carry <paths>", "copy these files, folders or globs from the later revision to the earlier", commaList)
    .option("--setup <command>", "a shell command to run in each revision first, such as 'npm ci'")
    .option("--link", "link the installed node_modules into each revision (default, unless there is a --setup)")
    .option("--no-link", "do not link them")
    .option("--expect <text>", "a failure counts only if it prints this")
    .option("--timeout <seconds>", "the longest that one command may take", "600")
    .action(falsifyAction);
}
