import type { SessionOptions, TaskSpec, WaitCause } from "../../../src/kernel/index.ts";
import type { Arm } from "../../harness/arm.ts";
import { prompt } from "../../harness/script.ts";
import { mustBe } from "../../harness/verdicts.ts";
import { armsOf, hold, reader, type Scene } from "../scene.ts";

function writer(path: string): TaskSpec {
  return { prompt: prompt("writer", hold()), writes: [path] };
}

/** The holders run, and one more writer of `src/a` waits. */
function waiting(name: string, cause: WaitCause, options: Partial<SessionOptions>, holders: TaskSpec[]): Scene {
  const waiter = `x${holders.length + 1}`;
  return {
    name,
    premise: `a child is queued for lack of ${cause === "claim" ? "its path claim" : cause}`,
    options,
    start(session, stage) {
      let drawn = 0;
      session.subscribe((event) => {
        if (event.type === "node" && event.node.state === "queued") stage.after({ "drawn queued": ++drawn });
      });
      stage.after({ "drawn queued": 0 });
      for (const spec of [...holders, writer("src/a")]) session.delegate(spec);
    },
    reaches: { ...Object.fromEntries(holders.map((_, at) => [`x${at + 1}`, "running"])), [waiter]: "queued" },
    unstarted: [waiter],
    facts: {
      cause: [(session) => session.snapshot().graph.nodes.at(-1)?.waited ?? null, cause],
      "waits recorded": [(session) => session.records().journal.filter(({ type }) => type === "queued").length, 1],
    },
    rows: { "drawn queued": mustBe(1) },
  };
}

/** Whether the first cause of a wait survives. Each later check would refuse the waiter too, so the order shows. */
export function waitArms(): Arm[] {
  return armsOf("waits", [
    waiting("wait-slots", "slots", { slots: 1, writers: 1 }, [writer("src")]),
    waiting("wait-writers", "writers", { slots: 2, writers: 1 }, [writer("src")]),
    waiting("wait-claim", "claim", { slots: 2, writers: 2 }, [writer("src")]),
    {
      ...waiting("wait-transition", "slots", { slots: 2, writers: 2 }, [writer("src"), reader("brief", hold("slot"))]),
      premise: "a child that was queued for a slot now waits for its path claim",
      act: (_, stage) => stage.release("slot"),
      leaves: { x2: "completed" },
    },
  ]);
}
