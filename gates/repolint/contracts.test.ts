import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { initialised, project, since } from "../../test/project.ts";
import { withRules } from "../../test/samples.ts";

const repoWith = (rule, options, files) => project({ "main.ts": "", ...files, ...withRules({ [rule]: options }) });
const findings = (repo, rule) => repo.json(`repolint --rule ${rule}`).findings;
const found = (rule, options, files) =>
  findings(repoWith(rule, options, files), rule).map(({ file, line, subject }) => `${file}:${line} ${subject}`);

test("error-text finds decisions by a message, and leaves logging, events and tests alone", () => {
  const ts = `try {} catch (e) {
  if (e.message === "a") {}
  const text = e instanceof Error ? e.message : String(e);
  if (text.toLowerCase().includes("b")) {}
  if (/c/.test((e as Error).message)) {}
  switch (e.message) {}
  log(e.message, e.message === undefined, e.code === "X");
}
on((e) => e.message === "ping" && commit.message.includes("fix"));`;
  const go = `package a
import s "strings"
func f(err error) {
	_ = err.Error() == "a"
	text := s.ToLower(err.Error())
	_ = s.Contains(text, "b")
	switch err.Error() {}
	log(err.Error(), s.Contains(name, "b"))
}`;
  expect(found("error-text", "on", { "a.ts": ts, "a.test.ts": ts, "a.go": go })).toEqual([
    'a.go:4 err.Error() == "a"',
    'a.go:6 s.Contains(text, "b")',
    "a.go:7 switch err.Error()",
    'a.ts:2 e.message === "a"',
    'a.ts:4 text.toLowerCase().includes("b")',
    "a.ts:5 /c/.test((e as Error).message)",
    "a.ts:6 switch e.message",
  ]);
});

test("init gates error-text, which takes exceptions", () => {
  const repo = initialised({ "a.ts": "" }).write({ "a.ts": 'f(error.message === "a");' });
  const rules = () => repo.json("repolint").findings.map(({ rule }) => rule);
  expect(rules()).toEqual(["error-text"]);
  repo.write(withRules({ "error-text": { except: [{ match: "error.message *", reason: "it has no code" }] } }));
  expect(rules()).toEqual([]);
  repo.write({ "a.ts": "" });
  expect(rules()).toEqual(["stale-exception"]);
});

test("struct-state counts the scalars beside a lock, and a class's mutable primitives", () => {
  const files = {
    "a.go":
      "package a\ntype Mode int\ntype Locked struct { mu *sync.RWMutex; a, b int; m Mode; list []int; p *int }\ntype Plain struct { a, b, c int }",
    "a.ts":
      "class A { a = 0; #b?: string | null; readonly c = 1; static d = 1; e = []; constructor(private f: boolean, readonly g: number) { this.h = false; this.a = 1; } }",
  };
  const counts = findings(repoWith("struct-state", { limit: 2 }, files), "struct-state");
  expect(counts.map(({ subject, value }) => [subject, value])).toEqual([
    ["Locked", 3],
    ["A", 4],
  ]);
});

test("css-token takes assignments from stylesheets and scripts, and none from comments", () => {
  const uses = ["sheet", "script", "style", "size-2", "commented", "noted", "read", "lib-x"];
  const files = {
    "a.css": `:root { --sheet: 1; /* --commented: 1 */ }\na { b: ${uses.map((name) => `var(--${name})`).join(" ")} var(--safe, 0) }\n/* var(--unused) */`,
    "a.tsx":
      'set("--script", 1); set(`--size-${n}`); <a style={{ "--style": 1 }} />; s.getPropertyValue("--read");\n// set("--noted", 1)',
  };
  const options = { except: [{ match: "--lib-*", reason: "a library sets them" }] };
  const repo = repoWith("css-token", options, files);
  const subjects = () => findings(repo, "css-token").map(({ subject }) => subject);
  expect(subjects().toSorted()).toEqual(["--commented", "--noted", "--read"]);
  repo.write({ "b.scss": "a { --read: 1; --noted: 1 } // --commented: 1" });
  expect(subjects()).toEqual(["--commented"]);
});

