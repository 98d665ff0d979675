import { expect, test } from "vitest";
import * as z from "zod";
import { agent, calling, refusalOf, untilAborted } from "../../test/kernel.ts";
import { project } from "../../test/project.ts";
import { KernelError } from "./index.ts";

const tool = (name, run, more = {}) => ({ name, description: name, input: z.looseObject({}), run, ...more });
const textsOf = ({ messages }) => messages.map(({ text }) => text).join("\n");
const fail = () => Promise.reject(new Error("exit 1"));

test("a digest keeps the newest failed commands that fit, so requests stay inside the window", async () => {
  const failing = tool("sh", fail, { readOnly: true, command: ({ n }) => `run ${n} ${"x".repeat(300)}` });
  const { session, requests } = agent({ tools: [failing], window: 6000 });
  for (let n = 0; n < 120; n++) await session.send(calling(["sh", { n, pad: "y".repeat(200) }]));
  expect(Math.max(...requests.map((request) => textsOf(request).length))).toBeLessThan(6000 * 4);
  expect(requests.at(-1).messages[1].text).toMatch(/Failed commands: \["run [1-9]\d+ /);
});

test("a request that the provider refuses as too long is folded and sent again", async () => {
  const script = (request) => {
    if (textsOf(request).length > 20_000) throw new KernelError("provider.too_long", "too long");
    return "ok";
  };
  const { session } = agent({ script, window: 10_000 });
  for (let turn = 0; turn < 8; turn++) expect((await session.send("9f".repeat(2000))).text).toBe("ok");
  expect(session.snapshot().covered).not.toBeNull();
});

test("a digest names the paths of a child, and of a write that threw", async () => {
  const { session, requests } = agent({ tools: [tool("half", fail, { paths: () => ["half.ts"] })] });
  await session.send(calling(["half", {}], ["task", { prompt: calling(["write", { path: "child.ts" }]) }]));
  await session.send("more");
  await session.compact({ keep: 1 });
  await session.send("again");
  expect(textsOf(requests.at(-1))).toContain('Changed paths: ["half.ts","child.ts"]');
});

test("a stop at a tool's start keeps it from running", async () => {
  const { session, written } = agent();
  session.subscribe((event) => event.type === "tool-start" && void session.stop());
  expect([await session.send(calling(["write", { path: "a" }])), written]).toEqual([{ status: "stopped" }, []]);
});

test("a read waits for a child that writes before it, and an object that it returns is JSON", async () => {
  const { session, written } = agent({ tools: [tool("read", () => ({ written }), { readOnly: true })] });
  await session.send(calling(["task", { prompt: calling(["write", { path: "a" }]) }], ["read", {}]));
  expect(session.snapshot().messages.find(({ name }) => name === "read").text).toBe('{"written":["a"]}');
});

test("git clean does not take the lease away", async () => {
  const repo = project();
  let cleaned;
  const isCleaned = new Promise((resolve) => (cleaned = resolve));
  const clean = tool("clean", (_, { signal }) => (cleaned(repo.git("clean", "-fdx")), untilAborted(signal)));
  const [first, second] = [agent({ workspace: repo.root, tools: [clean] }), agent({ workspace: repo.root })];
  void first.session.send(calling(["clean", {}]));
  await isCleaned;
  const turn = second.session.send(calling(["write", { path: "a" }]));
  await new Promise(setImmediate);
  expect(second.written).toEqual([]);
  await first.session.stop();
  expect([(await turn).status, second.written]).toEqual(["done", ["a"]]);
});

test("a refused send leaves the question open", async () => {
  const { session } = agent();
  await session.send(calling(["ask", { question: "May I?" }]));
  expect([await refusalOf(() => session.send()), session.snapshot().turn]).toEqual(["log.invalid_record", "asking"]);
});

test("a later narrow writer does not overtake a wide one", async () => {
  const { session, next, states } = agent();
  session.delegate({ prompt: "hang", writes: ["a"] });
  session.delegate({ prompt: "hang" });
  session.delegate({ prompt: "hang", writes: ["b"] });
  await next(({ node }) => node?.state === "running");
  await new Promise(setImmediate);
  expect(states()).toEqual({ x1: "running", x2: "queued", x3: "queued" });
});

test("a schema with a date works, and a glob is no write path", async () => {
  const { session } = agent({ tools: [tool("when", () => "", { input: z.object({ at: z.coerce.date() }) })] });
  expect((await session.send("hi")).status).toBe("done");
  expect(await refusalOf(() => session.delegate({ prompt: "a", writes: ["src/**"] }))).toBe("run.invalid");
});
