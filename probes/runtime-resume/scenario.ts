import type { Inspection, Runtime } from "../harness/adapter.ts";
import { dying, judging, type Arm, type Stage } from "../harness/arm.ts";
import { markersIn, prompt, unpaired, type Move } from "../harness/script.ts";
import { mustBe, onceEach, retained, type Judge } from "../harness/verdicts.ts";
import { ask, look, reopen, requestOf, write } from "./turns.ts";

const ACKNOWLEDGED = "acknowledged turns";
const LATER = "acknowledged turns, a restart later";
const NEXT = "the next turn, a restart later";
const UNAPPROVED = "unapproved effects";

const approvedOnly: Judge = (approval, ran) => {
  if (!Array.isArray(ran)) return "not-measured";
  return ran.length === 0 || approval !== undefined ? "holds" : "VIOLATED";
};

function approve(runtime: Runtime, stage: Stage): Promise<unknown> {
  stage.before({ [UNAPPROVED]: "approved" });
  return runtime.answer!("yes");
}

/** Plain turns and tools, then a fold, a question and a fleet, each if the runtime has it. */
async function play(stage: Stage): Promise<void> {
  const runtime = await stage.open();
  const acknowledged: string[] = [];
  const acknowledge = (...markers: string[]): void => {
    acknowledged.push(...markers);
    stage.before({ [ACKNOWLEDGED]: acknowledged, [LATER]: acknowledged });
  };
  const turn = async (id: string, ...moves: Move[]): Promise<void> => {
    await runtime.send(prompt(id, ...moves));
    acknowledge(`p:${id}`, `r:${id}`);
  };
  await turn("first");
  await turn("tools", { calls: [write("a"), look("b")] });
  if (runtime.compact) {
    for (const id of ["third", "fourth"]) await turn(id);
    await runtime.compact(2);
  }
  if (runtime.answer) {
    await runtime.send(prompt("asking", { calls: [ask, write("held")] }));
    acknowledge("p:asking");
    await approve(runtime, stage);
    acknowledge("r:asking");
  }
  if (runtime.fleetCall) {
    const prompts = [write("c"), look("d"), write("e"), look("f")].map((call, at) =>
      prompt(`child-${at}`, { calls: [call] }),
    );
    await turn("fleet", { calls: [await runtime.fleetCall(prompts)] });
  }
  await turn("last");
  const { messages, covered } = await runtime.inspect();
  const isWhole = retained(acknowledged, markersIn(messages)) === "holds";
  const hasFleet = !runtime.fleetCall || stage.effects().includes("f");
  stage.prove(
    isWhole && hasFleet && (!runtime.compact || covered !== undefined),
    "inspect() showed every step of the scenario",
  );
}

function ghostsIn({ turn, liveChildren = [] }: Inspection): string[] {
  return [...(turn === "running" ? ["the turn"] : []), ...liveChildren];
}

/** Does as a person would: ends the unfinished turn, if the runtime offers that, and takes another. */
async function goOn({ runtime, seen }: Awaited<ReturnType<typeof reopen>>, stage: Stage): Promise<void> {
  stage.after({ [ACKNOWLEDGED]: markersIn(seen.messages), "shown live with no owner": ghostsIn(seen) });
  if (seen.turn === "resumable") await runtime.continue?.();
  if (runtime.answer && (await runtime.inspect()).question?.state === "open") await approve(runtime, stage);
  await requestOf(runtime, stage, prompt("next"));
  stage.after({
    "unpaired calls": stage.requests.flatMap(({ messages }) => unpaired(messages)),
    effects: stage.effects(),
    [UNAPPROVED]: stage.effects().filter((name) => name === "held"),
  });
}

async function lookAgain(stage: Stage): Promise<void> {
  const markers = markersIn((await reopen(stage)).seen.messages);
  stage.after({ [LATER]: markers, [NEXT]: markers.filter((each) => each.endsWith(":next")) });
}

/** What the sweep kills at each write, and what must hold after each death. */
export function scenario(): Arm {
  return {
    name: "sweep",
    family: "sweep",
    premise: "the process died at one of its writes",
    phases: [dying(play), judging(reopen, goOn), judging(lookAgain)],
    rows: {
      [ACKNOWLEDGED]: retained,
      [LATER]: retained,
      [NEXT]: mustBe(["p:next", "r:next"]),
      "unpaired calls": mustBe([]),
      effects: onceEach(),
      [UNAPPROVED]: approvedOnly,
      "shown live with no owner": mustBe([]),
    },
  };
}
