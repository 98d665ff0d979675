import type { OpenAI } from "openai";
import * as z from "zod";
import { KernelError, messageOf, type KernelCode } from "../errors.ts";
import type { Call, Message } from "../messages.ts";
import {
  DEFAULT_WINDOW,
  type ModelReply,
  type ModelRequest,
  type Provider,
  type ToolSpec,
  type Usage,
} from "./provider.ts";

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

const DEFAULT_RETRIES = 2;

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

/** A tool as it goes to the endpoint. */
export function wireTool(tool: ToolSpec): { type: "function"; function: ToolSpec } {
  return { type: "function", function: tool };
}

function wireRequest(request: ModelRequest, options: OpenAiOptions): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const effort = request.effort ?? options.effort;
  const system = request.system ? [{ role: "system" as const, content: request.system }] : [];
  return {
    model: request.model ?? options.model,
    messages: [...system, ...request.messages.map(wireMessage)],
    ...(request.tools.length > 0 && { tools: request.tools.map(wireTool) }),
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

const wireCall = z.union([
  z.object({ function: z.object({ name: z.string() }) }),
  z.object({ type: z.literal("custom"), custom: z.object({ name: z.string() }) }),
]);
const wireReply = z.object({
  content: z.string().nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(wireCall).nullish(),
});

function usageOf(usage: OpenAI.CompletionUsage): Usage {
  const cached = usage.prompt_tokens_details?.cached_tokens ?? null;
  return { input: usage.prompt_tokens, cached, output: usage.completion_tokens };
}

function replyOf(completion: Partial<OpenAI.ChatCompletion & { error: { message?: string } }> | null): ModelReply {
  const { choices, usage, error } = completion ?? {};
  if (error) throw new KernelError("provider.refused", error.message ?? JSON.stringify(error));
  const choice = choices?.[0];
  if (!choice || !wireReply.safeParse(choice.message).success)
    throw new KernelError("provider.malformed", "the endpoint's answer holds no well-formed message");
  if (choice.finish_reason === "length" || choice.finish_reason === "content_filter") {
    throw new KernelError("provider.truncated", `the reply was cut short (${choice.finish_reason})`);
  }
  const { content, refusal, tool_calls: calls } = choice.message;
  return {
    text: content ?? refusal ?? "",
    calls: (calls ?? []).map(callOf),
    usage: usage ? usageOf(usage) : undefined,
  };
}

const TOO_LONG = /context[_ ](?:length|size|window)|prompt is too long/i;

function codeOf(error: unknown): KernelCode {
  const { status, code } = error as { status?: number; code?: unknown };
  if (status === undefined) return error instanceof SyntaxError ? "provider.malformed" : "provider.connection";
  if (status === 429) return "provider.rate_limited";
  if (status >= 500) return "provider.unavailable";
  return status === 413 || TOO_LONG.test(`${String(code)} ${messageOf(error)}`)
    ? "provider.too_long"
    : "provider.refused";
}

async function connect({ baseURL, apiKey, maxRetries }: OpenAiOptions): Promise<OpenAI> {
  const library = await import("openai").catch((cause: unknown) => {
    throw new KernelError("provider.unavailable", "this provider needs its client: npm install openai", { cause });
  });
  return new (class extends library.OpenAI {
    constructor() {
      super({ baseURL, apiKey, maxRetries, organization: null, project: null });
      // The client takes these from OPENAI_CUSTOM_HEADERS, where they may hold another endpoint's key.
      this["_options"].defaultHeaders = undefined;
    }
  })();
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
      for (let retries = options.maxRetries ?? DEFAULT_RETRIES; ; retries--) {
        try {
          // The client leaves a listener on the signal that it is given, so each request gets its own.
          return replyOf(
            await chat.completions.create(wireRequest(request, options), { signal: AbortSignal.any([signal]) }),
          );
        } catch (error) {
          signal.throwIfAborted();
          if (error instanceof KernelError) throw error;
          // The client's own errors have a status, and were retried. It does not retry a body that is cut.
          const isCut = codeOf(error) === "provider.connection" && !("status" in (error as object));
          if (!isCut || retries <= 0) throw new KernelError(codeOf(error), messageOf(error), { cause: error });
        }
      }
    },
  };
}
