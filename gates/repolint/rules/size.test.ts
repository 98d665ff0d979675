import { expect, test } from "vitest";
import { project } from "../../../test/project.ts";
import { complex, statements, withRules } from "../../../test/samples.ts";

const found = (files) =>
  project(files)
    .json("repolint")
    .findings.map(({ rule, file, subject, value }) => [rule, file, subject, value].join(" "));
const long = (lines) => `const run = () => {\n${statements(lines - 2, "run")}};\n`;

test("the default limits pass, and one more fails", () => {
  const files = { "a.js": statements(800, "a"), "b.mts": long(120), "c.cjs": complex("f", 30) };
  expect(found(files)).toEqual([]);
  expect(found({ "a.js": `${files["a.js"]}last()`, "b.mts": long(121), "c.cjs": complex("f", 31) })).toEqual([
    "file-size a.js a.js 801",
    "function-size b.mts run 121",
    "complexity c.cjs f 31",
  ]);
});

test("tests are exempt from the size rules, and foreign files from all", () => {
  const text = `// FIXME\n${complex("f", 900)}`;
  const paths = [
    "a.test.ts",
    "__tests__/a.ts",
    "vendor/a.js",
    "dist/a.js",
    "a.min.js",
    "a.gen.ts",
    "ignored/a.ts",
    "node_modules/a/a.js",
  ];
  const repo = project({ ...Object.fromEntries(paths.map((path) => [path, text])), ".gitignore": "ignored\n" });
  expect(repo.json("repolint")).toMatchObject({
    findings: [
      { rule: "marker", file: "__tests__/a.ts" },
      { rule: "marker", file: "a.test.ts" },
    ],
    examined: { files: 2 },
    details: { exempt: { generated: 2, minified: 1, vendored: 1 } },
  });
});

test("the last override that matches sets a file's limit", () => {
  const overrides = [
    { files: ["old"], limit: 5 },
    { files: ["old/strict.ts"], limit: 2 },
  ];
  const text = statements(4, "a");
  const files = {
    "a.ts": text,
    "old/a.ts": text,
    "old/strict.ts": text,
    ...withRules({ "file-size": { limit: 3, overrides } }),
  };
  expect(found(files)).toEqual(["file-size a.ts a.ts 4", "file-size old/strict.ts old/strict.ts 4"]);
});

test.each([
  [{ skipComments: true }, 5],
  [{ skipBlankLines: true }, 6],
  [{ skipComments: true, skipBlankLines: true }, 4],
])("sizes with %j", (options, value) => {
  const rules = { "file-size": { limit: 1, ...options }, "function-size": { limit: 1, ...options } };
  const text = "function f() {\n  /* one\n\n  two */\n  a(); // three\n\n  b();\n}\n";
  expect(found({ "a.ts": text, ...withRules(rules) })).toEqual([
    `file-size a.ts a.ts ${value}`,
    `function-size a.ts f ${value}`,
  ]);
});
