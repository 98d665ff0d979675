import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { agent, calling, refusalOf } from "../../../test/kernel.ts";
import { fairShare } from "../fair-share.ts";
import { buildGraph } from "../index.ts";

const item = (id, more = {}) => ({ id, prompt: id, readOnly: true, ...more });
const writer = (id, writes, more = {}) => ({ id, prompt: id, writes, ...more });
const becomes =
  (id, state) =>
  ({ node }) =>
    node?.id === id && node.state === state;
const started = (session) => session.records().journal.flatMap(({ type, id }) => (type === "start" ? [id] : []));

test.each([
  ["fleet.cycle", [item("a", { dependsOn: ["b"] }), item("b", { dependsOn: ["a"] })]],
  ["fleet.cycle", [item("a", { dependsOn: ["a"] })]],
  ["fleet.duplicate_id", [item("a"), item("a")]],
  ["fleet.unknown_dependency", [item("a", { dependsOn: ["z"] })]],
  ["fleet.overlap", [writer("a", ["src"]), writer("b", ["./SRC/x.ts"])]],
  ["fleet.overlap", [writer("a"), writer("b", ["docs"])]],
  ["fleet.not_adoptable", [{ id: "a", adopt: "x9" }]],
  ["run.outside_workspace", [writer("a", ["../up"])]],
  ["run.invalid", [item("a", { writes: ["src"] })]],
  ["run.invalid", [item("a", { adopt: "x1" })]],
  ["run.invalid", []],
])("preflight refuses with %s and records nothing", async (code, items) => {
  const { session } = agent();
  expect([await refusalOf(() => session.delegate({ items })), session.records().journal]).toEqual([code, []]);
});

test("writers may share a path when a chain orders them, and a mere prefix is no overlap", async () => {
  const items = [writer("a", ["src"]), item("b", { dependsOn: ["a"] }), writer("c", ["src"], { dependsOn: ["b"] })];
  const { result } = agent().session.delegate({ items: [...items, writer("d", ["src2"])] });
  expect((await result).state).toBe("completed");
});

test("waiters leave by longest chain of dependants, then in order", async () => {
  const { session } = agent({ slots: 1 });
  const items = [item("a"), item("b"), item("c"), item("d", { dependsOn: ["c"] }), item("e", { dependsOn: ["d"] })];
  await session.delegate({ items }).result;
  expect(
    started(session)
      .map((id) => id.at(-1))
      .join(""),
  ).toBe("cdabe");
});

test.each([
  ["slots", { slots: 1, writers: 1 }],
  ["writers", { slots: 2, writers: 1 }],
  ["claim", { slots: 2, writers: 2 }],
])("a wait for %s keeps its cause, and work cancelled there has no child record", async (cause, limits) => {
  const { session, next, afterDeath } = agent(limits);
  session.delegate({ prompt: "hang", writes: ["src"] });
  session.delegate({ prompt: "b", writes: ["src/b"] });
  expect((await next(becomes("x2", "queued"))).node.waited).toBe(cause);
  await next(becomes("x1", "running"));
  expect(afterDeath().states()).toEqual({ x1: "interrupted-during-execution", x2: "interrupted-before-start" });
  await session.cancel("x2");
  expect([session.result("x2").state, session.records().children.some(({ id }) => id === "x2")]).toEqual([
    "cancelled",
    false,
  ]);
});

test("each step is on disk before it is drawn, and the records alone give the same graph", async () => {
  const { session, afterDeath } = agent();
  const seen = [];
  session.subscribe(({ node }) => node && seen.push([node.state, afterDeath().states()[node.id]]));
  await session.delegate({ prompt: "a" }).result;
  expect(seen).toEqual([
    ["pending", "interrupted-before-start"],
    ["running", "interrupted-during-execution"],
    ["completed", "completed"],
  ]);
  const { journal, children } = session.records();
  expect(buildGraph(journal, children, new Set())).toEqual(session.snapshot().graph);
});

test("a fleet skips behind a failure, adopts after a restart, and passes answers on", async () => {
  const first = agent();
  await first.session.delegate({ prompt: "source" }).result;
  const { session, requests } = first.afterDeath();
  const items = [
    item("fail"),
    item("b", { dependsOn: ["fail"] }),
    { id: "c", adopt: "x1" },
    item("d", { dependsOn: ["c"] }),
  ];
  expect(await session.delegate({ items }).result).toMatchObject({
    state: "failed",
    items: [
      { state: "failed", error: "no luck" },
      { state: "skipped", blames: "x2/fail" },
      { state: "adopted", answer: "re: source" },
      { state: "completed" },
    ],
  });
  expect(requests.at(-1).messages[0].text).toBe("d\n\nAnswer of x2/c:\nre: source");
});

test("upstream answers share 8 KiB", async () => {
  const { session, requests } = agent();
  const items = [item("x", { prompt: "é".repeat(9000) }), item("y", { prompt: "y".repeat(9000) }), item("z")];
  await session.delegate({ items: [...items, item("last", { dependsOn: ["x", "y", "z"] })] }).result;
  const answers = requests
    .at(-1)
    .messages[0].text.split(/\n\nAnswer of .*\n/)
    .slice(1);
  expect(answers.map((answer) => Buffer.byteLength(answer))).toEqual([4094, 4093, 5]);
});

