import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { KernelError } from "../errors.ts";
import { tryLock } from "../store/lock.ts";
import { Log } from "../store/log.ts";
import { makeIgnoredFolder } from "../store/store.ts";
import { bind, type Binding, type Send } from "./binding.ts";
import { threadMessageSchema, type ThreadMessage } from "./forge.ts";
import { sharedStart } from "./line-up.ts";

const POLL_MS = 20;

/** On disk, a binding leaves out the first `shared` messages, which are those of the binding before it. */
const binding = z.object({
  shared: z.int().optional(),
  messages: z.array(threadMessageSchema),
  accepted: z.int(),
  unshown: z.array(z.int()),
});

const draftRecord = z.object({
  type: z.literal("draft"),
  id: z.string(),
  conversation: z.string(),
  recipe: z.string(),
  text: z.string(),
  supersedes: z.string().optional(),
  binding,
});

const intentRecord = z.object({
  type: z.literal("intent"),
  draft: z.string(),
  words: z.enum(["draft", "own"]),
  target: z.string(),
  text: z.string(),
  binding,
});

const outcomeRecord = z.object({ type: z.literal("outcome"), posted: z.boolean(), by: z.enum(["forge", "owner"]) });

/** The owner was shown a stale draft against this reading. */
const lookRecord = z.object({ type: z.literal("look"), draft: z.string(), seen: z.string() });

const entrySchema = z.discriminatedUnion("type", [draftRecord, intentRecord, outcomeRecord, lookRecord]);

export type DraftRecord = z.infer<typeof draftRecord>;
type Intent = Send & Pick<z.infer<typeof intentRecord>, "draft" | "words">;
type Entry = z.infer<typeof entrySchema>;

/** The drafts and the sends of one conversation, as its log has them. Reading one writes nothing. */
export class Book {
  readonly folder: string;
  /** By id, oldest first. */
  readonly drafts = new Map<string, DraftRecord>();
  /** The ids of the drafts that went out. */
  readonly sent = new Set<string>();
  /** For a draft's id, that of the draft which superseded it. */
  readonly heirs = new Map<string, string>();
  /** For a draft's id, the `seen` of the last review that was shown of it. */
  readonly looks = new Map<string, string>();
  /** The sends that were accepted, oldest first. */
  readonly sends: Intent[] = [];
  /** The intent that has no outcome. Nothing is sent while there is one, so there is never a second. */
  unsettled: Intent | undefined;
  readonly #log: Log<Entry>;
  /** The messages of the newest binding. While they only grow, all bindings share this one array. */
  #history: ThreadMessage[] = [];
  #newest: Binding | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.#log = new Log(folder, "drafts", entrySchema);
    this.#log.replay((entry) => this.#apply(entry));
  }

  /** Only for a book that `holding` gave. */
  record(entry: Entry): void {
    this.#apply(this.#log.append("binding" in entry ? { ...entry, binding: this.#shortened(entry.binding) } : entry));
  }

  draft(id: string): DraftRecord {
    const found = this.drafts.get(id);
    if (!found) throw new KernelError("draft.unknown", `there is no draft ${id}`);
    return found;
  }

  bind(shown: ThreadMessage[]): Binding {
    return bind(this.#newest, shown, this.sends);
  }

  #apply(entry: Entry): void {
    if (entry.type === "look") this.looks.set(entry.draft, entry.seen);
    else if (entry.type === "outcome") this.#conclude(entry.posted);
    else if (entry.type === "draft") {
      this.drafts.set(entry.id, { ...entry, binding: this.#restore(entry.binding) });
      if (entry.supersedes) this.heirs.set(entry.supersedes, entry.id);
    } else {
      this.#restore(entry.binding);
      const { draft, words, text } = entry;
      this.unsettled = { draft, words, text, history: this.#history, length: this.#history.length };
    }
  }

  #conclude(posted: boolean): void {
    const intent = this.unsettled!;
    this.unsettled = undefined;
    if (posted) this.sends.push(intent);
    if (posted && intent.words === "draft") this.sent.add(intent.draft);
  }

  /** A stored binding in full, which becomes the newest. Its messages are copied only if they are asked for. */
  #restore({ shared = 0, messages, accepted, unshown }: z.infer<typeof binding>): Binding {
    if (shared < this.#history.length) this.#history = this.#history.slice(0, shared);
    const history = this.#history;
    for (const message of messages) history.push(message);
    const { length } = history;
    let copy: ThreadMessage[] | undefined;
    return (this.#newest = {
      accepted,
      unshown,
      get messages() {
        return (copy ??= history.slice(0, length));
      },
    });
  }

  #shortened({ messages, ...sends }: Binding): z.infer<typeof binding> {
    const shared = sharedStart(this.#history, messages);
    return { shared, messages: messages.slice(shared), ...sends };
  }
}

/** Does some work on a book that no other process can write meanwhile, after waiting that many milliseconds at most. */
export async function holding<T>(folder: string, patience: number, work: (book: Book) => T | Promise<T>): Promise<T> {
  makeIgnoredFolder(dirname(folder), 0o700);
  makeIgnoredFolder(folder, 0o700);
  for (const deadline = Date.now() + patience; ; await delay(POLL_MS)) {
    const unlock = tryLock(join(folder, "owner"));
    if (!unlock && Date.now() >= deadline)
      throw new KernelError("draft.busy", "another process is still sending in this conversation");
    if (!unlock) continue;
    try {
      return await work(new Book(folder));
    } finally {
      unlock();
    }
  }
}
