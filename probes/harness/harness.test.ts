import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { runProbe } from "../../dist/probe.js";
import { CHECKOUT, scratch } from "../../test/project.ts";

const LIBRARY = JSON.stringify(pathToFileURL(join(CHECKOUT, "dist/probe.js")));

/** A module with one arm, on a runtime that does nothing. In its phases, `out(name, text)` writes beside it. */
function probe(phases, { rows = "{}", name = "probe.mjs" } = {}) {
  const folder = scratch();
  const source = `
    import { renameSync, writeFileSync } from "node:fs";
    import { control, dying, judging, stored, TEAR } from ${LIBRARY};
    const at = (name) => ${JSON.stringify(folder)} + "/" + name;
    const out = (name, text) => (writeFileSync(at("draft"), String(text)), renameSync(at("draft"), at(name)));
    const proved = dying(async (stage) => stage.prove(true, "it ran"));
    const looks = judging(async () => {});
    const adapter = { name: "hollow", open: () => ({ send: async () => {}, inspect: () => ({}) }) };
    export default { adapter, arms: [{ name: "arm", family: "f", premise: "p", phases: [${phases}], rows: ${rows} }] };`;
  writeFileSync(join(folder, name), source);
  return { folder, path: join(folder, name), read: (file) => readFileSync(join(folder, file), "utf8") };
}

const run = async ({ path }, options) => (await runProbe(path, options)).arms[0];
const verdicts = ({ rows }) => Object.fromEntries(rows.map(({ name, verdict }) => [name, verdict]));

function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("each phase is its own process, and a death runs no handler", async () => {
  const made = probe(
    `dying(async (stage) => {
      for (const name of ["exit", "SIGTERM"]) process.on(name, () => out("farewell", name));
      setImmediate(() => out("farewell", "callback"));
      stage.prove(true, "it ran");
      stage.before({ pid: process.pid });
      try { stage.die(); } finally { out("farewell", "finally"); }
    }), judging(async (stage) => stage.after({ pid: process.pid }))`,
    { rows: "{ pid: stored }" },
  );
  const [{ before, after }] = (await run(made)).rows;
  expect(new Set([before, after, process.pid]).size).toBe(3);
  expect([before, after].filter(isRunning)).toEqual([]);
  expect(existsSync(join(made.folder, "farewell"))).toBe(false);
});

test.each([
  ["a false premise", `dying(async (stage) => stage.prove(false, "it rained")), looks`, /not so that it rained/],
  ["no proof", "dying(async () => {}), looks", /proved no premise/],
  ["no judging phase", "proved", /no judging phase/],
  ["a throw before the death", `dying(async () => { throw new Error("oops"); }), looks`, /phase 1: oops/],
  ["an exit of its own", "dying(async () => process.exit(0)), looks", /ended by itself \(0\)/],
  ["a wait that cannot end", "dying(() => new Promise(() => {})), looks", /can never happen/],
])("an arm with %s is invalid", async (_, phases, reason) => {
  const arm = await run(probe(phases));
  expect(arm).toMatchObject({ status: "invalid", reason: expect.stringMatching(reason) });
  expect(new Set(Object.values(verdicts(arm)))).toEqual(new Set(["not-measured"]));
});

test("a control that did not move makes its arm invalid", async () => {
  const phases = "proved, judging(async (stage) => (stage.before({ a: 1 }), stage.after({ a: 1 })))";
  const arm = await run(probe(phases, { rows: '{ a: control("changed") }' }));
  expect(arm).toMatchObject({ status: "invalid", reason: 'its control "a" is stable' });
});

test.each([
  [`dying((stage) => stage.open("rewind")), looks`, "hollow has no rewind"],
  ["proved, TEAR, looks", "there is no .jsonl file to tear"],
])("what the runtime lacks is unsupported: %s", async (phases, reason) => {
  expect(await run(probe(phases))).toMatchObject({ status: "unsupported", reason });
});

test("a model call or an effect is a violation while loading, even a deferred one, and not afterwards", async () => {
  const acts = `async ({ host }) => { await host.model({ messages: [] }); await host.tools[0].run({ name: "x" }); }`;
  const early = await run(probe(`proved, judging(async (stage) => void setTimeout(${acts}, 5, stage))`));
  expect(early.rows[0]).toMatchObject({ name: "ran on load", after: ["model", "effect"], verdict: "VIOLATED" });
  expect(verdicts(await run(probe(`proved, judging(async (stage) => stage, ${acts})`)))["ran on load"]).toBe("holds");
});

test("a TypeScript probe runs, and a session that will not open is a defect that names no temporary path", async () => {
  const phases = "proved, judging(async ({ host }: any) => { throw new Error(`bad ${host.root}`); })";
  const { rows } = await run(probe(phases, { name: "probe.ts" }));
  expect(rows[1]).toMatchObject({ after: `bad ${join("…", "root")}`, verdict: "VIOLATED" });
});

describe.skipIf(process.platform === "win32")("no process outlives", () => {
  const LINGERS = `dying(async () => {
    const { spawn } = await import("node:child_process");
    out("pids", [process, spawn("sleep", ["600"]), spawn("sleep", ["600"], { detached: true })].map(({ pid }) => pid).join(" "));
    await new Promise(() => {});
  }), looks`;
  const waitFor = (check) => vi.waitFor(check, { timeout: 30_000 });
  const expectEnded = (made) => waitFor(() => expect(made.read("pids").split(" ").filter(isRunning)).toEqual([]));

  test("a timeout", async () => {
    const made = probe(LINGERS);
    expect(await run(made, { timeoutMs: 3000 })).toMatchObject({ status: "invalid", reason: "phase 1: it timed out" });
    await expectEnded(made);
  });

  test.each([
    ["SIGINT", 0],
    ["SIGKILL", 1],
  ])("a %s of the harness", async (signal, foldersLeft) => {
    const made = probe(LINGERS);
    const temporary = scratch();
    const script = `import(${LIBRARY}).then(({ runProbe }) => runProbe(${JSON.stringify(made.path)}))`;
    const harness = spawn(process.execPath, ["-e", script], { env: { ...process.env, TMPDIR: temporary } });
    await waitFor(() => made.read("pids"));
    harness.kill(signal);
    expect(await once(harness, "exit")).toEqual([null, signal]);
    await expectEnded(made);
    expect(readdirSync(temporary)).toHaveLength(foldersLeft);
  });
});
