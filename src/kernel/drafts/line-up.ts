import type { ThreadMessage } from "./forge.ts";

/** A message's position then and now. One of them is absent for an arrival, or for a message no longer shown. */
export type Pair = { was?: number; now?: number };

/** How many messages two readings begin with, word for word. `mine` has no part in it. */
export function sharedStart(bound: ThreadMessage[], shown: ThreadMessage[]): number {
  const parting = bound.findIndex(({ author, at, text }, position) => {
    const other = shown[position];
    return other?.author !== author || other.at !== at || other.text !== text;
  });
  return parting < 0 ? bound.length : parting;
}

/** Whether nothing arrived, was edited or disappeared. */
export function sameMessages(bound: ThreadMessage[], shown: ThreadMessage[]): boolean {
  return bound.length === shown.length && sharedStart(bound, shown) === bound.length;
}

/** All that there is to know a message by. */
export const keyOf = ({ author, at }: ThreadMessage): string => JSON.stringify([author, at]);

/** Each message's position by its author and time, unless those fail to tell them all apart. */
export function positionsOf(messages: ThreadMessage[]): Map<string, number> | undefined {
  if (messages.some(({ at }) => at.trim() === "")) return undefined;
  const positions = new Map(messages.map((message, position) => [keyOf(message), position]));
  return positions.size === messages.length ? positions : undefined;
}

/** Pairs the messages of two readings, in conversation order. Gives nothing where that would take a guess. */
export function lineUp(bound: ThreadMessage[], shown: ThreadMessage[]): Pair[] | undefined {
  if (sharedStart(bound, shown) === bound.length)
    return shown.map((_, now) => (now < bound.length ? { was: now, now } : { now }));
  const [earlier, later] = [positionsOf(bound), positionsOf(shown)];
  if (!earlier || !later) return undefined;
  const pairs: Pair[] = [];
  let next = 0;
  const arriveUpTo = (end: number): void => {
    for (; next < end; next++) pairs.push({ now: next });
  };
  for (const [key, was] of earlier) {
    const now = later.get(key);
    if (now === undefined) pairs.push({ was });
    else if (now < next) return undefined;
    else {
      arriveUpTo(now);
      pairs.push({ was, now: next++ });
    }
  }
  arriveUpTo(shown.length);
  return pairs;
}
