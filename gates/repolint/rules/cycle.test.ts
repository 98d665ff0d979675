import { describe, expect, test } from "vitest";
import { findingsOf } from "../../../test/lint.ts";
import { initialised, project, since } from "../../../test/project.ts";

const edges = async (files) => (await findingsOf("cycle", files)).map(({ file, subject }) => `${file} ${subject}`);
const loads = (...targets) => targets.map((target) => `import "${target}";\n`).join("");

test("a cycle has the same findings however it is entered", () => {
  const ring = { "a.ts": loads("./b"), "b.ts": loads("./c"), "c.ts": loads("./a") };
  const [first, second] = [loads("./a"), loads("./c")].map(
    (text) => project({ ...ring, "0.ts": text }).json("repolint").findings,
  );
  expect(first).toEqual(second);
  expect(first.map(({ message }) => message)).toEqual([
    "import cycle: a.ts → b.ts → c.ts → a.ts",
    "import cycle: b.ts → c.ts → a.ts → b.ts",
    "import cycle: c.ts → a.ts → b.ts → c.ts",
  ]);
});

test("a new edge in a known tangle is new debt", () => {
  const repo = initialised({ "a.ts": loads("./b"), "b.ts": loads("./c"), "c.ts": loads("./a") });
  expect(since(repo.write({ "a.ts": loads("./b", "./c") }).json("repolint"))).toEqual(["new cycle a.ts c.ts"]);
  expect(since(repo.write({ "a.ts": loads("./c") }).json("repolint"))).toContain("new cycle a.ts c.ts");
});

describe("what closes a cycle", () => {
  const b = 'import "./a";\nexport class B {}\nexport interface T {}\n';
  test.each([
    ['import { B } from "./b";\nnew B();', 2],
    ['import { B } from "./b";\nclass A extends B {}', 2],
    ['import { B } from "./b";\nexport const a = { B };', 2],
    ['export * from "./b";', 2],
    ['export { B } from "./b";', 2],
    ['const b = require("./b");', 2],
    ['import b = require("./b");', 2],
    ['import type { B } from "./b";', 0],
    ['import { type B } from "./b";', 0],
    ['import { B } from "./b";\nlet a: B;\nclass A implements B { B = 1 }', 0],
    ['export type { B } from "./b";', 0],
    ['export { T } from "./b";', 0],
    ['import("./b");', 0],
    ['function later() { require("./b"); }', 0],
  ])("%j", async (a, count) => expect(await edges({ "a.ts": a, "b.ts": b })).toHaveLength(count));
});

test("workspaces resolve through exports, a build folder and an inherited tsconfig, with no node_modules", async () => {
  expect(
    await edges({
      "one/package.json": {
        name: "@x/one",
        exports: { "./deep/*": { types: "./dist/*.d.ts", default: "./dist/*.js" } },
      },
      "one/src/a.ts": loads("@x/two"),
      "two/package.json": { name: "@x/two", main: "lib/index.js" },
      "two/tsconfig.json": '{ // ours\n "extends": "@x/config/base", }',
      "two/src/index.ts": loads("~/b"),
      "two/src/b/index.tsx": loads("@x/one/deep/a"),
      "config/package.json": { name: "@x/config" },
      "config/base.json": { compilerOptions: { paths: { "~/*": ["${configDir}/src/*"] } } },
    }),
  ).toEqual([
    "one/src/a.ts two/src/index.ts",
    "two/src/b/index.tsx one/src/a.ts",
    "two/src/index.ts two/src/b/index.tsx",
  ]);
});

test("a ring of 5,000 files is one tangle", () => {
  const files = Array.from({ length: 5000 }, (_, at) => [`m${at}.ts`, loads(`./m${(at + 1) % 5000}`)]);
  expect(project(Object.fromEntries(files)).json("repolint").findings).toHaveLength(5000);
});
