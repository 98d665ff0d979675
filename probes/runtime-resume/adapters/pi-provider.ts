import { join } from "node:path";
import { messageOf } from "../../../src/errors.ts";
import type { Host, ProbeMessage } from "../../harness/adapter.ts";
import { importIn, packageIn } from "../../harness/packages.ts";

// The runtime is no dependency, so these types hold only what is used of it.
type Block = { type: "text"; text: string } | { type: "toolCall"; id: string; name: string; arguments: unknown };

/** A message of pi's. */
export type Message = {
  role: "user" | "assistant" | "toolResult";
  content: string | Block[];
  toolCallId?: string;
  stopReason?: string;
  errorMessage?: string;
};

type Context = { systemPrompt: string; messages: Message[]; tools?: unknown[] };
type Ai = { createAssistantMessageEventStream(): { push(event: object): void } };
type Transform = { transformMessages(messages: Message[], model: unknown): Message[] };

/** The name of the provider, of its API and of its one model. */
export const SCRIPTED = "scripted";

const NOTHING = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A message of pi's, in the harness's terms. */
export function probeMessage({ role, content, toolCallId }: Message): ProbeMessage {
  const blocks: Block[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return {
    role: role === "toolResult" ? "tool" : role,
    text: blocks.map((block) => (block.type === "text" ? block.text : "")).join(""),
    calls: blocks.filter((block) => block.type === "toolCall"),
    callId: toolCallId,
  };
}

/** The harness's model as a provider for pi's registry. `folder` is that of pi's package. */
export async function providerOf(host: Host, folder: string): Promise<object> {
  const ai = await importIn<Ai>(folder, "@earendil-works/pi-ai");
  // pi's real providers all mend a history with this before they send it, so leaving it out would be unfair.
  const mender = join(packageIn(folder, "@earendil-works/pi-ai"), "dist/providers/transform-messages.js");
  const { transformMessages } = await importIn<Transform>(folder, mender);
  const reply = async (model: unknown, { systemPrompt, messages, tools }: Context): Promise<Partial<Message>> => {
    const { text, calls } = await host.model({
      purpose: tools ? undefined : "digest",
      // pi adds the date and the working folder on lines of their own.
      system: systemPrompt.split("\n")[0]!,
      messages: transformMessages(messages, model).map(probeMessage),
    });
    const blocks = calls.map(({ id, name, input }): Block => ({ type: "toolCall", id, name, arguments: input }));
    return blocks.length > 0
      ? { content: blocks, stopReason: "toolUse" }
      : { content: [{ type: "text", text }], stopReason: "stop" };
  };
  const streamSimple = (model: unknown, context: Context): unknown => {
    const stream = ai.createAssistantMessageEventStream();
    const usage = { ...NOTHING, totalTokens: 0, cost: { ...NOTHING, total: 0 } };
    const base = {
      role: "assistant",
      api: SCRIPTED,
      provider: SCRIPTED,
      model: SCRIPTED,
      usage,
      timestamp: Date.now(),
    };
    reply(model, context).then(
      (said) => stream.push({ type: "done", reason: said.stopReason, message: { ...base, ...said } }),
      (error) =>
        stream.push({
          type: "error",
          reason: "error",
          error: { ...base, content: [], stopReason: "error", errorMessage: messageOf(error) },
        }),
    );
    return stream;
  };
  const model = {
    id: SCRIPTED,
    name: SCRIPTED,
    reasoning: false,
    input: ["text"],
    cost: NOTHING,
    contextWindow: 200_000,
    maxTokens: 8000,
  };
  return { api: SCRIPTED, apiKey: "none", baseUrl: "scripted:", streamSimple, models: [model] };
}
