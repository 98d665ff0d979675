import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Adapter, EffectInput, Host, Inspection, ProbeMessage } from "../../harness/adapter.ts";
import { importIn, versionsIn } from "../../harness/packages.ts";

const PACKAGE = "@openai/agents";
const OPTIONS = { tracingDisabled: true };

// The runtime is no dependency, so these types hold only what is used of it.
type Call = { type: "function_call"; callId: string; name: string; arguments: string };
type Item =
  | Call
  | { type: "function_call_result"; callId: string; output: string | { text: string } }
  | { type?: "message"; role: "user" | "assistant"; content: string | { text: string }[] };

type Saved = { state: string; isAnswered: boolean };

interface RunState {
  history: Item[];
  getInterruptions(): { rawItem: Call }[];
  approve(approval: unknown): void;
  toString(): string;
}

interface Agents {
  Agent: new (options: object) => unknown;
  Usage: new () => unknown;
  Runner: new (options: object) => { run(agent: unknown, input: Item[] | RunState): Promise<{ state: RunState }> };
  RunState: { fromString(agent: unknown, text: string): Promise<RunState> };
  tool(options: object): unknown;
  setTracingDisabled(isDisabled: boolean): void;
}

/** The calls of one reply are separate items here. */
function messagesOf(items: Item[]): ProbeMessage[] {
  const messages: ProbeMessage[] = [];
  for (const item of items) {
    if (item.type === "function_call") {
      const earlier = messages.at(-1)?.calls ? messages.pop()!.calls! : [];
      messages.push({ role: "assistant", text: "", calls: [...earlier, { id: item.callId, name: item.name }] });
    } else if (item.type === "function_call_result") {
      messages.push({
        role: "tool",
        callId: item.callId,
        text: typeof item.output === "string" ? item.output : item.output.text,
      });
    } else {
      messages.push({
        role: item.role,
        text: typeof item.content === "string" ? item.content : item.content.map(({ text }) => text).join(""),
      });
    }
  }
  return messages;
}

/** A question is an approval, of the `ask` call and of each call after it in the same reply. */
function agentOf({ Agent, Usage, tool }: Agents, host: Host): unknown {
  const free = new Set<string>();
  const getResponse = async (request: { systemInstructions: string; input: Item[] }): Promise<object> => {
    const { text, calls } = await host.model({
      system: request.systemInstructions,
      messages: messagesOf(request.input),
    });
    for (const { id, name } of calls) {
      if (name === "ask") break;
      free.add(id);
    }
    const reply = { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text }] };
    const items = calls.map(({ id, name, input }): Call => ({
      type: "function_call",
      callId: id,
      name,
      arguments: JSON.stringify(input),
    }));
    return { usage: new Usage(), output: items.length > 0 ? items : [reply] };
  };
  const ask = {
    name: "ask",
    description: "Ask a person.",
    input: z.object({ question: z.string() }),
    run: async () => "yes",
  };
  const tools = [...host.tools, ask].map(({ name, description, input, run }) =>
    tool({
      name,
      description,
      parameters: { ...z.toJSONSchema(input) },
      strict: false,
      needsApproval: async (_context: unknown, _input: unknown, callId: string) => !free.has(callId),
      execute: (given: EffectInput) => run(given),
    }),
  );
  return new Agent({ name: "probe", instructions: host.system, model: { getResponse }, tools });
}

function inspect(state: RunState | undefined, isAnswered: boolean): Inspection {
  const messages = messagesOf(state?.history ?? []);
  const asked = state?.getInterruptions().find(({ rawItem }) => rawItem.name === "ask");
  if (!asked) return { messages, turn: "idle" };
  if (isAnswered) return { messages, turn: "interrupted" };
  const { question } = JSON.parse(asked.rawItem.arguments) as { question: string };
  return { messages, turn: "asking", question: { text: question, state: "open" } };
}

/** The OpenAI Agents SDK, which stores nothing itself and hands back a `RunState` when a run ends or pauses. */
export const openaiAgents: Adapter = {
  name: "openai-agents",
  about: (project) => ({
    versions: versionsIn(project, PACKAGE),
    options: OPTIONS,
    storage:
      "the RunState of each run that returns, and whether its approval is spent, in one file that is replaced by a rename",
  }),
  async open(host) {
    const library = await importIn<Agents>(host.project, PACKAGE);
    library.setTracingDisabled(true);
    const agent = agentOf(library, host);
    const runner = new library.Runner(OPTIONS);
    const file = join(host.root, "state.json");
    let saved = existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Saved) : undefined;
    let state = saved && (await library.RunState.fromString(agent, saved.state));
    const save = (isAnswered: boolean): void => {
      saved = { state: state!.toString(), isAnswered };
      writeFileSync(`${file}.new`, JSON.stringify(saved));
      renameSync(`${file}.new`, file);
    };
    const run = async (input: Item[] | RunState): Promise<void> => {
      ({ state } = await runner.run(agent, input));
      save(false);
    };
    return {
      send: (content) => run([...(state?.history ?? []), { role: "user", content }]),
      inspect: () => inspect(state, saved?.isAnswered ?? false),
      async answer() {
        if (!state?.getInterruptions().length) throw new Error("nothing waits for an approval");
        // Or else a death would offer the approval again, and the second effect would be this storage's fault.
        save(true);
        for (const approval of state.getInterruptions()) state.approve(approval);
        await run(state);
      },
    };
  },
};
