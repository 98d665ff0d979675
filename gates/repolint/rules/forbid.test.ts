import { expect, test } from "vitest";
import { initialised, project } from "../../../test/project.ts";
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
