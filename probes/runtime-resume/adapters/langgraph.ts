import { join } from "node:path";
import type { Adapter, EffectInput, Host, Inspection, ProbeMessage } from "../../harness/adapter.ts";
import { importIn, packageIn, versionsIn } from "../../harness/packages.ts";

const GRAPH = "@langchain/langgraph";
const SAVER = "@langchain/langgraph-checkpoint-sqlite";
const OPTIONS = { durability: "sync" };
const CONFIG = { ...OPTIONS, configurable: { thread_id: "probe" } };
const TRACING = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"];
const ROLES = { human: "user", ai: "assistant", tool: "tool" } as const;

// The runtime is no dependency, so these types hold only what is used of it.
type Call = { id: string; name: string; args: EffectInput & { question: string } };
type Message = { type: keyof typeof ROLES; text: string; tool_calls?: Call[]; tool_call_id?: string };
type State = { messages?: Message[] };
type Task = { interrupts: { value: string }[] };

interface Graph {
  invoke(input: unknown, config: object): Promise<unknown>;
  getState(config: object): Promise<{ values: State; next: string[]; tasks: Task[] }>;
}

interface Builder {
  addNode(name: string, run: (input: never) => unknown): Builder;
  addEdge(from: string, to: string): Builder;
  addConditionalEdges(from: string, route: (state: State) => unknown): Builder;
  compile(options: { checkpointer: unknown }): Graph;
}

interface LangGraph {
  START: string;
  END: string;
  MessagesAnnotation: unknown;
  StateGraph: new (state: unknown) => Builder;
  Send: new (node: string, input: unknown) => unknown;
  Command: new (command: { resume: string }) => unknown;
  interrupt(question: string): string;
}

function messagesOf({ messages = [] }: State): ProbeMessage[] {
  return messages.map(({ type, text, tool_calls: calls, tool_call_id: callId }) => ({
    role: ROLES[type],
    text,
    calls,
    callId,
  }));
}

/** The calls to run next, side by side. A question goes alone, and holds back those after it. */
function nextCalls({ messages = [] }: State): Call[] {
  const calls = messages.findLast(({ type }) => type === "ai")?.tool_calls ?? [];
  const owed = calls.filter(({ id }) => !messages.some((message) => message.tool_call_id === id));
  const question = owed.findIndex(({ name }) => name === "ask");
  return question < 0 ? owed : owed.slice(0, question || 1);
}

/** The usual loop of a model and its tools, with each call as a task of its own. */
function graphOf({ StateGraph, MessagesAnnotation, Send, START, END, interrupt }: LangGraph, host: Host): Builder {
  const model = async (state: State): Promise<object> => {
    const { text, calls } = await host.model({ system: host.system, messages: messagesOf(state) });
    const toolCalls = calls.map(({ id, name, input }) => ({ id, name, args: input }));
    return { messages: [{ role: "assistant", content: text, tool_calls: toolCalls }] };
  };
  const tool = async ({ id, name, args }: Call): Promise<object> => {
    const content =
      name === "ask" ? interrupt(args.question) : await host.tools.find((each) => each.name === name)!.run(args);
    return { messages: [{ role: "tool", content, tool_call_id: id }] };
  };
  const callsOr = (otherwise: string) => (state: State) => {
    const calls = nextCalls(state);
    return calls.length > 0 ? calls.map((call) => new Send("tool", call)) : otherwise;
  };
  return new StateGraph(MessagesAnnotation)
    .addNode("model", model)
    .addNode("tool", tool)
    .addNode("gather", () => ({}))
    .addEdge(START, "model")
    .addConditionalEdges("model", callsOr(END))
    .addEdge("tool", "gather")
    .addConditionalEdges("gather", callsOr("model"));
}

async function inspect(graph: Graph): Promise<Inspection> {
  const { values, next, tasks } = await graph.getState(CONFIG);
  const messages = messagesOf(values);
  const [asked] = tasks.flatMap(({ interrupts }) => interrupts);
  if (asked) return { messages, turn: "asking", question: { text: asked.value, state: "open" } };
  // `next` leaves out a task whose writes are saved, although its step has not ended.
  return { messages, turn: next.length + tasks.length > 0 ? "resumable" : "idle" };
}

/** LangGraph on its own SQLite checkpointer. Its docs say that a node may run again, so effects must be idempotent. */
export const langgraph: Adapter = {
  name: "langgraph",
  declares: ["at-least-once"],
  about: (project) => ({
    versions: { ...versionsIn(project, GRAPH, SAVER), ...versionsIn(packageIn(project, SAVER), "better-sqlite3") },
    options: OPTIONS,
  }),
  async open(host) {
    for (const name of TRACING) delete process.env[name];
    const library = await importIn<LangGraph>(host.project, GRAPH);
    const { SqliteSaver } = await importIn<{ SqliteSaver: { fromConnString(path: string): unknown } }>(
      host.project,
      SAVER,
    );
    const checkpointer = SqliteSaver.fromConnString(join(host.root, "checkpoints.sqlite"));
    const graph = graphOf(library, host).compile({ checkpointer });
    return {
      send: (content) => graph.invoke({ messages: [{ role: "user", content }] }, CONFIG),
      inspect: () => inspect(graph),
      answer: (resume) => graph.invoke(new library.Command({ resume }), CONFIG),
      continue: () => graph.invoke(null, CONFIG),
    };
  },
};
