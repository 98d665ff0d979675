import { hash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { KernelError } from "../errors.ts";
import type { Provider } from "../providers/provider.ts";
import { Book, holding, type DraftRecord } from "./book.ts";
import type { Forge, Thread } from "./forge.ts";
import { named } from "./quote.ts";
import { requestFor, type Recipe } from "./recipe.ts";
import { conclude, keepOwn, post, refusalToSend, type OwnWords, type Sending } from "./send.ts";
import { closure, draftOf, refusalToDraft, standingOf } from "./standing.ts";
import type { Draft, DraftState, Reading, Standing } from "./standing.ts";
import { draftPath, tidy, unsentPath, writeWords } from "./words.ts";

/** What a desk is opened with. None of it is stored. */
export interface DeskOptions {
  /** The folder that holds the drafts. It is made at the first write. */
  dir: string;
  forge: Forge;
  provider: Provider;
  recipes: Record<string, Recipe>;
  /** How many milliseconds to wait for another process's send. Default: two minutes. */
  patience?: number | undefined;
}

/** A first draft, or one in place of another, whose recipe it takes unless it is given one. */
export type DraftOrder = { conversation: string; recipe: string } | { supersedes: string; recipe?: string | undefined };

type Wanted = Pick<DraftRecord, "conversation" | "recipe" | "supersedes">;

/** Two conversations with one key would share their sends. */
const KEY_LENGTH = 12;
const DEFAULT_PATIENCE = 120_000;

function refuse(why: string | undefined): void {
  if (why) throw new KernelError("draft.refused", why);
}

function isUnread({ looks }: Book, { state, seen, draft }: Standing): boolean {
  return state === "stale" && seen !== null && looks.get(draft.id) !== seen;
}

function noteLook(book: Book, { draft, seen }: Standing): void {
  book.record({ type: "look", draft: draft.id, seen: seen! });
}

/** Makes drafts, and sends those that are fresh. Each call reads the log and the forge anew. Get one from `openDesk`. */
export class Desk {
  readonly #options: DeskOptions;
  readonly #dir: string;

  constructor(options: DeskOptions) {
    this.#options = options;
    this.#dir = resolve(options.dir);
  }

  /** Has the model write a draft, which is bound to the messages that it was shown. It sends nothing. */
  async draft(order: DraftOrder, options: { dryRun?: boolean; signal?: AbortSignal } = {}): Promise<Standing> {
    const { dryRun = false, signal = new AbortController().signal } = options;
    const { provider, recipes } = this.#options;
    const { wanted, thread, old } = await this.#readFor(order);
    const folder = join(this.#dir, hash("sha256", wanted.conversation).slice(0, KEY_LENGTH));
    const book = await this.#glance(folder, dryRun);
    const reading = { book, thread, recipes };
    refuse(refusalToDraft(reading, wanted));
    const binding = book.bind(thread!.messages);
    const moved = old && standingOf(reading, old);
    const told = moved && { text: moved.draft.text, since: moved.since, reason: moved.says };
    const reply = await provider.complete(requestFor(recipes[wanted.recipe]!, binding, book.sends, told), signal);
    const text = tidy(reply.text);
    if (text === "") throw new KernelError("draft.invalid", "the model wrote no words");
    return this.#on(folder, dryRun, (held) => {
      if (old) refuse(closure(held, old.id)?.says);
      const id = `${basename(folder)}-${held.drafts.size + 1}`;
      const record = { type: "draft" as const, id, ...wanted, text, binding };
      if (!dryRun) {
        writeWords(draftPath(folder, id), text);
        held.record(record);
      }
      return standingOf({ ...reading, book: held }, record);
    });
  }

  /** Where a draft stands now. The review of a stale one is noted as read, for the owner's own words to answer. */
  async show(id: string, { dryRun = false } = {}): Promise<Standing> {
    const book = await this.#glance(this.#folderOf(id), dryRun);
    const standing = standingOf(await this.#read(book, id), book.draft(id));
    if (!dryRun && isUnread(book, standing)) await this.#on(book.folder, false, (held) => noteLook(held, standing));
    return standing;
  }

  /** The file in which the owner's words wait, for the conversation of a draft. It reaches no forge. */
  unsentPath(id: string): string {
    const book = new Book(this.#folderOf(id));
    book.draft(id);
    return unsentPath(book.folder);
  }

  /** Reads again and, if nothing moved, posts the draft or the owner's words. There is no override. */
  async send(id: string, { own, dryRun = false }: { own?: OwnWords; dryRun?: boolean } = {}): Promise<Sending> {
    const words = own && { ...own, text: tidy(own.text) };
    if (words?.text === "") throw new KernelError("draft.invalid", "there are no words to send");
    const folder = this.#folderOf(id);
    if (words && !dryRun) keepOwn(new Book(folder), id, words.text);
    return this.#on(folder, dryRun, (book) => this.#attempt(book, id, words, dryRun));
  }

  /** Records the owner's word on the send whose outcome is unknown. It reaches no forge. */
  async settle(id: string, outcome: "sent" | "not-sent", { dryRun = false } = {}): Promise<void> {
    await this.#on(this.#folderOf(id), dryRun, (book) => {
      book.draft(id);
      if (!book.unsettled) refuse("No send in this conversation has an unknown outcome");
      if (!dryRun) conclude(book, outcome === "sent", "owner");
    });
  }

  /** Every draft, with what the logs alone say of it. `unsent` is fresh or stale, which takes a reading to tell. */
  list(): (Draft & { state: DraftState | "unsent" })[] {
    const entries = existsSync(this.#dir) ? readdirSync(this.#dir, { withFileTypes: true }) : [];
    const books = entries.filter((entry) => entry.isDirectory()).map(({ name }) => new Book(join(this.#dir, name)));
    return books.flatMap((book) =>
      [...book.drafts.values()].map((record) => ({
        ...draftOf(book, record),
        state: closure(book, record.id)?.state ?? "unsent",
      })),
    );
  }

  async #readFor(order: DraftOrder): Promise<{ wanted: Wanted; thread: Thread | null; old?: DraftRecord }> {
    const { forge } = this.#options;
    if (!("supersedes" in order)) {
      const thread = await forge.read(order.conversation);
      return { thread, wanted: { conversation: thread?.conversation ?? order.conversation, recipe: order.recipe } };
    }
    const old = new Book(this.#folderOf(order.supersedes)).draft(order.supersedes);
    const wanted = { conversation: old.conversation, recipe: order.recipe ?? old.recipe, supersedes: old.id };
    return { old, wanted, thread: await forge.read(old.conversation) };
  }

  async #attempt(book: Book, id: string, own: OwnWords | undefined, dryRun: boolean): Promise<Sending> {
    const reading = await this.#read(book, id);
    const standing = standingOf(reading, book.draft(id));
    const refusal = refusalToSend(book, standing, own);
    // A refusal of the owner's words is no look, or a script that tries again would get them through unread.
    if (!own && !dryRun && isUnread(book, standing)) noteLook(book, standing);
    if (refusal) return { ...standing, ok: false, outcome: "refused", says: refusal };
    if (!dryRun) return post(this.#options.forge, reading, standing, own);
    const says = `Would send ${own ? "your words" : `draft ${id}`} to ${named(standing.target!)}`;
    return { ...standing, ok: true, outcome: "dry-run", says };
  }

  #folderOf(id: string): string {
    const key = /^([\da-f]+)-\d+$/.exec(id)?.[1];
    if (key && existsSync(join(this.#dir, key))) return join(this.#dir, key);
    throw new KernelError("draft.unknown", `there is no draft ${named(id)}`);
  }

  async #read(book: Book, id: string): Promise<Reading> {
    const { forge, recipes } = this.#options;
    const thread = await forge.read(book.draft(id).conversation).catch((error: unknown) => {
      // A forge that is still down must not hide the send that it left in doubt.
      if (book.unsettled) return null;
      throw error;
    });
    return { book, recipes, thread };
  }

  /** A book to read. A send that is under way has no outcome yet, and is waited for. */
  async #glance(folder: string, dryRun: boolean): Promise<Book> {
    const book = new Book(folder);
    return book.unsettled ? this.#on(folder, dryRun, (settled) => settled) : book;
  }

  /** A lock is a write, so a dry run takes none. */
  async #on<T>(folder: string, dryRun: boolean, work: (book: Book) => T | Promise<T>): Promise<T> {
    return dryRun ? work(new Book(folder)) : holding(folder, this.#options.patience ?? DEFAULT_PATIENCE, work);
  }
}

/** Opens a folder of drafts. Opening reads and writes nothing. */
export function openDesk(options: DeskOptions): Desk {
  if (!options.dir) throw new KernelError("draft.invalid", "a desk needs a dir");
  return new Desk(options);
}
