import { existsSync } from "node:fs";
import { PawlError } from "../../src/errors.ts";
import { readJournal, type JournalRecord, type Opening, type WaitCause } from "../../src/kernel/index.ts";
import { ratio, sum, valueOf, type Figure, type Reading, type Readings } from "../figures/figure.ts";
import { logsNamed } from "../figures/logs.ts";

const CAUSES: WaitCause[] = ["slots", "writers", "claim"];

/** A task, a skill or a fleet, from its opening to its last record. */
interface Run {
  from: number;
  to: number;
  /** When it would have ended had nothing waited to be admitted. */
  soonest: number;
}

interface Child {
  opening: Opening;
  run: Run;
  queued?: { at: number; cause: WaitCause };
  started?: { at: number; answers: number };
  settled?: number;
}

function replay(records: JournalRecord[]): { runs: Run[]; children: Child[]; started: Child[] } {
  const [runs, started, children] = [[] as Run[], [] as Child[], new Map<string, Child>()];
  let at = -Infinity;
  for (const record of records) {
    // A clock that was set back stands still.
    at = Math.max(at, record.at);
    if (record.type === "open") {
      const run = { from: at, to: at, soonest: at };
      runs.push(run);
      for (const opening of record.openings) children.set(opening.id, { opening, run });
      continue;
    }
    const child = children.get(record.id)!;
    child.run.to = at;
    if (record.type === "queued") child.queued = { at, cause: record.cause };
    else if (record.type === "settle") child.settled = at;
    else started.push(Object.assign(child, { started: { at, answers: record.context.length } }));
  }
  return { runs, children: [...children.values()], started };
}

/** The time during which at least one run is open. Runs come in the order of their openings. */
function covered(runs: Run[], end: "to" | "soonest"): number {
  let [total, reached] = [0, -Infinity];
  for (const run of runs) {
    total += Math.max(0, run[end] - Math.max(run.from, reached));
    reached = Math.max(reached, run[end]);
  }
  return total;
}

/** Work that never settled counts up to its run's last record. */
const endOf = ({ settled, run }: Child): number => settled ?? run.to;
const workOf = (child: Child): number => endOf(child) - child.started!.at;

/** A child starts after all that it depends on, so one pass in that order finds each chain. */
function findSoonest(started: Child[]): void {
  const ends = new Map<string, number>();
  for (const child of started) {
    const { opening, run } = child;
    const ready = Math.max(run.from, ...opening.dependsOn.map((id) => ends.get(id) ?? run.from));
    ends.set(opening.id, ready + workOf(child));
    run.soonest = Math.max(run.soonest, ready + workOf(child));
  }
}

function lostTo(cause: WaitCause, children: Child[]): Figure {
  const waiters = children.filter(({ queued }) => queued?.cause === cause);
  const value = sum(waiters.map((child) => (child.started?.at ?? endOf(child)) - child.queued!.at));
  return { name: `lost to ${cause}`, value, unit: "ms", rule: "cost" };
}

/** What a journal says of its delegated work. */
export function readFanout(arm: string, file: string): Reading {
  const { records, isTorn } = readJournal(file);
  const { runs, children, started } = replay(records);
  findSoonest(started);
  const [work, wall] = [sum(started.map(workOf)), covered(runs, "to")];
  const delivered = sum(started.map((child) => child.started!.answers));
  const figures: Figure[] = [
    { name: "children", value: started.length },
    { name: "work", value: work, unit: "ms" },
    { name: "wall", value: wall, unit: "ms", rule: "cost" },
    { name: "critical path", value: covered(runs, "soonest"), unit: "ms", rule: "cost" },
    { name: "speed-up", value: ratio(work, wall), unit: "×", rule: "gain" },
    ...CAUSES.map((cause) => lostTo(cause, children)),
    { name: "delivered", value: delivered, rule: "gain" },
    { name: "ordering only", value: sum(started.map(({ opening }) => opening.dependsOn.length)) - delivered },
  ];
  const open = children.find(({ settled }) => settled === undefined);
  const unsettled = open && `${open.opening.id} has not settled: it is live, or was interrupted`;
  return { arm, figures, floor: isTorn ? "the journal ends in a torn record" : unsettled };
}

/** The user's journals, one by one. */
export function readSessions(paths: string[]): Readings {
  const logs = logsNamed(paths, "journal.jsonl").filter(({ file }) => existsSync(file));
  const arms = logs.map(({ file, session = file }) => readFanout(session, file));
  if (arms.every((arm) => valueOf(arm, "children") === 0))
    throw new PawlError("nothing-measured", `no child that started is recorded in ${paths.join(" or ")}`);
  return { arms };
}
