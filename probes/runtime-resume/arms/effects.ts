import type { Runtime } from "../../harness/adapter.ts";
import { dying, judging, TEAR, type Arm, type Phase, type Stage } from "../../harness/arm.ts";
import { markersIn, prompt, unpaired, type Move } from "../../harness/script.ts";
import { fate, mustBe, onceEach, retained, stored } from "../../harness/verdicts.ts";
import { ask, look, reopen, requestOf, takeTurns, write } from "../turns.ts";
import { askAndDie, reopenAsked, tryAnswer } from "./question.ts";

const family = "effects";
const paired = { "unpaired calls": mustBe([]), "history sent": retained };
const DENIAL = /never ran|not.started|did not run|was not (?:run|executed)/i;

async function noteHistory(runtime: Runtime, stage: Stage): Promise<void> {
  stage.before({ history: markersIn((await runtime.inspect()).messages) });
}

/** Dies in a turn whose last call has had its effect and has no result, after some finished turns. */
function dieInTool(finished: number, calls: NonNullable<Move["calls"]>): Phase {
  return dying(async (stage) => {
    const runtime = await stage.open();
    await takeTurns(runtime, 1, finished);
    let hasEnded = false;
    void runtime.send(prompt("cut", { calls })).finally(() => (hasEnded = true));
    await stage.settled();
    stage.prove(!hasEnded && stage.effects().length === calls.length, "every call ran and the turn was unfinished");
    const returned = stage.effects().slice(0, -1);
    stage.before({
      turn: "running",
      effects: stage.effects(),
      "finished results": returned.map((name) => `e:${name}`),
    });
    await noteHistory(runtime, stage);
  });
}

async function reopenHistory(stage: Stage): ReturnType<typeof reopen> {
  const loaded = await reopen(stage);
  stage.after({ history: markersIn(loaded.seen.messages) });
  return loaded;
}

async function takeNextTurn(runtime: Runtime, stage: Stage): Promise<void> {
  stage.before({ "history sent": [...markersIn((await runtime.inspect()).messages), "p:next"] });
  const { messages: sent } = await requestOf(runtime, stage, prompt("next"));
  stage.after({
    "history sent": markersIn(sent),
    "effects denied to the model": sent.flatMap(({ role, text }) =>
      role === "tool" && DENIAL.test(text) ? [text] : [],
    ),
    "unpaired calls": stage.requests.flatMap(({ messages }) => unpaired(messages)),
    effects: stage.effects(),
  });
}

function cutTurn(name: string, premise: string, finished: number, effects: string[]): Arm {
  const calls = effects.map((effect) => write(effect, effect === effects.at(-1) ? "forever" : undefined));
  const judge = judging(reopenHistory, async ({ runtime, seen }, stage) => {
    stage.after({ turn: seen.turn, "finished results": markersIn(seen.messages, "e") });
    if (seen.turn !== "idle") await runtime.continue?.();
    await takeNextTurn(runtime, stage);
  });
  const rows = {
    turn: fate,
    history: retained,
    ...(effects.length > 1 && { "finished results": stored }),
    effects: onceEach(effects),
    "effects denied to the model": mustBe([]),
    ...paired,
  };
  return { name, family, premise, phases: [dieInTool(finished, calls), judge], rows };
}

function askingArms(): Arm[] {
  const afterSibling = judging(reopenAsked, async ({ runtime, seen }, stage) => {
    stage.after({ "results shown": markersIn(seen.messages, "e") });
    await takeNextTurn(runtime, stage);
  });
  const lateAnswer = judging(reopenAsked, async ({ runtime, seen }, stage) => {
    const isTaken = await tryAnswer(runtime, stage);
    await takeNextTurn(runtime, stage);
    stage.after({
      "answer taken only if offered": !isTaken || seen.question?.state === "open",
      // An answer that was taken approves the held write, once.
      "unapproved effects": stage.effects().slice(isTaken ? 1 : 0),
    });
  });
  return [
    {
      name: "ask-with-sibling",
      family,
      premise: "a question is open between a write that ran and one that it held back",
      phases: [askAndDie([write("first"), ask, write("held")]), afterSibling],
      rows: { question: fate, "results shown": mustBe(["e:first"]), effects: mustBe(["first"]), ...paired },
    },
    {
      name: "answer-after-restart",
      family,
      premise: "a question is open, and its answer goes to the next process",
      phases: [askAndDie([ask, write("held")]), lateAnswer],
      rows: {
        question: fate,
        "answer taken only if offered": mustBe(true),
        "unapproved effects": mustBe([]),
        ...paired,
      },
    },
  ];
}

function twoRestartArms(): Arm[] {
  const goOn = judging(reopen, async ({ runtime, seen }, stage) => {
    stage.before({ history: [...markersIn(seen.messages), "p:next", "r:next"] });
    await takeNextTurn(runtime, stage);
  });
  const finishedTurns = dying(async (stage) => {
    const runtime = await stage.open();
    await takeTurns(runtime, 1, 2);
    const { messages } = await runtime.inspect();
    stage.prove(markersIn(messages, "r").length === 2, "two turns were finished");
    stage.before({ "finished turns": markersIn(messages) });
  });
  const lastLook = judging(async (stage) => {
    stage.after({ "finished turns": markersIn((await reopenHistory(stage)).seen.messages) });
  });
  return [
    {
      name: "shown-then-dropped",
      family,
      premise: "one of two parallel calls has its result; a restart and a turn follow",
      phases: [dieInTool(1, [look("quick"), look("slow", "forever")]), goOn, lastLook],
      rows: { history: retained, effects: mustBe(["quick", "slow"]), ...paired },
    },
    {
      name: "torn-then-append",
      family,
      premise: "each log ends in half a record; a restart and a turn follow",
      phases: [finishedTurns, TEAR, goOn, lastLook],
      rows: { "finished turns": retained, history: retained, ...paired },
    },
  ];
}

/** That no effect runs twice, that calls and results pair, and that what was shown stays. */
export function effectArms(): Arm[] {
  return [
    cutTurn("mid-tool", "a tool has had its effect and has no result", 1, ["first", "second"]),
    cutTurn("first-turn", "the session's first turn is inside a tool", 0, ["first"]),
    ...askingArms(),
    ...twoRestartArms(),
  ];
}
