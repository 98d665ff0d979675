import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { Gate, Level } from "../gate.ts";
import { groupBy } from "../groups.ts";
import { canonical } from "../json.ts";
import { isSettingWidening, type Widening } from "../ratchet/model.ts";
import { baselinePath } from "../ratchet/store.ts";
import type { Cache } from "../repo/cache.ts";
import type { Git } from "../repo/git.ts";
import type { Repo } from "../repo/repo.ts";
import { commitOf, STAGED } from "../repo/tree.ts";
import { plural } from "../text.ts";
import { editsOf, stepsOf, type Edit } from "./log.ts";
import { summariesOf, type Summaries, type Summarised, type Summary } from "./summaries.ts";

/** What one committed version of a baseline held. */
export interface Version {
  commit: string;
  date: string;
  /** The number of entries of each rule. */
  debt: Record<string, number>;
  levels: Level[];
  /** The reasons of the widenings that came in with it. */
  reasons: string[];
}

/** What one commit accepted for one reason. Who and when are unknown at the edge of a shallow clone. */
export interface Acceptance {
  commit: string;
  author: string | null;
  date: string | null;
  reason: string;
  records: Widening[];
}

/** One gate's baseline over time, oldest first. */
export interface History {
  gate: string;
  versions: Version[];
  widenings: Acceptance[];
  /** What is left out, and why. */
  notes: string[];
}

/** How far to look. */
export interface Reach {
  /** Default: `HEAD`. */
  revision?: string | undefined;
  /** The number of versions. */
  last?: number | undefined;
}

/** How many versions are read unless the user says otherwise. */
const USUAL_REACH = 500;

/** A record follows its subject through a rename, so where it stands is no part of this. */
function substanceOf(record: Widening): string {
  const what = isSettingWidening(record) ? record.setting : record.rule;
  return canonical([what, record.from ?? null, record.to ?? null, record.reason]);
}

/** The records that are neither in an earlier version nor moved from one. */
function addedTo(earlier: Set<number>, now: number[], { records }: Summaries): Widening[] {
  const kept = new Set(now);
  const fresh = [...kept].flatMap((at) => (earlier.has(at) ? [] : [records[at]!]));
  if (fresh.length === 0) return [];
  const gone = [...earlier].flatMap((at) => (kept.has(at) ? [] : [records[at]!]));
  const left = groupBy(gone, substanceOf);
  return fresh.filter((record) => !left.get(substanceOf(record))?.pop());
}

function isRead(summary: Summarised | undefined): summary is Summary {
  return typeof summary === "object";
}

function acceptancesOf(edits: Edit[], start: number[], summaries: Summaries, isShallow: boolean): Acceptance[] {
  const seen = new Set(start);
  return edits.flatMap(({ commit, author, written, parents, blob = "", earlier }) => {
    const before = earlier.map((each) => summaries.byBlob.get(each)).filter(isRead);
    const inherited = before.flatMap(({ records }) => records);
    const summary = summaries.byBlob.get(blob);
    if (!isRead(summary)) return [];
    // Whoever moves, restores or mends a baseline has not written its older records.
    const added = addedTo(before.length < parents ? seen : new Set(inherited), summary.records, summaries);
    for (const at of summary.records) seen.add(at);
    const who = isShallow && parents === 0 ? { author: null, date: null } : { author, date: written };
    return [...groupBy(added, ({ reason }) => reason)].map(([reason, records]) => ({
      commit,
      ...who,
      reason,
      records,
    }));
  });
}

function timeline(steps: Edit[], start: number[], summaries: Summaries): Pick<History, "versions" | "notes"> {
  const versions: Version[] = [];
  const notes: string[] = [];
  let before = start;
  for (const { commit, author, committed: date, path, blob } of steps) {
    const summary = blob && (summaries.byBlob.get(blob) ?? "this clone lacks it");
    const at = commit.slice(0, 7);
    if (summary === undefined) notes.push(`${path} was deleted at ${at} by ${author}.`);
    else if (!isRead(summary)) notes.push(`${path} is left out at ${at}: ${summary}.`);
    else {
      const reasons = [...new Set(addedTo(new Set(before), summary.records, summaries).map(({ reason }) => reason))];
      versions.push({ commit, date, debt: Object.fromEntries(summary.debt), levels: summary.levels, reasons });
      before = summary.records;
    }
  }
  return { versions, notes };
}

/** A baseline's path from the top level. Where it is a link, git has the history under its target. */
function trackedPath({ root, top, prefix }: Repo, gate: string): string {
  const path = join(root, baselinePath(gate));
  const target = existsSync(path) ? relative(top, realpathSync(path)).replaceAll(sep, "/") : "../";
  return target.startsWith("../") || isAbsolute(target) ? prefix + baselinePath(gate) : target;
}

function historyOf(gate: Gate, git: Git, cache: Cache, head: string, all: Edit[], last: number): History[] {
  if (all.length === 0) return [];
  const { path } = all.at(-1)!;
  const steps = all.slice(-last - 1);
  const cut = steps.length > last ? steps[0] : undefined;
  const edits = editsOf(git, head, cut?.commit, steps);
  const blobs = [...steps, ...edits].flatMap(({ blob, earlier }) => [blob ?? [], earlier].flat());
  const summaries = summariesOf(blobs, gate, git, cache);
  const isShallow =
    edits.some(({ parents }) => parents === 0) && git.line(["rev-parse", "--is-shallow-repository"]) === "true";
  const start =
    [cut?.blob, ...(cut?.earlier ?? [])].map((blob = "") => summaries.byBlob.get(blob)).find(isRead)?.records ?? [];
  const { versions, notes } = timeline(steps.slice(-last), start, summaries);
  if (cut) notes.push(`This is the last ${plural(last, "version")} of ${path}; \`pawl history --last N\` reads more.`);
  if (isShallow)
    notes.push(
      `This clone is shallow, so the history of ${path} is cut short; \`git fetch --unshallow\` brings the rest.`,
    );
  return [{ gate: gate.name, versions, widenings: acceptancesOf(edits, start, summaries, isShallow), notes }];
}

/** The history of each of these gates that ever had a baseline committed. */
export function readHistories(repo: Repo, gates: Gate[], { revision, last = USUAL_REACH }: Reach): History[] {
  const { git } = repo;
  const head = git && commitOf(git, revision === undefined || revision === STAGED ? "HEAD" : revision);
  if (!git || !head) return [];
  const paths = gates.map(({ name }) => trackedPath(repo, name));
  return stepsOf(git, head, paths).flatMap((all, at) => historyOf(gates[at]!, git, repo.cache, head, all, last));
}