test("a fair share fits its budget, and starves no text", () => {
  const texts = fc.array(fc.string({ unit: "grapheme", maxLength: 40 }), { minLength: 1 });
  fc.assert(
    fc.property(texts, fc.nat(300), (given, bytes) => {
      const kept = fairShare(given, bytes);
      const isFair = (text, at) => text === given[at] || Buffer.byteLength(text) > bytes / given.length - 5;
      return (
        Buffer.byteLength(kept.join("")) <= bytes &&
        kept.every((text, at) => given[at].startsWith(text) && isFair(text, at))
      );
    }),
  );
});

test.each([
  [{ readOnly: true }, ["write", { path: "src/a" }], "tool.read_only"],
  [{ writes: ["src"] }, ["write", { path: "src/../docs/a" }], "tool.outside_claim"],
  [{ writes: ["src"] }, ["sh"], "tool.outside_claim"],
  [{}, ["write", { path: "../a" }], "tool.outside_claim"],
  [{}, ["ask", { question: "?" }], "tool.unknown"],
  [{ writes: ["src"] }, ["write", { path: "src/a" }], undefined],
  [{}, ["sh"], undefined],
])("a child granted %j that calls %j gets %s", async (grant, call, code) => {
  const { session, requests } = agent({ tools: [{ name: "sh", description: "", input: z.object({}), run() {} }] });
  await session.delegate({ prompt: calling(call), ...grant }).result;
  expect(requests.at(-1).messages.at(-1).code).toBe(code);
});

test("a skill brings its instructions and model, and an ephemeral one leaves nothing", async () => {
  const skill = { name: "review", description: "", instructions: "Read closely.", readOnly: true, model: "small" };
  const { session, requests, codes } = agent({ skills: [skill, { ...skill, name: "peek", ephemeral: true }] });
  await session.send(calling(["skill", { skill: "peek", prompt: "a" }], ["skill", { skill: "none", prompt: "a" }]));
  expect([codes().toSorted(), session.records().journal]).toEqual([["ok", "run.unknown_skill"], []]);
  await session.delegate({ skill: "review", prompt: "b" }).result;
  expect(requests.at(-1)).toMatchObject({ system: "Read closely.", model: "small", effort: undefined });
  expect(session.snapshot().graph.nodes).toMatchObject([{ kind: "skill", effort: "inherit", parentCall: null }]);
  expect(await refusalOf(() => session.delegate({ prompt: "c", ephemeral: true }))).toBe("run.invalid");
});

test("each run answers to its own owner", async () => {
  const { session, next, states, afterDeath } = agent();
  const caller = new AbortController();
  const headless = session.delegate({ prompt: "hang", readOnly: true }, { signal: caller.signal });
  const front = { items: [item("hang"), item("b", { dependsOn: ["hang"] })] };
  void session.send(
    calling(["task", { prompt: "hang", background: true }], ["fleet", front], ["job", { id: "x2", action: "wait" }]),
  );
  await next(becomes("x3/hang", "running"));
  expect(afterDeath().states().x3).toBe("interrupted-during-execution");
  await session.stop();
  expect(await refusalOf(() => session.cancel("x1"))).toBe("run.caller_owned");
  expect(await refusalOf(() => session.cancel("x9"))).toBe("run.unknown");
  expect(states()).toEqual({
    x1: "running",
    x2: "running",
    x3: "cancelled",
    "x3/hang": "cancelled",
    "x3/b": "cancelled",
  });
  await session.send(calling(["job", { id: "x2", action: "stop" }]));
  expect(states()).toMatchObject({ x1: "running", x2: "cancelled" });
  caller.abort();
  expect((await headless.result).state).toBe("cancelled");
});

test("a restart knows which of a child's effects ran", async () => {
  let died;
  const hasDied = new Promise((resolve) => {
    died = { name: "die", description: "", input: z.object({}), run: () => resolve(made.afterDeath()) };
  });
  const made = agent({ tools: [died] });
  made.session.delegate({ prompt: calling(["write", { path: "a" }], ["die"], ["write", { path: "b" }]) });
  expect((await hasDied).session.unfinishedCalls("x1")).toMatchObject([
    { name: "die", started: true },
    { name: "write", started: false },
  ]);
});

test("a child's usage is published, and a task with no answer is a failed call", async () => {
  const usage = { input: 7, output: 2 };
  const { session, next } = agent({ script: () => ({ text: "done", usage }) });
  const [used] = await Promise.all([next(({ type }) => type === "usage"), session.delegate({ prompt: "p" }).result]);
  expect(used).toMatchObject({ purpose: "child", usage });
  const failing = agent();
  await failing.session.send(calling(["task", { prompt: "fail", readOnly: true }]));
  expect(failing.codes()).toEqual(["run.no_answer"]);
});
