import * as z from "zod";
import { KernelError, messageOf } from "./errors.ts";

/** A model's request to run a tool. */
export interface Call {
  readonly id: string;
  readonly name: string;
  readonly input?: unknown;
}

/** Words to the model. One with a `note` comes from the host and is never in the transcript. */
export interface UserMessage {
  readonly role: "user";
  readonly text: string;
  readonly note?: "digest" | "question" | "tasks" | undefined;
}

/** A model's reply. */
export interface AssistantMessage {
  readonly role: "assistant";
  readonly text: string;
  readonly calls: readonly Call[];
}

/** The result of one call. */
export interface ToolMessage {
  readonly role: "tool";
  readonly callId: string;
  readonly name: string;
  readonly text: string;
  /** The dotted code of a refusal or a failure. */
  readonly code?: string | undefined;
  readonly changedPaths?: readonly string[] | undefined;
  readonly failedCommand?: string | undefined;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

const callSchema = z.object({ id: z.string(), name: z.string(), input: z.unknown().optional() });

export const messageSchema: z.ZodType<Message> = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), text: z.string(), note: z.enum(["digest", "question", "tasks"]).optional() }),
  z.object({ role: z.literal("assistant"), text: z.string(), calls: z.array(callSchema) }),
  z.object({
    role: z.literal("tool"),
    callId: z.string(),
    name: z.string(),
    text: z.string(),
    code: z.string().optional(),
    changedPaths: z.array(z.string()).optional(),
    failedCommand: z.string().optional(),
  }),
]);

/** The result of a call that did not succeed. The model sees the code too. */
export function refusal({ id, name }: Call, code: string, why: string): ToolMessage {
  return { role: "tool", callId: id, name, code, text: `${code}: ${why}` };
}

/** The result of a call that threw. */
export function failure(call: Call, error: unknown): ToolMessage {
  return refusal(call, error instanceof KernelError ? error.code : "tool.failed", messageOf(error));
}

/** A message as plain text, with its calls. */
export function textOf(message: Message): string {
  if (message.role !== "assistant" || message.calls.length === 0) return message.text;
  return [message.text, ...message.calls.map(({ name, input }) => `${name}(${JSON.stringify(input)})`)].join("\n");
}

export const BYTES_PER_TOKEN = 4;

/** A rough count of tokens: one for every four bytes. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

const TOKENS_AROUND_A_MESSAGE = 4;

/** The estimated size of some messages. */
export function tokensOf(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + estimateTokens(textOf(message)) + TOKENS_AROUND_A_MESSAGE, 0);
}
