import { readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { blocking, CHECKOUT, initialised, project, since } from "../../test/project.ts";
import { withRules } from "../../test/samples.ts";

const RULE = `import type { LintRule } from "pawl-gates";
import { WORD } from "#word";
export default {
  name: "own", wants: "", fix: "",
  create: () => ({ file: ({ text }) => (text().includes(WORD) ? [{ subject: WORD, line: 1, message: "says it" }] : []) }),
} satisfies LintRule;
`;
const config = (custom) => withRules({}, { exclude: ["tools/word.ts"], custom });
const FILES = {
  "a.ts": "first();\n",
  "package.json": { imports: { "#word": "./tools/word.ts" } },
  "b.ts": "second();\n",
  "tools/own.ts": RULE,
  "tools/word.ts": 'export const WORD: string = "first";\n',
  ...config({ own: "./tools/own.ts" }),
};

test("the rule in the docs works as written, with options and a sabotage", () => {
  const [, module] = /## Custom rules[^]*?```ts\n([^]*?)```/.exec(readFileSync(`${CHECKOUT}/docs/repolint.md`, "utf8"));
  const files = {
    "tools/deep-names.ts": module,
    "a.ts": "const a = { b: { c() {} } };\n",
    "node_modules/.keep": "",
    ".gitignore": "node_modules\n",
  };
  const repo = project({
    ...files,
    ...withRules({}, { custom: { "deep-names": { module: "tools/deep-names.ts", limit: 2 } }, exclude: ["tools"] }),
  });
  symlinkSync(CHECKOUT, repo.path("node_modules/pawl-gates"), "junction");
  symlinkSync(`${CHECKOUT}/node_modules/zod`, repo.path("node_modules/zod"), "junction");
  expect(repo.json("repolint --update").findings).toMatchObject([
    { rule: "deep-names", subject: "a.b.c", value: 3, limit: 2 },
  ]);
  expect(repo.run("pawl selfcheck")).toMatchObject({ code: 0, stdout: expect.stringMatching(/deep-names +went red/) });
  repo.edit("pawl.json", (text) => text.replace('"limit"', '"limt"'));
  expect(repo.json("repolint").error).toContain('did you mean "limit"?');
});

test("editing the module, or a file that it imports, drops its cached results and is a widening", () => {
  const repo = initialised(FILES);
  expect(repo.baseline().entries).toMatchObject([{ rule: "own", file: "a.ts" }]);
  expect(repo.edit("tools/own.ts", (text) => text.replaceAll("\n", "\r\n")).run("repolint --frozen").code).toBe(0);
  repo.edit("tools/word.ts", (text) => text.replace("first", "second"));
  expect(since(repo.json("repolint"))).toEqual([
    "worse settings pawl.json custom.own.hash",
    "gone own a.ts first",
    "new own b.ts second",
  ]);
});

test("an edited rule whose hash was copied into the baseline fails against the base", () => {
  const repo = initialised(FILES).edit("tools/word.ts", (text) => text.replace("first", "never"));
  const { before, after } = repo.json("repolint").since[0];
  expect(repo.edit("baselines/repolint.json", (text) => text.replace(before, after)).run("repolint").code).toBe(0);
  expect(blocking(repo.json("repolint --base HEAD"))).toEqual(["worse settings pawl.json custom.own.hash"]);
});

test("a module that ends the process is no pass", () => {
  expect(project(FILES).write({ "tools/own.ts": "process.exit(0);" }).run("repolint").code).toBe(2);
});

test("adding a rule is free", () => {
  const repo = initialised({ ...FILES, "tools/own.ts": "", ...config(undefined) }).write(FILES);
  expect(repo.run("repolint --update --base HEAD").code).toBe(0);
});

test("a revision runs the rule only while the working tree has the same one", () => {
  const repo = initialised(FILES);
  repo.write({ "c.ts": "first(again);\n" }).commit();
  expect(repo.run("repolint --rev HEAD").code).toBe(1);
  repo.write({ "tools/own.ts": 'throw new Error("ran");' });
  expect(repo.json("repolint --rev HEAD")).toMatchObject({
    code: 0,
    since: [],
    notes: [expect.stringContaining("not judged: own")],
  });
});

test.each([
  ["is missing", null, "missing or ignored"],
  ["does not parse", "const = ;", "cannot be loaded"],
  ["exports nothing", "export const a = 1;", "must have a default export"],
  ["has no check", 'export default { name: "own", create: () => ({}) };', "must return `file`"],
  ["throws", RULE.replace("text()", "text().no.such"), "the rule own failed on "],
])("a module that %s is exit 2", (_, text, cause) => {
  expect(project(FILES).write({ "tools/own.ts": text }).json("repolint")).toMatchObject({
    code: 2,
    error: expect.stringContaining(cause),
  });
});

test("a custom rule on the import graph judges its notes, and `explain` knows it", () => {
  const module = `export default {
    name: "own", wants: "Nothing is imported.", fix: "Inline it.", crossFile: true,
    create: () => ({
      notes: () => ({ targets }) => targets.map(({ file }) => file),
      project: (notes, { paths }) => ({
        hits: notes.flatMap((files, at) => files.map((subject) => ({ file: paths[at], site: 0, subject, message: "" }))),
      }),
    }),
  };`;
  const repo = project({ ...FILES, "tools/own.ts": module, "a.ts": '\nimport "./b";\n' });
  expect(repo.json("repolint --rule own").findings).toMatchObject([{ file: "a.ts", line: 2, subject: "b.ts" }]);
  expect(repo.run("repolint explain own").stdout).toContain("own (this repository's own)\n\nNothing is imported.");
});
