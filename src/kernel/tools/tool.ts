import type { ZodType } from "zod";

/** What a contextual tool decides by. */
export interface TurnFacts {
  /** The message that began the turn. */
  prompt: string;
  /** Whether some history is folded away. */
  folded: boolean;
}

/** What a running tool is given. */
export interface ToolContext {
  /** The tool must end when this aborts: a stop waits for it. */
  signal: AbortSignal;
  callId: string;
  /** Adds to the paths that this call changed, for a fold to remember. */
  changed(paths: string[]): void;
}

/** Something that the model can call. What it throws reaches the model as a failed result. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: ZodType<Input>;
  /** A tool is taken to write unless it says that it does not. */
  readOnly?: boolean;
  /** The paths that a call writes. A writer that does not say needs the whole workspace. */
  paths?(input: Input): string[];
  /** For a tool that writes nothing itself: whether this call has others write. No read then runs beside it. */
  hasWriters?(input: Input): boolean;
  /** The command that a call runs, so that a fold can remember that it failed. */
  command?(input: Input): string;
  /** Makes the tool contextual: it is listed, after the stable ones, only in the turns that it admits. */
  admit?(turn: TurnFacts): boolean;
  /** Keeps the tool out of requests. The model reaches it through `use_capability`. */
  hidden?: boolean;
  run(input: Input, context: ToolContext): string | void | Promise<string | void>;
}

/** Infers the type of a tool's input from its schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
