import type { Session } from "../../../src/kernel/index.ts";
import type { Arm } from "../../harness/arm.ts";
import { prompt } from "../../harness/script.ts";
import { mustBe } from "../../harness/verdicts.ts";
import { armsOf, callInTurn, edgesOf, FAIL, hold, item, reader, type Scene } from "../scene.ts";
import { write } from "../turns.ts";

/** A fleet with an item in most states, when there is one slot. */
export const MIXED = {
  items: [
    item("done"),
    item("broken", FAIL),
    { ...item("skipped"), dependsOn: ["broken"] },
    { ...item("live", hold()), dependsOn: ["done"] },
    { ...item("next"), dependsOn: ["live"] },
    item("waiting"),
  ],
};

export const MIXED_STATES = {
  x1: "running",
  "x1/done": "completed",
  "x1/broken": "failed",
  "x1/skipped": "skipped",
  "x1/live": "running",
  "x1/next": "pending",
  "x1/waiting": "queued",
} as const;

const nodes = (session: Session) => session.snapshot().graph.nodes;

const completed: Scene = {
  name: "graph-completed",
  premise: "a fleet that the model asked for has finished",
  start(session) {
    const writer = { id: "b", prompt: prompt("b", { calls: [write("src/b")] }), writes: ["src"], dependsOn: ["a"] };
    callInTurn(session, "fleet", { items: [item("a"), writer] });
  },
  reaches: { x1: "completed", "x1/a": "completed", "x1/b": "completed" },
  facts: {
    edges: [
      edgesOf,
      ["call-turn-0-0 spawn x1", "x1 spawn x1/a", "x1 spawn x1/b", "x1/a depends x1/b", "x1/a context x1/b"],
    ],
    grants: [(session) => nodes(session).map(({ grant }) => [...grant]), [[], [], ["src"]]],
    "lease holds": [(session) => session.records().leases.length, 1],
  },
};

const running: Scene = {
  name: "graph-running",
  premise: "an item has just been drawn as running",
  start(session, _, dieNow) {
    const drawn: Scene["reaches"] = {};
    session.subscribe((event) => {
      if (event.type !== "node") return;
      drawn[event.node.id] = event.node.state;
      if (drawn["x1/a"] === "running") dieNow(drawn);
    });
    session.delegate({ items: [item("a", hold()), { ...item("b"), dependsOn: ["a"] }] });
  },
  reaches: { x1: "running", "x1/a": "running", "x1/b": "pending" },
  unstarted: ["x1/b"],
  facts: { edges: [edgesOf, ["x1 spawn x1/a", "x1 spawn x1/b", "x1/a depends x1/b"]] },
};

const mixed: Scene = {
  name: "graph-mixed",
  premise: "a fleet has finished, failed, skipped, running, queued and pending items",
  options: { slots: 1 },
  start: (session) => void session.delegate(MIXED),
  reaches: MIXED_STATES,
  unstarted: ["x1/skipped", "x1/next", "x1/waiting"],
  facts: {
    dependencies: [
      (session) => edgesOf(session, "depends"),
      ["x1/broken depends x1/skipped", "x1/done depends x1/live", "x1/live depends x1/next"],
    ],
  },
};

const activeStore: Scene = {
  name: "fleet-active-store",
  premise: "a fleet is still active, with one answer given and one child inside a write",
  start(session) {
    const writer = { id: "b", prompt: prompt("b", { calls: [write("b", "forever"), write("c")] }) };
    session.delegate({ items: [item("a"), writer] });
  },
  reaches: { x1: "running", "x1/a": "completed", "x1/b": "running" },
  facts: {
    answer: [(session) => session.result("x1/a").answer?.slice(0, 5) ?? null, "[r:a]"],
    "calls started": [(session) => session.unfinishedCalls("x1/b").map(({ started }) => started), [true, false]],
  },
};

const identity: Scene = {
  name: "identity-semantics",
  premise: "one item named a model and an effort, one inherited them, and one ran no model",
  async start(session, stage) {
    await session.delegate(reader("source")).result;
    const named = { ...item("named"), model: "large", effort: "high" };
    await session.delegate({ items: [named, item("plain"), { id: "copy", adopt: "x1" }] }).result;
    stage.after({ "models asked": stage.requests.map(({ model = "own", effort = "own" }) => `${model}/${effort}`) });
  },
  reaches: { x1: "completed", x2: "completed", "x2/named": "completed", "x2/plain": "completed", "x2/copy": "adopted" },
  unstarted: ["x2/copy"],
  facts: {
    models: [(session) => nodes(session).map(({ model }) => model), ["inherit", null, "large", "inherit", null]],
    efforts: [(session) => nodes(session).map(({ effort }) => effort), ["inherit", null, "high", "inherit", null]],
  },
  rows: { "models asked": mustBe(["own/own", "large/high", "own/own"]) },
};

/** Whether the graph is rebuilt exactly, with no ghost. */
export function graphArms(): Arm[] {
  return armsOf("graph", [completed, running, mixed, activeStore, identity]);
}
