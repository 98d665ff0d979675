import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { PawlError } from "../../../src/errors.ts";
import type { About } from "../adapter.ts";
import type { Arm } from "../arm.ts";
import { inLab, type Lab, type Trial } from "../lab.ts";
import type { Point, Write } from "../protocol.ts";
import { unmeasured, type ArmResult } from "../results.ts";
import { prepare, type RunOptions } from "../run.ts";

const MOMENTS = ["before", "torn", "after"] as const;
const MADE_UP = /\d{4}-\d\d-\d\dT[\d.:-]+Z?|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{8,}/gi;

/** What became of a death at one point. `what` is the write, without the ids and times in its path. */
export type PointResult = Point & { what: string; result: ArmResult };

/** What a sweep found, in the order of the writes. */
export interface SweepResult {
  adapter: string;
  runtime: About;
  writes: number;
  points: PointResult[];
  kept: string | undefined;
}

/** A point as `--at` takes it. */
export function pointName({ write, moment }: Point): string {
  return `${write}:${moment}`;
}

function invalid(why: string): never {
  throw new PawlError("nothing-measured", `the sweep is invalid: ${why}`);
}

function writesOf({ ledger }: Trial): Write[] {
  return ledger.filter((entry) => entry.type === "write");
}

/** The files that no intercepted write accounts for. */
function unseen({ root, ledger }: Trial, writes: Write[]): string[] {
  const explains = ({ operation, path }: Write, file: string): boolean =>
    file === path || (["cp", "rename"].includes(operation) && file.startsWith(`${path}/`));
  // SQLite also writes its files when it opens, spills and closes, none of which changes what they hold.
  const isDatabase = (file: string): boolean =>
    writes.some(({ operation, path }) => operation === "commit" && file.replace(/-(?:wal|shm|journal)$/, "") === path);
  const strangers = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((file) => !writes.some((write) => explains(write, file)));
  const changed = ledger.flatMap((entry) => (entry.type === "unseen" ? [entry.path] : []));
  return [...new Set([...strangers, ...changed])].filter((file) => !isDatabase(file));
}

async function numberWrites(lab: Lab, scenario: Arm): Promise<Write[]> {
  // Nothing may change the root after the counted phase, and an arm that only dies is invalid for that alone.
  const trial = await lab.run({ ...scenario, phases: scenario.phases.slice(0, 1) }, "count", "count");
  if (!trial.ledger.some(({ type }) => type === "proved"))
    invalid(`the scenario did not finish: ${trial.result.reason}`);
  const writes = writesOf(trial);
  const files = unseen(trial, writes);
  if (files.length > 0)
    invalid(`${files.slice(0, 3).join(", ")} changed with no write through node:fs or better-sqlite3`);
  return writes.length > 0 ? writes : invalid("the scenario wrote nothing under the session's root");
}

function pointsOf(writes: Write[], named: string[] | undefined): Point[] {
  const all = writes.flatMap(({ canTear }, at) =>
    MOMENTS.filter((moment) => canTear || moment !== "torn").map((moment) => ({ write: at + 1, moment })),
  );
  const isNamed = (point: Point, name: string): boolean =>
    [pointName(point), point.moment, `${point.write}`].includes(name);
  const unknown = named?.find((name) => !all.some((point) => isNamed(point, name)));
  if (unknown !== undefined) {
    const rule = `a write from 1 to ${writes.length}, a moment (${MOMENTS.join(", ")}), or both as in 1:after`;
    throw new PawlError("usage", `there is no point "${unknown}"; --at takes ${rule}. Only data can be torn`);
  }
  return all.filter((point) => named?.some((name) => isNamed(point, name)) ?? true);
}

async function dieAt(lab: Lab, scenario: Arm, point: Point): Promise<PointResult> {
  const trial = await lab.run(scenario, `${point.write}-${point.moment}`, point);
  const write = writesOf(trial)[point.write - 1];
  const isReached = write !== undefined && (write.canTear || point.moment !== "torn");
  const missed = trial.result.reason ?? "the scenario made other writes than when they were counted";
  const what = write ? `${write.operation} ${write.path.replace(MADE_UP, "*")}` : "";
  return { ...point, what, result: isReached ? trial.result : unmeasured(scenario, "invalid", missed) };
}

/** Numbers the writes of a probe's scenario, and then kills it at each of them, or at the named points. */
export async function runSweep(
  path: string,
  options: RunOptions & { at?: string[] | undefined },
): Promise<SweepResult> {
  const { source, probe, runtime } = await prepare(path, options);
  const { adapter, scenario = invalid("the probe has no scenario") } = probe;
  return inLab(source, adapter, options, async (lab) => {
    const writes = await numberWrites(lab, scenario);
    const points = await lab.each(pointsOf(writes, options.at), (point) => dieAt(lab, scenario, point));
    return { adapter: adapter.name, runtime, writes: writes.length, points, kept: lab.kept };
  });
}
