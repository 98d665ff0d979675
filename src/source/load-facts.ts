import type { Content, Snapshot } from "../repo/snapshot.ts";
import { dialectOf } from "./dialect.ts";
import type { FactStore } from "./fact-store.ts";
import type { Topic } from "./outline.ts";
import { pack } from "./packed.ts";
import { ParserPool } from "./pool.ts";
import type { Reading } from "./protocol.ts";
import { foreignByName } from "./roles.ts";
import { unparsedFacts } from "./scan.ts";

/** Receives one file's packed facts. `id` is that of the bytes behind them, and absent if the file could not be read. */
export type OnFacts = (path: string, id: string | undefined, packed: string) => void;

const BATCH_FILES = 48;
const BATCHES_PER_PROCESS = 3;

function readingOf(path: string, topic?: Topic): Reading {
  return { dialect: dialectOf(path)!, foreign: foreignByName(path) !== undefined, topic };
}

async function parseBatch(
  contents: Content[],
  pool: ParserPool,
  store: FactStore,
  onFacts: OnFacts,
  topic?: Topic,
): Promise<void> {
  const readable = contents.filter((content) => "bytes" in content);
  for (const content of contents)
    if ("error" in content) onFacts(content.path, undefined, pack(unparsedFacts("", 1, content.error)));
  if (readable.length === 0) return;
  const jobs = readable.map(({ path, bytes }) => ({ ...readingOf(path, topic), bytes }));
  const results = await pool.parse(jobs);
  for (const [at, { path, id }] of readable.entries()) {
    store.set(id, jobs[at]!, results[at]!);
    onFacts(path, id, results[at]!);
  }
}

function* missingBatches(
  paths: Iterable<string>,
  snapshot: Snapshot,
  store: FactStore,
  onFacts: OnFacts,
  topic?: Topic,
): Generator<string[]> {
  const batch: string[] = [];
  for (const path of paths) {
    const id = snapshot.id(path);
    const stored = id && store.get(id, readingOf(path, topic));
    if (stored) onFacts(path, id, stored);
    else if (batch.push(path) === BATCH_FILES) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}

/** Gives the facts of each path, in no fixed order. Only content that the store has never seen is parsed. */
export async function loadFacts(
  paths: Iterable<string>,
  snapshot: Snapshot,
  store: FactStore,
  onFacts: OnFacts,
  { topic, lent }: { topic?: Topic | undefined; lent?: ParserPool } = {},
): Promise<void> {
  const pool = lent ?? new ParserPool();
  const batches = missingBatches(paths, snapshot, store, onFacts, topic);
  const feed = async (): Promise<void> => {
    for (const batch of batches) await parseBatch(snapshot.read(batch), pool, store, onFacts, topic);
  };
  try {
    await Promise.all(Array.from({ length: pool.size * BATCHES_PER_PROCESS }, feed));
  } finally {
    if (!lent) pool.stop();
  }
}
