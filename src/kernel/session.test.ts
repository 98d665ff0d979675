import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { agent, calling, refusalOf } from "../../test/kernel.ts";
import { applyEvent, defineTool } from "./index.ts";

const tool = (name, more = {}) =>
  defineTool({ name, description: name, input: z.object({}), readOnly: true, run: () => name, ...more });
const names = ({ tools }) => tools.map(({ name }) => name);
const ASK = ["ask", { question: "May I?" }];
const write = (path, hang) => ["write", { path, hang }];
const startsTool = ({ type }) => type === "tool-start";

describe("a turn", () => {
  test("runs its calls, and is there after a death", async () => {
    const { session, written, afterDeath } = agent();
    expect(await session.send(calling(write("a")))).toEqual({ status: "done", text: "done" });
    expect(written).toEqual(["a"]);
    const next = afterDeath();
    expect(next.session.snapshot()).toEqual(session.snapshot());
    expect([next.requests, next.session.watermark().seq]).toEqual([[], 0]);
    expect(await refusalOf(() => next.session.resume())).toBe("turn.nothing_to_resume");
  });

  test("that a death cut is interrupted, and resuming it runs no call again", async () => {
    const { session, next, afterDeath } = agent();
    void session.send(calling(write("a", true), write("b")));
    await next(startsTool);
    const later = afterDeath();
    expect([session.snapshot().turn, later.session.snapshot().turn]).toEqual(["running", "interrupted"]);
    expect(later.session.unfinishedCalls().map(({ started }) => started)).toEqual([true, false]);
    await later.session.resume();
    expect(later.requests[0].messages.slice(2).map(({ code }) => code)).toEqual([
      "tool.interrupted",
      "tool.not_started",
    ]);
    expect([later.written, later.codes()]).toEqual([[], []]);
  });

  test("that is stopped ends its tool and starts no other, and is the only thing under way", async () => {
    const { session, next, codes, written } = agent();
    const turn = session.send(calling(write("a", true), write("b")));
    await next(startsTool);
    for (const step of [() => session.send("b"), () => session.rewind(0), () => session.compact()]) {
      expect(await refusalOf(step)).toBe("session.busy");
    }
    await session.stop();
    expect([await turn, written]).toEqual([{ status: "stopped" }, ["a"]]);
    expect(codes()).toEqual(["tool.cancelled", "tool.not_started"]);
  });

  test("that fails or never ends rejects, and is not called interrupted", async () => {
    const { session, afterDeath } = agent();
    await expect(session.send("fail")).rejects.toThrow("no luck");
    expect(afterDeath().session.snapshot().turn).toBe("idle");
    const twins = [0, 1].map(() => ({ id: "same", name: "none" }));
    const endless = agent({ maxRounds: 2, script: () => ({ calls: twins }) });
    expect(await refusalOf(() => endless.session.send("go"))).toBe("turn.too_many_rounds");
    expect(new Set(endless.session.snapshot().messages[1].calls.map(({ id }) => id)).size).toBe(2);
  });

  test("runs readers side by side and writers alone", async () => {
    const log = [];
    const run = async (_, { callId }) => {
      log.push(`+${callId.at(-1)}`);
      await new Promise(setImmediate);
      log.push(`-${callId.at(-1)}`);
    };
    const { session } = agent({ tools: [tool("r", { run }), tool("w", { run, readOnly: false })] });
    await session.send(calling(["r"], ["r"], ["w"], ["r"]));
    expect(log.join(" ")).toBe("+0 +1 -0 -1 +2 -2 +3 -3");
  });
});

