import type { Cache } from "../repo/cache.ts";
import type { Reading } from "./protocol.ts";

interface Shard {
  /** By key, oldest first. */
  facts: Map<string, string>;
  changed: boolean;
}

const SHARDS = 64;

// Room beyond the files of this run, for other branches and worktrees.
const SPARE_PER_SHARD = 32;

function keyOf(id: string, { dialect, foreign, topic }: Reading): string {
  return `${id} ${dialect}${foreign ? " foreign" : ""}${topic ? ` ${topic}` : ""}`;
}

/** Packed facts by content id, in shards so that one edit reads and writes little. */
export class FactStore {
  readonly #cache: Cache;
  readonly #shards = new Map<string, Shard>();

  constructor(cache: Cache) {
    this.#cache = cache.within("facts");
  }

  get(id: string, reading: Reading): string | undefined {
    return this.#shard(id).facts.get(keyOf(id, reading));
  }

  set(id: string, reading: Reading, packed: string): void {
    const shard = this.#shard(id);
    shard.facts.set(keyOf(id, reading), packed);
    shard.changed = true;
  }

  /** Writes what is new, and drops the oldest of what `liveIds` no longer holds. */
  save(liveIds: () => Set<string>): void {
    const changed = [...this.#shards].filter(([, shard]) => shard.changed);
    const live = changed.length > 0 ? liveIds() : undefined;
    for (const [name, shard] of changed) {
      const { facts } = shard;
      const unused = [...facts.keys()].filter((key) => !live!.has(key.slice(0, key.indexOf(" "))));
      for (const key of unused.slice(0, -(facts.size - unused.length + SPARE_PER_SHARD))) facts.delete(key);
      this.#cache.writeText(name, [...facts].flat().join("\n"));
      shard.changed = false;
    }
  }

  #shard(id: string): Shard {
    const name = String(Number.parseInt(id.slice(0, 2), 16) % SHARDS);
    let shard = this.#shards.get(name);
    if (!shard) {
      shard = { facts: new Map(), changed: false };
      const lines = this.#cache.readText(name)?.split("\n") ?? [];
      for (let at = 1; at < lines.length; at += 2) shard.facts.set(lines[at - 1]!, lines[at]!);
      this.#shards.set(name, shard);
    }
    return shard;
  }
}