test("build-artifact finds tracked output, leftovers and commands whose binary git would track", () => {
  const main = "package main\nfunc main() {}\n";
  const repo = repoWith("build-artifact", "on", {
    "dist/a.txt": "",
    "dist/b.txt": "",
    "src/dist/source.ts": "",
    "a.ts.orig": "",
    "testdata/a.rej": "",
    tool: Buffer.from("\x7fELF\0"),
    "go.mod": "module example.com/m\n",
    "cmd/open/main.go": main,
    "cmd/shut/main.go": main,
    "cmd/gen/gen.go": `//go:build ignore\n\n${main}`,
    ".gitignore": "/shut\n/open\n",
    "cmd/shut/.gitignore": "shut\n",
  });
  repo.commit();
  expect(findings(repo.write({ "untracked.rej": "" }), "build-artifact").map(({ message }) => message)).toEqual([
    "git tracks a.ts.orig, which is a leftover of a merge or a patch",
    "git would track the binary of the command open; add /cmd/open/open to .gitignore",
    "git tracks dist/, which is build output",
    "git tracks tool, which is build output",
  ]);
});

const BUILDS = { builds: [{ output: "out", sources: ["*.ts"] }] };

test("stale-build fails on an old or missing output, is never baselined, and is not asked of a revision", () => {
  const repo = repoWith("stale-build", BUILDS, { ".gitignore": "out\n" });
  expect(repo.run("repolint --update").output).toContain("out is missing");
  utimesSync(repo.write({ "out/a.js": "" }).path("main.ts"), 1, 1);
  expect(repo.run("repolint --update").code).toBe(0);
  repo.commit();
  utimesSync(repo.path("out/a.js"), 0, 0);
  expect(repo.run("repolint").output).toContain("main.ts:1: [stale-build] out is older than main.ts");
  expect(repo.run("repolint --staged")).toMatchObject({
    code: 0,
    output: expect.stringContaining("not judged: stale-build"),
  });
});

test("codeowners finds idle patterns and too few owners", () => {
  const text = "# all\r\n* @a @b\r\n/gone/ @a @b\r\ndocs/* @a @b\r\n*.ts @a @A # one\r\nmy\\ docs/ @a x@y.org\r\n";
  expect(
    found("codeowners", { minOwners: 2 }, { ".github/CODEOWNERS": text, "docs/deep/a.md": "", "my docs/a": "" }),
  ).toEqual([".github/CODEOWNERS:3 /gone/", ".github/CODEOWNERS:4 docs/*", ".github/CODEOWNERS:5 owners of *.ts"]);
});

test("doc-prose counts the words of paragraphs and list items only", () => {
  const text = `---\ntitle: a b c d e\n---\n# a b c d e\n\none two\nthree four\n\n- a b c\n- a [b](http://c "d e") c\n\n\`\`\`\na b c d\n\`\`\`\n\n| a b | c d |\n|---|---|\n| e f | g h |\n`;
  expect(found("doc-prose", { limit: 3 }, { "a.md": text })).toEqual(["a.md:6 one two three four…"]);
});

test("a citation needs a heading, and a code block holds none", () => {
  const files = {
    "spec/auth.md": "# 2.1 Tokens\n## Retries (§NET.retry)\n## NET.back-off Waiting\n```\n# §NET.fake\n```\n",
    "main.ts": "// §AUTH.2.1, §NET.retry and §NET.back-off.\n// §AUTH.2.2, but not RFC 9110 §4.2",
  };
  expect(found("citation", { specs: ["spec"] }, files)).toEqual(["main.ts:2 §AUTH.2.2", "spec/auth.md:5 §NET.fake"]);
});

test("excluding a baselined file's findings by a header is a widening", () => {
  const repo = initialised({ "a.ts": 'f(error.message === "a");', "b.ts": "", ...withRules({ "error-text": "on" }) });
  expect(since(repo.edit("a.ts", (text) => `// @generated\n${text}`).json("repolint"))).toEqual([
    'worse error-text a.ts error.message === "a"',
  ]);
});

test("each of these rules goes red in a selfcheck", () => {
  const on = ["error-text", "struct-state", "css-token", "build-artifact", "codeowners", "doc-prose"];
  const rules = {
    ...Object.fromEntries(on.map((name) => [name, "on"])),
    "stale-build": BUILDS,
    citation: { specs: ["spec.md"] },
    forbid: { patterns: [{ regex: "\\bTBD\\d+", within: "comments", message: "decide" }] },
  };
  const files = { "main.ts": "", "a.css": "", CODEOWNERS: "* @a\n", "spec.md": "# 1 One\n", ".gitignore": "out\n" };
  const { trials } = initialised({ ...files, out: "", ...withRules(rules) }).json("pawl selfcheck").details;
  expect(trials.filter(({ problem }) => problem)).toEqual([]);
  expect(trials.map(({ rule }) => rule)).toEqual(expect.arrayContaining(Object.keys(rules)));
});
