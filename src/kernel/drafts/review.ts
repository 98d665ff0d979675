import { placeSends, type Binding, type Send } from "./binding.ts";
import type { ThreadMessage } from "./forge.ts";
import { lineUp, type Pair } from "./line-up.ts";
import { named } from "./quote.ts";

/** One thing that moved since a draft. */
export type Movement = {
  change: "new" | "yours" | "edited" | "no-longer-shown";
  /** Its position now, or the one it had if it is no longer shown. A send that is not shown yet has none. */
  message: number | null;
  author: string | null;
  at: string | null;
  text: string;
  before?: string;
};

/** Why a draft is stale. It decides nothing. */
export type Review = { since: Movement[]; reason: string };

function movementOf({ was, now }: Pair, bound: ThreadMessage[], shown: ThreadMessage[]): Movement[] {
  const { author, at, text, mine } = now === undefined ? bound[was!]! : shown[now]!;
  const place = { message: now ?? was!, author, at, text };
  if (now === undefined) return [{ change: "no-longer-shown", ...place }];
  if (was === undefined) return [{ change: mine ? "yours" : "new", ...place }];
  const before = bound[was]!.text;
  return before === text ? [] : [{ change: "edited", ...place, before }];
}

function clauseOf({ change, message, author }: Movement): string {
  if (message === null) return "a reply of yours was accepted after it was drafted";
  if (change === "no-longer-shown") return `[${message}] from ${named(author!)} is no longer shown`;
  const deed = change === "yours" ? "you sent" : `${named(author!)} ${change === "edited" ? "edited" : "wrote"}`;
  return `${deed} [${message}] after it was drafted`;
}

function reasonOf(since: Movement[], sentHere: Set<number | null>): string {
  const first =
    since.find(({ change }) => change === "edited") ??
    since.find(({ change, message }) => change === "yours" && sentHere.has(message)) ??
    since.find(({ change }) => change !== "no-longer-shown") ??
    since[0];
  if (!first) return "Draft is stale: the thread is missing, reordered or ambiguous";
  return `Draft is stale: ${clauseOf(first)}${since.length > 1 ? ` (and ${since.length - 1} more)` : ""}`;
}

/** What moved since a binding. `shown` is absent when the conversation is missing. */
export function review(binding: Binding, shown: ThreadMessage[] | undefined, sends: Send[]): Review {
  const pairs = shown && lineUp(binding.messages, shown);
  if (!pairs) return { since: [], reason: reasonOf([], new Set()) };
  const places = [...placeSends(binding, shown, sends, pairs)].filter(([number]) => number >= binding.accepted);
  const awaited = places.flatMap(([number, now]): Movement[] =>
    now === null ? [{ change: "yours", message: null, author: null, at: null, text: sends[number]!.text }] : [],
  );
  const since = [...pairs.flatMap((pair) => movementOf(pair, binding.messages, shown)), ...awaited];
  return { since, reason: reasonOf(since, new Set(places.map(([, now]) => now))) };
}
