import { allEnded, KernelError, rethrowFailedWrite } from "../errors.ts";
import { failure, refusal, type Call, type ToolMessage } from "../messages.ts";
import type { ModelRequest, ToolSpec } from "../providers/provider.ts";
import type { Prepared, Toolbox } from "../tools/toolbox.ts";
import type { TurnFacts } from "../tools/tool.ts";
import type { Model } from "./model.ts";
import { ASK, type Question, type Questions } from "./questions.ts";
import type { Transcript } from "./transcript.ts";

/** One conversation on its way to an answer: the session's turn, or a child. */
export interface Loop {
  transcript: Transcript;
  model: Model;
  toolbox: Toolbox;
  /** Absent where no person can be asked. */
  questions?: Questions;
  signal: AbortSignal;
  maxRounds: number;
  facts(): TurnFacts;
  request(tools: ToolSpec[]): ModelRequest;
  /** Awaited before each call that may write. */
  beforeWrite(): Promise<void>;
}

/** How a loop that neither failed nor was stopped came to rest. */
export type Rest = { status: "done"; text: string } | { status: "asked"; question: Question };

/** Results are matched to calls by id, and some endpoints repeat an id or leave it out. */
function withDistinctIds(calls: Call[]): Call[] {
  const taken = new Set<string>();
  return calls.map((call) => {
    let id = call.id || "call";
    while (taken.has(id)) id += `_${taken.size}`;
    taken.add(id);
    return { ...call, id };
  });
}

async function resultOf(loop: Loop, call: Call, prepared: Prepared): Promise<ToolMessage> {
  const { signal, transcript } = loop;
  if ("refusal" in prepared) return prepared.refusal;
  const { tool, input, paths, command } = prepared;
  try {
    if (!tool.readOnly && !signal.aborted) await loop.beforeWrite();
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  const notStarted = refusal(call, "tool.not_started", "it was stopped before it ran");
  if (signal.aborted) return notStarted;
  transcript.record({ type: "start", callId: call.id });
  // A listener to the start may have stopped the turn, and a tool that waits for the abort would never hear it.
  if (signal.aborted) return notStarted;
  let changedPaths = paths;
  const changed = (more: string[]): void => {
    if (more.length > 0) changedPaths = [...(changedPaths ?? []), ...more];
  };
  try {
    const given: unknown = (await tool.run(input, { signal, callId: call.id, changed })) ?? "";
    const text = typeof given === "object" ? JSON.stringify(given) : String(given);
    return { role: "tool", callId: call.id, name: call.name, text, changedPaths };
  } catch (error) {
    rethrowFailedWrite(error);
    if (signal.aborted) return { ...refusal(call, "tool.cancelled", "it was stopped while it ran"), changedPaths };
    return { ...failure(call, error), changedPaths, failedCommand: command };
  }
}

function kindOf(prepared: Prepared): "reads" | "delegates" | "writes" {
  if ("refusal" in prepared) return "reads";
  if (!prepared.tool.readOnly) return "writes";
  return prepared.tool.hasWriters?.(prepared.input) ? "delegates" : "reads";
}

/** Neighbours that only read run side by side, as do children that write, whose claims part them. A writer runs alone. */
async function runCalls(loop: Loop, calls: readonly Call[], facts: TurnFacts): Promise<void> {
  const batches: { kind: ReturnType<typeof kindOf>; work: [Call, Prepared][] }[] = [];
  for (const call of calls) {
    const prepared = loop.toolbox.prepare(call, facts);
    const kind = kindOf(prepared);
    if (kind === "writes" || kind !== batches.at(-1)?.kind) batches.push({ kind, work: [] });
    batches.at(-1)!.work.push([call, prepared]);
  }
  for (const { work } of batches) {
    await allEnded(work.map(async ([call, prepared]) => loop.transcript.add(await resultOf(loop, call, prepared))));
  }
}

async function runRound(loop: Loop, calls: Call[], facts: TurnFacts): Promise<Question | undefined> {
  const { transcript, questions, toolbox, signal } = loop;
  const at = questions ? calls.findIndex(({ name }) => name === ASK) : -1;
  await runCalls(loop, at < 0 ? calls : calls.slice(0, at), facts);
  signal.throwIfAborted();
  if (!questions || at < 0) return undefined;

  const held = calls.slice(at + 1);
  for (const call of held) {
    transcript.add(refusal(call, "question.held", "it came after a question and did not run; call it again if needed"));
  }
  const prepared = toolbox.prepare(calls[at]!, facts);
  if ("input" in prepared) return questions.ask(calls[at]!, (prepared.input as { question: string }).question, held);
  transcript.add(prepared.refusal);
  return undefined;
}

/** Asks the model and runs its calls, until it answers or asks a person. */
export async function runLoop(loop: Loop): Promise<Rest> {
  const { transcript, signal } = loop;
  for (let round = 0; round < loop.maxRounds; round++) {
    let facts!: TurnFacts;
    const reply = await loop.model.reply(() => loop.request(loop.toolbox.specs((facts = loop.facts()))), signal);
    const calls = withDistinctIds(reply.calls);
    const noticed = loop.questions?.interrupted().map(({ id }) => id) ?? [];
    const ends = noticed.length > 0 ? { questions: noticed, as: "superseded" as const } : undefined;
    transcript.record({ type: "message", message: { role: "assistant", text: reply.text, calls }, ends });
    if (calls.length === 0) return { status: "done", text: reply.text };
    const question = await runRound(loop, calls, facts);
    if (question) return { status: "asked", question };
  }
  throw new KernelError("turn.too_many_rounds", `there was no answer after ${loop.maxRounds} rounds`);
}
