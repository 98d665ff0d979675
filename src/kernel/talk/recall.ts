import { textOf, type Message } from "../messages.ts";

/** A message that a search found. */
export interface Recalled {
  /** Its position in the transcript. */
  index: number;
  role: Message["role"];
  excerpt: string;
}

const AROUND = 160;

/** The newest of the first `covered` messages that hold every word of a query, in any letter case. */
export function search(messages: readonly Message[], covered: number, query: string, limit: number): Recalled[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found: Recalled[] = [];
  for (let index = covered - 1; index >= 0 && found.length < limit && words.length > 0; index--) {
    const text = textOf(messages[index]!);
    const lower = text.toLowerCase();
    if (!words.every((word) => lower.includes(word))) continue;
    const at = lower.indexOf(words[0]!);
    found.push({ index, role: messages[index]!.role, excerpt: text.slice(Math.max(0, at - AROUND), at + AROUND) });
  }
  return found;
}
