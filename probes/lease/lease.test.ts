import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { accountSchema } from "../../src/kernel/lease.ts";
import { Log } from "../../src/kernel/store/log.ts";
import { agent, calling } from "../../test/kernel.ts";
import { scratch } from "../../test/project.ts";
import { tableOf } from "../figures/figure.ts";
import { onRig } from "../figures/rig.ts";
import { readSessions } from "./accounts.ts";
import { runWriters } from "./scenario.ts";

const rowsOf = ({ arms }) => tableOf("", arms).rows.map((row) => row.slice(1).join(" | "));

/** Each hold is `[waited, held, idle]`. */
function logged(dir, ...holds) {
  mkdirSync(dir, { recursive: true });
  const log = new Log(dir, "lease", accountSchema);
  for (const [waited, held, idle] of holds) log.append({ contended: waited > 0, waited, held, idle });
  return log.path;
}

test("the built-in sessions wait as their plan works out to", async () => {
  // Holds of 400, 1400 and 200 ms each end with 200 idle. Waits from 210 and 620 end at the first poll after a release.
  expect(rowsOf(await onRig(undefined, runWriters)).slice(0, 2)).toEqual([
    "4 | 2 (50%) | 1 (25%) | 1600 ms | 2000 ms | 54.76% (3 of 4 holds)",
    "4 | 0 (0%) | 0 (0%) | 0 ms | 2000 ms | 54.76% (3 of 4 holds)",
  ]);
});

test("shares are of holds, one second is not over it, and a hold of no length has no share", () => {
  const root = scratch();
  const file = logged(join(root, "a"), [1000, 1000, 100], [1001, 10, 5], [0, 0, 0]);
  logged(join(root, "b"), [0, 0, 0]);
  expect(rowsOf(readSessions([root, file]))).toEqual([
    "4 | 2 (50%) | 1 (25%) | 2001 ms | 1010 ms | 30% (2 of 4 holds)",
    "3 | 2 (66.67%) | 1 (33.33%) | 2001 ms | 1010 ms | 30% (2 of 3 holds)",
    "1 | 0 (0%) | 0 (0%) | 0 ms | 0 ms | - (0 of 1 hold)",
  ]);
});

test.each([
  ["inside a record", (text) => text.slice(0, -9), [true, true, false]],
  ["to nothing", () => "", [true, true, false]],
  ["nowhere, with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`, [false, false, false]],
])("a log cut %s decides whether its figures and the total are floors", (_, change, floors) => {
  const root = scratch();
  const [file] = ["a", "b"].map((name) => logged(join(root, name), [0, 10, 5], [0, 10, 5]));
  writeFileSync(file, change(readFileSync(file, "utf8")));
  expect(readSessions([root]).arms.map(({ floor }) => floor !== undefined)).toEqual(floors);
});

test("in a truncated log counts are marked as floors, and shares as neither floor nor ceiling", () => {
  const file = logged(scratch(), [5, 10, 5], [0, 10, 5], [0, 10, 5]);
  writeFileSync(file, readFileSync(file, "utf8").slice(0, -9));
  expect(rowsOf(readSessions([file]))).toEqual([
    "≥ 2 | ≥ 1 (~50%) | ≥ 0 (~0%) | ≥ 5 ms | ≥ 20 ms | ~50% (2 of 2 holds)",
  ]);
});

test("a session that is in its first hold has no log yet, and makes the total a floor", async () => {
  const { session, dir, next } = agent();
  const started = next(({ type }) => type === "tool-start");
  void session.send(calling(["write", { path: "a", hang: true }]));
  await started;
  expect(() => readSessions([dir])).toThrow("no hold of the lease is recorded");
  const { arms } = readSessions([dir, logged(scratch(), [0, 10, 5])]);
  expect(arms.map(({ floor }) => floor)).toEqual([`it includes ${dir}`, expect.stringContaining("live"), undefined]);
});