describe("tools", () => {
  const tools = [
    tool("deploy", { admit: ({ prompt }) => prompt.includes("ship") }),
    tool("rare", { hidden: true }),
    tool("broken", { run: () => Promise.reject(new Error("jammed")) }),
  ];

  test("are listed stable first, so a contextual one leaves the prefix alone", async () => {
    const { session, requests } = agent({ tools });
    for (const text of ["hello", "ship it"]) await session.send(text);
    expect(names(requests[0])).toEqual([
      "use_capability",
      "ask",
      "set_tasks",
      "task",
      "fleet",
      "job",
      "write",
      "broken",
    ]);
    expect(requests[1].tools.slice(0, -1)).toEqual(requests[0].tools);
    expect(names(requests[1]).at(-1)).toBe("deploy");
  });

  test.each([
    [["nope"], "tool.unknown", "nope"],
    [["rare"], "tool.hidden", "use_capability"],
    [["deploy"], "tool.not_admitted", "deploy"],
    [["write", { path: 1 }], "tool.invalid_input", "path"],
    [["broken"], "tool.failed", "jammed"],
    [["use_capability", { name: "write" }], "tool.unknown", "write"],
    [["use_capability", { name: "rare" }], "ok", "rare"],
    [["use_capability"], "ok", '"name":"rare"'],
  ])("answer %j with %s", async (call, code, words) => {
    const { session, codes } = agent({ tools });
    await session.send(calling(call));
    expect([codes(), session.snapshot().messages[2].text]).toEqual([[code], expect.stringContaining(words)]);
  });

  test("may not share a name, and limits must be counts", async () => {
    expect(await refusalOf(() => agent({ tools: [tool("ask")] }))).toBe("tool.duplicate_name");
    for (const bad of [{ slots: 0 }, { dir: "" }])
      expect(await refusalOf(() => agent(bad))).toBe("session.invalid_option");
  });
});

describe("a question", () => {
  const states = (session) => session.snapshot().questions.map(({ state }) => state);

  test("is on disk when it is shown, can be answered at once, and holds back later calls for good", async () => {
    const { session, written, codes, afterDeath } = agent();
    let onDisk, answered;
    session.subscribe(({ question }) => {
      if (question?.state !== "open") return;
      onDisk = states(afterDeath().session);
      answered = session.answer(question.id, "yes");
    });
    expect(await session.send(calling(write("a"), ASK, write("b")))).toMatchObject({ status: "asked" });
    expect([await answered, onDisk]).toEqual([{ status: "done", text: "done" }, ["interrupted"]]);
    expect([written, codes()]).toEqual([["a"], ["ok", "question.held", "ok"]]);
  });

  test("that is malformed still holds back the calls after it", async () => {
    const { session, written, codes } = agent();
    await session.send(calling(["ask", {}], write("b")));
    expect([written, codes()]).toEqual([[], ["question.held", "tool.invalid_input"]]);
  });

  test.each([
    ["resolved", (session) => session.answer("q1", "yes")],
    ["cancelled", (session) => session.stop()],
    ["superseded", (session) => session.send("something else")],
    ["superseded", (session) => session.rewind(1)],
  ])("keeps its first ending: %s", async (ending, end) => {
    const { session, afterDeath } = agent();
    await session.send(calling(ASK));
    expect(await refusalOf(() => session.resume())).toBe("session.busy");
    await end(session);
    expect(await refusalOf(() => session.answer("q1", "late"))).toBe("question.ended");
    expect(await refusalOf(() => session.answer("q2", "what"))).toBe("question.unknown");
    expect(states(afterDeath().session)).toEqual([ending]);
  });

  test("that a death interrupted is noticed until a turn receives the notice", async () => {
    const first = agent();
    await first.session.send(calling(ASK, write("b")));
    const { session, requests, written } = first.afterDeath();
    expect(await refusalOf(() => session.answer("q1", "yes"))).toBe("question.interrupted");
    await session.send("fail").catch(() => {});
    for (const text of ["yes", "more"]) await session.send(text);
    expect(requests.map(({ messages }) => messages.filter(({ note }) => note === "question").length)).toEqual([
      1, 1, 0,
    ]);
    expect([states(session), written]).toEqual([["superseded"], []]);
  });
});

