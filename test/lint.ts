// Runs repolint's rules in the test's own process, on files in memory. It reads JavaScript and TypeScript.
import { measure } from "../gates/repolint/measure.ts";
import { configSchema } from "../gates/repolint/schema.ts";
import { Cache } from "../src/repo/cache.ts";
import { overlay } from "../src/repo/overlay.ts";
import { dialectOf } from "../src/source/dialect.ts";
import { FactStore } from "../src/source/fact-store.ts";
import { pack } from "../src/source/packed.ts";
import { FactReader } from "../src/source/reader.ts";
import { foreignByName } from "../src/source/roles.ts";
import { byPlace } from "../src/cli/describe.ts";
import { scratch } from "./project.ts";

const NOTHING = {
  list: () => [],
  id: () => undefined,
  read: (paths) => paths.map((path) => ({ path, error: "absent" })),
};
const reader = new FactReader();
const schema = configSchema();

/** Stores the facts beforehand, so that no parser process is started. */
function storeFacts(snapshot, cache) {
  const store = new FactStore(cache);
  for (const { path, id, bytes } of snapshot.read(snapshot.list(dialectOf))) {
    const reading = { dialect: dialectOf(path), foreign: foreignByName(path) !== undefined };
    if (!store.get(id, reading)) store.set(id, reading, pack(reader.read({ ...reading, bytes })));
  }
  store.save(() => new Set(snapshot.list(dialectOf).map(snapshot.id)));
}

/** The measurement of some files. An object is written as JSON, and `null` is no file. */
export function measured(files, cache = new Cache(scratch())) {
  const texts = Object.entries(files).map(([path, it]) => [
    path,
    it && typeof it === "object" ? JSON.stringify(it) : it,
  ]);
  const snapshot = overlay(NOTHING, Object.fromEntries(texts));
  storeFacts(snapshot, cache);
  const context = { root: "/", view: "working", narrowing: {}, progress() {}, cache, snapshot: async () => snapshot };
  return measure(schema.parse(files["pawl.json"]?.repolint ?? {}), context);
}

/** One rule's findings, in the order of a report. */
export async function findingsOf(rule, files) {
  return (await measured(files)).findings.filter((finding) => finding.rule === rule).toSorted(byPlace);
}
