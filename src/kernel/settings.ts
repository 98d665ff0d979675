import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Skill } from "./delegation/specs.ts";
import { KernelError } from "./errors.ts";
import type { Provider } from "./providers/provider.ts";
import type { Tool } from "./tools/tool.ts";

/** What a session is opened with. None of it is stored, so any of it may differ after a restart. */
export interface SessionOptions {
  /** The folder that holds the session's logs. It is created if need be. */
  dir: string;
  provider: Provider;
  system?: string;
  tools?: Tool[];
  skills?: Skill[];
  /** The folder that tools write in. Default: the current one. */
  workspace?: string;
  /** How many children run at once. Default: 4. */
  slots?: number;
  /** How many of those may be writers. Default: 2. */
  writers?: number;
  /** How many replies one turn or one child may take. Default: 200. */
  maxRounds?: number;
  /** Looks without taking the session over. */
  readOnly?: boolean;
  /** The clock of the journal and the lease, in milliseconds. Default: `Date.now`. */
  now?: () => number;
  /** Lets that clock run on while another session has the lease. It rejects on the abort. Default: a timer. */
  sleep?: (ms: number, signal: AbortSignal) => Promise<void>;
}

export type Settings = Required<SessionOptions>;

const onTimer: Settings["sleep"] = (ms, signal) => delay(ms, undefined, { signal });

/** Options with their defaults, checked. */
export function settingsOf(options: SessionOptions): Settings {
  const { dir, provider, system = "", tools = [], skills = [], workspace = ".", readOnly = false } = options;
  const { slots = 4, writers = 2, maxRounds = 200, now = Date.now, sleep = onTimer } = options;
  if (!dir) throw new KernelError("session.invalid_option", "a session needs a dir");
  checkCounts({ slots, writers, maxRounds, "provider.window": provider?.window });
  const limits = { slots, writers, maxRounds };
  return { dir, provider, system, tools, skills, workspace: resolve(workspace), readOnly, now, sleep, ...limits };
}

/** Refuses anything but whole numbers from 1. */
export function checkCounts(counts: Record<string, number>): void {
  for (const [name, count] of Object.entries(counts)) {
    if (Number.isInteger(count) && count >= 1) continue;
    throw new KernelError("session.invalid_option", `${name} must be a whole number from 1, not ${count}`);
  }
}
