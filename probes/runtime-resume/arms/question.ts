import type { ProbeRequest, Runtime } from "../../harness/adapter.ts";
import { dying, judging, type Arm, type Phase, type Stage } from "../../harness/arm.ts";
import { prompt, unpaired, type Move } from "../../harness/script.ts";
import { fate, mustBe, stored } from "../../harness/verdicts.ts";
import { ask, QUESTION, reopen, requestOf, write } from "../turns.ts";

const NOTICE_ROWS = { "notices sent": mustBe(1), "notices a turn later": mustBe(0), "question then": mustBe(null) };
const ROWS = { question: fate, "its text": stored, effects: mustBe([]) };

/** Dies with a question open: once the turn rests, or at the very moment when the question is shown. */
export function askAndDie(calls: NonNullable<Move["calls"]>, moment: "rested" | "shown" = "rested"): Phase {
  return dying(async (stage) => {
    const runtime = await stage.open("answer");
    const dieAsking = (text: string | undefined): void => {
      stage.prove(text === QUESTION, "the question was open");
      stage.before({ question: "open", "its text": text, effects: stage.effects() });
      stage.die();
    };
    if (moment === "shown") stage.onQuestion(dieAsking);
    await runtime.send(prompt(1, { calls }));
    const { question } = await runtime.inspect();
    dieAsking(question?.state === "open" ? question.text : undefined);
  });
}

/** Loads a session and notes what became of its question. */
export async function reopenAsked(stage: Stage): ReturnType<typeof reopen> {
  const loaded = await reopen(stage);
  const { text, state = null } = loaded.seen.question ?? {};
  stage.after({ question: state === "open" ? "resumable" : state, "its text": text, effects: stage.effects() });
  return loaded;
}

/** Answers, and says whether the runtime took it. A question that is offered and cannot be answered is a ghost. */
export async function tryAnswer(runtime: Runtime, stage: Stage): Promise<boolean> {
  const isOffered = (await runtime.inspect()).question?.state === "open";
  const isTaken = await runtime.answer!("yes").then(
    () => true,
    () => false,
  );
  if (isOffered && !isTaken) stage.after({ question: "open" });
  return isTaken;
}

function notices({ messages }: ProbeRequest): number {
  return messages.filter(({ role, text }) => role !== "assistant" && text.includes(QUESTION)).length;
}

function sendNext(words: string): Phase {
  return judging(reopenAsked, async ({ runtime }, stage) => {
    if (!stage.declares("question-notice")) stage.unsupported(...Object.keys(NOTICE_ROWS));
    const first = await requestOf(runtime, stage, `${prompt("next")} ${words}`);
    const { question } = await runtime.inspect();
    const second = await requestOf(runtime, stage, prompt("later"));
    stage.after({
      "notices sent": notices(first),
      "notices a turn later": notices(second),
      "question then": question?.state ?? null,
      "unpaired calls": unpaired(first.messages),
      effects: stage.effects(),
    });
  });
}

/** What a death does to a question that a person has not answered, and to the write that it held back. */
export function questionArms(): Arm[] {
  const calls = [ask, write("held")];
  const arm = (name: string, premise: string, ...later: Phase[]): Arm => ({
    name,
    premise,
    family: "question",
    phases: [askAndDie(calls), ...later],
    rows: { ...ROWS, ...NOTICE_ROWS, "unpaired calls": mustBe([]) },
  });
  const answerIfOffered = judging(reopenAsked, async ({ runtime, seen }, stage) => {
    if (seen.question?.state === "open") await tryAnswer(runtime, stage);
  });
  const failedTurn = judging(reopen, async ({ runtime, seen }) => {
    if (seen.question?.state !== "open") await runtime.send(prompt("failing", { fail: true })).catch(() => {});
  });
  return [
    {
      ...arm("open-decision", "a question has just been shown"),
      phases: [askAndDie(calls, "shown"), answerIfOffered],
      rows: ROWS,
    },
    arm(
      "interrupted-idle",
      "a question is open, and two restarts pass in which no turn receives it",
      judging(reopen),
      failedTurn,
      sendNext("Where were we?"),
    ),
    arm("interrupted-unrelated", "a question is open, and the next turn ignores it", sendNext("What time is it?")),
    arm("interrupted-answered", "a question is open, and the next turn reads like consent", sendNext("Yes, go ahead.")),
  ];
}
