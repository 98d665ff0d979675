import { setImmediate as nextTurn } from "node:timers/promises";
import { PawlError } from "../../src/errors.ts";

/** The kernel writes synchronously, and its scheduler takes one turn of the event loop for each step. */
const TURNS_TO_REST = 8;
const HORIZON_MS = 60_000;

/** A clock that moves only when everything waits for it, so the same work always takes the same time. */
export class Clock {
  #time = 0;
  #sleepers: { until: number; wake(): void }[] = [];

  readonly now = (): number => this.#time;

  readonly sleep = (ms: number): Promise<void> =>
    new Promise((wake) => this.#sleepers.push({ until: this.#time + ms, wake }));

  /** Moves time on until some work has ended. Sleepers that are due together wake in the order they lay down. */
  async drive<T>(work: Promise<T>): Promise<T> {
    let hasEnded = false;
    const end = (): void => void (hasEnded = true);
    work.then(end, end);
    for (;;) {
      for (let turn = 0; turn < TURNS_TO_REST; turn++) await nextTurn();
      if (hasEnded) return work;
      const [next, ...rest] = this.#sleepers.toSorted((a, b) => a.until - b.until);
      if (!next || next.until > HORIZON_MS)
        throw new PawlError("measurement", `the scenario is stuck at ${this.#time} ms of its clock`);
      this.#sleepers = rest;
      this.#time = next.until;
      next.wake();
    }
  }
}
