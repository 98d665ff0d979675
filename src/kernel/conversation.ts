import { setMaxListeners } from "node:events";
import type { Surroundings } from "./delegation/child.ts";
import { KernelError, rethrowFailedWrite } from "./errors.ts";
import type { TurnState } from "./events.ts";
import type { ModelRequest, ToolSpec } from "./providers/provider.ts";
import type { Store } from "./store/store.ts";
import { Folds, foldSchema } from "./talk/folds.ts";
import { runLoop, type Rest } from "./talk/loop.ts";
import { Model } from "./talk/model.ts";
import { Planner, planSchema } from "./talk/plan.ts";
import { Questions } from "./talk/questions.ts";
import { entrySchema, Transcript, type Asked, type Entry } from "./talk/transcript.ts";
import { askTool, recallTool, tasksTool } from "./tools/talk-tools.ts";
import type { Tool } from "./tools/tool.ts";
import { Toolbox } from "./tools/toolbox.ts";

/** How a turn came to rest. One that failed rejects instead. */
export type TurnResult = Rest | { status: "stopped" };

/** The one thing that a conversation is doing. */
interface Activity {
  controller: AbortController;
  ended: Promise<void>;
  /** True while a turn's loop runs, and not while a fold alone does. */
  isTurn: boolean;
}

/** The session's own talk with the model, one turn at a time. */
export class Conversation {
  readonly transcript: Transcript;
  readonly folds: Folds;
  readonly planner: Planner;
  readonly questions: Questions;
  readonly #surroundings: Surroundings;
  readonly #model: Model;
  readonly #toolbox: Toolbox;
  #activity: Activity | undefined;
  #shown: { turn: TurnState; fold: unknown };

