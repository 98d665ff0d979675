import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ZodType } from "zod";
import { KernelError } from "../errors.ts";
import { tryLock } from "./lock.ts";
import { Log } from "./log.ts";

/** Where some state is kept. */
export interface Records<R> {
  readonly id: string;
  replay(apply: (record: R) => void): void;
  append(record: R): R;
}

/** Records that last no longer than the state that is made from them. */
export function unstored<R>(): Records<R> {
  return { id: "", replay: () => {}, append: (record) => record };
}

/** A session's folder. Only the process that holds its lock may write to it. */
export class Store {
  readonly readOnly: boolean;
  readonly #folder: string;
  readonly #unlock: (() => void) | undefined;
  readonly #logs: { close(): void }[] = [];
  #closed = false;

  constructor(folder: string, readOnly: boolean) {
    this.#folder = resolve(folder);
    if (!readOnly) mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.#unlock = readOnly ? undefined : tryLock(join(this.#folder, "owner"));
    this.readOnly = this.#unlock === undefined;
  }

  records<R>(name: string, schema: ZodType<R>): Records<R> {
    const log = new Log(this.#folder, name, schema);
    this.#logs.push(log);
    return {
      get id() {
        return log.id;
      },
      replay: (apply) => log.replay(apply),
      append: (record) => {
        this.checkWritable();
        return log.append(record);
      },
    };
  }

  /** The error for a log that is well formed and yet cannot be true. */
  damage(name: string, why: string): KernelError {
    return new KernelError("log.damaged", `${join(this.#folder, name)}.jsonl is damaged: ${why}`);
  }

  checkWritable(): void {
    if (this.#closed) throw new KernelError("session.closed", "the session is closed");
    if (this.readOnly) throw new KernelError("session.read_only", `${this.#folder} is open read-only`);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    for (const log of this.#logs) log.close();
    this.#unlock?.();
  }
}
