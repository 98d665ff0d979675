import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHECKOUT, initialised, project, Project, script, since } from "../../test/project.ts";
import { complex, statements, withRules } from "../../test/samples.ts";

const BASELINE = "baselines/repolint.json";
const start = () =>
  initialised({
    "src/index.ts": 'import { used } from "./lib";\nused();\n',
    "src/lib.ts": `export const used = 1;\n${complex("f", 35)}`,
  });

test("init writes a config with visible slack, is green on arrival, and keeps an existing config", () => {
  const repo = project({ "a.ts": statements(900, "big") });
  expect(repo.run("pawl init").code).toBe(0);
  expect(JSON.parse(repo.read("pawl.json")).repolint.rules).toMatchObject({
    "file-size": { slack: 20 },
    "function-size": { slack: 5 },
  });
  repo.commit();
  expect(repo.run("pawl check --frozen").code).toBe(0);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
  expect(repo.write({ "b.ts": "// FIXME\n" }).run("pawl init").code).toBe(1);
  expect(repo.git("status", "--porcelain")).toBe("?? b.ts");
});

test("repolint runs with no browser library and no model client to load", () => {
  const alone = new Project();
  cpSync(join(CHECKOUT, "dist"), alone.path("dist"), { recursive: true });
  alone.write({ "package.json": { type: "module" }, "node_modules/.keep": "" });
  symlinkSync(join(CHECKOUT, "node_modules/oxc-parser"), alone.path("node_modules/oxc-parser"), "junction");
  const repo = project({ "a.ts": "// FIXME\n" });
  for (const command of ["init", "check"])
    expect(repo.exec(process.execPath, [alone.path("dist/pawl.cjs"), command])).toMatchObject({ code: 0, stderr: "" });
  expect(repo.baseline().entries).toMatchObject([{ rule: "marker" }]);
});

test("the report has the documented shape", () => {
  const repo = start().write({ "src/lib.ts": `export const used = 1;\n${complex("f", 36)}` });
  const key = { rule: "complexity", file: "src/lib.ts", subject: "f" };
  expect(repo.json("pawl check")).toMatchObject({
    code: 1,
    status: "broken",
    gates: [
      {
        gate: "repolint",
        status: "broken",
        error: null,
        examined: { files: 2 },
        findings: [{ ...key, line: 2, value: 36, limit: 30, message: expect.any(String) }],
        since: [{ ...key, change: "worse", before: 35, after: 36 }],
        details: {},
      },
    ],
  });
  expect({ ...repo.json("pawl repolint"), next: [] }).toEqual({ ...repo.json("repolint"), next: [] });
});

test("the command that a red gate prints works as printed", () => {
  const repo = start().write({ "src/it's new.ts": "// FIXME\n" });
  const { command } = repo.json(["repolint", "--only", "it's new.ts"], { cwd: "src" }).next[0];
  expect(repo.exec("sh", ["-c", command], { cwd: "src" }).code).toBe(0);
  expect(repo.baseline().widenings).toMatchObject([{ file: "src/it's new.ts" }]);
});

describe("narrowing", () => {
  test("--changed sees untracked files, odd names, and an orphan left in an untouched file", () => {
    const repo = start().write({ "src/old.ts": "// FIXME\n" });
    repo.commit();
    repo.write({ "src/index.ts": "main();\n", "src/with space.ts": "// FIXME\n", "src/naïve 日本.ts": "// FIXME\n" });
    const report = repo.json("repolint --changed");
    expect(since(report)).toEqual([
      "new orphan src/lib.ts used",
      "new marker src/naïve 日本.ts FIXME",
      "new marker src/with space.ts FIXME",
    ]);
    expect(report.examined).toEqual({ files: 3 });
  });

  test("an empty change set holds, and says so", () => {
    expect(start().run("repolint --changed")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No files changed"),
    });
  });

  test("--changed works before the first commit and below the git top level", () => {
    const repo = project({ "web/pawl.json": { repolint: {} }, "web/a.ts": "// FIXME\n", "api/b.ts": "// FIXME\n" });
    repo.git("add", "-A");
    expect(since(repo.json("repolint --changed", { cwd: "web" }))).toEqual(["new marker a.ts FIXME"]);
  });

  test("--only takes folders, globs and bracketed paths, and --rule takes rules", () => {
    const repo = start().write({ "app/[id]/(x)/a.ts": "// FIXME\n", "app/b.tsx": "// f(1);\n" });
    expect(since(repo.json("repolint --only app/[id]/(x)"))).toEqual(["new marker app/[id]/(x)/a.ts FIXME"]);
    expect(since(repo.json("repolint --only app/*.{js,tsx},src"))).toEqual(["new commented-code app/b.tsx f(1);"]);
    expect(repo.json("repolint --rule complexity,cycle")).toMatchObject({
      code: 0,
      findings: [{ rule: "complexity" }],
    });
  });

  test("skipping every gate is no pass", () => {
    expect(start().json("pawl check --skip repolint")).toMatchObject({
      code: 2,
      gates: [{ gate: "repolint", status: "skipped" }],
    });
  });
});

