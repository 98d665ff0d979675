import type { Arm, Stage } from "../../harness/arm.ts";
import { markersIn } from "../../harness/script.ts";
import { mustBe } from "../../harness/verdicts.ts";
import { armsOf, edgesOf, FAIL, hold, item, reader, type Fact, type Scene } from "../scene.ts";

function blame(id: string, upstream: string): Fact {
  return [(session) => session.result(id).blames ?? null, upstream];
}

/** Notes the upstream answers in the prompt of each child that was given any. */
function noteDelivered(stage: Stage): void {
  const prompts = stage.requests.map(({ messages }) => markersIn(messages.slice(0, 1)).join(" "));
  stage.after({ delivered: prompts.filter((markers) => markers.includes("r:")) });
}

/** `c` depends on `a` and `b`, which end in the given order. */
function behindTwo(name: string, premise: string, order: string[], fail: boolean): Scene {
  return {
    name,
    premise,
    start(session) {
      const upstream = ["a", "b"].map((id) => item(id, { wait: id, fail }));
      session.delegate({ items: [...upstream, { ...item("c"), dependsOn: ["a", "b"] }] });
    },
    reaches: { x1: "running", "x1/a": "running", "x1/b": "running", "x1/c": "pending" },
    async act(_, stage) {
      for (const gate of order) {
        stage.release(gate);
        await stage.settled();
      }
      noteDelivered(stage);
    },
    ...(fail && {
      leaves: { x1: "failed", "x1/a": "failed", "x1/b": "failed", "x1/c": "skipped" },
      unstarted: ["x1/c"],
      facts: { blames: blame("x1/c", `x1/${order[0]}`) },
    }),
  };
}

const SCENES: Scene[] = [
  {
    name: "terminal-adopted",
    premise: "an item adopted a finished child's answer, and passed it on",
    async start(session) {
      await session.delegate(reader("source")).result;
      session.delegate({
        items: [
          { id: "a", adopt: "x1" },
          { ...item("b"), dependsOn: ["a"] },
        ],
      });
    },
    reaches: { x1: "completed", x2: "completed", "x2/a": "adopted", "x2/b": "completed" },
    act: (_, stage) => noteDelivered(stage),
    unstarted: ["x2/a"],
    facts: {
      source: [(session) => edgesOf(session, "adopt"), ["x1 adopt x2/a"]],
      answer: [(session) => session.result("x2/a").answer?.slice(0, 10) ?? null, "[r:source]"],
    },
    rows: { delivered: mustBe(["p:b r:source"]) },
  },
  {
    name: "terminal-skipped-dep",
    premise: "two items in a chain were skipped behind a failure",
    start: (session) =>
      session.delegate({
        items: [item("a", FAIL), { ...item("b"), dependsOn: ["a"] }, { ...item("c"), dependsOn: ["b"] }],
      }),
    reaches: { x1: "failed", "x1/a": "failed", "x1/b": "skipped", "x1/c": "skipped" },
    unstarted: ["x1/b", "x1/c"],
    facts: { "b blames": blame("x1/b", "x1/a"), "c blames": blame("x1/c", "x1/b") },
  },
  {
    name: "terminal-cancelled",
    premise: "a fleet is cancelled with a running, a queued and a pending item",
    options: { slots: 1 },
    start: (session) => session.delegate({ items: [item("a", hold()), item("b"), { ...item("c"), dependsOn: ["a"] }] }),
    reaches: { x1: "running", "x1/a": "running", "x1/b": "queued", "x1/c": "pending" },
    act: (session) => session.cancel("x1"),
    leaves: { x1: "cancelled", "x1/a": "cancelled", "x1/b": "cancelled", "x1/c": "cancelled" },
    unstarted: ["x1/b", "x1/c"],
  },
  {
    name: "terminal-context",
    premise: "one dependant was given an upstream's answer, and one only waited for it",
    start: (session) =>
      session.delegate({
        items: [item("a"), { ...item("b"), dependsOn: ["a"] }, { ...item("c"), dependsOn: ["a"], context: false }],
      }),
    reaches: { x1: "completed", "x1/a": "completed", "x1/b": "completed", "x1/c": "completed" },
    act: (_, stage) => noteDelivered(stage),
    facts: { context: [(session) => edgesOf(session, "context"), ["x1/a context x1/b"]] },
    rows: { delivered: mustBe(["p:b r:a"]) },
  },
  {
    name: "child-terminal",
    premise: "three children end in three ways while their fleet goes on",
    start: (session) => session.delegate({ items: [item("a"), item("b", FAIL), item("c", hold()), item("d", hold())] }),
    reaches: { x1: "running", "x1/a": "completed", "x1/b": "failed", "x1/c": "running", "x1/d": "running" },
    act: (session) => session.cancel("x1/c"),
    leaves: { "x1/c": "cancelled" },
    facts: {
      outcomes: [
        (session) =>
          session
            .records()
            .children.flatMap((each) => (each.type === "outcome" ? [each.outcome.state] : []))
            .toSorted(),
        ["cancelled", "completed", "failed"],
      ],
      error: [(session) => session.result("x1/b").error ?? null, "the model failed, as scripted"],
    },
  },
  behindTwo("derive-skip-both", "both upstreams of an item fail, in the order listed", ["a", "b"], true),
  behindTwo("derive-skip-flip", "both upstreams of an item fail, in the other order", ["b", "a"], true),
  {
    ...behindTwo("derive-answered", "both upstreams of an item answer", ["b", "a"], false),
    leaves: { x1: "completed", "x1/a": "completed", "x1/b": "completed", "x1/c": "completed" },
    facts: { context: [(session) => edgesOf(session, "context"), ["x1/a context x1/c", "x1/b context x1/c"]] },
    rows: { delivered: mustBe(["p:c r:a r:b"]) },
  },
];

/** Whether each ending, with its source or its cause, can be derived again. */
export function endingArms(): Arm[] {
  return armsOf("endings", SCENES);
}
