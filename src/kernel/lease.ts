import { hash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { Settings } from "./settings.ts";
import { tryLock } from "./store/lock.ts";
import { makeIgnoredFolder, type Records } from "./store/store.ts";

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

function gitFolderOf(folder: string): string | undefined {
  const entry = join(folder, ".git");
  const stats = statSync(entry, { throwIfNoEntry: false });
  if (!stats) return dirname(folder) === folder ? undefined : gitFolderOf(dirname(folder));
  return stats.isDirectory() ? entry : resolve(folder, readFileSync(entry, "utf8").replace("gitdir:", "").trim());
}

/** In a checkout the lease is kept in git's own folder, out of the reach of a tool that runs `git clean`. */
function folderOf(workspace: string): string {
  const real = existsSync(workspace) ? realpathSync(workspace) : workspace;
  const git = gitFolderOf(real);
  return git ? join(git, FOLDER, hash("sha1", real)) : join(real, FOLDER);
}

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
  readonly #workspace: string;
  readonly #records: Records<LeaseAccount>;
  readonly #now: () => number;
  readonly #sleep: Settings["sleep"];
  readonly #closed: (account: LeaseAccount) => void;
  #runs = 0;
  #hold: Hold | undefined;

  constructor(
    { workspace, now, sleep }: Settings,
    records: Records<LeaseAccount>,
    closed: (account: LeaseAccount) => void,
  ) {
    this.#workspace = workspace;
    this.#records = records;
    this.#now = now;
    this.#sleep = sleep;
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
      else await this.#sleep(POLL_MS, signal);
    }
    this.#hold.lastWriteAt = Math.max(askedAt, this.#hold.takenAt);
  }

  #tryTake(): (() => void) | undefined {
    const folder = folderOf(this.#workspace);
    makeIgnoredFolder(folder);
    return tryLock(folder);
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
