import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Cache } from "../../../src/repo/cache.ts";
import { measured } from "../../../test/lint.ts";
import { scratch } from "../../../test/project.ts";
import { complex, withRules } from "../../../test/samples.ts";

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
const json = (file, ...values) => values.map((value) => [file, value]);
const edit = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.constantFrom(...SOURCES), content) },
  fc.constantFrom(
    ...json("tsconfig.json", ...["./*", "./lib/*"].map((to) => ({ compilerOptions: { paths: { "~/*": [to] } } }))),
    ...json("package.json", { main: "a.ts" }, { dependencies: { next: "1" } }, null),
    [".gitattributes", "b.ts linguist-vendored"],
  ),
);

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

async function resultOf(files, cache) {
  const found = await measured(files, cache);
  const scope = SOURCES.flatMap((file) => ["orphan", "cycle"].map((rule) => found.inScope({ rule, file })));
  return { findings: sorted(found.findings), exempt: sorted(found.exempt()), files: found.files, scope };
}

test("a revised survey equals a cold one, over any series of edits", async () => {
  const [warm, cold, older] = [new Cache(scratch()), new Cache(scratch()), scratch()];
  const notes = join(warm.folder, "notes");
  const empty = [...SOURCES, "keep.ts", "lib/keep.ts"].map((path) => [path, ""]);
  const files = { ...Object.fromEntries(empty), ...withRules({ layering: { layers } }) };
  const seen = new Set();
  const step = async ([path, text], keepsNotes) => {
    files[path] = text;
    for (const name of ["repolint", "notes"]) rmSync(join(cold.folder, name), { recursive: true, force: true });
    const result = await resultOf(files, warm);
    expect(result).toEqual(await resultOf(files, cold));
    for (const finding of result.findings) seen.add(/"rule","([^"]+)"/.exec(finding)[1]);
    // In a large repository the notes are not saved after each edit.
    if (existsSync(notes)) cpSync(...(keepsNotes ? [notes, older] : [older, notes]), { recursive: true });
  };
  await fc.assert(fc.asyncProperty(edit, fc.boolean(), step), { numRuns: 200, endOnFailure: true });
  expect([...seen].toSorted()).toEqual(["complexity", "cycle", "layering", "marker", "orphan", "unparsed"]);
});