describe("what is not measured is exit 2, with the cause and no stack trace", () => {
  const baseline = (change) => (repo) => repo.edit(BASELINE, change);
  const write = (files) => (repo) => repo.write(files);
  const nothing = () => {};
  test.each([
    ["no files", write({ src: null }), "", "no files matched"],
    [
      "no file that parses",
      write({ src: null, "a.ts": "const = ;", ...withRules({ unparsed: "off" }) }),
      "",
      "no files matched",
    ],
    ["only exempt files", write(withRules({}, { exclude: ["src"] })), "", "all are exempt (2 excluded)"],
    ["an include that matches nothing", write(withRules({}, { include: ["src", "lib"] })), "", 'match "lib"'],
    [
      "a misspelt gate",
      write({ "pawl.json": '{\n"repolnt": {} }' }),
      "",
      'pawl.json:2: unknown key "repolnt"; did you mean "repolint"?',
    ],
    ["a misspelt rule", write(withRules({ "File-Size": {} })), "", 'did you mean "file-size"?'],
    ["a misspelt option", write(withRules({ complexity: { limt: 3 } })), "", 'did you mean "limit"?'],
    [
      "a wrong type",
      write(withRules({ complexity: { limit: "3" } })),
      "",
      "complexity.limit: Invalid input: expected number",
    ],
    ["a bare number for a rule", write(withRules({ complexity: 3 })), "", 'expected "on", "off" or an object'],
    ["an invalid pattern", write(withRules({ marker: { ticket: "(" } })), "", "Invalid regular expression"],
    ["a repeated key", write({ "pawl.json": '{ "repolint": {}, "repolint": {} }' }), "", "appears twice"],
    ["broken JSON", write({ "pawl.json": '{ "repolint": {\n\n"a" 1 } }' }), "", "pawl.json:3: colon expected"],
    ["a truncated baseline", baseline((text) => text.slice(0, 200)), " --update", "is damaged"],
    ["an empty baseline", baseline(() => ""), " --update", "it is empty"],
    ["conflict markers", baseline((text) => `<<<<<<< ours\n${text}`), " --update", "merge conflict markers at line 1"],
    ["a newer baseline", baseline((text) => text.replace('"version": 1', '"version": 2')), " --update", "upgrade Pawl"],
    [
      "a value of the wrong type",
      baseline((text) => text.replace('"value":35', '"value":"35"')),
      " --update",
      "not a value of the rule",
    ],
    ["an unknown flag", nothing, " -updat", "--update"],
    ["a widening with no reason", nothing, " --update --allow-widen", "needs --reason"],
    ["a path that matches nothing", nothing, " --only lib", "--only lib matches no file"],
    ["a rule that is not on", nothing, " --rule complexty", 'did you mean "complexity"?'],
    ["a root that is missing", nothing, " --root nowhere", "is not a folder"],
  ])("%s", (_, change, flags, cause) => {
    const repo = start();
    change(repo);
    const before = repo.read(BASELINE);
    const { code, stderr } = repo.run(`repolint${flags}`);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(repo.json(`repolint${flags}`)).toMatchObject({
      gate: "repolint",
      status: "not-measured",
      error: expect.stringContaining(cause),
      findings: [],
    });
    expect(repo.read(BASELINE)).toBe(before);
  });
});

test("the config may hold comments, trailing commas, CRLF and a BOM", () => {
  const config = '\ufeff{\r\n// ours\r\n"repolint": { "rules": { "file-size": { "limit": 1, }, }, },\r\n}';
  expect(since(project({ "pawl.json": config, "a.ts": "a();\nb();\n" }).json("repolint"))).toEqual([
    "new file-size a.ts",
  ]);
});

test("a config above the checkout is another repository's", () => {
  const outer = start().write({ "inner/a.ts": "// FIXME\n" });
  outer.git("init", "-q", "inner");
  expect(since(outer.json("repolint", { cwd: "inner" }))).toEqual(["new marker a.ts FIXME"]);
});

