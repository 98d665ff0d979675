import { Conversation, type TurnResult } from "./conversation.ts";
import { Delegator, type Run, type RunResult } from "./delegation/delegator.ts";
import { graphOf } from "./delegation/graph.ts";
import { Journal } from "./delegation/journal.ts";
import type { Work } from "./delegation/openings.ts";
import type { ChildRecord, JournalRecord } from "./delegation/records.ts";
import type { Occupancy } from "./delegation/scheduler.ts";
import { KernelError } from "./errors.ts";
import { Events, type SessionEvent, type Watermark } from "./events.ts";
import { accountSchema, Lease, type LeaseAccount } from "./lease.ts";
import { checkCounts, settingsOf, type SessionOptions, type Settings } from "./settings.ts";
import type { Snapshot } from "./snapshot.ts";
import { Store } from "./store/store.ts";
import type { Step } from "./talk/plan.ts";
import { search, type Recalled } from "./talk/recall.ts";
import { Transcript, type UnfinishedCall } from "./talk/transcript.ts";
import { delegationTools } from "./tools/delegation-tools.ts";

/** What the logs of orchestration hold. */
export interface SessionRecords {
  journal: JournalRecord[];
  children: ChildRecord[];
  leases: LeaseAccount[];
}

/** An agent's durable session. Get one from `openSession`. */
export class Session {
  /** True when another process has the session, or `readOnly` was asked for. */
  readonly readOnly: boolean;
  readonly #store: Store;
  readonly #events = new Events();
  readonly #lease: Lease;
  readonly #journal: Journal;
  readonly #delegator: Delegator;
  readonly #conversation: Conversation;
  #closed: Promise<void> | undefined;

  constructor(store: Store, settings: Settings) {
    const events = this.#events;
    this.#store = store;
    this.readOnly = store.readOnly;
    this.#lease = new Lease(settings, store.records("lease", accountSchema), (account) =>
      events.emit({ type: "lease", account }),
    );
    const surroundings = { settings, events, lease: this.#lease };
    this.#journal = new Journal(store, events, settings.now);
    this.#delegator = new Delegator(surroundings, this.#journal);
    this.#conversation = new Conversation(store, surroundings, delegationTools(this.#delegator, settings.skills));
  }

  /** Takes a turn. An open question is superseded. */
  async send(text: string): Promise<TurnResult> {
    return this.#writable().send(text);
  }

  /** Answers the open question, and carries its turn on. */
  async answer(questionId: string, text: string): Promise<TurnResult> {
    return this.#writable().answer(questionId, text);
  }

  /** Asks the model to go on with a turn that was interrupted, stopped or failed. No recorded call runs again. */
  async resume(): Promise<TurnResult> {
    return this.#writable().resume();
  }

  /** Ends the turn with its tools, its foreground children and its question, and waits for them. */
  stop(): Promise<void> {
    return this.#conversation.stop();
  }

  /** Folds the history now, keeping at least `keep` of the newest messages. */
  async compact({ keep }: { keep?: number } = {}): Promise<void> {
    if (keep !== undefined) checkCounts({ keep });
    return this.#writable().compact(keep);
  }

  /** Keeps only the first `length` messages. */
  rewind(length: number): void {
    this.#writable().revise({ type: "rewind", length });
  }

  /** Replaces the text of one message. */
  edit(index: number, text: string): void {
    this.#writable().revise({ type: "edit", index, text });
  }

  setGoal(goal: string | null): void {
    this.#writable().planner.setGoal(goal);
  }

  /** Replaces the task list. It may not drop a step that is in progress. */
  setTasks(tasks: Step[]): void {
    this.#writable().planner.setTasks(tasks);
  }

  /** Searches the folded history, newest first. */
  recall(query: string, limit = 10): Recalled[] {
    return search(this.#conversation.transcript.messages, this.#conversation.covered() ?? 0, query, limit);
  }

  /** Starts a task, a skill or a fleet. With a signal the caller owns it, and nothing else ends it. */
  delegate(work: Work, { signal }: { signal?: AbortSignal } = {}): Run {
    this.#writable();
    return this.#delegator.start(work, signal ? { kind: "caller", signal } : { kind: "session" }, null);
  }

  /** Ends one run, or one item of a fleet, and waits for it. */
  cancel(id: string): Promise<void> {
    return this.#delegator.cancel(id);
  }

  /** Where a run stands now. */
  result(id: string): RunResult {
    return this.#delegator.result(id);
  }

  occupancy(): Occupancy {
    return this.#delegator.runner.scheduler.occupancy();
  }

  /** The calls that have no result: the session's own, or those of one child. */
  unfinishedCalls(childId?: string): UnfinishedCall[] {
    if (childId === undefined) return this.#conversation.transcript.unfinishedCalls();
    return new Transcript(this.#journal.talkOf(this.result(childId).id!)).unfinishedCalls();
  }

  records(): SessionRecords {
    const { records, childRecords } = this.#journal;
    return { journal: [...records], children: [...childRecords], leases: [...this.#lease.accounts] };
  }

  watermark(): Watermark {
    return this.#events.watermark();
  }

  snapshot(): Snapshot {
    const conversation = this.#conversation;
    return {
      messages: [...conversation.transcript.messages],
      turn: conversation.state(),
      questions: conversation.questions.all(),
      covered: conversation.covered(),
      plan: conversation.planner.plan,
      graph: graphOf(this.#journal.executions, this.#journal.owners),
    };
  }

  /** Calls a listener with each event after a watermark, or from now. Returns the way to end that. */
  subscribe(listener: (event: SessionEvent) => void, after?: Watermark): () => void {
    return this.#events.subscribe(listener, after);
  }

  /** Stops the turn and the jobs, waits for the runs that callers own, and lets go of the folder. */
  close(): Promise<void> {
    return (this.#closed ??= Promise.resolve()
      .then(() => this.#conversation.close())
      .finally(() => this.#delegator.close())
      .finally(() => this.#store.close()));
  }

  #writable(): Conversation {
    if (this.#closed) throw new KernelError("session.closed", "the session is closed");
    this.#store.checkWritable();
    return this.#conversation;
  }
}

/** Opens or creates a session. Opening calls no model, runs no tool, emits nothing and changes no log. */
export function openSession(options: SessionOptions): Session {
  const settings = settingsOf(options);
  const store = new Store(settings.dir, settings.readOnly);
  try {
    return new Session(store, settings);
  } catch (error) {
    store.close();
    throw error;
  }
}
