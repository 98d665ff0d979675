import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Cache } from "../../../src/repo/cache.ts";
import { overlay } from "../../../src/repo/overlay.ts";
import { blobId } from "../../../src/repo/snapshot.ts";
import { dialectOf } from "../../../src/source/dialect.ts";
import { FactStore } from "../../../src/source/fact-store.ts";
import { linkFacts } from "../../../src/source/facts.ts";
import { JsReader } from "../../../src/source/js/facts.ts";
import { pack } from "../../../src/source/packed.ts";
import { scanReference } from "../../../src/source/scan.ts";
import { scratch } from "../../../test/project.ts";
import { complex } from "../../../test/samples.ts";
import { configSchema } from "../config.ts";
import { measure } from "../measure.ts";

const NOTHING = {
  list: () => [],
  id: () => undefined,
  read: (paths) => paths.map((path) => ({ path, error: "absent" })),
};
const SOURCES = ["a.ts", "b.ts", "c.ts", "lib/b.ts", "c.test.ts", "pages/p.ts"];
const LINES = [
  "// @generated\n",
  "\n\n",
  'import { a } from "./a";\na();\n',
  'import { b } from "~/b";\nb();\n',
  'import { a as viaC } from "./c";\nviaC();\n',
  'export * from "./a";\n',
  'export { b as c, T as U } from "./b";\n',
  "export const a = 1;\n",
  "export const b = 1;\n",
  "export type T = 1;\n",
  'new Worker("./lib/b.ts");\n',
  "// FIXME\n",
  complex("f", 32),
];
const layers = [
  { name: "lib", paths: ["lib"], rank: 2 },
  { name: "top", paths: ["*.ts"], rank: 1 },
];

const source = fc.subarray(LINES, { maxLength: 6 }).map((lines) => lines.join(""));
const content = fc.oneof({ weight: 9, arbitrary: source }, fc.constantFrom(null, "const = ;"));
const json = (file, ...values) => values.map((value) => [file, value && JSON.stringify(value)]);
const edit = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.constantFrom(...SOURCES), content) },
  fc.constantFrom(
    ...json("tsconfig.json", ...["./*", "./lib/*"].map((to) => ({ compilerOptions: { paths: { "~/*": [to] } } }))),
    ...json("package.json", { main: "a.ts" }, { dependencies: { next: "1" } }, null),
    [".gitattributes", "b.ts linguist-vendored"],
  ),
);

/** Stores a file's facts beforehand, so that no parser process is started. */
function storeFacts(cache, reader, path, text) {
  const dialect = dialectOf(path);
  if (!dialect || text === null) return;
  const [store, id] = [new FactStore(cache), blobId(Buffer.from(text))];
  const facts = dialect === "ts" ? reader.read(text, dialect) : linkFacts(scanReference(text));
  store.set(id, { dialect, foreign: false }, pack(facts));
  store.save(() => ({ has: () => true }));
}

const sorted = (findings) =>
  findings
    .map((each) =>
      JSON.stringify(
        Object.entries(each)
          .filter(([, value]) => value !== undefined)
          .toSorted(),
      ),
    )
    .toSorted();

async function resultOf(files, cache, config) {
  const snapshot = async () => overlay(NOTHING, files);
  const context = { root: "/", view: "working", narrowing: {}, progress() {}, cache, snapshot };
  const found = await measure(config, context);
  const scope = SOURCES.flatMap((file) => ["orphan", "cycle"].map((rule) => found.inScope({ rule, file })));
  return { findings: sorted(found.findings), exempt: sorted(found.exempt()), files: found.files, scope };
}

test("a revised survey equals a cold one, over any series of edits", async () => {
  const [config, reader] = [configSchema().parse({ rules: { layering: { layers } } }), new JsReader()];
  const [warm, cold, older] = [new Cache(scratch()), new Cache(scratch()), scratch()];
  const notes = join(warm.folder, "notes");
  const files = {};
  const write = (path, text) => {
    files[path] = text;
    for (const cache of [warm, cold]) storeFacts(cache, reader, path, text);
  };
  for (const path of [...SOURCES, "keep.ts", "lib/keep.ts"]) write(path, "");
  const seen = new Set();
  const step = async ([path, text], keepsNotes) => {
    write(path, text);
    for (const name of ["repolint", "notes"]) rmSync(join(cold.folder, name), { recursive: true, force: true });
    const result = await resultOf(files, warm, config);
    expect(result).toEqual(await resultOf(files, cold, config));
    for (const finding of result.findings) seen.add(/"rule","([^"]+)"/.exec(finding)[1]);
    // In a large repository the notes are not saved after each edit.
    if (existsSync(notes)) cpSync(...(keepsNotes ? [notes, older] : [older, notes]), { recursive: true });
  };
  await fc.assert(fc.asyncProperty(edit, fc.boolean(), step), { numRuns: 200, endOnFailure: true });
  expect([...seen].toSorted()).toEqual(["complexity", "cycle", "layering", "marker", "orphan", "unparsed"]);
});