test("list shows accepted debt at today's lines, worst first", () => {
  const repo = initialised({ "a.ts": `// TODO later\n${complex("f", 33)}`, "b.ts": complex("g", 90) });
  repo.edit("a.ts", (text) => `\n\n${text}// FIXME new\n`);
  expect(
    repo
      .run("repolint list")
      .stdout.split("\n")
      .map((line) => line.split("]")[0]),
  ).toEqual([
    "b.ts:1: [complexity",
    "a.ts:4: [complexity",
    "a.ts:3: [marker",
    "3 accepted findings: 2 complexity, 1 marker",
    "",
  ]);
  expect(repo.json("repolint list --rule marker").findings).toMatchObject([{ subject: "TODO later" }]);
});

test("explain says what a rule wants and how to fix it", () => {
  const repo = project();
  expect(repo.run("repolint explain cycle").stdout).toMatch(/No module needs itself[^]*To fix a finding: /);
  expect(repo.json("pawl repolint explain complexity").options).toContainEqual(
    expect.objectContaining({ name: "limit", default: 30 }),
  );
  expect(repo.run("repolint explain cyle")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "cycle"'),
  });
});

test("a comment cannot drive the terminal", () => {
  const { stdout } = project({ "a.ts": "// FIXME \u001b[2J\u0007\n" }).run("repolint");
  expect(stdout).toContain("FIXME \\u001b[2J\\u0007");
});

test.skipIf(process.platform === "win32")("a closed pipe keeps the verdict and prints no trace", () => {
  const repo = project({ "a.ts": "// FIXME\n".repeat(5000) });
  const piped = `(node "${script("repolint")}" --json; echo "exit $?" >&2) | head -c 1`;
  expect(repo.exec("sh", ["-c", piped]).stderr).toBe("exit 1\n");
});

test.runIf(process.platform === "linux")("results that a full disk refuses are no pass", () => {
  const repo = initialised({ "a.ts": "run();\n" });
  const { code, stderr } = repo.exec("sh", ["-c", '"$@" > /dev/full', "sh", process.execPath, script("repolint")]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^pawl: cannot write the results: ENOSPC.*\n$/)]);
});

test.runIf(process.platform === "linux")("nor are results of which only the start fits", () => {
  const words = ["-c", 'ulimit -f 2; "$@" > page.html', "sh", process.execPath, script("repolint"), "--format=html"];
  const { code, stderr } = initialised({ "a.ts": "run();\n" }).exec("sh", words);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^pawl: cannot write the results: EFBIG.*\n$/)]);
});

test.runIf(process.platform === "linux")("a config that does not fit leaves nothing in the way of the next try", () => {
  const repo = project({ "a.ts": "run();\n" });
  const { code, stderr } = repo.exec("sh", ["-c", 'ulimit -f 0; "$@"', "sh", process.execPath, script("pawl"), "init"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("cannot write pawl.json: EFBIG")]);
  expect(repo.run("pawl init").code).toBe(0);
});

test("a shard's report that PowerShell wrote is refused by its encoding", () => {
  const repo = project({ "1.json": Buffer.from("\ufeff{}", "utf16le") });
  expect(repo.json("pawl merge-reports 1.json").error).toContain("not UTF-8");
});

test("a reason of several lines is recorded as one", () => {
  const repo = initialised({ "a.ts": "run();\n" }).write({ "a.ts": "// FIXME soon\n" });
  repo.run(["repolint", "--update", "--allow-widen", "--reason", " ships today,\r\n\r\nmended next week\n"]);
  expect(repo.baseline().widenings).toMatchObject([{ reason: "ships today, mended next week" }]);
});

test.runIf(process.platform === "linux")("an error that cannot be printed is still exit 2", () => {
  const words = ["-c", '"$@" 2> /dev/full', "sh", process.execPath, script("pawl"), "chek"];
  expect(project().exec("sh", words).code).toBe(2);
});

test("a config that is only on the disk is missed in the index or the commit", () => {
  const repo = project({ "a.ts": "run();\n" });
  const commit = repo.commit().slice(0, 7);
  repo.run("pawl init");
  expect(["--staged", "--rev HEAD"].map((flag) => repo.json(`pawl check ${flag}`).error)).toEqual([
    "there is no pawl.json in the index; `git add` it first",
    `there is no pawl.json in commit ${commit}`,
  ]);
});