  constructor(store: Store, surroundings: Surroundings, delegation: Tool[]) {
    const { settings, events } = (this.#surroundings = surroundings);
    this.transcript = new Transcript(store.records("transcript", entrySchema));
    this.folds = new Folds(store.records("folds", foldSchema), this.transcript);
    this.planner = new Planner(store.records("plan", planSchema), (plan) => events.emit({ type: "plan", plan }));
    this.questions = new Questions(this.transcript);
    this.#model = new Model(settings.provider, this.folds, {
      used: (purpose, usage) => events.emit({ type: "usage", purpose, usage }),
      folded: () => this.#publishState(),
    });
    const own = [askTool(), tasksTool(this.planner), recallTool(this.transcript, this.folds)];
    this.#toolbox = new Toolbox([...own, ...delegation, ...settings.tools], settings.workspace);
    this.#shown = { turn: this.state(), fold: this.folds.current() };
    this.transcript.observe = (entry, ended) => this.#publish(entry, ended);
  }

  state(): TurnState {
    if (this.questions.open()) return "asking";
    if (!this.transcript.isOpen) return "idle";
    return this.#activity?.isTurn ? "running" : "interrupted";
  }

  covered(): number | null {
    return this.folds.current()?.covered ?? null;
  }

  send(text: string): Promise<TurnResult> {
    return this.#turn(() => {
      if (typeof text !== "string") throw new KernelError("log.invalid_record", "send takes text");
      this.questions.withdraw("superseded");
      this.transcript.add({ role: "user", text });
    });
  }

  async answer(id: string, text: string): Promise<TurnResult> {
    // A listener may answer at once, while the turn that asked is still coming to rest.
    if (this.#activity && this.questions.open()) await this.#activity.ended;
    return this.#turn(() => this.questions.resolve(id, text));
  }

  resume(): Promise<TurnResult> {
    return this.#turn(() => {
      this.#checkNotAsking();
      const last = this.transcript.messages.at(-1);
      if (!last || (last.role === "assistant" && last.calls.length === 0)) {
        throw new KernelError("turn.nothing_to_resume", "the last turn has its answer");
      }
      this.transcript.record({ type: "resume" });
    });
  }

  async stop(): Promise<void> {
    this.#activity?.controller.abort();
    if (this.#activity) await this.#activity.ended;
    if (this.#activity || !this.questions.open()) return;
    await this.#exclusively(true, async () => {
      this.questions.withdraw("cancelled");
      this.transcript.record({ type: "end", as: "stopped" });
    });
  }

  /** An answer that was already on its way starts a turn anew, so one stop may not be enough. */
  async close(): Promise<void> {
    while (this.#activity || this.questions.open()) await this.stop();
  }

  compact(keep: number | undefined): Promise<void> {
    return this.#exclusively(false, (signal) => {
      this.#checkNotAsking();
      return this.#model.fold(signal, keep);
    });
  }

  /** Changes the past, which no turn may be building on. */
  revise(entry: Extract<Entry, { type: "rewind" | "edit" }>): void {
    this.#checkIdle();
    this.transcript.record(entry);
  }

  #checkIdle(): void {
    if (this.#activity) throw new KernelError("session.busy", "a turn or a fold is under way; wait for it or stop it");
  }

  #checkNotAsking(): void {
    if (this.questions.open()) throw new KernelError("session.busy", "a question is open; answer it or stop the turn");
  }

  async #exclusively<T>(isTurn: boolean, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.#checkIdle();
    const controller = new AbortController();
    // Any number of tools may listen at once.
    setMaxListeners(0, controller.signal);
    let end!: () => void;
    this.#activity = { controller, isTurn, ended: new Promise((resolve) => (end = resolve)) };
    try {
      return await work(controller.signal);
    } finally {
      this.#activity = undefined;
      end();
      this.#publishState();
    }
  }

  #turn(begin: () => void): Promise<TurnResult> {
    return this.#exclusively(true, async (signal) => {
      begin();
      try {
        return await this.#surroundings.lease.during(() => this.#loop(signal));
      } catch (error) {
        rethrowFailedWrite(error);
        this.transcript.record({ type: "end", as: signal.aborted ? "stopped" : "failed" });
        if (signal.aborted) return { status: "stopped" };
        throw error;
      }
    });
  }

  #loop(signal: AbortSignal): Promise<Rest> {
    const { transcript, questions } = this;
    const { settings, lease } = this.#surroundings;
    const prompt = transcript.messages.findLast(({ role }) => role === "user")?.text ?? "";
    return runLoop({
      transcript,
      questions,
      signal,
      model: this.#model,
      toolbox: this.#toolbox,
      maxRounds: settings.maxRounds,
      facts: () => ({ prompt, folded: this.covered() !== null }),
      request: (tools) => this.#request(tools),
      beforeWrite: () => lease.beforeWrite(signal),
    });
  }

  #request(tools: ToolSpec[]): ModelRequest {
    const { goal } = this.planner.plan;
    const system = [this.#surroundings.settings.system, goal && `Goal: ${goal}`].filter(Boolean).join("\n\n");
    const view = this.folds.view();
    return {
      purpose: "turn",
      system,
      tools,
      messages: view.concat(this.questions.notices(), this.planner.notes(view)),
    };
  }

  #publish(entry: Entry, ended: Asked[]): void {
    const { events } = this.#surroundings;
    const { messages, questions } = this.transcript;
    if (entry.type === "message" || entry.type === "edit") {
      const index = entry.type === "edit" ? entry.index : messages.length - 1;
      events.emit({ type: "message", index, message: messages[index]! });
    }
    if (entry.type === "rewind") events.emit(entry);
    if (entry.type === "start") events.emit({ type: "tool-start", callId: entry.callId });
    for (const asked of entry.type === "question" ? [questions.get(entry.id)!] : ended) {
      events.emit({ type: "question", question: this.questions.describe(asked) });
    }
    // A turn is shown as idle only once it has let go, so that a listener can start the next one.
    if (this.state() === "running" || !this.#activity) this.#publishState();
  }

  #publishState(): void {
    const { events } = this.#surroundings;
    const before = this.#shown;
    const { turn, fold } = (this.#shown = { turn: this.state(), fold: this.folds.current() });
    if (fold !== before.fold) events.emit({ type: "fold", covered: this.covered() });
    if (turn !== before.turn) events.emit({ type: "turn", turn });
  }
}
