import { randomUUID } from "node:crypto";
import type { GraphEdge, GraphNode } from "./delegation/graph.ts";
import { KernelError, messageOf } from "./errors.ts";
import type { LeaseAccount } from "./lease.ts";
import type { Message } from "./messages.ts";
import type { ModelRequest, Usage } from "./providers/provider.ts";
import type { Plan } from "./talk/plan.ts";
import type { Question } from "./talk/questions.ts";

/** `interrupted` is a turn with no ending that this process is not running. */
export type TurnState = "idle" | "running" | "asking" | "interrupted";

/** A change that is already durable. Each gives the new value, so applying one twice does no harm. */
export type Change =
  | { type: "message"; index: number; message: Message }
  | { type: "rewind"; length: number }
  | { type: "turn"; turn: TurnState }
  | { type: "tool-start"; callId: string }
  | { type: "question"; question: Question }
  | { type: "fold"; covered: number | null }
  | { type: "plan"; plan: Plan }
  | { type: "node"; node: GraphNode; edges: GraphEdge[] }
  | { type: "usage"; purpose: ModelRequest["purpose"]; usage: Usage }
  | { type: "lease"; account: LeaseAccount };

/** A change with its number in the stream, from 1. */
export type SessionEvent = Change & { seq: number };

/** A place in the stream. Each opening of a session has a stream of its own. */
export interface Watermark {
  stream: string;
  seq: number;
}

const RETAINED = 10_000;

/** The one numbered stream of a session. Listeners are called at once, and always in order. */
export class Events {
  readonly #stream = randomUUID();
  readonly #retained = new Map<number, SessionEvent>();
  /** The last number that each listener was given. */
  readonly #cursors = new Set<{ listener: (event: SessionEvent) => void; seq: number }>();
  #seq = 0;
  #isDelivering = false;

  watermark(): Watermark {
    return { stream: this.#stream, seq: this.#seq };
  }

  emit(change: Change): void {
    this.#retained.set(++this.#seq, { ...change, seq: this.#seq });
    this.#deliver();
  }

  subscribe(listener: (event: SessionEvent) => void, { stream, seq }: Watermark = this.watermark()): () => void {
    if (stream !== this.#stream || (seq !== this.#seq && !this.#retained.has(seq + 1))) {
      throw new KernelError("events.gap", "the events after that watermark are gone; read a new one and a snapshot");
    }
    const cursor = { listener, seq };
    this.#cursors.add(cursor);
    this.#deliver();
    return () => void this.#cursors.delete(cursor);
  }

  #deliver(): void {
    if (this.#isDelivering) return;
    this.#isDelivering = true;
    for (let behind; (behind = [...this.#cursors].find(({ seq }) => seq < this.#seq));) {
      try {
        behind.listener(this.#retained.get(++behind.seq)!);
      } catch (error) {
        process.emitWarning(`a session's listener threw: ${messageOf(error)}`);
      }
    }
    this.#isDelivering = false;
    while (this.#retained.size > RETAINED) this.#retained.delete(this.#seq - this.#retained.size + 1);
  }
}
