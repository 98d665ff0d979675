import type { ThreadMessage } from "./forge.ts";
import { keyOf, lineUp, positionsOf, sameMessages, type Pair } from "./line-up.ts";

/** What a draft, or a send, saw of its conversation. */
export type Binding = {
  messages: ThreadMessage[];
  /** How many sends had been accepted here. */
  accepted: number;
  /** Which of those, counted from 0, the forge was not showing yet. */
  unshown: number[];
};

/** A send that the forge accepted. It saw the first `length` messages of `history`, which later ones share and extend. */
export type Send = { text: string; history: ThreadMessage[]; length: number };

/** The whole verdict: nothing arrived, was edited or disappeared, and no send was accepted. */
export function isFresh(binding: Binding, shown: ThreadMessage[], sends: Send[]): boolean {
  return sends.length === binding.accepted && sameMessages(binding.messages, shown);
}

/** The length of a send's binding, in today's positions. It is shorter by what is no longer shown. */
function startOf({ history, length }: Send, positions: Map<string, number> | undefined): number {
  if (!positions) return length;
  for (let was = length - 1; was >= 0; was--) {
    const now = positions.get(keyOf(history[was]!));
    if (now !== undefined) return now + 1;
  }
  return 0;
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
  if (numbers.length === 0 || free.length === 0) return places;
  const positions = positionsOf(shown);
  const take = (number: number, among: number[]): void => {
    const start = among.length > 0 ? startOf(sends[number]!, positions) : 0;
    const found = among.findIndex((now) => now >= start);
    if (found >= 0) places.set(number, among.splice(found, 1)[0]!);
  };
  const byText = new Map(free.map((now) => [shown[now]!.text, [] as number[]]));
  for (const now of free) byText.get(shown[now]!.text)!.push(now);
  for (const number of numbers) take(number, byText.get(sends[number]!.text) ?? []);
  const rest = [...byText.values()].flat().toSorted((a, b) => a - b);
  for (const number of numbers) if (places.get(number) === null) take(number, rest);
  return places;
}

/** Binds to what is shown now. The binding before it says which sends were still awaited. */
export function bind(previous: Binding | undefined, shown: ThreadMessage[], sends: Send[]): Binding {
  const earlier = previous ?? { messages: [], accepted: 0, unshown: [] };
  const pairs = lineUp(earlier.messages, shown) ?? shown.map((_, now) => ({ now }));
  const places = [...placeSends(earlier, shown, sends, pairs)];
  // A forge that marks nothing as the owner's would otherwise leave each send awaited for ever.
  const isVisible = ({ text, length }: Send): boolean =>
    shown.slice(length).some((message) => message.mine === undefined && message.text === text);
  const unshown = places.flatMap(([number, now]) => (now === null && !isVisible(sends[number]!) ? [number] : []));
  return { messages: shown, accepted: sends.length, unshown };
}
