import { existsSync } from "node:fs";
import { PawlError } from "../../src/errors.ts";
import { openSession, readLeases, scriptedProvider, type LeaseAccount } from "../../src/kernel/index.ts";
import { plural } from "../../src/text.ts";
import { percent, sum, type Figure, type Reading, type Readings } from "../figures/figure.ts";
import { logsNamed, type NamedLog } from "../figures/logs.ts";

/** A wait that is longer than this is one that a person notices. */
const REPORTED_MS = 1000;

/** The holds of one session. */
export interface Holds {
  name: string;
  accounts: LeaseAccount[];
  /** Why there may have been more. */
  floor: string | undefined;
}

/** An account is written at the release, so the hold of a process that lives on, or died in it, has none. */
function mayLackAccount(dir: string): boolean {
  const session = openSession({ dir, readOnly: true, provider: scriptedProvider(() => "") });
  const { turn, graph } = session.snapshot();
  const diedInTool = session.unfinishedCalls().some(({ started }) => started);
  return turn === "interrupted" || diedInTool || graph.nodes.some(({ state }) => state.startsWith("interrupted"));
}

/** Reads one lease log. */
export function holdsIn({ file, session }: NamedLog): Holds {
  const log = existsSync(file) ? readLeases(file) : undefined;
  const [name, accounts] = [session ?? file, log?.records ?? []];
  // The file is made with its first account.
  if (log && (log.isTorn || accounts.length === 0)) return { name, accounts, floor: "the log is truncated" };
  const isOpen = session !== undefined && mayLackAccount(session);
  return {
    name,
    accounts,
    floor: isOpen ? "its work is live or was interrupted, so a hold may have no account" : undefined,
  };
}

/** The figures of some sessions together. */
export function readingOf(arm: string, sessions: Holds[]): Reading {
  const holds = sessions.flatMap(({ accounts }) => accounts);
  const counted = (name: string, passes: (hold: LeaseAccount) => boolean): Figure => {
    const value = holds.filter(passes).length;
    return { name, value, rule: "cost", share: percent(value, holds.length) };
  };
  // A clock that was set back leaves lengths below zero, which count as none.
  const total = (name: "waited" | "held"): Figure => {
    return { name, value: sum(holds.map((hold) => Math.max(0, hold[name]))), unit: "ms", rule: "cost" };
  };
  const shares = holds.filter(({ held }) => held > 0).map(({ idle, held }) => Math.min(1, Math.max(0, idle / held)));
  const note = `${shares.length} of ${plural(holds.length, "hold")}`;
  const figures: Figure[] = [
    { name: "holds", value: holds.length },
    counted("contended", ({ contended }) => contended),
    counted("reported", ({ waited }) => waited > REPORTED_MS),
    total("waited"),
    total("held"),
    { name: "idle share", value: percent(sum(shares), shares.length), unit: "%", rule: "cost", note },
  ];
  const cut = sessions.find(({ floor }) => floor !== undefined);
  return { arm, figures, floor: cut && (sessions.length > 1 ? `it includes ${cut.name}` : cut.floor) };
}

/** The user's sessions, together and then one by one. */
export function readSessions(paths: string[]): Readings {
  const sessions = logsNamed(paths, "lease.jsonl").map(holdsIn);
  if (sessions.every(({ accounts }) => accounts.length === 0))
    throw new PawlError("nothing-measured", `no hold of the lease is recorded in ${paths.join(" or ")}`);
  const each = sessions.map((session) => readingOf(session.name, [session]));
  return { arms: sessions.length > 1 ? [readingOf("all", sessions), ...each] : each };
}
