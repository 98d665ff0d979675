import type { Session, Skill } from "../../../src/kernel/index.ts";
import type { Arm } from "../../harness/arm.ts";
import { armsOf, callInTurn, hold, reader, type Scene } from "../scene.ts";

/** The points in a child's life at which something happens to it. */
export const MOMENTS = ["queued", "running", "completed"] as const;

type Moment = (typeof MOMENTS)[number];
type End = "death" | "cancel";

/** A way to start one child. It returns the way to cancel that child. */
type Entry = (session: Session, prompt: string, id: string) => () => unknown;

export const SKILL: Skill = { name: "review", description: "Review.", instructions: "Read closely.", readOnly: true };

// A turn goes on after its call, so that there is a turn to stop even when the child has completed.
const ENTRIES: Record<string, Entry> = {
  task(session, prompt) {
    callInTurn(session, "task", { prompt, readOnly: true }, hold());
    return () => session.stop();
  },
  job(session, prompt, id) {
    callInTurn(session, "task", { prompt, readOnly: true, background: true });
    return () => session.cancel(id);
  },
  skill(session, prompt) {
    callInTurn(session, "skill", { skill: SKILL.name, prompt }, hold());
    return () => session.stop();
  },
  host(session, prompt, id) {
    session.delegate({ prompt, readOnly: true });
    return () => session.cancel(id);
  },
  headless(session, prompt) {
    const caller = new AbortController();
    session.delegate({ prompt, readOnly: true }, { signal: caller.signal });
    return () => caller.abort();
  },
};

/** The steps that a fleet's item has recorded by each moment: in the journal, then in the child store. */
function itemRecords(moment: Moment, end: End): string[] {
  const hasEnded = moment === "completed" || end === "cancel";
  if (moment === "queued") return ["open", "queued", ...(hasEnded ? ["settle"] : [])];
  return hasEnded ? ["open", "start", "settle", "running", "outcome"] : ["open", "start", "running"];
}

function recordsOf(session: Session, id: string): string[] {
  const { journal, children } = session.records();
  const own = [...journal, ...children].filter((each) => ("id" in each ? each.id : each.openings[0]?.id) === id);
  return own.map(({ type }) => type).filter((type) => type !== "talk");
}

function sceneOf(entry: string, moment: Moment, end: End): Scene {
  const isQueued = moment === "queued";
  const id = isQueued ? "x2" : "x1";
  const parentCall = (session: Session) => session.snapshot().graph.nodes.at(-1)?.parentCall ?? "none";
  let cancel: () => unknown;
  return {
    name: `${entry}-${moment}-${end}`,
    premise: `a ${entry} run is ${moment}${end === "cancel" ? ", and its owner cancels it" : ""}`,
    options: { slots: 1, skills: [SKILL] },
    start(session) {
      if (isQueued) session.delegate(reader("holder", hold()));
      cancel = ENTRIES[entry]!(session, reader("child", ...(moment === "completed" ? [] : [hold()])).prompt, id);
    },
    reaches: { x1: "running", [id]: moment },
    ...(end === "cancel" && { act: () => cancel(), leaves: moment === "completed" ? {} : { [id]: "cancelled" } }),
    unstarted: isQueued ? [id] : [],
    facts: {
      records: [(session) => recordsOf(session, id), itemRecords(moment, end)],
      "parent call": [parentCall, entry === "host" || entry === "headless" ? "none" : "call-turn-0-0"],
    },
  };
}

/** Whether a lone child leaves the same records as a fleet's item, however it was started and ended. */
export function delegationArms(): Arm[] {
  const scenes = Object.keys(ENTRIES).flatMap((entry) =>
    MOMENTS.flatMap((moment) => (["death", "cancel"] as const).map((end) => sceneOf(entry, moment, end))),
  );
  return armsOf("one delegation", scenes);
}
