import { hash } from "node:crypto";
import * as z from "zod";
import { KernelError } from "../errors.ts";
import { messageSchema, refusal, type Call, type Message } from "../messages.ts";
import type { Records } from "../store/store.ts";

const ending = z.enum(["resolved", "cancelled", "superseded"]);
const position = z.int().nonnegative();

export const entrySchema = z.discriminatedUnion("type", [
  // A question ends in the same record as the message that ends it, so a death cannot part them.
  z.object({
    type: z.literal("message"),
    message: messageSchema,
    ends: z.object({ questions: z.array(z.string()), as: ending }).optional(),
  }),
  z.object({ type: z.literal("start"), callId: z.string() }),
  z.object({
    type: z.literal("question"),
    id: z.string(),
    callId: z.string(),
    text: z.string(),
    held: z.array(z.string()),
  }),
  z.object({ type: z.literal("end"), as: z.enum(["stopped", "failed"]) }),
  z.object({ type: z.literal("resume") }),
  z.object({ type: z.literal("rewind"), length: position }),
  z.object({ type: z.literal("edit"), index: position, text: z.string() }),
]);

export type Entry = z.infer<typeof entrySchema>;

/** A question as it is stored. */
export interface Asked {
  id: string;
  callId: string;
  text: string;
  /** The ids of the calls that it held back. */
  held: string[];
  /** The position of the reply that asked it. */
  at: number;
  ending?: z.infer<typeof ending>;
}

/** A call that has no result. One that `started` may have had its effect. */
export interface UnfinishedCall extends Call {
  at: number;
  started: boolean;
}

function standIn(call: UnfinishedCall): Message {
  return call.started
    ? refusal(call, "tool.interrupted", "it started and no result was recorded; check its effect before repeating it")
    : refusal(call, "tool.not_started", "it never ran");
}

/** What was said, as the sum of its entries. */
export class Transcript {
  readonly messages: Message[] = [];
  readonly questions = new Map<string, Asked>();
  /** The questions that have no ending. */
  readonly unended = new Set<Asked>();
  /** Whether the last turn has no ending. */
  isOpen = false;
  /** Told of each entry once it is durable, with the questions that it ended. */
  observe: (entry: Entry, ended: Asked[]) => void = () => {};
  readonly #records: Records<Entry>;
  /** The started calls of each reply, by its position. */
  readonly #started: (Set<string> | undefined)[] = [];
  /** The hash of each prefix, by its length, as far as one was asked for. */
  readonly #hashes: string[] = [""];

  constructor(records: Records<Entry>) {
    this.#records = records;
    records.replay((entry) => {
      this.#check(entry);
      this.#apply(entry);
    });
  }

  get lineage(): string {
    return this.#records.id;
  }

  record(entry: Entry): void {
    this.#check(entry);
    const stored = this.#records.append(entry);
    this.observe(stored, this.#apply(stored));
  }

  add(message: Message): void {
    this.record({ type: "message", message });
  }

  /** The hash of the first messages, if there are that many. */
  hashOf(length: number): string | undefined {
    if (length > this.messages.length) return undefined;
    for (let at = this.#hashes.length - 1; at < length; at++) {
      this.#hashes.push(hash("sha256", this.#hashes[at] + JSON.stringify(this.messages[at])));
    }
    return this.#hashes[length];
  }

  unfinishedCalls(): UnfinishedCall[] {
    return this.messages.flatMap((_, at) => this.#unfinishedAt(at));
  }

  /** The messages from a position on, with a derived result for each call that has none. */
  paired(from: number): Message[] {
    const paired: Message[] = [];
    let owed: UnfinishedCall[] = [];
    for (let at = from; at < this.messages.length; at++) {
      const message = this.messages[at]!;
      if (message.role !== "tool") {
        for (const call of owed) paired.push(standIn(call));
        owed = this.#unfinishedAt(at);
      }
      paired.push(message);
    }
    return paired.concat(owed.map(standIn));
  }

  #unfinishedAt(at: number): UnfinishedCall[] {
    const message = this.messages[at]!;
    if (message.role !== "assistant" || message.calls.length === 0) return [];
    const results = this.messages.slice(at + 1, at + 1 + message.calls.length);
    const answered = new Set<string>();
    for (const result of results) {
      if (result.role !== "tool") break;
      answered.add(result.callId);
    }
    return message.calls
      .filter(({ id }) => !answered.has(id))
      .map((call) => ({ ...call, at, started: this.#started[at]?.has(call.id) ?? false }));
  }

  #check(entry: Entry): void {
    const needed = entry.type === "rewind" ? entry.length : entry.type === "edit" ? entry.index + 1 : 0;
    const least = entry.type === "edit" ? 1 : 0;
    if (Number.isInteger(needed) && needed >= least && needed <= this.messages.length) return;
    throw new KernelError("transcript.out_of_range", `the transcript has ${this.messages.length} messages`);
  }

  #lastReply(): number {
    return this.messages.findLastIndex(({ role }) => role === "assistant");
  }

  #apply(entry: Entry): Asked[] {
    switch (entry.type) {
      case "message":
        return this.#applyMessage(entry);
      case "rewind":
        return this.#applyRewind(entry.length);
      case "start":
        (this.#started[this.#lastReply()] ??= new Set()).add(entry.callId);
        break;
      case "question": {
        const { id, callId, text, held } = entry;
        const asked = { id, callId, text, held, at: this.#lastReply() };
        this.questions.set(id, asked);
        this.unended.add(asked);
        break;
      }
      case "end":
      case "resume":
        this.isOpen = entry.type === "resume";
        break;
      case "edit":
        this.messages[entry.index] = Object.freeze({ ...this.messages[entry.index]!, text: entry.text });
        this.#hashes.splice(entry.index + 1);
    }
    return [];
  }

  #applyMessage({ message, ends }: Extract<Entry, { type: "message" }>): Asked[] {
    this.messages.push(message);
    this.isOpen = message.role !== "assistant" || message.calls.length > 0;
    return ends ? this.#end(({ id }) => ends.questions.includes(id), ends.as) : [];
  }

  #applyRewind(length: number): Asked[] {
    this.messages.length = length;
    this.#started.splice(length);
    this.#hashes.splice(length + 1);
    this.isOpen = false;
    return this.#end(({ at }) => at >= length, "superseded");
  }

  #end(applies: (asked: Asked) => boolean, as: NonNullable<Asked["ending"]>): Asked[] {
    const ended = [...this.unended].filter(applies);
    for (const asked of ended) {
      asked.ending = as;
      this.unended.delete(asked);
    }
    return ended;
  }
}
