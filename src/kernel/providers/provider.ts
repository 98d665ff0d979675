import type { Call, Message } from "../messages.ts";

/** A tool as the model is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

/** Everything that the model sees for one reply. */
export interface ModelRequest {
  purpose: "turn" | "child" | "digest";
  system: string;
  tools: readonly ToolSpec[];
  messages: readonly Message[];
  /** Absent where the provider's own applies. */
  model?: string | undefined;
  effort?: string | undefined;
}

/** Tokens, as the provider counted them. `cached` is a part of `input`, and null when it was not reported. */
export interface Usage {
  input: number;
  cached: number | null;
  output: number;
}

/** What the model said. With no calls it ends the turn. */
export interface ModelReply {
  text: string;
  calls: Call[];
  usage?: Usage | undefined;
}

/** A model. It must give up when the signal aborts. */
export interface Provider {
  /** The size of its context window, in tokens. */
  window: number;
  complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}

export const DEFAULT_WINDOW = 128_000;
