import { addAbortListener } from "node:events";
import * as z from "zod";
import type { Delegator, Run } from "../delegation/delegator.ts";
import type { Work } from "../delegation/openings.ts";
import { fleetSchema, taskSchema, type Skill } from "../delegation/specs.ts";
import { KernelError } from "../errors.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const background = z.boolean().optional().describe("Return at once with a job id, and outlive this turn");

/** Stops waiting when the signal aborts, and leaves the work alone. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

async function reportOf({ result }: Run): Promise<string> {
  const outcome = await result;
  if (outcome.state === "completed" || outcome.items) return JSON.stringify(outcome);
  throw new KernelError("run.no_answer", JSON.stringify(outcome));
}

function jobTool(delegator: Delegator): Tool {
  return defineTool({
    name: "job",
    description: "Check on a background job, wait for it, or stop it.",
    input: z.object({ id: z.string(), action: z.enum(["status", "wait", "stop"]) }),
    readOnly: true,
    async run({ id, action }, { signal, changed }) {
      if (action === "stop") await delegator.cancel(id);
      if (action === "wait") await unlessAborted(delegator.ended(id), signal);
      changed(delegator.changedPaths(id));
      return JSON.stringify(delegator.result(id));
    },
  });
}

/** The ways in which the model hands work to children. They write nothing themselves: each child has its own grant. */
export function delegationTools(delegator: Delegator, skills: Skill[]): Tool[] {
  const start = (work: Work, detached: boolean | undefined, { signal, callId, changed }: ToolContext) => {
    const owner = detached ? { kind: "session" as const } : { kind: "turn" as const, signal };
    const run = delegator.start(work, owner, callId);
    return detached
      ? JSON.stringify({ id: run.id, state: "pending" })
      : reportOf(run).finally(() => run.id && changed(delegator.changedPaths(run.id)));
  };
  const task = defineTool({
    name: "task",
    description: "Hand one piece of work to a child agent, which sees only the prompt.",
    input: taskSchema.extend({ background }),
    readOnly: true,
    hasWriters: ({ readOnly }) => !readOnly,
    run: ({ background: detached, ...work }, context) => start(work, detached, context),
  });
  const fleet = defineTool({
    name: "fleet",
    description: "Run several child agents, side by side where their dependencies and write paths allow.",
    input: fleetSchema.extend({ background }),
    readOnly: true,
    hasWriters: ({ items }) => items.some(({ readOnly }) => !readOnly),
    run: ({ background: detached, ...work }, context) => start(work, detached, context),
  });
  const skill = defineTool({
    name: "skill",
    description: ["Run a skill in a child agent.", ...skills.map((each) => `${each.name}: ${each.description}`)].join(
      "\n",
    ),
    input: z.strictObject({ skill: z.string(), prompt: z.string().min(1), background }),
    readOnly: true,
    hasWriters: (work) => !skills.find(({ name }) => name === work.skill)?.readOnly,
    run: ({ background: detached, ...work }, context) => start(work, detached, context),
  });
  return [task, fleet, jobTool(delegator), ...(skills.length > 0 ? [skill] : [])];
}
