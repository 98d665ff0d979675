import type { ThreadMessage } from "./forge.ts";
import { lineUp, sameMessages, type Pair } from "./line-up.ts";

/** What a draft, or a send, saw of its conversation. */
export type Binding = {
  messages: ThreadMessage[];
  /** How many sends had been accepted here. */
  accepted: number;
  /** Which of those, counted from 0, the forge was not showing yet. */
  unshown: number[];
};

/** A send that the forge accepted. */
export type Send = { text: string; binding: Binding };

/** The whole verdict: nothing arrived, was edited or disappeared, and no send was accepted. */
export function isFresh(binding: Binding, shown: ThreadMessage[], sends: Send[]): boolean {
  return sends.length === binding.accepted && sameMessages(binding.messages, shown);
}

/** The length of a send's binding, in today's positions. It is shorter by what is no longer shown. */
function startOf({ binding }: Send, shown: ThreadMessage[]): number {
  const pairs = lineUp(binding.messages, shown);
  if (!pairs) return binding.messages.length;
  return (pairs.findLast(({ was, now }) => was !== undefined && now !== undefined)?.now ?? -1) + 1;
}

/** Where each send that a binding did not see is shown now, by its number. It is null for one not shown yet. */
export function placeSends(
  binding: Binding,
  shown: ThreadMessage[],
  sends: Send[],
  pairs: Pair[],
): Map<number, number | null> {
  const numbers = [...binding.unshown, ...[...sends.keys()].slice(binding.accepted)];
  const places = new Map<number, number | null>(numbers.map((number) => [number, null]));
  const free = pairs.flatMap(({ was, now }) => (was === undefined && shown[now!]!.mine ? [now!] : []));
  for (const isExact of [true, false]) {
    for (const number of numbers.filter((each) => places.get(each) === null)) {
      const send = sends[number]!;
      const start = startOf(send, shown);
      const found = free.findIndex((now) => now >= start && (!isExact || shown[now]!.text === send.text));
      if (found >= 0) places.set(number, free.splice(found, 1)[0]!);
    }
  }
  return places;
}

/** Binds to what is shown now. The binding before it says which sends were still awaited. */
export function bind(previous: Binding | undefined, shown: ThreadMessage[], sends: Send[]): Binding {
  const earlier = previous ?? { messages: [], accepted: 0, unshown: [] };
  const pairs = lineUp(earlier.messages, shown) ?? shown.map((_, now) => ({ now }));
  const places = [...placeSends(earlier, shown, sends, pairs)];
  // A forge that marks nothing as the owner's would otherwise leave each send awaited for ever.
  const isVisible = ({ text, binding }: Send): boolean =>
    shown.slice(binding.messages.length).some((message) => message.mine === undefined && message.text === text);
  const unshown = places.flatMap(([number, now]) => (now === null && !isVisible(sends[number]!) ? [number] : []));
  return { messages: shown, accepted: sends.length, unshown };
}
