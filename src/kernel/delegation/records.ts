import * as z from "zod";
import { entrySchema, type Entry } from "../talk/transcript.ts";

const id = z.string();
const cause = z.enum(["slots", "writers", "claim"]);

const openingSchema = z.object({
  id,
  kind: z.enum(["task", "skill", "fleet", "item"]),
  /** The fleet of an item. */
  parent: id.nullable(),
  /** The model's call that asked for it. A run that the host started has none. */
  parentCall: z.string().nullable(),
  owner: z.enum(["turn", "session", "caller"]),
  skill: z.string().nullable(),
  prompt: z.string(),
  grant: z.array(z.string()).readonly(),
  dependsOn: z.array(id),
  /** Whether it is given the answers of what it depends on. */
  wantsContext: z.boolean(),
  adopts: id.nullable(),
  /** What was asked for: a name, or `inherit`. It is null where no model runs, so none is known. */
  model: z.string().nullable(),
  effort: z.string().nullable(),
});

export const journalSchema = z.discriminatedUnion("type", [
  // A fleet opens in one record, so a death cannot leave half of it.
  z.object({ type: z.literal("open"), at: z.number(), openings: z.array(openingSchema) }),
  z.object({ type: z.literal("queued"), at: z.number(), id, cause }),
  z.object({ type: z.literal("start"), at: z.number(), id, context: z.array(id) }),
  z.object({ type: z.literal("settle"), at: z.number(), id, cancelled: z.boolean() }),
]);

const outcomeSchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("completed"), answer: z.string() }),
  z.object({ state: z.literal("failed"), error: z.string() }),
  z.object({ state: z.literal("cancelled") }),
]);

export const childSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("running"), id }),
  z.object({ type: z.literal("talk"), id, entry: entrySchema }),
  z.object({ type: z.literal("outcome"), id, outcome: outcomeSchema }),
]);

/** What was asked of one execution. */
export type Opening = z.infer<typeof openingSchema>;

/** What admission found missing. */
export type WaitCause = z.infer<typeof cause>;

/** A step of orchestration. `at` is the session's clock. */
export type JournalRecord = z.infer<typeof journalSchema>;

/** What a child did. */
export type ChildRecord = z.infer<typeof childSchema>;

/** How a child that started came to its end. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** Everything recorded under one execution id. */
export interface Execution {
  opening: Opening;
  members: string[];
  cause?: WaitCause;
  context?: string[];
  /** `order` is its place among all that settled. */
  settled?: { order: number; cancelled: boolean };
  child?: { talk: Entry[]; outcome?: Outcome };
}

/** The journal and the child store, joined by execution id. */
export class Executions {
  readonly byId = new Map<string, Execution>();
  /** How many runs were opened, counting a fleet once. */
  runs = 0;
  #settled = 0;

  get(wanted: string): Execution {
    const execution = this.byId.get(wanted);
    if (!execution) throw new Error(`the journal never opened ${wanted}`);
    return execution;
  }

  applyJournal(record: JournalRecord): void {
    if (record.type === "open") return this.#open(record.openings);
    const execution = this.get(record.id);
    if (record.type === "queued") execution.cause = record.cause;
    else if (record.type === "start") execution.context = record.context;
    else execution.settled = { order: this.#settled++, cancelled: record.cancelled };
  }

  applyChild(record: ChildRecord): void {
    const child = (this.get(record.id).child ??= { talk: [] });
    if (record.type === "talk") child.talk.push(record.entry);
    else if (record.type === "outcome") child.outcome = record.outcome;
  }

  /** The answer that an execution gave or adopted. */
  answerOf(wanted: string): string | undefined {
    const { opening, settled, child } = this.get(wanted);
    if (opening.adopts !== null) return settled?.cancelled === false ? this.answerOf(opening.adopts) : undefined;
    return child?.outcome?.state === "completed" ? child.outcome.answer : undefined;
  }

  #open(openings: Opening[]): void {
    this.runs++;
    for (const opening of openings) {
      this.byId.set(opening.id, { opening, members: [] });
      if (opening.parent !== null) this.get(opening.parent).members.push(opening.id);
    }
  }
}
