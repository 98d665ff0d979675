import type { Inspection, ProbeRequest, Runtime } from "../harness/adapter.ts";
import type { Stage } from "../harness/arm.ts";
import { prompt, type Move } from "../harness/script.ts";

type Call = NonNullable<Move["calls"]>[number];

/** The text of every question that the model asks. */
export const QUESTION = "May I overwrite the ledger?";

export const ask: Call = { name: "ask", input: { question: QUESTION } };

/** A call of the writing tool, which stops at the gate `wait` after its effect. */
export function write(name: string, wait?: string): Call {
  return { name: "write", input: { name, wait } };
}

/** A call of the reading tool. */
export function look(name: string, wait?: string): Call {
  return { name: "look", input: { name, wait } };
}

/** Takes plain turns, numbered from `first`. */
export async function takeTurns(runtime: Runtime, first: number, count: number): Promise<void> {
  for (let id = first; id < first + count; id++) await runtime.send(prompt(id));
}

/** Takes a turn, and gives the first request that it made. */
export async function requestOf(runtime: Runtime, stage: Stage, text: string): Promise<ProbeRequest> {
  const known = stage.requests.length;
  await runtime.send(text);
  const request = stage.requests.slice(known).find(({ purpose }) => purpose !== "digest");
  if (!request) throw new Error("the turn never reached the model");
  return request;
}

/** Opens a session and looks at it. */
export async function reopen(stage: Stage): Promise<{ runtime: Runtime; seen: Inspection }> {
  const runtime = await stage.open();
  return { runtime, seen: await runtime.inspect() };
}
