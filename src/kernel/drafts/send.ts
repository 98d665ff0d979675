import { KernelError, messageOf } from "../errors.ts";
import type { Book } from "./book.ts";
import type { Forge } from "./forge.ts";
import { named, quoted } from "./quote.ts";
import { standingOf, type Reading, type Standing } from "./standing.ts";
import { dropUnsent, keepUnsent } from "./words.ts";

/** The owner's words, in place of a draft's. */
export interface OwnWords {
  text: string;
  /** The `seen` of the standing that the owner read. By default, the last one that `show` or a refusal of the draft gave. */
  seen?: string | undefined;
  /** A person opened these words and confirmed them, which alone lets them equal a stale draft's. */
  confirmed?: boolean | undefined;
}

/** A standing after an attempt to send. */
export interface Sending extends Standing {
  /** What this attempt did. `refused` reached no forge, and `rejected` is the forge's own no. */
  outcome: "posted" | "refused" | "rejected" | "unknown" | "dry-run";
}

/** Why these words may not go out now. */
export function refusalToSend(book: Book, standing: Standing, own: OwnWords | undefined): string | undefined {
  const { ok, state, says, seen, draft } = standing;
  const isOpen = seen !== null && (state === "fresh" || state === "stale");
  if (!own || !isOpen) return ok ? undefined : says;
  const answered = own.seen ?? (state === "fresh" ? seen : book.looks.get(draft.id));
  if (answered !== seen) return "Your words were not sent: the conversation moved after you last looked";
  const isDisguised = state === "stale" && own.text === draft.text && !own.confirmed;
  return isDisguised ? "Those are the stale draft's words, and a stale draft is never sent" : undefined;
}

/** Keeps the owner's words ahead of an attempt, which a death may end, unless the log has them already. */
export function keepOwn(book: Book, id: string, words: string): void {
  if (words !== book.draft(id).text && words !== book.sends.at(-1)?.text) keepUnsent(book.folder, words);
}

/** Records how the open intent ended. */
export function conclude(book: Book, posted: boolean, by: "forge" | "owner"): void {
  const { text } = book.unsettled!;
  book.record({ type: "outcome", posted, by });
  if (posted) dropUnsent(book.folder, text);
}

/** Records the intent, posts once, and records what the forge said. The caller holds the book and has just read. */
export async function post(forge: Forge, reading: Reading, before: Standing, own?: OwnWords): Promise<Sending> {
  const { book } = reading;
  const { target, messages } = reading.thread!;
  const record = book.draft(before.draft.id);
  const { text } = own ?? record;
  const words = own ? "own" : "draft";
  book.record({ type: "intent", draft: record.id, words, target, text, binding: book.bind(messages) });
  try {
    const answer = await forge.post({ target, text });
    if (typeof answer?.posted !== "boolean") throw new KernelError("draft.invalid", "the forge gave no answer");
    conclude(book, answer.posted, "forge");
    if (!answer.posted)
      return { ...before, ok: false, outcome: "rejected", says: `The forge posted nothing: ${quoted(answer.error)}` };
  } catch (error) {
    const says = `The outcome of the send is unknown: ${quoted(messageOf(error))}`;
    return { ...standingOf(reading, record), outcome: "unknown", says };
  }
  const says = `Sent ${own ? "your words" : `draft ${record.id}`} to ${named(target)}`;
  const state = own ? "stale" : "sent";
  return { ...before, ok: true, outcome: "posted", state, says, redraft: null, redraftRefused: null };
}
