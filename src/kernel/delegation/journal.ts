import type { Events } from "../events.ts";
import type { Records, Store } from "../store/store.ts";
import type { Entry } from "../talk/transcript.ts";
import { edgesTo, nodeOf, type GraphNode } from "./graph.ts";
import { childSchema, Executions, journalSchema, type ChildRecord, type JournalRecord } from "./records.ts";

type Untimed<R> = R extends unknown ? Omit<R, "at"> : never;

/** The durable side of delegation: both logs, what they add up to, and the drawing of it. */
export class Journal {
  readonly executions = new Executions();
  /** The executions that this process is driving. */
  readonly owners = new Set<string>();
  readonly records: JournalRecord[] = [];
  readonly childRecords: ChildRecord[] = [];
  readonly #journal: Records<JournalRecord>;
  readonly #children: Records<ChildRecord>;
  readonly #events: Events;
  readonly #now: () => number;
  readonly #drawn = new Map<string, GraphNode["state"]>();

  constructor(store: Store, events: Events, now: () => number) {
    this.#journal = store.records("journal", journalSchema);
    this.#children = store.records("children", childSchema);
    this.#events = events;
    this.#now = now;
    // A live owner writes the journal first, so a reader that takes it last finds every child's opening.
    this.#children.replay((record) => this.childRecords.push(record));
    const ended = new Set(this.childRecords.flatMap(({ type, id }) => (type === "outcome" ? [id] : [])));
    let isAhead = false;
    this.#journal.replay((record) => {
      // A reader stops where the owner has gone on past the child store that it read. With no owner, that is a loss.
      isAhead ||=
        record.type === "settle" && this.executions.get(record.id).context !== undefined && !ended.has(record.id);
      if (!isAhead) this.#apply(record);
    });
    if (isAhead && !store.readOnly) throw store.damage("children", "it lacks the outcome of a child that has settled");
    const orphan = this.childRecords.find(({ id }) => !this.executions.byId.has(id));
    if (orphan) throw store.damage("journal", `it never opened ${orphan.id}, which has a child record`);
    for (const record of this.childRecords) this.executions.applyChild(record);
  }

  record(record: Untimed<JournalRecord>): void {
    this.#apply(this.#journal.append({ ...record, at: this.#now() }));
  }

  recordChild<R extends ChildRecord>(record: R): R {
    const stored = this.#children.append(record) as R;
    this.childRecords.push(stored);
    this.executions.applyChild(stored);
    return stored;
  }

  /** A child's own transcript, kept in the child store. */
  talkOf(id: string): Records<Entry> {
    return {
      id,
      replay: (apply) => this.executions.get(id).child?.talk.forEach((entry) => apply(entry)),
      append: (entry) => this.recordChild({ type: "talk", id, entry }).entry,
    };
  }

  /** The paths that an execution's calls wrote, with those of its members. */
  changedPaths(id: string): string[] {
    const { child, members } = this.executions.get(id);
    const own = (child?.talk ?? []).flatMap((entry) =>
      entry.type === "message" && entry.message.role === "tool" ? (entry.message.changedPaths ?? []) : [],
    );
    return [...own, ...members.flatMap((member) => this.changedPaths(member))];
  }

  node(id: string): GraphNode {
    return nodeOf(this.executions.get(id), this.executions, this.owners);
  }

  /** Publishes a node as the records have it, unless it was last published in that state. */
  draw(id: string): void {
    const node = this.node(id);
    if (this.#drawn.get(id) === node.state) return;
    this.#drawn.set(id, node.state);
    this.#events.emit({ type: "node", node, edges: edgesTo(this.executions.get(id)) });
  }

  #apply(record: JournalRecord): void {
    this.records.push(record);
    this.executions.applyJournal(record);
  }
}
