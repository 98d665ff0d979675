import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { tryLock } from "./store/lock.ts";
import type { Records } from "./store/store.ts";

export const accountSchema = z.object({
  contended: z.boolean(),
  waited: z.number(),
  held: z.number(),
  /** The part of the hold after the last write was asked for. */
  idle: z.number(),
});

/** One hold of the workspace lease, in the clock's milliseconds. */
export type LeaseAccount = z.infer<typeof accountSchema>;

const FOLDER = ".agent-lease";
const POLL_MS = 25;

interface Hold {
  unlock(): void;
  contended: boolean;
  askedAt: number;
  takenAt: number;
  lastWriteAt: number;
}

/** Keeps two sessions from writing one workspace at once. The runs of one session share its hold. */
export class Lease {
  readonly accounts: LeaseAccount[] = [];
  readonly #folder: string;
  readonly #records: Records<LeaseAccount>;
  readonly #now: () => number;
  readonly #closed: (account: LeaseAccount) => void;
  #runs = 0;
  #hold: Hold | undefined;

  constructor(
    workspace: string,
    records: Records<LeaseAccount>,
    now: () => number,
    closed: (account: LeaseAccount) => void,
  ) {
    this.#folder = join(workspace, FOLDER);
    this.#records = records;
    this.#now = now;
    this.#closed = closed;
    records.replay((account) => this.accounts.push(account));
  }

  /** Counts some work as a run. The lease is released when the last one ends. */
  async during<T>(run: () => Promise<T>): Promise<T> {
    this.#runs++;
    try {
      return await run();
    } finally {
      if (--this.#runs === 0) this.#release();
    }
  }

  async beforeWrite(signal: AbortSignal): Promise<void> {
    const askedAt = this.#now();
    for (let contended = false; !this.#hold; contended = true) {
      const unlock = this.#tryTake();
      if (unlock) this.#hold = { unlock, contended, askedAt, takenAt: this.#now(), lastWriteAt: askedAt };
      else await delay(POLL_MS, undefined, { signal });
    }
    this.#hold.lastWriteAt = Math.max(askedAt, this.#hold.takenAt);
  }

  #tryTake(): (() => void) | undefined {
    if (mkdirSync(this.#folder, { recursive: true })) writeFileSync(join(this.#folder, ".gitignore"), "*\n");
    return tryLock(this.#folder);
  }

  #release(): void {
    if (!this.#hold) return;
    const { unlock, contended, askedAt, takenAt, lastWriteAt } = this.#hold;
    this.#hold = undefined;
    const now = this.#now();
    unlock();
    const waited = contended ? takenAt - askedAt : 0;
    const account = this.#records.append({ contended, waited, held: now - takenAt, idle: now - lastWriteAt });
    this.accounts.push(account);
    this.#closed(account);
  }
}
