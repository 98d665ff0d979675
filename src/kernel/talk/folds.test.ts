import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { agent, calling, refusalOf } from "../../../test/kernel.ts";
import { foldThreshold } from "./folds.ts";

const words = (id, times = 20) => `t${id} ${"word ".repeat(times)}`;
const digests = ({ requests }) => requests.filter(({ purpose }) => purpose === "digest");

async function talked(turns, options) {
  const made = agent(options);
  for (let id = 1; id <= turns; id++) await made.session.send(words(id));
  return made;
}

/** The next request, as the turn of each message. */
async function view({ session, requests }) {
  await session.send("t0");
  return requests
    .at(-1)
    .messages.map(({ note, text }) => note ?? /t\d+/.exec(text)[0])
    .join(" ");
}

test("a fold is due at the lower of 85% of the window and 160,000 tokens", () => {
  expect([100_000, 1_000_000].map(foldThreshold)).toEqual([85_000, 160_000]);
});

test("a fold keeps the first message and the newest, and leaves the transcript alone", async () => {
  const made = await talked(4);
  const before = readFileSync(join(made.dir, "transcript.jsonl"));
  await made.session.compact({ keep: 2 });
  expect(readFileSync(join(made.dir, "transcript.jsonl"))).toEqual(before);
  expect(await view(made.afterDeath({ system: "other" }))).toBe("t1 digest t4 t4 t0");
});

test.each([
  ["a rewind to the boundary", (session) => session.rewind(8), 8],
  ["an edit past it", (session) => session.edit(8, "t9"), 8],
  ["a rewind below it", (session) => session.rewind(7), null],
  ["an edit below it", (session) => session.edit(7, "t9"), null],
  ["an edit that is undone", (session) => [session.edit(0, "t9"), session.edit(0, words(1))], 8],
])("after %s, the fold covers what it should", async (_, change, covered) => {
  const { session, afterDeath } = await talked(4);
  await session.compact({ keep: 2 });
  await session.send(words(5));
  change(session);
  expect([session.snapshot().covered, afterDeath().session.snapshot().covered]).toEqual([covered, covered]);
});

test("a fold of another lineage is not used, though the words are the same", async () => {
  const [one, other] = [await talked(4), await talked(4)];
  await one.session.compact({ keep: 2 });
  copyFileSync(join(one.dir, "folds.jsonl"), join(other.dir, "folds.jsonl"));
  expect(other.afterDeath().session.snapshot().covered).toBe(null);
});

test("a second fold inside the body keeps its coverage, and one past it moves on", async () => {
  const made = await talked(5);
  await made.session.compact({ keep: 6 });
  await made.session.send(words(6));
  await made.session.compact({ keep: 4 });
  expect([made.session.snapshot().covered, await view(made)]).toEqual([10, "t1 digest t5 t5 t6 t6 t0"]);
  await made.session.compact({ keep: 2 });
  expect(made.session.snapshot().covered).toBe(14);
});

test("a fold never parts a call from its results", async () => {
  const { session, requests } = await talked(3);
  await session.send(calling(["write", { path: "a" }], ["write", { path: "b" }]));
  await session.compact({ keep: 2 });
  await session.send("next");
  expect(
    requests
      .at(-1)
      .messages.slice(2, 5)
      .map(({ role }) => role),
  ).toEqual(["assistant", "tool", "tool"]);
});

test.each([
  ["fold.no_cut", 9, "digest"],
  ["fold.not_smaller", 2, words(0, 500)],
  ["fold.empty_digest", 2, " "],
  ["session.invalid_option", 0, "digest"],
])("a fold is refused with %s", async (code, keep, digest) => {
  const { session } = await talked(3, { script: ({ purpose }) => (purpose === "digest" ? digest : "ok") });
  expect([await refusalOf(() => session.compact({ keep })), session.snapshot().covered]).toEqual([code, null]);
});

test("a long talk folds itself inside the window, and gets over one message that is too big for it", async () => {
  const made = await talked(80, { window: 3000 });
  expect(digests(made).length).toBeGreaterThan(1);
  const tokens = ({ messages, tools }) =>
    (messages.map(({ text }) => text).join("") + JSON.stringify(tools)).length / 4;
  expect(Math.max(...made.requests.map(tokens))).toBeLessThan(3000);
  await made.session.send(words(81, 10_000));
  await made.session.send(words(82));
  expect(Math.max(tokens(digests(made).at(-1)), tokens(made.requests.at(-1)))).toBeLessThan(3000);
});

test("the provider's own count brings a fold forward, and a useless digest is not asked for in every round", async () => {
  const usage = { input: 9000, cached: null, output: 1 };
  const script = ({ purpose }) => (purpose === "digest" ? words(0, 2000) : { text: "ok", usage });
  const made = await talked(8, { window: 10_000, script });
  expect(digests(made).length).toBeGreaterThan(0);
  expect(digests(made).length).toBeLessThan(4);
});

test("the host adds the paths and commands that a digest left out, through later folds too", async () => {
  const input = z.object({ line: z.string() });
  const shell = {
    name: "sh",
    description: "",
    input,
    command: ({ line }) => line,
    run: () => Promise.reject("exit 1"),
  };
  const first = agent({ tools: [shell] });
  await first.session.send(
    calling(["write", { path: "a.ts" }], ["write", { path: "data.ts" }], ["sh", { line: "make" }]),
  );
  const script = ({ purpose }) => (purpose === "digest" ? "Changed data.ts." : words(0, 50));
  const { session, requests } = first.afterDeath({ script });
  for (let fold = 0; fold < 2; fold++) {
    for (const id of [1, 2]) await session.send(words(id));
    await session.compact({ keep: 1 });
  }
  await session.send("next");
  expect(requests.at(-1).messages[1].text).toMatch(/\nChanged paths: \["a.ts"\]\nFailed commands: \["make"\]$/);
});

test("recall searches and reads what was folded", async () => {
  const { session, codes } = await talked(4);
  await session.send(calling(["recall", { query: "t2" }]));
  await session.compact({ keep: 1 });
  expect(session.recall("RE: T2").map(({ index }) => index)).toEqual([3]);
  await session.send(calling(["recall", { query: "re: t3" }], ["recall", { index: 2 }], ["recall", { index: 99 }]));
  const results = session
    .snapshot()
    .messages.slice(-4, -1)
    .toSorted((a, b) => a.callId.localeCompare(b.callId));
  expect(codes().toSorted()).toEqual(["ok", "ok", "tool.failed", "tool.not_admitted"]);
  expect(results.slice(0, 2).map(({ text }) => JSON.parse(text))).toMatchObject([[{ index: 5 }], { text: words(2) }]);
});

test("a rewind or an edit outside the transcript is refused, and a stored one is damage", async () => {
  const { session, dir, afterDeath } = await talked(1);
  for (const step of [
    () => session.rewind(3),
    () => session.rewind(-1),
    () => session.edit(2, ""),
    () => session.edit(-1, ""),
  ]) {
    expect(await refusalOf(step)).toBe("transcript.out_of_range");
  }
  writeFileSync(join(dir, "transcript.jsonl"), '{"type":"rewind","length":9}\n', { flag: "a" });
  expect(await refusalOf(afterDeath)).toBe("log.damaged");
});
