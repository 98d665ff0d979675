import type { Gate, Level } from "../gate.ts";
import { groupBy } from "../groups.ts";
import { canonical } from "../json.ts";
import { wideningLine } from "../ratchet/format.ts";
import { isSettingWidening, type Widening } from "../ratchet/model.ts";
import { baselinePath } from "../ratchet/store.ts";
import type { Git } from "../repo/git.ts";
import type { Repo } from "../repo/repo.ts";
import { commitOf, STAGED } from "../repo/tree.ts";
import { editsOf, versionsOf, type Edit } from "./log.ts";
import { summariesOf, type Summarised, type Summary } from "./summaries.ts";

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
function addedTo(earlier: Widening[], records: Widening[]): Widening[] {
  const [before, after] = [
    new Map(earlier.map((each) => [wideningLine(each), each])),
    new Set(records.map(wideningLine)),
  ];
  const left = groupBy(
    [...before].flatMap(([line, each]) => (after.has(line) ? [] : [each])),
    substanceOf,
  );
  return records.filter((record) => !before.has(wideningLine(record)) && !left.get(substanceOf(record))?.pop());
}

function isRead(summary: Summarised | undefined): summary is Summary {
  return typeof summary === "object";
}

function acceptancesOf(edits: Edit[], summaries: Map<string, Summarised>, isShallow: boolean): Acceptance[] {
  let latest: Widening[] = [];
  const recordsIn = (blob: string): Widening[] => {
    const summary = summaries.get(blob);
    // A version that was committed with conflict markers must not make every older record look new.
    return isRead(summary) ? summary.widenings : latest;
  };
  return edits.flatMap(({ commit, author, written, hasParents, blob, earlier }) => {
    if (blob === undefined) return [];
    const added = addedTo(earlier.flatMap(recordsIn), recordsIn(blob));
    latest = recordsIn(blob);
    const who = isShallow && !hasParents ? { author: null, date: null } : { author, date: written };
    return [...groupBy(added, ({ reason }) => reason)].map(([reason, records]) => ({
      commit,
      ...who,
      reason,
      records,
    }));
  });
}

function timeline(
  steps: Edit[],
  summaries: Map<string, Summarised>,
  path: string,
): Pick<History, "versions" | "notes"> {
  const versions: Version[] = [];
  const notes: string[] = [];
  let before = steps[0]?.earlier.map((blob) => summaries.get(blob)).find(isRead)?.widenings ?? [];
  for (const { commit, committed: date, blob } of steps) {
    const summary = blob === undefined ? "it was deleted" : summaries.get(blob)!;
    if (!isRead(summary)) {
      notes.push(`${path} is left out at ${commit.slice(0, 7)}: ${summary}.`);
      continue;
    }
    const reasons = [...new Set(addedTo(before, summary.widenings).map(({ reason }) => reason))];
    versions.push({ commit, date, debt: Object.fromEntries(summary.debt), levels: summary.levels, reasons });
    before = summary.widenings;
  }
  return { versions, notes };
}

function historyOf(gate: Gate, git: Git, { cache, root }: Repo, head: string, last: number): History[] {
  const path = baselinePath(gate.name);
  const steps = versionsOf(git, head, path, last + 1);
  if (steps.length === 0) return [];
  const cut = steps.length > last ? steps.shift() : undefined;
  const edits = editsOf(git, head, cut?.commit, path);
  const blobs = [...steps, ...edits].flatMap(({ blob, earlier }) => [blob ?? [], earlier].flat());
  const summaries = summariesOf(blobs, gate, git, cache, root);
  const isShallow =
    edits.some(({ hasParents }) => !hasParents) && git.line(["rev-parse", "--is-shallow-repository"]) === "true";
  const { versions, notes } = timeline(steps, summaries, path);
  if (cut) notes.push(`Only the last ${last} versions of ${path} were read; \`pawl history --last N\` reads more.`);
  if (isShallow)
    notes.push(
      `This clone is shallow, so the history of ${path} is cut short; \`git fetch --unshallow\` brings the rest.`,
    );
  return [{ gate: gate.name, versions, widenings: acceptancesOf(edits, summaries, isShallow), notes }];
}

/** The history of each of these gates that ever had a baseline committed. */
export function readHistories(repo: Repo, gates: Gate[], { revision, last = USUAL_REACH }: Reach): History[] {
  const { git } = repo;
  const head = git && commitOf(git, revision === undefined || revision === STAGED ? "HEAD" : revision);
  return git && head ? gates.flatMap((gate) => historyOf(gate, git, repo, head, last)) : [];
}
