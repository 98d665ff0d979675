import { readFileSync } from "node:fs";
import { keyOf } from "../ratchet/model.ts";
import { baselinePath } from "../ratchet/store.ts";
import { changedFiles } from "../repo/changes.ts";
import type { Git } from "../repo/git.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { commitOf, gitFor, storedTree } from "../repo/tree.ts";
import { combine, type Outcome, type Report } from "../report/report.ts";
import { plural } from "../text.ts";
import { reportsOfConfigured } from "./run-gates.ts";
import type { Session } from "./session.ts";
import type { Request } from "./verdict.ts";

const NO_OBJECT = /^0+$/;
const MOST_BASES = 4;
const SHARED_BRANCHES = ["HEAD", "main", "master", "trunk", "develop"];

/** The commits that the pushed ones build on. There are several after a merge, and none on a first push. */
function basesOf(git: Git, commit: string, remoteTip: string | undefined): string[] {
  const words = (args: string[]): string[] => git.bytes(args).toString().split(/\s+/).filter(Boolean);
  // A new branch may start anywhere. An existing one answers for all that it takes in, except from a shared branch.
  const known = remoteTip ? [remoteTip, ...SHARED_BRANCHES.map((name) => `--remotes=*/${name}`)] : ["--remotes"];
  const listed = words(["rev-list", "--boundary", commit, "--not", ...known, "--"]);
  if (listed.length === 0) return [commit];
  const boundary = listed.filter((each) => each.startsWith("-")).map((each) => each.slice(1));
  return boundary.length > 1
    ? words(["merge-base", "--independent", ...boundary.slice(0, 100)]).slice(0, MOST_BASES)
    : boundary;
}

/** What one parent of a merge already had is not new, so a row blocks only if it does against every base. */
function commonTo([first = [], ...others]: Report[][]): Report[] {
  return first.map((report) => {
    if (report.status !== "broken") return report;
    const blocking = others.map(
      (reports) =>
        new Set(
          reports
            .find(({ gate }) => gate === report.gate)
            ?.since.filter((row) => row.blocks)
            .map(keyOf),
        ),
    );
    const since = report.since.map((row) => ({
      ...row,
      blocks: row.blocks && blocking.every((keys) => keys.has(keyOf(row))),
    }));
    return since.some((row) => row.blocks) ? { ...report, since } : { ...report, since, status: "held", next: [] };
  });
}

async function judgeCommit(commit: string, bases: string[], session: Session, request: Request): Promise<Report[]> {
  const tree = storedTree(session.repo.git!, commit, session.repo.prefix);
  const runs: Report[][] = [];
  for (const base of bases.length > 0 ? bases : [undefined]) {
    const pushed = session.at(tree, "stored", base);
    pushed.outgoing = [commit, "--not", ...bases];
    runs.push(await reportsOfConfigured([], pushed, { ...request, push: true }));
    if (!runs.at(-1)!.some(({ status }) => status === "broken")) return runs.at(-1)!;
  }
  return commonTo(runs);
}

/** Someone who has just fixed or accepted a finding would otherwise be told to do so again. */
async function uncommittedNotes(git: Git, commit: string, reports: Report[]): Promise<string[]> {
  const broken = reports.filter(({ status }) => status === "broken");
  if (broken.length === 0 || commitOf(git, "HEAD") !== commit) return [];
  const changed = new Set(await changedFiles(git, undefined, undefined));
  const involved = broken.flatMap(({ gate, since }) => [
    baselinePath(gate),
    ...since.filter(({ blocks }) => blocks).map(({ file }) => file),
  ]);
  const [first, ...others] = new Set([CONFIG_FILE, ...involved].filter((path) => changed.has(path)));
  const more = others.length > 0 ? ` and ${plural(others.length, "other file")}` : "";
  return first === undefined ? [] : [`Only commits are judged, and your changes to ${first}${more} are not committed.`];
}

/** Judges the commits that git names on a pre-push hook's standard input, whatever the working tree holds. */
export async function judgePush(session: Session, request: Request): Promise<Outcome> {
  const git = gitFor("a hook", session.repo);
  const reports: Report[] = [];
  const notes: string[] = [];
  const judged = new Set<string>();
  // A local name may hold spaces, as in `HEAD@{1 day ago}`, so the fields are taken from the end.
  for (const [, local, ref, remote] of readFileSync(0, "utf8").matchAll(/ (\w+) (\S+) (\w+)\r?$/gm)) {
    const commit = NO_OBJECT.test(local!) ? undefined : commitOf(git, local!);
    const bases = commit ? basesOf(git, commit, NO_OBJECT.test(remote!) ? undefined : commitOf(git, remote!)) : [];
    if (!commit || bases[0] === commit) notes.push(`${ref} brings no new commits, so there is nothing to judge.`);
    else if (judged.size < judged.add([commit, ...bases].join()).size) {
      const found = await judgeCommit(commit, bases, session, request);
      if (found.length === 0) notes.push(`${ref} configures no gate, so nothing was judged.`);
      notes.push(...(await uncommittedNotes(git, commit, found)));
      reports.push(...found.map((report) => ({ ...report, revision: `${commit.slice(0, 7)} for ${ref}` })));
    }
  }
  if (reports.some(({ status }) => status !== "skipped")) return combine(reports, notes);
  return {
    status: "held",
    error: null,
    gates: reports,
    notes: reports.length + notes.length > 0 ? notes : ["Nothing is being pushed."],
  };
}
