import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../src/errors.ts";
import { World } from "./host.ts";
import { loadProbe } from "./load.ts";
import type { Assignment } from "./protocol.ts";
import { endGroup, signal, stageOf, watchDetached, watchIdleness } from "./stage.ts";

/** How long a loaded runtime is watched if it keeps a handle open, and so never runs dry. */
const LONGEST_WATCH_MS = 1000;

async function perform(assignment: Assignment): Promise<never> {
  const settled = watchIdleness();
  watchDetached();
  // A runtime may keep the functions that it finds when it is loaded.
  const audit =
    assignment.sweep && (await import("./sweep/crash.ts")).watchWrites(assignment, () => signal({ type: "done" }));
  const { adapter, arms, scenario } = await loadProbe(assignment);
  const phase = [...arms, scenario].find((arm) => arm?.name === assignment.arm)!.phases[assignment.phase]!;
  const world = new World(assignment, phase.kind === "dying");
  const stage = stageOf(world, adapter, assignment.ledger, settled);
  if (phase.kind === "dying") await phase.run(stage);
  if (phase.kind === "judging") {
    world.loading = true;
    const then = await phase.load(stage);
    await Promise.race([settled(), delay(LONGEST_WATCH_MS, undefined, { ref: false })]);
    world.loading = false;
    await then?.();
  }
  audit?.();
  return stage.die();
}

const fail = (error: unknown): never => signal({ type: "failed", why: messageOf(error) });

// The harness holds the other end of stdin, which closes however the harness ends.
process.stdin.on("close", endGroup).resume().unref();
process.on("uncaughtException", fail);
perform(JSON.parse(process.argv[2]!) as Assignment).catch(fail);
