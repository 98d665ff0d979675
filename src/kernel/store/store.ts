import { existsSync, mkdirSync, writeFileSync } from "node:fs";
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

/** Makes a folder, if it is absent, that git neither commits nor stashes. */
export function makeIgnoredFolder(folder: string, mode?: number): void {
  if (mkdirSync(folder, { recursive: true, mode })) writeFileSync(join(folder, ".gitignore"), "*\n");
}

/** A session's folder. Only the process that holds its lock may write to it. */
export class Store {
  readonly readOnly: boolean;
  readonly #folder: string;
  readonly #unlock: (() => void) | undefined;
  #closed = false;

  constructor(folder: string, readOnly: boolean) {
    this.#folder = resolve(folder);
    if (!readOnly) makeIgnoredFolder(this.#folder, 0o700);
    else if (!existsSync(this.#folder))
      throw new KernelError("session.invalid_option", `there is no session in ${folder}`);
    this.#unlock = readOnly ? undefined : tryLock(join(this.#folder, "owner"));
    this.readOnly = this.#unlock === undefined;
  }

  records<R>(name: string, schema: ZodType<R>): Records<R> {
    const log = new Log(this.#folder, name, schema);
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
    this.#unlock?.();
  }
}
