import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { KernelError } from "../errors.ts";
import { tryLock } from "../store/lock.ts";
import { Log } from "../store/log.ts";
import { makeIgnoredFolder } from "../store/store.ts";
import { bind, type Binding } from "./binding.ts";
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

const entrySchema = z.discriminatedUnion("type", [draftRecord, intentRecord, outcomeRecord]);

export type DraftRecord = z.infer<typeof draftRecord>;
export type Intent = z.infer<typeof intentRecord>;
type Entry = z.infer<typeof entrySchema>;

/** The drafts and the sends of one conversation, as its log has them. Reading one writes nothing. */
export class Book {
  readonly folder: string;
  readonly drafts: DraftRecord[] = [];
  /** The sends that were accepted, oldest first. */
  readonly sends: Intent[] = [];
  /** The intent that has no outcome. Nothing is sent while there is one, so there is never a second. */
  unsettled: Intent | undefined;
  readonly #log: Log<Entry>;
  #newest: Binding | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.#log = new Log(folder, "drafts", entrySchema);
    this.#log.replay((entry) => this.#apply(entry));
  }

  /** Only for a book that `holding` gave. */
  record(entry: Entry): void {
    const stored = entry.type === "outcome" ? entry : { ...entry, binding: this.#shortened(entry.binding) };
    this.#apply(this.#log.append(stored));
  }

  draft(id: string): DraftRecord {
    const found = this.drafts.find((draft) => draft.id === id);
    if (!found) throw new KernelError("draft.unknown", `there is no draft ${id}`);
    return found;
  }

  bind(shown: ThreadMessage[]): Binding {
    return bind(this.#newest, shown, this.sends);
  }

  #apply(entry: Entry): void {
    if (entry.type === "outcome") {
      if (entry.posted) this.sends.push(this.unsettled!);
      this.unsettled = undefined;
      return;
    }
    const { shared = 0, messages, ...sends } = entry.binding;
    this.#newest = { messages: (this.#newest?.messages.slice(0, shared) ?? []).concat(messages), ...sends };
    if (entry.type === "draft") this.drafts.push({ ...entry, binding: this.#newest });
    else this.unsettled = { ...entry, binding: this.#newest };
  }

  #shortened({ messages, ...sends }: Binding): z.infer<typeof binding> {
    const shared = sharedStart(this.#newest?.messages ?? [], messages);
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
