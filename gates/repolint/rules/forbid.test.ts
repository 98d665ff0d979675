import { expect, test } from "vitest";
import { initialised, project, withRemote } from "../../../test/project.ts";
import { withRules } from "../../../test/samples.ts";

const banning = (...bans) => withRules({ forbid: { patterns: bans.map((ban) => ({ ...ban, message: "ask first" })) } });
const places = (files, ...bans) =>
  project({ ...files, ...banning(...bans) })
    .json("repolint --rule forbid")
    .findings.map(({ file, line }) => `${file}:${line}`);

test("a call is found under every alias, and never in a string, a comment or another binding", () => {
  const files = {
    "a.ts": `import { exec as run } from "node:child_process";
import * as cp from "child_process";
run("a");
cp["exec"]?.("a");
const { exec: again } = require("child_process");
again("a");
const alias = cp.exec;
(alias as any)("a");
// cp.exec("a")
log('cp.exec("a")', /a/.exec("a"));
function own(run) { run("a"); }`,
    "a.go": 'package a\nimport sh "os/exec"\nvar _ = sh.Command("a").Run()\nvar _ = "exec.Command()" // exec.Command()',
  };
  expect(places(files, { call: "child_process.exec" }, { call: "exec.Command" })).toEqual([
    "a.go:3",
    ...[3, 4, 6, 8].map((line) => `a.ts:${line}`),
  ]);
});

test("a call is found where its function is borrowed, passed on or exported, but not where it is only looked at", () => {
  const files = {
    "a.ts": `import cp = require("child_process");
cp.exec.call(null, "a");
(0, cp.exec)("a");
promisify(cp.exec);
late = cp.exec;
import("child_process").then(({ exec }) => exec("a"));
export { exec as run } from "child_process";
export const again = cp.exec;
use({ run: cp.exec });
if (cp.exec && typeof cp.exec === "function") use(cp.exec.length, options.only);`,
    "a.go": `package a
import (sh "os/exec"; . "os")
var run = sh.Command
var get = Getenv
var _ = (sh.Command)("a")
var _ *sh.Cmd`,
  };
  const names = ["child_process.exec", "os/exec.Command", "os.Getenv", "*.only"];
  expect(places(files, ...names.map((call) => ({ call })))).toEqual([
    ...[3, 4, 5].map((line) => `a.go:${line}`),
    ...[2, 3, 4, 5, 6, 7, 8, 9].map((line) => `a.ts:${line}`),
  ]);
});

test("a component, or a file that does not parse, is read by its spelling", () => {
  const text = 'import "moment";\n// fetch("a")\nfetch("a");\n';
  const files = { "ok.ts": "", "broken.ts": `${text}let = = ;`, "page.vue": `<script>\n${text}</script>` };
  expect(places(files, { call: "fetch" }, { import: "moment" })).toEqual([
    "broken.ts:1",
    "broken.ts:3",
    "page.vue:2",
    "page.vue:4",
  ]);
});

test("members and imports are forbidden in some paths only", () => {
  const text = `import "../db/pool.js";
import("lodash/fp");
use(process.env.HOME, { a: globalThis.process.env });
const { env } = process;
use(env.HOME, other.process, "process.env");
node.innerHTML = "";`;
  const files = { "src/ui/a.ts": text, "src/ui/ok.ts": text, "tools/a.ts": text };
  const bans = [{ import: "src/db" }, { import: "lodash" }, { member: "process.env" }, { member: "*.innerHTML" }];
  expect(places(files, ...bans.map((ban) => ({ ...ban, in: ["src"], outside: ["**/ok.ts"] })))).toEqual(
    [1, 2, 3, 3, 5, 6].map((line) => `src/ui/a.ts:${line}`),
  );
});

test.each([
  [undefined, ["a.go:2", "a.ts:1", "a.ts:2", "notes.md:1"]],
  ["code", ["a.ts:1"]],
  ["strings", ["a.go:2", "a.ts:2"]],
  ["comments", ["a.go:3", "a.ts:3"]],
])("text within %s", (within, expected) => {
  const files = {
    "a.ts": "é(`${legacy}`);\né('legacy');\n// legacy",
    "a.go": "package a\nvar é = `legacy`\n// legacy",
    "notes.md": "legacy",
  };
  expect(places(files, { text: "legacy", within })).toEqual(expected);
});

test("a glob that matches nothing is not measured", () => {
  const report = project({ "a.ts": "", ...banning({ call: "eval", in: ["scr"] }) }).json("repolint");
  expect([report.code, report.error]).toEqual([2, 'no files match "scr" in repolint.rules.forbid']);
});