describe("the plan", () => {
  const step = (id, status = "pending") => ({ id, text: "work", status });

  test("survives, and is noted last exactly when the history does not show it", async () => {
    const first = agent({ system: "Be kind." });
    first.session.setGoal("ship");
    await first.session.send(calling(["set_tasks", { tasks: [step("s1")] }]));
    const { session, requests } = first.afterDeath();
    await session.send("visible");
    session.rewind(0);
    await session.send("hidden");
    expect(requests.map(({ messages }) => messages.at(-1).note)).toEqual([undefined, "tasks"]);
    expect(requests[1]).toMatchObject({
      system: "Be kind.\n\nGoal: ship",
      messages: [{}, { text: expect.stringContaining("s1") }],
    });
    expect(session.snapshot().messages).toHaveLength(2);
  });

  test("may not drop the step in progress, nor repeat an id", async () => {
    const { session } = agent();
    session.setTasks([step("a", "in_progress")]);
    expect(await refusalOf(() => session.setTasks([step("b")]))).toBe("tasks.drops_active");
    expect(await refusalOf(() => session.setTasks([step("a"), step("a")]))).toBe("tasks.duplicate_id");
  });
});

describe("events", () => {
  const STEPS = [
    (session) => session.send("hello ".repeat(20)),
    (session) => session.send(calling(ASK)),
    (session) =>
      session.send(
        calling([
          "fleet",
          {
            items: [
              { id: "a", prompt: "a" },
              { id: "b", prompt: "b", dependsOn: ["a"] },
            ],
          },
        ]),
      ),
    (session) => session.stop(),
    (session) => session.compact({ keep: 1 }),
    (session) => session.rewind(2),
    (session) => session.edit(0, "edited"),
    (session) => session.setGoal("goal"),
  ];

  test("after a watermark bring any later snapshot up to date, and a restart shows the same", async () => {
    const steps = fc.array(fc.nat(STEPS.length - 1), { maxLength: 5 });
    const property = fc.asyncProperty(steps, steps, async (before, after) => {
      const { session, afterDeath } = agent();
      const watermark = session.watermark();
      for (const at of before) await refusalOf(() => STEPS[at](session));
      const picture = session.snapshot();
      session.subscribe((event) => applyEvent(picture, event), watermark);
      for (const at of after) await refusalOf(() => STEPS[at](session));
      expect(picture).toEqual(session.snapshot());
      await session.close();
      expect(afterDeath().session.snapshot()).toEqual(picture);
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test("of another opening are refused, and a listener that throws stops nothing", async () => {
    const { session, afterDeath } = agent();
    expect(await refusalOf(() => afterDeath().session.subscribe(() => {}, session.watermark()))).toBe("events.gap");
    const warned = new Promise((resolve) => process.once("warning", resolve));
    const unsubscribe = session.subscribe(() => {
      unsubscribe();
      throw new Error("bad listener");
    });
    expect((await session.send("hello")).status).toBe("done");
    expect((await warned).message).toContain("bad listener");
  });
});

test("the lease is taken at the first write, kept until the last run ends, and accounted for", async () => {
  let clock = 0;
  const now = () => clock;
  const first = agent({ now });
  const second = agent({ now, workspace: first.workspace });
  const job = first.session.delegate({ prompt: "hang", readOnly: true });
  await first.session.send("no write");
  expect(existsSync(join(first.workspace, ".agent-lease"))).toBe(false);
  await first.session.send(calling(write("a")));
  clock = 10;
  await first.session.send(calling(write("b")));

  const waitForLease = async () => {
    const turn = second.session.send(calling(write("c")));
    await second.next(({ message }) => message?.calls);
    await new Promise(setImmediate);
    return { turn };
  };
  await waitForLease();
  await second.session.stop();
  const { turn } = await waitForLease();
  expect([second.written, second.codes()]).toEqual([[], ["tool.not_started"]]);
  clock = 100;
  await first.session.cancel(job.id);
  await turn;
  expect(first.afterDeath().session.records().leases).toEqual([{ contended: false, waited: 0, held: 100, idle: 90 }]);
  expect(second.session.records().leases).toEqual([{ contended: true, waited: 90, held: 0, idle: 0 }]);
});
