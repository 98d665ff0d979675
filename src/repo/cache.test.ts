import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { initialised, project, since } from "../../test/project.ts";
import { complex } from "../../test/samples.ts";
import { Cache } from "./cache.ts";
import { listFiles, WorkingTree } from "./working-tree.ts";

const cacheFiles = (repo) =>
  readdirSync(repo.path(".git/pawl"), { recursive: true })
    .map((name) => join(repo.path(".git/pawl"), name))
    .filter((path) => statSync(path).isFile());

test("an edit that keeps size and mtime is seen, also once the file's stamp is trusted", async () => {
  const repo = project({ "a.ts": "// fine!\n" });
  utimesSync(repo.path("a.ts"), 1e9, 1e9);
  const idNow = async () => {
    const tree = await WorkingTree.open(repo.root, listFiles(repo.root, undefined), new Cache(repo.path(".git/pawl")));
    const id = tree.id("a.ts");
    tree.close();
    return id;
  };
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  expect(await idNow()).toBe(repo.git("hash-object", "a.ts"));
  expect(cacheFiles(repo)).toHaveLength(1);
  repo.write({ "a.ts": "// FIXME\n" });
  utimesSync(repo.path("a.ts"), 1e9, 1e9);
  expect(await idNow()).toBe(repo.git("hash-object", "a.ts"));
  now.mockRestore();
});

test("an edit that git is told to overlook is seen", () => {
  const repo = initialised({ "a.ts": "// fine!\n" });
  repo.git("update-index", "--assume-unchanged", "a.ts");
  expect(since(repo.write({ "a.ts": "// FIXME\n" }).json("repolint"))).toEqual(["new marker a.ts FIXME"]);
});

test.each([
  ["truncated", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ["emptied", () => ""],
  ["altered but still JSON", (bytes) => bytes.toString().replaceAll(":35", ":31")],
])("a cache that is %s gives the same report", (_, damage) => {
  const repo = project({ "a.ts": complex("f", 35) });
  const fresh = repo.json("repolint");
  for (const path of cacheFiles(repo)) writeFileSync(path, damage(readFileSync(path)));
  expect(repo.json("repolint")).toEqual(fresh);
  expect(fresh.findings).toMatchObject([{ value: 35 }]);
});

test("a cache that cannot be written is only slower", () => {
  expect(project({ "a.ts": "// FIXME\n", ".git/pawl": "a file" }).json("repolint").findings).toHaveLength(1);
});

test("cached equals uncached, over any series of edits", () => {
  const source = fc.subarray([
    "// @generated\n",
    "\n\n",
    'import { a } from "./a";\na();\n',
    'import { b } from "~/b";\nb();\n',
    'export * from "./c";\n',
    "export const a = 1;\n",
    "export const b = 1;\n",
    "// FIXME\n",
    complex("f", 32),
  ]);
  const content = fc.oneof(
    { weight: 6, arbitrary: source.map((parts) => parts.join("")) },
    fc.constantFrom(null, "const = ;"),
  );
  const edit = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(fc.constantFrom("a.ts", "b.ts", "c.ts", "lib/b.ts", "c.test.ts"), content) },
    fc
      .constantFrom("./*", "./lib/*")
      .map((target) => ["tsconfig.json", { compilerOptions: { paths: { "~/*": [target] } } }]),
    fc.constantFrom(
      ["package.json", { main: "a.ts" }],
      ["package.json", null],
      [".gitattributes", "b.ts linguist-vendored"],
    ),
  );
  const [cached, uncached] = [project({ "keep.ts": "" }), project({ "keep.ts": "" })];
  fc.assert(
    fc.property(edit, ([file, text]) => {
      for (const repo of [cached, uncached]) if (text !== null || repo.has(file)) repo.write({ [file]: text });
      rmSync(uncached.path(".git/pawl"), { recursive: true, force: true });
      expect(cached.json("repolint")).toEqual(uncached.json("repolint"));
    }),
    { numRuns: 40, endOnFailure: true },
  );
});
