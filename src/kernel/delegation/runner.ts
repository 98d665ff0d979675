import { unstored } from "../store/store.ts";
import { act, type Surroundings } from "./child.ts";
import type { Journal } from "./journal.ts";
import type { Opening, Outcome } from "./records.ts";
import { Scheduler } from "./scheduler.ts";
import { withUpstream } from "./upstream.ts";

/** An opened execution, ready to be driven. */
interface Job {
  opening: Opening;
  chain: number;
  signal: AbortSignal;
  /** Settles when that execution has. */
  ended(id: string): Promise<void>;
}

/** Takes every child through the same steps, whoever asked for it. */
export class Runner {
  readonly scheduler: Scheduler;
  readonly #surroundings: Surroundings;
  readonly #journal: Journal;

  constructor(surroundings: Surroundings, journal: Journal) {
    this.scheduler = new Scheduler(surroundings.settings);
    this.#surroundings = surroundings;
    this.#journal = journal;
  }

  /** Drives an execution until it has settled. */
  async run(job: Job): Promise<void> {
    const { opening, chain, signal } = job;
    const { id } = opening;
    const journal = this.#journal;
    const isReady = opening.adopts === null && (await this.#upstreamAnswered(job));
    const waits: Parameters<Scheduler["acquire"]>[0]["waits"] = (cause) => {
      journal.record({ type: "queued", id, cause });
      journal.draw(id);
    };
    const release = isReady ? await this.scheduler.acquire({ grant: opening.grant, chain, signal, waits }) : undefined;
    try {
      const starts = release !== undefined && !signal.aborted;
      if (starts) await this.#execute(job);
      journal.record({ type: "settle", id, cancelled: !starts && signal.aborted });
    } finally {
      release?.();
    }
  }

  /** Runs a child that takes a slot and leaves no record. */
  async runEphemeral(opening: Opening, signal: AbortSignal): Promise<Outcome> {
    const release = await this.scheduler.acquire({ grant: opening.grant, chain: 0, signal, waits: () => {} });
    if (!release) return { state: "cancelled" };
    return act(this.#surroundings, { opening, prompt: opening.prompt, talk: unstored(), signal }).finally(release);
  }

  /** Gives up at the first upstream that settles with no answer, or at a cancel. */
  #upstreamAnswered({ opening, signal, ended }: Job): Promise<boolean> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) resolve(false);
      signal.addEventListener("abort", () => resolve(false));
      const answered = opening.dependsOn.map(async (id) => {
        await ended(id);
        if (this.#journal.executions.answerOf(id) === undefined) resolve(false);
      });
      Promise.all(answered).then(() => resolve(true), reject);
    });
  }

  async #execute({ opening, signal }: Job): Promise<void> {
    const { id } = opening;
    const journal = this.#journal;
    const context = opening.wantsContext ? opening.dependsOn : [];
    const upstream = context.map((from) => ({ id: from, answer: journal.executions.answerOf(from)! }));
    journal.record({ type: "start", id, context });
    journal.recordChild({ type: "running", id });
    journal.draw(id);
    const prompt = withUpstream(opening.prompt, upstream);
    const outcome = await act(this.#surroundings, { opening, prompt, talk: journal.talkOf(id), signal });
    journal.recordChild({ type: "outcome", id, outcome });
  }
}