const PRIVATE = {
  "a.ts": "a();\n",
  ".gitignore": ".words\n",
  ".words": "\ufeff# clients\r\n\r\nzebra\\s?corp\r\n",
  ...withRules({ forbid: { words: ".words" } }),
};

test("a private word is located, and never printed or baselined", () => {
  const repo = initialised(PRIVATE);
  expect(repo.json("pawl selfcheck").code).toBe(0);
  repo.write({ "a.ts": "a();\n// TODO ask ZebraCorp\n", "zebracorp.txt": "" });
  const runs = ["", " --json", " --format sarif", " --update --allow-widen --reason why"].map((flags) =>
    repo.run(`repolint${flags}`),
  );
  expect(runs.map(({ code }) => code)).toEqual([1, 1, 1, 1]);
  expect(runs[0].output).toContain("a.ts:2: [private-word] this line matches line 3 of the private word list");
  expect(runs.map(({ output }) => output).join() + repo.read("baselines/repolint.json")).not.toMatch(/zebra/i);
});

test("a list that is invalid, tracked or missing is an error that quotes none of it", () => {
  const repo = project({ ...PRIVATE, ".words": "fine\nzebra(\n" });
  expect(repo.json("repolint").error).toBe("the private word list .words has an invalid regular expression on line 2");
  repo.git("add", "-f", ".words");
  expect(repo.json("repolint").error).toContain("is tracked by git");
  expect(repo.write({ ".words": null }).json("repolint")).toMatchObject({ code: 2 });
});

test("the list on the disk is applied to the index and to a revision", () => {
  const repo = initialised(PRIVATE);
  expect(repo.json("repolint --rev HEAD")).toMatchObject({ code: 0, notes: [] });
  repo.write({ "notes.md": "ZebraCorp" }).commit();
  repo.write({ "notes.md": "" });
  expect(["", " --staged", " --rev HEAD"].map((flags) => repo.run(`repolint${flags}`).code)).toEqual([0, 1, 1]);
  repo.git("add", "-f", ".words");
  expect(repo.json("repolint --staged").error).toContain("is tracked by git");
});

test("a push is refused for a private word in any of its commits or their messages", () => {
  const repo = initialised(PRIVATE);
  withRemote(repo);
  const start = repo.git("rev-parse", "HEAD");
  const push = () =>
    repo.run("pawl hook run", { input: `refs/heads/main ${repo.git("rev-parse", "HEAD")} refs/heads/main ${start}\n` });
  repo.write({ "my notes.md": "one\n" }).commit();
  expect(push().code).toBe(0);
  const added = repo.write({ "my notes.md": "one\n++ ZebraCorp\n", "zebracorp.txt": "" }).commit().slice(0, 7);
  expect(push().output).toContain("my notes.md:2: [private-word] this line matches");
  const removed = repo.write({ "my notes.md": "one\n", "zebracorp.txt": null }).commit("Drop zebra corp").slice(0, 7);
  const { code, output } = push();
  expect(code).toBe(1);
  expect(output).toContain(`my notes.md:2: [private-word] rewrite the commit ${added}: a line that it adds matches`);
  expect(output).toContain(`***.txt:1: [private-word] rewrite the commit ${added}: the name of a file`);
  expect(output).toContain(`rewrite the commit ${removed}: its message matches`);
  expect(output).not.toMatch(/zebra/i);
});

test("a private word is hidden in an old entry, a cut quote, a command's output and an error", () => {
  const repo = initialised({ ...PRIVATE, ".words": "other", "a.ts": "// TODO ask ZebraCorp\n" });
  const outputs = () => ["repolint", "repolint --json"].map((command) => repo.run(command).output).join();
  const against = (left) =>
    withRules({ forbid: { words: ".words" }, parity: { sets: [{ name: "s", left, right: "a.json" }] } });
  repo.write({ ".words": "zebracorp", "a.ts": `// TODO ${"x".repeat(58)} ZebraCorp\n`, "a.json": ["a"] });
  expect(outputs()).toMatch(/^(?![^]*zebra)[^]*\[marker\]/i);
  repo.write({ "a.ts": "export const LIST = load(ZebraCorp);", ...against("a.ts#LIST") });
  expect(outputs()).toMatch(/^(?![^]*zebra)[^]*load\(\*\*\*\)/i);
  const command = [process.execPath, "-p", "atob('WmVicmFDb3Jw')"];
  repo.write({ "a.ts": "", baselines: null, ...against({ command }) }).commit();
  expect(repo.run("repolint --update").code).toBe(0);
  expect(repo.read("baselines/repolint.json")).toMatch(/^(?![^]*zebra)[^]*s: \*\*\* is not in/i);
});
