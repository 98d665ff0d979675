import type { Session } from "../../../src/kernel/index.ts";
import type { Arm } from "../../harness/arm.ts";
import { prompt } from "../../harness/script.ts";
import { mustBe } from "../../harness/verdicts.ts";
import { armsOf, callInTurn, hold, item, reader, type Scene } from "../scene.ts";
import { look } from "../turns.ts";

/** A move that stays inside a tool, at a gate with the given name. */
const inTool = (name: string) => ({ calls: [look(name, name)] });
const fleet = (name: string) => ({ items: [item("a", inTool(`${name}-a`)), item("b", inTool(`${name}-b`))] });

function fleetStates(id: string, state: "running" | "cancelled"): Scene["reaches"] {
  return { [id]: state, [`${id}/a`]: state, [`${id}/b`]: state };
}

/** A scene in which `stop` must end exactly the tools and model calls at the gates in `ends`. */
function stopping(scene: Scene, stop: (session: Session) => Promise<unknown>, ends: string[]): Scene {
  return {
    ...scene,
    async act(session, stage) {
      await stop(session);
      await stage.settled();
      stage.after({ ended: stage.aborted.toSorted() });
    },
    rows: { ended: mustBe(ends) },
  };
}

/** One turn starts the job `x1`, and then makes a second call and waits for it. */
function jobThen(name: string, input: unknown): Scene["start"] {
  return (session) => callInTurn(session, "fleet", { ...fleet("job"), background: true }, { calls: [{ name, input }] });
}

const ordinary: Scene = {
  name: "cancel-ordinary-tool",
  premise: "a turn is stopped inside a tool, beside a run that the host started",
  start(session) {
    session.delegate(reader("other", inTool("other")));
    void session.send(prompt("turn", inTool("tool")));
  },
  reaches: { x1: "running" },
  facts: {
    turn: [(session) => session.snapshot().turn, "idle"],
    results: [
      (session) => session.snapshot().messages.flatMap((each) => (each.role === "tool" ? [each.code ?? "ok"] : [])),
      ["tool.cancelled"],
    ],
  },
};

const handoff: Scene = {
  name: "cancel-background-handoff",
  premise: "a turn is stopped after it handed a task to the background",
  start: (session) => callInTurn(session, "task", { ...reader("job", inTool("job")), background: true }, hold("turn")),
  reaches: { x1: "running" },
};

const headless: Scene = {
  name: "cancel-headless-owner",
  premise: "the session tries to end a run that a caller owns",
  start(session) {
    session.delegate(reader("headless", inTool("headless")), { signal: new AbortController().signal });
    void session.send(prompt("turn", hold("turn")));
  },
  reaches: { x1: "running" },
};

const twoFleets = { ...fleetStates("x1", "running"), ...fleetStates("x2", "running") };

const foreground: Scene = {
  name: "lineage-foreground-cancel",
  premise: "a turn is stopped with one fleet in the foreground and one in the background",
  start: jobThen("fleet", fleet("front")),
  reaches: twoFleets,
  leaves: fleetStates("x2", "cancelled"),
};

const background: Scene = {
  name: "lineage-background-cancel",
  premise: "a turn is stopped while it waits for its background fleet",
  start: jobThen("job", { id: "x1", action: "wait" }),
  reaches: fleetStates("x1", "running"),
  facts: { turn: [(session) => session.snapshot().turn, "idle"] },
};

const kill: Scene = {
  name: "lineage-job-kill",
  premise: "a background fleet is stopped while its turn has another in the foreground",
  start: jobThen("fleet", fleet("front")),
  reaches: twoFleets,
  leaves: fleetStates("x1", "cancelled"),
};

/** That a stop ends its own descendants and no others. */
export function stopArms(): Arm[] {
  const stopTurn = (session: Session) => session.stop();
  return armsOf("stop", [
    stopping(ordinary, stopTurn, ["tool"]),
    stopping(handoff, stopTurn, ["turn"]),
    stopping(headless, (session) => Promise.allSettled([session.stop(), session.cancel("x1")]), ["turn"]),
    stopping(foreground, stopTurn, ["front-a", "front-b"]),
    stopping(background, stopTurn, []),
    stopping(kill, (session) => session.cancel("x1"), ["job-a", "job-b"]),
  ]);
}
