import { hash } from "node:crypto";
import { isFresh } from "./binding.ts";
import type { Book, DraftRecord } from "./book.ts";
import type { Thread } from "./forge.ts";
import { named } from "./quote.ts";
import { unmet, type Recipe } from "./recipe.ts";
import { review, type Movement } from "./review.ts";
import { draftPath, unsentPath, wordsIn } from "./words.ts";

/** A draft, with the file that its words are kept in. */
export type Draft = { id: string; conversation: string; recipe: string; text: string; path: string };

/** `unknown` is any draft of a conversation in which a send has no recorded outcome. */
export type DraftState = "fresh" | "stale" | "sent" | "superseded" | "unknown";

/** Where a draft stands, at one reading of its conversation. */
export interface Standing {
  /** Whether what was asked for happened, or would. For a look, whether the draft can be sent. */
  ok: boolean;
  state: DraftState;
  /** One line. */
  says: string;
  since: Movement[];
  draft: Draft;
  /** The recipe through which it can be drafted again. This and the refusal are both null on a fresh draft. */
  redraft: string | null;
  redraftRefused: string | null;
  /** Null when the conversation is missing, or could not be read while a send is in doubt. */
  target: string | null;
  /** Stands for this reading. The owner's own words are bound to it. */
  seen: string | null;
  /** The words of the send whose outcome is unknown. */
  inDoubt: string | null;
  /** The file in which the owner's own words wait, when there are any. */
  unsentPath: string;
}

/** One reading of a conversation, beside what was recorded of it. */
export interface Reading {
  book: Book;
  thread: Thread | null;
  recipes: Record<string, Recipe>;
}

/** What the log alone says against a draft, whatever the conversation shows. */
export function closure(book: Book, id: string | undefined): { state: DraftState; says: string } | undefined {
  if (id && book.sent.has(id)) return { state: "sent", says: `Draft ${id} was already sent` };
  if (book.unsettled)
    return {
      state: "unknown",
      says: `The outcome of a send for draft ${book.unsettled.draft} is unknown; settle it first`,
    };
  const heir = id && book.heirs.get(id);
  return heir ? { state: "superseded", says: `Draft ${id} was superseded by ${heir}` } : undefined;
}

/** Why a draft cannot be made. The offer and the command both ask here, so they give one sentence. */
export function refusalToDraft(
  { book, thread, recipes }: Reading,
  { conversation, recipe, supersedes }: Pick<DraftRecord, "conversation" | "recipe" | "supersedes">,
): string | undefined {
  const closed = closure(book, supersedes);
  if (closed) return closed.says;
  if (!Object.hasOwn(recipes, recipe)) return `There is no recipe ${named(recipe)}`;
  if (!thread) return `There is no conversation ${named(conversation)}`;
  const why = unmet(recipes[recipe]!.when ?? {}, thread, book.sends);
  return why && `Recipe ${named(recipe)} does not apply: ${why}`;
}

function seenOf({ target, messages }: Thread, book: Book): string {
  const words = messages.map(({ author, at, text }) => [author, at, text]);
  return hash("sha256", JSON.stringify([target, book.sends.length, words])).slice(0, 12);
}

/** A record as callers see it. */
export function draftOf({ folder }: Book, { id, conversation, recipe, text }: DraftRecord): Draft {
  return { id, conversation, recipe, text, path: draftPath(folder, id) };
}

function verdictOf(
  { book, thread }: Reading,
  record: DraftRecord,
  reason: string,
): Pick<Standing, "ok" | "state" | "says"> {
  const closed = closure(book, record.id);
  if (closed) return { ok: false, ...closed };
  if (!thread || !isFresh(record.binding, thread.messages, book.sends))
    return { ok: false, state: "stale", says: reason };
  const ok = (wordsIn(draftPath(book.folder, record.id)) ?? record.text) === record.text;
  const says = ok ? "Draft is fresh" : "The draft's file was changed; restore it, or send it as your own words";
  return { ok, state: "fresh", says };
}

/** Judges a draft by freshness, and has the review explain a refusal. */
export function standingOf(reading: Reading, record: DraftRecord): Standing {
  const { book, thread } = reading;
  const { since, reason } = review(record.binding, thread?.messages, book.sends);
  const verdict = verdictOf(reading, record, reason);
  const isFreshNow = verdict.state === "fresh";
  const refused = isFreshNow ? undefined : refusalToDraft(reading, { ...record, supersedes: record.id });
  return {
    ...verdict,
    since,
    draft: draftOf(book, record),
    redraft: isFreshNow || refused ? null : record.recipe,
    redraftRefused: refused ?? null,
    target: thread?.target ?? null,
    seen: thread && seenOf(thread, book),
    inDoubt: book.unsettled?.text ?? null,
    unsentPath: unsentPath(book.folder),
  };
}
