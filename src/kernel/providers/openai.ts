import type { OpenAI } from "openai";
import { KernelError, messageOf } from "../errors.ts";
import type { Call, Message } from "../messages.ts";
import { DEFAULT_WINDOW, type ModelReply, type ModelRequest, type Provider } from "./provider.ts";

/** An endpoint that speaks OpenAI's chat completions. */
export interface OpenAiOptions {
  /** Such as `https://api.openai.com/v1`. */
  baseURL: string;
  /** It is never taken from the environment, so one vendor's key cannot go to another. */
  apiKey: string;
  model: string;
  effort?: string;
  /** The model's context window in tokens. Default: 128,000. */
  window?: number;
  /** How often the client repeats a request after a 429, a server error or a lost connection. Default: 2. */
  maxRetries?: number;
}

function wireMessage(message: Message): OpenAI.ChatCompletionMessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  if (message.calls.length === 0) return { role: "assistant", content: message.text };
  return {
    role: "assistant",
    content: message.text || null,
    tool_calls: message.calls.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input ?? {}) },
    })),
  };
}

function wireRequest(request: ModelRequest, options: OpenAiOptions): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const effort = request.effort ?? options.effort;
  const system = request.system ? [{ role: "system" as const, content: request.system }] : [];
  return {
    model: request.model ?? options.model,
    messages: [...system, ...request.messages.map(wireMessage)],
    ...(request.tools.length > 0 && { tools: request.tools.map((tool) => ({ type: "function", function: tool })) }),
    ...(effort !== undefined && { reasoning_effort: effort as OpenAI.ReasoningEffort }),
  };
}

function callOf(call: OpenAI.ChatCompletionMessageToolCall): Call {
  if (call.type === "custom") return { id: call.id, name: call.custom.name, input: call.custom.input };
  const { name, arguments: written } = call.function;
  try {
    return { id: call.id, name, input: JSON.parse(written || "{}") };
  } catch {
    // The tool's schema refuses the bare text, which tells the model to try again.
    return { id: call.id, name, input: written };
  }
}

function replyOf(completion: Partial<OpenAI.ChatCompletion> | null): ModelReply {
  const { choices, usage } = completion ?? {};
  const choice = choices?.[0];
  if (!choice?.message) throw new KernelError("provider.malformed", "the endpoint's answer holds no message");
  if (choice.finish_reason === "length" || choice.finish_reason === "content_filter") {
    throw new KernelError("provider.truncated", `the reply was cut short (${choice.finish_reason})`);
  }
  const { content, refusal, tool_calls: calls } = choice.message;
  const cached = usage?.prompt_tokens_details?.cached_tokens ?? null;
  return {
    text: content ?? refusal ?? "",
    calls: (calls ?? []).map(callOf),
    usage: usage ? { input: usage.prompt_tokens, cached, output: usage.completion_tokens } : undefined,
  };
}

function failureOf(error: unknown): KernelError {
  const { status } = error as { status?: number };
  const unanswered = error instanceof SyntaxError ? "provider.malformed" : "provider.connection";
  const answered = status === 429 ? "provider.rate_limited" : "provider.refused";
  return new KernelError(status === undefined ? unanswered : answered, messageOf(error), { cause: error });
}

async function connect({ baseURL, apiKey, maxRetries }: OpenAiOptions): Promise<OpenAI> {
  const library = await import("openai").catch((cause: unknown) => {
    throw new KernelError("provider.unavailable", "this provider needs its client: npm install openai", { cause });
  });
  return new library.OpenAI({ baseURL, apiKey, maxRetries, organization: null, project: null });
}

/** A provider on the official `openai` client, which is an optional peer and is loaded at the first request. */
export function openAiProvider(options: OpenAiOptions): Provider {
  for (const name of ["baseURL", "apiKey", "model"] as const) {
    if (!options[name]) throw new KernelError("session.invalid_option", `openAiProvider needs ${name}`);
  }
  let client: Promise<OpenAI> | undefined;
  return {
    window: options.window ?? DEFAULT_WINDOW,
    async complete(request, signal) {
      const { chat } = await (client ??= connect(options));
      // The client leaves a listener on the signal that it is given, so each request gets its own.
      const pending = chat.completions.create(wireRequest(request, options), { signal: AbortSignal.any([signal]) });
      const completion = await pending.catch((error: unknown) => {
        signal.throwIfAborted();
        throw failureOf(error);
      });
      return replyOf(completion);
    },
  };
}
