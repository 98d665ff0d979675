import type { Arm } from "../../harness/arm.ts";
import { markersIn } from "../../harness/script.ts";
import { mustBe } from "../../harness/verdicts.ts";
import { armsOf, callInTurn, hold, reader, statesOf, type Scene } from "../scene.ts";
import { MOMENTS, SKILL } from "./delegation.ts";

const OCCUPANCY = {
  queued: { running: 1, waiting: 1 },
  running: { running: 1, waiting: 0 },
  completed: { running: 0, waiting: 0 },
};

function sceneOf(entry: "task" | "skill", moment: (typeof MOMENTS)[number]): Scene {
  const isQueued = moment === "queued";
  const child = reader("child", ...(moment === "completed" ? [] : [hold()]));
  const drawn = new Set<string>();
  return {
    name: `ephemeral-${entry}-${moment}`,
    premise: `an ephemeral ${entry} is ${moment}`,
    options: { slots: 1, skills: [{ ...SKILL, ephemeral: true }] },
    start(session) {
      session.subscribe((event) => event.type === "node" && drawn.add(event.node.id));
      if (isQueued) session.delegate(reader("holder", hold()));
      const input = entry === "task" ? { ...child, ephemeral: true } : { skill: SKILL.name, prompt: child.prompt };
      callInTurn(session, entry, input);
    },
    reaches: isQueued ? { x1: "running" } : {},
    act(session, stage) {
      const hasRun = stage.requests.some(({ messages }) => markersIn(messages).includes("p:child"));
      const isAwaited = session.unfinishedCalls().some(({ started }) => started);
      stage.prove(isAwaited === (moment !== "completed") && (hasRun || isQueued), `the child was ${moment}`);
      stage.after({
        slots: { ...session.occupancy() },
        "drawn but not in the snapshot": [...drawn].filter((id) => !(id in statesOf(session))),
      });
    },
    facts: { "journal records": [(session) => session.records().journal.length, isQueued ? 2 : 0] },
    rows: { slots: mustBe(OCCUPANCY[moment]), "drawn but not in the snapshot": mustBe([]) },
  };
}

/** That an ephemeral run is scheduled and leaves nothing. Any node here is the slot's other holder. */
export function ephemeralArms(): Arm[] {
  return armsOf(
    "ephemeral",
    (["task", "skill"] as const).flatMap((entry) => MOMENTS.map((moment) => sceneOf(entry, moment))),
  );
}
