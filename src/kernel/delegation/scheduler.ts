import { overlaps, type Grant } from "../tools/grant.ts";
import type { WaitCause } from "./records.ts";

/** A child's request to run. */
interface Applicant {
  grant: Grant;
  /** The length of the longest chain of items that wait for it. */
  chain: number;
  signal: AbortSignal;
  /** Told once, of the first thing that kept it waiting. */
  waits(cause: WaitCause): void;
}

interface Waiter extends Applicant {
  told: boolean;
  admit(release: (() => void) | undefined): void;
  refuse(error: unknown): void;
}

/** How many children hold a slot, and how many wait for one. */
export interface Occupancy {
  running: number;
  waiting: number;
}

/** Decides which children run. */
export class Scheduler {
  readonly #limits: { slots: number; writers: number };
  readonly #running = new Set<Waiter>();
  readonly #waiting = new Set<Waiter>();
  #isDue = false;

  constructor(limits: { slots: number; writers: number }) {
    this.#limits = limits;
  }

  occupancy(): Occupancy {
    return { running: this.#running.size, waiting: this.#waiting.size };
  }

  /** Gives the release of a slot, or nothing if the signal aborts first. */
  acquire(applicant: Applicant): Promise<(() => void) | undefined> {
    const review = (): void => this.#reviewSoon();
    applicant.signal.addEventListener("abort", review);
    return new Promise<(() => void) | undefined>((admit, refuse) => {
      this.#waiting.add({ ...applicant, told: false, admit, refuse });
      review();
    }).finally(() => applicant.signal.removeEventListener("abort", review));
  }

  /** Waiting a tick lets everything that became ready at once compete for a freed slot. */
  #reviewSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setImmediate(() => {
      this.#isDue = false;
      const ahead: Waiter[] = [];
      for (const waiter of [...this.#waiting].toSorted((a, b) => b.chain - a.chain)) {
        this.#review(waiter, ahead);
        if (this.#waiting.has(waiter)) ahead.push(waiter);
      }
    });
  }

  /** The claims of those that wait ahead count too, or narrow writers would overtake a wide one for ever. */
  #obstacle({ grant }: Waiter, ahead: Waiter[]): WaitCause | undefined {
    if (this.#running.size >= this.#limits.slots) return "slots";
    if (grant.length === 0) return undefined;
    const writers = [...this.#running].filter((each) => each.grant.length > 0);
    if (writers.length >= this.#limits.writers) return "writers";
    return [...writers, ...ahead].some((writer) => overlaps(writer.grant, grant)) ? "claim" : undefined;
  }

  #review(waiter: Waiter, ahead: Waiter[]): void {
    const cause = waiter.signal.aborted ? undefined : this.#obstacle(waiter, ahead);
    if (cause) return this.#tell(waiter, cause);
    this.#waiting.delete(waiter);
    if (waiter.signal.aborted) return waiter.admit(undefined);
    this.#running.add(waiter);
    waiter.admit(() => {
      this.#running.delete(waiter);
      this.#reviewSoon();
    });
  }

  #tell(waiter: Waiter, cause: WaitCause): void {
    if (waiter.told) return;
    waiter.told = true;
    try {
      waiter.waits(cause);
    } catch (error) {
      this.#waiting.delete(waiter);
      waiter.refuse(error);
    }
  }
}
