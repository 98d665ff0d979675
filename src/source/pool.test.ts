import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project, script } from "../../test/project.ts";
import { complex, statements } from "../../test/samples.ts";

const found = (report) => report.findings.map(({ rule, file, line, message }) => `${file}:${line} ${rule} ${message}`);

test("nesting that crashes the parser is one unparsed file, and its neighbours are judged", () => {
  const repo = project({
    "a.ts": complex("f", 31),
    "brackets.js": `x = ${"[".repeat(300_000)}${"]".repeat(300_000)}`,
    "chain.js": `x = ${"1 + ".repeat(300_000)}1`,
    "z.ts": "// FIXME\n",
  });
  expect(found(repo.json("repolint"))).toEqual([
    "a.ts:1 complexity f has a complexity of 31; the limit is 30",
    "brackets.js:1 unparsed the file was not parsed: it nests too deeply to be parsed",
    "chain.js:1 unparsed the file was not parsed: it nests too deeply to be parsed",
    "z.ts:1 marker this is left to fix: FIXME",
  ]);
});

test("a file that cannot be parsed is reported with its line and cause", () => {
  const repo = project({
    "flow.js": "// @flow\nfunction f(x: number) {}\n",
    "huge.js": Buffer.alloc(33 * 1024 * 1024, 32),
    "syntax.ts": "\n\nconst = 1;\n",
    "utf16.ts": Buffer.from("\ufeffconst a = 1;\n", "utf16le"),
  });
  expect(found(repo.json("repolint"))).toEqual([
    expect.stringMatching(/^flow.js:\d unparsed /),
    "huge.js:1 unparsed the file was not parsed: it is larger than the limit of 32 MiB",
    "syntax.ts:3 unparsed the file was not parsed: Unexpected token; 3 lines are not judged",
    expect.stringContaining("utf16.ts:1 unparsed the file was not parsed: it is not UTF-8 text"),
  ]);
});

test.skipIf(process.platform === "win32")("links are not followed", () => {
  const repo = project({ "a.ts": "// FIXME\n" });
  symlinkSync("a.ts", repo.path("link.ts"));
  symlinkSync("nowhere", repo.path("dangling.ts"));
  expect(repo.json("repolint")).toMatchObject({ examined: { files: 1 }, findings: [{ file: "a.ts" }] });
});

test.runIf(process.platform === "linux")("it runs under a capped address space", () => {
  const repo = project({ "a.ts": statements(20_000, "big") });
  const { stdout } = repo.exec("sh", ["-c", `ulimit -v 2000000; exec node "${script("repolint")}" --json`]);
  expect(JSON.parse(stdout).findings).toMatchObject([{ rule: "file-size", value: 20_000 }]);
});
