import type { HostState, ProbeMessage } from "../../harness/adapter.ts";
import { dying, judging, type Arm, type Stage } from "../../harness/arm.ts";
import { prompt } from "../../harness/script.ts";
import { mustBe, stored } from "../../harness/verdicts.ts";
import { reopen, requestOf, takeTurns } from "../turns.ts";

const IDS = /step-\w+/g;

function tasks(...names: string[]): HostState["tasks"] {
  return names.map((name, at) => ({ id: `step-${name}`, text: name, status: at === 0 ? "in_progress" : "pending" }));
}

function notesIn(messages: readonly ProbeMessage[]): number {
  return messages.filter(({ role, text }) => role === "user" && text.match(IDS)).length;
}

async function build(stage: Stage): Promise<void> {
  const runtime = await stage.open("setState", "compact");
  await runtime.setState({ goal: "ship it", tasks: tasks("read", "draft") });
  // The model rewrites the list, so the history shows the current ids until it is folded.
  await runtime.send(prompt(1, { calls: [{ name: "set_tasks", input: { tasks: tasks("read", "test") } }] }));
  const visible = await requestOf(runtime, stage, prompt(2));
  const shown = visible.messages.some(({ role, text }) => role === "tool" && text.includes("step-test"));
  stage.prove(shown, "the history showed the current ids");
  const sinceShown = visible.messages.slice(visible.messages.findLastIndex(({ role }) => role === "tool"));
  stage.after({ "notes while visible": notesIn(sinceShown) });
  await takeTurns(runtime, 3, 4);
  await runtime.compact(2);
  const hidden = await requestOf(runtime, stage, prompt(7));
  stage.prove(
    hidden.messages.every(({ role }) => role !== "tool"),
    "a fold hid the ids",
  );
  const { state } = await runtime.inspect();
  stage.before({ goal: state?.goal, tasks: state?.tasks, "notes sent": notesIn(hidden.messages) });
}

/** Whether the model still knows the ids of its steps once the history that named them is folded. */
export function taskArms(): Arm[] {
  const judge = judging(reopen, async ({ runtime, seen }, stage) => {
    stage.after({ goal: seen.state?.goal, tasks: seen.state?.tasks });
    await runtime.send(prompt(8));
    const { messages } = await requestOf(runtime, stage, prompt(9));
    stage.after({
      "notes sent": notesIn(messages),
      "ids in the last message": [...(messages.at(-1)?.text.match(IDS) ?? [])],
      "notes stored": notesIn((await runtime.inspect()).messages),
    });
  });
  const rows = {
    goal: stored,
    tasks: stored,
    "notes while visible": mustBe(0),
    "notes sent": mustBe(1),
    "ids in the last message": mustBe(["step-read", "step-test"]),
    "notes stored": mustBe(0),
  };
  const premise = "the ids of the task list were folded out of the history";
  return [{ name: "todo-identity", family: "task list", premise, phases: [dying(build), judge], rows }];
}
