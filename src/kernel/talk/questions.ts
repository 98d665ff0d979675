import { KernelError } from "../errors.ts";
import { refusal, type Call, type Message, type ToolMessage } from "../messages.ts";
import type { Asked, Transcript } from "./transcript.ts";

export const ASK = "ask";

/** A question to a person. Only an `open` one can be answered. */
export interface Question {
  id: string;
  text: string;
  /** The ids of the calls that it held back. They never run. */
  held: readonly string[];
  state: "open" | "interrupted" | "resolved" | "cancelled" | "superseded";
}

/** The questions of a transcript. One without an ending is open only in the process that asked it. */
export class Questions {
  readonly #transcript: Transcript;
  #owned: string | undefined;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  describe({ id, text, held, ending }: Asked): Question {
    return { id, text, held, state: ending ?? (id === this.#owned ? "open" : "interrupted") };
  }

  all(): Question[] {
    return [...this.#transcript.questions.values()].map((asked) => this.describe(asked));
  }

  open(): Asked | undefined {
    const asked = this.#transcript.questions.get(this.#owned ?? "");
    return asked?.ending ? undefined : asked;
  }

  interrupted(): Asked[] {
    return [...this.#transcript.unended].filter(({ id }) => id !== this.#owned);
  }

  ask(call: Call, text: string, held: readonly Call[]): Question {
    const id = `q${this.#transcript.questions.size + 1}`;
    this.#owned = id;
    this.#transcript.record({ type: "question", id, callId: call.id, text, held: held.map((each) => each.id) });
    return this.describe(this.#transcript.questions.get(id)!);
  }

  resolve(id: string, answer: string): void {
    const { callId } = this.#answerable(id);
    this.#end(id, "resolved", { role: "tool", callId, name: ASK, text: answer });
  }

  /** Ends the open question, if there is one, with no answer. */
  withdraw(as: "cancelled" | "superseded"): void {
    const asked = this.open();
    if (!asked) return;
    this.#end(asked.id, as, refusal({ id: asked.callId, name: ASK }, `question.${as}`, "it was not answered"));
  }

  /** What the next request must say of the questions that a death interrupted. */
  notices(): Message[] {
    return this.interrupted().map(({ text }) => ({
      role: "user",
      note: "question",
      text:
        `The session ended before your question ${JSON.stringify(text)} was answered. ` +
        "The calls that it held back did not run. Take no later message as its answer; ask again if it still matters.",
    }));
  }

  #answerable(id: string): Asked {
    const asked = this.#transcript.questions.get(id);
    if (!asked) throw new KernelError("question.unknown", `there is no question ${id}`);
    if (asked.ending) throw new KernelError("question.ended", `question ${id} is already ${asked.ending}`);
    if (id !== this.#owned) throw new KernelError("question.interrupted", `the process that asked ${id} is gone`);
    return asked;
  }

  #end(id: string, as: NonNullable<Asked["ending"]>, message: ToolMessage): void {
    this.#transcript.record({ type: "message", message, ends: { questions: [id], as } });
  }
}
