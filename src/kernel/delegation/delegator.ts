import { allEnded, KernelError } from "../errors.ts";
import type { Surroundings } from "./child.ts";
import type { NodeState } from "./graph.ts";
import type { Journal } from "./journal.ts";
import { openingsOf, type Work } from "./openings.ts";
import { preflight } from "./preflight.ts";
import type { Opening } from "./records.ts";
import { Runner } from "./runner.ts";

/** Where a run stands, with what it gave. */
export interface RunResult {
  /** Null for an ephemeral run. */
  id: string | null;
  state: NodeState;
  answer?: string | undefined;
  error?: string | undefined;
  /** For a skipped item, the upstream that gave no answer. */
  blames?: string | undefined;
  /** For a fleet. */
  items?: RunResult[] | undefined;
}

/** Work that was started. `result` rejects only when a record could not be written. */
export interface Run {
  id: string | null;
  result: Promise<RunResult>;
}

/** Whose stop ends a run. */
type Owner = { kind: "session"; signal?: undefined } | { kind: "turn" | "caller"; signal: AbortSignal };

interface Live {
  controller: AbortController;
  /** Kept here because a combined signal that nothing holds may be collected. */
  signal: AbortSignal;
  ended: Promise<void>;
}

/** Opens delegated work, and knows who may end it. */
export class Delegator {
  readonly runner: Runner;
  readonly #surroundings: Surroundings;
  readonly #journal: Journal;
  readonly #live = new Map<string, Live>();
  readonly #runs = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  constructor(surroundings: Surroundings, journal: Journal) {
    this.runner = new Runner(surroundings, journal);
    this.#surroundings = surroundings;
    this.#journal = journal;
  }

  start(work: Work, owner: Owner, parentCall: string | null): Run {
    const { settings, lease } = this.#surroundings;
    const id = `x${this.#journal.executions.runs + 1}`;
    const origin = { id, parentCall, owner: owner.kind };
    const { openings, ephemeral } = openingsOf(work, origin, settings.workspace, settings.skills);
    const signal = owner.signal ?? this.#closing.signal;
    if (ephemeral) {
      if (!owner.signal && parentCall) throw new KernelError("run.invalid", "an ephemeral run cannot be a job");
      const outcome = lease.during(() => this.runner.runEphemeral(openings[0]!, AbortSignal.any([signal])));
      return { id: null, result: this.#track(outcome.then((ending) => ({ id: null, ...ending }))) };
    }
    const chains = preflight(openings);
    for (const { adopts } of openings) if (adopts !== null) this.#checkAdoptable(adopts);
    this.#journal.record({ type: "open", openings });
    const result = this.#track(lease.during(() => this.#drive(openings, chains, signal)).then(() => this.result(id)));
    for (const opening of openings) this.#journal.draw(opening.id);
    return { id, result };
  }

  /** Ends an execution and whatever it spawned, and waits for that. One that has ended is left as it is. */
  async cancel(id: string): Promise<void> {
    const isLive = this.#live.has(this.#known(id));
    if (isLive && this.#journal.node(id).owner === "caller") {
      throw new KernelError("run.caller_owned", `${id} ends only on its caller's signal`);
    }
    this.#live.get(id)?.controller.abort();
    await this.ended(id);
  }

  async ended(id: string): Promise<void> {
    await this.#live.get(this.#known(id))?.ended;
  }

  changedPaths(id: string): string[] {
    return this.#journal.changedPaths(this.#known(id));
  }

  result(id: string): RunResult {
    const { executions } = this.#journal;
    const { child, members } = executions.get(this.#known(id));
    const { state, blames } = this.#journal.node(id);
    return {
      id,
      state,
      answer: executions.answerOf(id),
      error: child?.outcome?.state === "failed" ? child.outcome.error : undefined,
      blames: blames ?? undefined,
      items: members.length > 0 ? members.map((member) => this.result(member)) : undefined,
    };
  }

  /** Ends the session's own runs, and waits for the callers' too. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#runs);
  }

  #known(id: string): string {
    if (!this.#journal.executions.byId.has(id)) throw new KernelError("run.unknown", `there is no run ${id}`);
    return id;
  }

  #checkAdoptable(id: string): void {
    const { executions } = this.#journal;
    if (executions.byId.has(id) && executions.answerOf(id) !== undefined) return;
    throw new KernelError("fleet.not_adoptable", `${id} is not a completed child`);
  }

  /** A job that nobody awaits shows a failed write as an interrupted node, and must not crash the process. */
  #track<T>(result: Promise<T>): Promise<T> {
    this.#runs.add(result);
    const forget = (): void => void this.#runs.delete(result);
    result.then(forget, forget);
    return result;
  }

  #drive([root, ...items]: Opening[], chains: Map<string, number>, owner: AbortSignal): Promise<void> {
    const endings = new Map<string, Promise<void>>();
    const ended = (id: string): Promise<void> => endings.get(id)!;
    const run = (opening: Opening, signal: AbortSignal): Promise<void> =>
      this.runner.run({ opening, signal, ended, chain: chains.get(opening.id)! });
    const whole = this.#own(root!.id, [owner], async (signal) => {
      if (items.length === 0) return run(root!, signal);
      await allEnded([...endings.values()]);
      const isCut = signal.aborted && items.some(({ id }) => this.#journal.node(id).state === "cancelled");
      return this.#journal.record({ type: "settle", id: root!.id, cancelled: isCut });
    });
    for (const item of items) {
      endings.set(item.id, this.#own(item.id, [owner, whole.controller.signal], (signal) => run(item, signal)).ended);
    }
    return whole.ended;
  }

  /** The work begins once the caller's stack has unwound, when every sibling has its owner too. */
  #own(id: string, above: AbortSignal[], work: (signal: AbortSignal) => Promise<void>): Live {
    const controller = new AbortController();
    const signal = AbortSignal.any([...above, controller.signal]);
    const ended = Promise.resolve(signal)
      .then(work)
      .finally(() => {
        this.#live.delete(id);
        this.#journal.owners.delete(id);
        this.#journal.draw(id);
      });
    const live = { controller, signal, ended };
    this.#live.set(id, live);
    this.#journal.owners.add(id);
    return live;
  }
}
