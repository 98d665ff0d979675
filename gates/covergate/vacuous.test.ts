import { hash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { floored, lcov, statements, unrecorded } from "../../test/coverage-samples.ts";
import { blocking, since } from "../../test/project.ts";

const REPORT = "coverage/lcov.info";
const config = (covergate) => ({ "pawl.json": { covergate } });
const summed = (text) => `SF:src/a.ts\nDA:2,1,${hash("md5", text, "base64").slice(0, 22)}\nend_of_record\n`;
const go = (block) => ({
  "go.mod": "module m",
  "src/g.go": "package g\nfunc f() {\n}\n",
  "c.out": `mode: set\n${block}`,
});

test.each([
  ["no report", { coverage: null }, /found no coverage report/],
  ["a named shard is absent", { ...config({ reports: ["s{1,2}"] }), s1: lcov({ "src/a.ts": "x" }) }, /s2 is missing/],
  ["a glob finds nothing", config({ reports: [REPORT, "shards/*.info"] }), /no report matches shards/],
  ["the report is empty", { [REPORT]: "" }, /is empty/],
  ["the report is of other files", { [REPORT]: lcov({ "/ci/lib/a.ts": "x" }) }, /\/ci\/lib\/a\.ts\n.*src\/a\.ts/],
  ["a path matches no file", config({ paths: ["src", "scr"] }), /scr \(pawl.json\) matches no file/],
  ["a bullet's path has no data", { "CLAUDE.md": "\n- sensitive: b", "b/b.ts": "f()" }, /no data on b \(CLAUDE.md:2\)/],
  [
    "a path is 0/0",
    { ...config({ paths: ["b"] }), "b/b.ts": "", [REPORT]: lcov({ "src/a.ts": "x", "b/b.ts": "" }) },
    /no data on b/,
  ],
  ["a metric has no data", config({ metrics: ["lines", "branches"] }), /no data on branches/],
  ["a path is ambiguous", { "lib/a.ts": "f()", [REPORT]: lcov({ "a.ts": "x" }) }, /ambiguous.*lib\/a.ts, src\/a.ts/],
  ["a source is shorter", { "src/a.ts": statements(2) }, /out of date.*\nsrc\/a.ts: the report has line 7/],
  [
    "a source has shifted",
    { "src/a.ts": "a();\nb();\n\nc();\n// d\ne();\nf();\n" },
    /lines that hold none, such as 3, 5/,
  ],
  ["a source is gone", { [REPORT]: lcov({ "src/a.ts": "x", "src/old.ts": "x" }) }, /src\/old.ts: the file is gone/],
  ["a checksum differs", { [REPORT]: summed("walk(1);") }, /line 2 does not have the checksum/],
  ["a Go block is off its line", go("m/src/g.go:2.30,3.2 1 1"), /past the end of line 2/],
])("it is not measured when %s", (_, files, cause) => {
  const report = unrecorded({ "src/a.ts": "x x x x" }).write(files).json("covergate --update");
  expect(report).toMatchObject({ code: 2, status: "not-measured", error: expect.stringMatching(cause) });
});

test.each([
  ["a checksum is of a line that now ends in CRLF", { [REPORT]: summed("run(1);"), "src/a.ts": "a\r\nrun(1);\r\n" }],
  ["the tool lists blank lines too", { [REPORT]: lcov({ "src/a.ts": "xxxxx" }), "src/a.ts": "a\n\n// b\n\nc\n" }],
  [
    "a built file is absent",
    { ".gitignore": "*.built.ts", [REPORT]: lcov({ "src/a.ts": "x", "src/b.built.ts": "x" }) },
  ],
  ["a source's lines end in CR alone", { "src/a.ts": statements(7).replaceAll("\n", "\r") }],
  [
    "a source is larger than the first read",
    { [REPORT]: lcov({ "src/a.ts": "x ".repeat(40_000) }), "src/a.ts": statements(80_000) },
  ],
  [
    "Kotlin has inlined lines",
    { [REPORT]: lcov({ "src/a.ts": "x", "src/A.kt": "x   x" }), "src/A.kt": "fun f() = g()" },
  ],
  ["a Go block is on its line", go("m/src/g.go:2.10,3.2 1 1")],
])("a report is not out of date when %s", (_, files) => {
  expect(unrecorded({ "src/a.ts": "x x x x" }).write(files).run("covergate --update")).toMatchObject({ code: 0 });
});

test("a source with code that the report leaves out is a finding, and one with none is not", () => {
  const repo = floored({ "src/a.ts": "x" }, { paths: ["src"] }).write({
    "src/new.ts": "export const f = () => 1;",
    "src/effect.js": "start();",
    "src/new.go": "package a\nfunc F() int {\n\treturn 1\n}\n",
    "src/new.py": "def f():\n    return 1\n",
    "src/types.ts": 'import type { B } from "./b";\nexport interface A { f(): B }\ndeclare const c: 1;',
    "src/index.ts": '"use client";\nexport * from "./a";\nexport { f } from "./new";',
    "src/doc.go": "// Package a has a func F() {x}.\npackage a\n\ntype T struct{ f func() }\n",
    "src/__init__.py": '"""Docs.\n\nMore."""\n# none\n',
    "src/IA.cs": "interface IA { int F(int a); }",
    "src/made.ts": "// @generated\nrun();",
    "src/a.test.ts": "run();",
    "src/data.json": "{}",
    "other/b.ts": "run();",
  });
  const report = repo.json("covergate");
  expect(report.code).toBe(1);
  expect(since(report)).toEqual(
    ["effect.js", "new.go", "new.py", "new.ts"].map((name) => `new unreported src/${name}`),
  );
  expect(repo.run("covergate --update").code).toBe(1);
});

test("a file that has itself ignored whole is left out, and another with no lines is not", () => {
  const repo = floored({ "src/a.ts": "x", "src/b.ts": "--" }).write({
    "src/b.ts": "/* v8 ignore start */\nrun();",
    "src/c.ts": "export default { a: 1 };",
    [REPORT]: lcov({ "src/a.ts": "x", "src/b.ts": "", "src/c.ts": "" }),
  });
  expect(blocking(repo.json("covergate"))).toEqual(["new unreported src/b.ts"]);
});

test("a workspace's tool configs are no sources, but code that is named like them is", () => {
  const repo = floored({ "p/src/a.ts": "x" }, {}, { "p/package.json": {} });
  for (const name of ["eslint.config.js", ".storybook/main.ts", "src/app.config.ts", "src/.server/db.ts"])
    repo.write({ [`p/${name}`]: "run();" });
  expect(since(repo.json("covergate"))).toEqual([
    "new unreported p/src/.server/db.ts",
    "new unreported p/src/app.config.ts",
  ]);
});

test("coverage.txt is a usual report only if it is a Go profile", () => {
  const repo = unrecorded({ "src/a.ts": "x" }, {}, go("")).write({ "c.out": null });
  const formats = (text) =>
    repo
      .write({ "coverage.txt": text })
      .json("covergate")
      .details.reports.map(({ format }) => format);
  expect(formats("Name Stmts Miss\n")).toEqual(["lcov"]);
  expect(formats("mode: set\nm/src/g.go:2.10,3.2 1 1\n")).toEqual(["go", "lcov"]);
});

test("an accepted omission follows its file, and fails under --strict", () => {
  const repo = floored({ "src/a.ts": "x" }, {}, { "src/old.ts": statements(30) }).move("src/old.ts", "src/older.ts");
  expect(since(repo.json("covergate"))).toEqual(["moved unreported src/older.ts"]);
  expect(repo.run("covergate --strict").code).toBe(1);
});

test("--only cannot select a file out of its floor and pass", () => {
  expect(floored({ "src/a.ts": "x" }).run("covergate --only src/a.ts").code).toBe(2);
});

test.skipIf(process.platform === "win32")("a link stands for its target, and a submodule for nothing here", () => {
  const marks = { "linked/a.ts": "x-", "sub/src/b.ts": "xx", "src/b.ts": "--" };
  const repo = unrecorded(
    { "src/a.ts": "xx", "src/b.ts": "xx" },
    {},
    { [REPORT]: lcov(marks), "sub/src/b.ts": statements(2), "docs/agents.md": "- sensitive: src/*.ts" },
  );
  repo.git("init", "-q", "sub");
  symlinkSync("src", repo.path("linked"));
  symlinkSync("docs/agents.md", repo.path("AGENTS.md"));
  expect(repo.json("covergate").details.paths).toMatchObject([{ path: "src/*.ts", covered: 1, total: 4 }]);
  expect(repo.write(config({ paths: ["sub/src"] })).json("covergate").error).toContain(
    "sub is a repository of its own",
  );
});
