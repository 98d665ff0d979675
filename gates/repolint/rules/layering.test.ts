import * as fc from "fast-check";
import { expect, test } from "vitest";
import { initialised, project, since } from "../../../test/project.ts";
import { withRules } from "../../../test/samples.ts";
import { layersTighter, mayImport } from "../layers.ts";

const layered = (layers) => withRules({ layering: { layers } });
const messages = (files, layers) =>
  project({ ...files, ...layered(layers) })
    .json("repolint --rule layering")
    .findings.map(({ file, message }) => `${file} ${message}`);

test("a layer may import lower ranks, and not its own rank or above", () => {
  const files = {
    "ui/a.ts": 'import "../core/a";\nimport "../api/a";',
    "api/a.ts": "",
    "core/a.ts": 'import type { A } from "../ui/a";\nimport "./b";',
    "core/b.ts": "",
  };
  const layers = [
    { name: "ui", paths: ["ui"], rank: 2 },
    { name: "api", paths: ["api"], rank: 2 },
    { name: "core", paths: ["core"], rank: 1 },
  ];
  expect(messages(files, layers)).toEqual([
    "core/a.ts imports ui/a.ts, but core may not import ui",
    "ui/a.ts imports api/a.ts, but ui may not import api",
  ]);
});

test("allowed edges cover outside packages and built-ins", () => {
  const text = 'import "react-dom/client";\nimport "fs/promises";\nimport "zod";';
  const layers = [
    { name: "ui", paths: ["ui"], allow: ["react"] },
    { name: "core", paths: ["core"], allow: ["node"] },
    { name: "react", packages: ["react*"] },
    { name: "node", packages: ["node:*"] },
  ];
  expect(messages({ "ui/a.ts": text, "core/a.ts": text }, layers)).toEqual([
    "core/a.ts imports react-dom, but core may not import react",
    "ui/a.ts imports node:fs, but ui may not import node",
  ]);
});

test("a file that is no module is in a layer too", () => {
  const layers = [
    { name: "ui", paths: ["ui"], rank: 2 },
    { name: "core", paths: ["core"], rank: 1 },
  ];
  const files = { "ui/a.ts": "", "ui/data.json": {}, "core/a.ts": 'import data from "../ui/data.json";' };
  expect(messages(files, layers)).toEqual(["core/a.ts imports ui/data.json, but core may not import ui"]);
});

test("the parts of an isolated layer may not import each other", () => {
  const files = {
    "features/a/x.ts": 'import "./deep/y";\nimport "../b/x";',
    "features/a/deep/y.ts": "",
    "features/b/x.ts": "",
  };
  expect(messages(files, [{ name: "features", paths: ["features/*"], isolate: true }])).toEqual([
    "features/a/x.ts imports features/b/x.ts, but the parts of features may not import each other",
  ]);
});

test.each([
  [[{ name: "ui", paths: ["iu"], rank: 1 }], 'match "iu"'],
  [[{ name: "ui", paths: ["ui"], allow: ["iu"] }], 'unknown layer "iu"'],
  [[{ name: "ui", paths: ["ui"] }], "nothing could fail"],
])("layers that cannot work are refused: %j", (layers, cause) => {
  expect(project({ "ui/a.ts": "", ...layered(layers) }).json("repolint")).toMatchObject({
    code: 2,
    error: expect.stringContaining(cause),
  });
});

test("allowing less is free, and allowing more is a widening", () => {
  const allowing = (allow) =>
    layered([
      { name: "ui", paths: ["ui"], allow },
      { name: "db", paths: ["db"] },
    ]);
  const repo = initialised({ "ui/a.ts": 'import "../db/a";', "db/a.ts": "", ...allowing(["db"]) });
  expect(repo.write(allowing([])).run("repolint --update").code).toBe(0);
  expect(repo.baseline().entries).toMatchObject([{ rule: "layering", file: "ui/a.ts", subject: "db/a.ts" }]);
  expect(since(repo.write(allowing(["db"])).json("repolint"))).toContain(
    "worse settings pawl.json rules.layering.layers",
  );
});

test("carving a lower layer out of another is tighter, and a higher one is not", () => {
  const before = [
    { name: "ui", paths: ["ui"], rank: 2 },
    { name: "src", paths: ["src"], rank: 1 },
  ];
  const carved = (rank) => before.toSpliced(1, 0, { name: "inner", paths: ["src/inner/**"], rank });
  expect([0, 3].map((rank) => layersTighter(before, carved(rank)))).toEqual([true, false]);
});

test("layers that are proven tighter allow no import that was refused", () => {
  const files = ["a/1", "a/x/1", "a/y/1", "b/1", "c/1"];
  const shape = fc.record({
    paths: fc.subarray(["a", "a/x", "a/y", "b", "c"], { minLength: 1, maxLength: 2 }),
    rank: fc.constantFrom(undefined, 0, 1, 2),
    allow: fc.option(fc.subarray(["l0", "l1", "added"]), { nil: undefined }),
  });
  const allows = (layers, ...edge) => {
    const [from, to] = edge.map((file) =>
      layers.find(({ paths }) => paths.some((path) => file.startsWith(`${path}/`))),
    );
    return !from || !to || mayImport(from, to);
  };
  let proven = 0;
  fc.assert(
    fc.property(fc.array(shape, { minLength: 1, maxLength: 3 }), shape, fc.nat(3), (shapes, added, at) => {
      const before = shapes.map((each, index) => ({ ...each, name: `l${index}` }));
      const after = before.toSpliced(at, 0, { ...added, name: "added" });
      fc.pre(layersTighter(before, after));
      proven++;
      return files.every((from) => files.every((to) => !allows(after, from, to) || allows(before, from, to)));
    }),
    { numRuns: 2000 },
  );
  expect(proven).toBeGreaterThan(1000);
});
