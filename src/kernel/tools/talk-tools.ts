import * as z from "zod";
import { textOf } from "../messages.ts";
import type { Folds } from "../talk/folds.ts";
import { SET_TASKS, stepSchema, type Planner } from "../talk/plan.ts";
import { ASK } from "../talk/questions.ts";
import { search } from "../talk/recall.ts";
import type { Transcript } from "../talk/transcript.ts";
import { defineTool, type Tool } from "./tool.ts";

const MOST_FOUND = 10;
const PAGE = 8000;

/** The loop puts the question itself, so this tool only describes it. */
export function askTool(): Tool {
  return defineTool({
    name: ASK,
    description: "Ask the person a question and wait. Calls after it in the same reply do not run.",
    input: z.object({ question: z.string().min(1) }),
    readOnly: true,
    run: () => {},
  });
}

export function tasksTool(planner: Planner): Tool {
  return defineTool({
    name: SET_TASKS,
    description: "Replace the task list. Keep each step's id, and keep the step that is in progress.",
    input: z.object({ tasks: z.array(stepSchema) }),
    readOnly: true,
    run({ tasks }) {
      planner.setTasks(tasks);
      return planner.listing();
    },
  });
}

export function recallTool({ messages }: Transcript, folds: Folds): Tool {
  return defineTool({
    name: "recall",
    description: "Search the history that was summarised away by `query`, or read one message of it by `index`.",
    input: z
      .object({
        query: z.string().optional(),
        index: z.int().nonnegative().optional(),
        offset: z.int().nonnegative().default(0),
      })
      .refine(({ query, index }) => (query === undefined) !== (index === undefined), "give either query or index"),
    readOnly: true,
    admit: ({ folded }) => folded,
    run({ query = "", index, offset }) {
      const covered = folds.current()?.covered ?? 0;
      if (index === undefined) return JSON.stringify(search(messages, covered, query, MOST_FOUND));
      if (index >= covered) throw new Error(`only the first ${covered} messages are folded`);
      const text = textOf(messages[index]!);
      const next = offset + PAGE < text.length ? offset + PAGE : null;
      return JSON.stringify({ role: messages[index]!.role, text: text.slice(offset, offset + PAGE), next });
    },
  });
}
