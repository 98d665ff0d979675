import type { ZodType } from "zod";
import type { JsonObject } from "../../src/json.ts";

/** A call in a reply of the scripted model. */
export interface ProbeCall {
  id: string;
  name: string;
  input?: unknown;
}

/** A message, in terms that any runtime has. */
export interface ProbeMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  calls?: readonly ProbeCall[] | undefined;
  /** For a result, the call that it answers. */
  callId?: string | undefined;
}

/** What a runtime sends the model. */
export interface ProbeRequest {
  /** `digest` when it asks for a summary to fold history into. */
  purpose?: string | undefined;
  system: string;
  messages: readonly ProbeMessage[];
  model?: string | undefined;
  effort?: string | undefined;
}

/** The input of the harness's tools. `wait` names a gate at which the tool stops after its effect. */
export interface EffectInput {
  name: string;
  wait?: string | undefined;
}

/** A tool that the harness owns. Each run goes into the ledger. */
export interface HostTool {
  name: string;
  description: string;
  input: ZodType<EffectInput>;
  readOnly: boolean;
  run(input: EffectInput, signal?: AbortSignal): Promise<string>;
}

/** What an adapter builds its runtime from. The model also calls `ask({ question })`, which the adapter provides. */
export interface Host {
  /** The only folder in which the runtime may keep the session. */
  root: string;
  workspace: string;
  /** The user's project, where the runtime is installed. */
  project: string;
  system: string;
  model(request: ProbeRequest, signal?: AbortSignal): Promise<{ text: string; calls: ProbeCall[] }>;
  tools: HostTool[];
  /** Call it at the moment when the runtime puts a question before a person, if the runtime has such a moment. */
  showQuestion(text: string): void;
}

/** The goal and the task list. */
export type HostState = {
  goal: string | null;
  tasks: { id: string; text: string; status: "pending" | "in_progress" | "completed" | "cancelled" }[];
};

/** What a runtime shows of a session without asking a model. */
export interface Inspection {
  /** The whole history, folded or not. */
  messages: readonly ProbeMessage[];
  /** `resumable` is an unfinished turn that the runtime carries on from where it was. */
  turn: "idle" | "running" | "asking" | "interrupted" | "resumable";
  /** The question that has no ending. An `open` one is offered for an answer. */
  question?: { text: string; state: "open" | "interrupted" } | undefined;
  /** How many messages the fold in use stands for. */
  covered?: number | undefined;
  state?: HostState | undefined;
  /** The child agents that it shows as waiting or at work. */
  liveChildren?: readonly string[] | undefined;
}

type Maybe<T> = T | Promise<T>;

/** One open session. An arm that needs a method which is absent is `unsupported`. */
export interface Runtime {
  /** Resolves when the turn has its answer or waits for a person. */
  send(text: string): Promise<unknown>;
  inspect(): Maybe<Inspection>;
  /** Answers the question that has no ending, and rejects if the runtime refuses. */
  answer?(text: string): Promise<unknown>;
  /** Carries on an unfinished turn. */
  continue?(): Promise<unknown>;
  /** Folds the history, keeping at least that many of the newest messages. */
  compact?(keep: number): Promise<unknown>;
  /** Keeps only the first `length` of the inspected messages. */
  rewind?(length: number): Maybe<unknown>;
  edit?(index: number, text: string): Maybe<unknown>;
  setState?(state: HostState): Maybe<unknown>;
  /** The call by which the model hands these prompts to child agents. */
  fleetCall?(prompts: string[]): Maybe<Omit<ProbeCall, "id">>;
}

/**
 * What a runtime says of its own design. `at-least-once`: carrying a turn on may run an unfinished call again.
 * The others are promises, and their rows are `unsupported` in a runtime that does not make them.
 */
export const DECLARATIONS = [
  "at-least-once",
  "fold-keeps-first-prompt",
  "refold-keeps-coverage",
  "question-notice",
] as const;

export type Declaration = (typeof DECLARATIONS)[number];

/** What a report says of the runtime. */
export type About = {
  /** Each package with its version. */
  versions?: Record<string, string> | undefined;
  options?: JsonObject | undefined;
  /** Any storage that is the adapter's and not the runtime's. */
  storage?: string | undefined;
};

/** How the harness reaches a runtime. */
export interface Adapter {
  name: string;
  declares?: readonly Declaration[];
  /** Runs once, before any arm. It should throw if the runtime is not installed in the project. */
  about?(project: string): Maybe<About>;
  /** Opens the session under `host.root`, or starts one if there is none. */
  open(host: Host): Maybe<Runtime>;
}
