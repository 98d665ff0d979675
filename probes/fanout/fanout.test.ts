import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { journalSchema } from "../../src/kernel/delegation/records.ts";
import { openingsOf } from "../../src/kernel/delegation/openings.ts";
import { Log } from "../../src/kernel/store/log.ts";
import { project, scratch } from "../../test/project.ts";
import { onRig } from "../figures/rig.ts";
import { readSessions } from "./journal.ts";
import { runFleets } from "./scenario.ts";

const values = ({ figures }) => Object.fromEntries(figures.map(({ name, value }) => [name, value]));
const open = (at, id, work) => ({
  type: "open",
  at,
  openings: openingsOf(work, { id, parentCall: null, owner: "session" }, "/", []).openings,
});
const start = (at, id, context = []) => ({ type: "start", at, id, context });
const settle = (at, id, cancelled = false) => ({ type: "settle", at, id, cancelled });
const task = (id, from, to) => [open(from, id, { prompt: "p" }), start(from, id), settle(to, id)];

function session(records, dir = scratch()) {
  const log = new Log(dir, "journal", journalSchema);
  for (const record of records) log.append(record);
  return dir;
}

const read = (records) => readSessions([session(records)]).arms[0];

test("the built-in fleet takes the time that its plan works out to", async () => {
  const [fleet, serial, ordered] = (await onRig(undefined, runFleets)).arms.map(values);
  expect(fleet).toEqual({
    children: 9,
    work: 1800,
    wall: 1000,
    "critical path": 900,
    "speed-up": 1.8,
    "lost to slots": 100,
    "lost to writers": 300,
    "lost to claim": 50,
    delivered: 6,
    "ordering only": 0,
  });
  expect(serial).toMatchObject({ wall: 1800, "speed-up": 1 });
  expect(ordered).toEqual({ ...fleet, delivered: 0, "ordering only": 6 });
});

test("gaps between runs are no wall time, a cancelled wait counts, and skipped work does not", () => {
  const items = [
    { id: "a", prompt: "p" },
    { id: "b", prompt: "p", dependsOn: ["a"] },
    { id: "c", prompt: "p", dependsOn: ["b"] },
  ];
  const reading = read([
    ...task("x1", 1000, 1100),
    open(9000, "x2", { items }),
    { type: "queued", at: 9000, id: "x2/a", cause: "claim" },
    start(9020, "x2/a"),
    settle(9070, "x2/a"),
    { type: "queued", at: 9070, id: "x2/b", cause: "slots" },
    settle(9100, "x2/b", true),
    settle(9100, "x2/c"),
    settle(9100, "x2"),
  ]);
  expect([reading.floor, values(reading)]).toMatchObject([
    undefined,
    { children: 2, work: 150, wall: 200, "critical path": 150, "lost to claim": 20, "lost to slots": 30, delivered: 0 },
  ]);
});

test("work that died does not run on into a later process, and makes floors", () => {
  const reading = read([...task("x1", 0, 0).slice(0, 2), ...task("x2", 5000, 5100)]);
  expect(values(reading)).toMatchObject({ work: 100, wall: 100 });
  expect(reading.floor).toContain("x1 has not settled");
});

test("with no wall time there is no speed-up, even if the clock went back", () => {
  expect(values(read(task("x1", 500, 100)))).toMatchObject({ work: 0, wall: 0, "speed-up": null });
});

test("a journal with nothing to measure, or one that cannot be true, is refused", () => {
  expect(() => read([open(0, "x1", { prompt: "p" })])).toThrow("no child that started");
  expect(() => read([start(0, "x9")])).toThrow(/journal\.jsonl:2 is damaged: .*never opened x9/);
  expect(() => readSessions([scratch()])).toThrow("is no session");
});

test("the command reports a user's torn journal as floors, and never records it", () => {
  const repo = project({ "mine/keep": "" });
  appendFileSync(join(session(task("x1", 0, 70), repo.path("mine")), "journal.jsonl"), '{"crc":');
  expect(repo.run("pawl probe fanout mine")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/mine +≥ 1 +≥ 70 ms .* ~1×.*a floor.*torn record/s),
  });
  expect([repo.run("pawl probe fanout mine --update").code, repo.has("baselines")]).toEqual([2, false]);
});
