import { randomBytes } from "node:crypto";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { blocking, CHECKOUT, initialised, project, since } from "../../test/project.ts";

const budgeted = (budget) => ({ "pawl.json": { budget } });
const prints = (file) => ["node", "-e", `process.stdout.write(require("fs").readFileSync("${file}"))`];
const node = (code) => ["node", "-e", code];

describe("metrics", () => {
  const stats = { command: prints("stats.json"), slack: "10%", each: { score: { direction: "higher", slack: 0.1 } } };
  const start = () =>
    initialised({ "stats.json": { any: { count: 100 }, score: 0.8 }, ...budgeted({ metrics: { stats } }) });

  test("each is held in its direction and within its slack, and may neither vanish nor appear unrecorded", () => {
    const repo = start();
    const rowsOf = (printed) => blocking(repo.write({ "stats.json": printed }).json("pawl budget"));
    expect(rowsOf({ any: { count: 110 }, score: 0.7 })).toEqual([]);
    expect(rowsOf('\ufeff\r\n{"any":{"count":50},\r\n"score":0.9}\r\n')).toEqual([]);
    expect(rowsOf({ any: { count: 111 }, score: 0.69 })).toEqual([
      "worse stats pawl.json any.count",
      "worse stats.score pawl.json score",
    ]);
    expect(rowsOf({ score: 0.8 })).toEqual(["gone stats pawl.json any.count"]);
    expect(rowsOf({ any: { count: 100, more: 1 }, score: 0.8 })).toEqual(["new stats pawl.json any.more"]);
  });

  test("a changed command is a widening, and less slack is not", () => {
    const repo = start();
    expect(
      repo.write(budgeted({ metrics: { stats: { ...stats, slack: "5%", timeout: 9 } } })).run("pawl update").code,
    ).toBe(0);
    repo.write(budgeted({ metrics: { stats: { ...stats, slack: "5%", command: [...stats.command, "x"] } } }));
    expect(blocking(repo.json("pawl budget --update"))).toEqual(["worse settings pawl.json metrics.stats.command"]);
  });

  test("a floor that is deleted by hand fails against the base", () => {
    const repo = start().write({ "stats.json": { score: 0.8 } });
    repo.edit("baselines/budget.json", (text) => text.replace(/.*"any.count".*\n/, ""));
    expect(repo.run("pawl budget").code).toBe(0);
    expect(blocking(repo.json("pawl budget --base HEAD"))).toEqual(["gone stats pawl.json any.count"]);
  });

  test("--changed still judges it, and --only skips it", () => {
    const repo = initialised({
      "a.ts": "a();\n",
      "stats.json": { score: 1 },
      "pawl.json": { repolint: {}, budget: { metrics: { stats } } },
    });
    expect(repo.write({ "stats.json": { score: 0 } }).run("pawl check --changed").code).toBe(1);
    expect(repo.json("pawl check --only a.ts")).toMatchObject({
      code: 0,
      gates: [{ status: "held" }, { status: "skipped" }],
    });
  });

  test("no shell reads the arguments", () => {
    const command = [...node("console.log(JSON.stringify({ [process.argv[1]]: 1 }))"), "$HOME; `id` > x"];
    expect(project(budgeted({ metrics: { m: { command } } })).json("pawl budget").findings).toMatchObject([
      { subject: "$HOME; `id` > x" },
    ]);
  });
});

test.each([
  [
    "a failing command",
    { metrics: { m: { command: node('console.log("{\\"a\\":1}"); console.error("why"); process.exit(3)') } } },
    /exit code 3\n.*\nwhy/,
  ],
  ["a missing program", { metrics: { m: { command: ["no-such-program"] } } }, /could not be started/],
  [
    "a timeout",
    {
      metrics: {
        m: {
          command: node(
            'require("child_process").spawn("node", ["-e", "setInterval(() => {}, 99)"], { stdio: "inherit" })',
          ),
          timeout: 0.5,
        },
      },
    },
    /timed out/,
  ],
  ["a command in one string", { metrics: { m: { command: "npm test" } } }, /array of arguments/],
  ["no numbers", { metrics: { m: { command: node('console.log("{}")') } } }, /it is empty/],
  [
    "a metric that is no number",
    { metrics: { m: { command: node("console.log(JSON.stringify({ a: NaN }))") } } },
    /a is null/,
  ],
  [
    "a metric that is printed twice",
    { metrics: { m: { command: node(`console.log('{"a":9,"a":1}')`) } } },
    /"a" appears twice/,
  ],
  [
    "two metrics of one name",
    { metrics: { m: { command: node(`console.log('{"a.b":9,"a":{"b":1}}')`) } } },
    /named a.b/,
  ],
  ["an empty glob", { sizes: { s: { files: ["pawl.json", "dist/**"] } } }, /no files match "dist\/\*\*"/],
  ["an empty log", { sarif: { s: { command: node("") } } }, /it is empty/],
  [
    "a log that the command left as it was",
    { sarif: { s: { command: node(""), file: "pawl.json" } } },
    /did not write/,
  ],
  [
    "a log with no runs",
    { sarif: { s: { command: node('console.log(JSON.stringify({ version: "2.1.0", runs: [] }))') } } },
    /no runs/,
  ],
  ["no budgets", {}, /no rule is on/],
])("%s is never a pass", (_, budget, cause) => {
  expect(project(budgeted(budget)).json("pawl budget --update")).toMatchObject({
    code: 2,
    error: expect.stringMatching(cause),
  });
});

test("sizes count ignored files, raw or gzipped, and name the largest", () => {
  const [small, large] = ["a".repeat(5000), randomBytes(3000)];
  const sizes = { raw: { files: ["dist/*.js"] }, packed: { files: ["dist"], exclude: ["**/*.map"], gzip: true } };
  const repo = initialised({
    ".gitignore": "dist\n",
    "dist/a.js": small,
    "dist/b.js": large,
    "dist/a.map": "x",
    ...budgeted({ sizes }),
  });
  const gzipped = gzipSync(small, { level: 9 }).length + gzipSync(large, { level: 9 }).length;
  expect(repo.baseline("budget").entries.map(({ value }) => value)).toEqual([gzipped, 8000]);
  const { code, stdout } = repo.write({ "dist/c.js": "c" }).run("pawl budget");
  expect(code).toBe(1);
  expect(stdout).toContain("[raw] raw is 8001 bytes in 3 files (was 8000)\n  dist/a.js:1: 5000 bytes");
  expect(stdout).toMatch(/\[packed\] .*\n {2}dist\/b.js/);
});

describe("SARIF", () => {
  const oxlint = { command: ["node", `${CHECKOUT}/node_modules/oxlint/bin/oxlint`, "--format", "sarif", "src"] };
  const SOURCE = "export function first(list) {\n  debugger;\n  return list.map((item) => item.name);\n}\n";

  test("a real linter's findings are held without line numbers, and follow a rename", () => {
    const repo = initialised({ "src/a.js": SOURCE, ...budgeted({ sarif: { oxlint } }) });
    expect(repo.baseline("budget").entries).toMatchObject([
      { file: "src/a.js", subject: expect.stringContaining("no-debugger") },
    ]);
    expect(repo.write({ "src/a.js": `\n\n\n${SOURCE}` }).json("pawl budget --frozen")).toMatchObject({
      code: 0,
      findings: [{ line: 5 }],
    });
    expect(repo.move("src/a.js", "src/b.js").json("pawl budget")).toMatchObject({
      code: 0,
      since: [{ change: "moved" }],
    });
    expect(repo.edit("src/b.js", (text) => `${text}debugger;\n`).run("pawl budget").code).toBe(1);
  });

  test("rules by index, message templates, base ids and suppressions are read as the standard says", () => {
    const repo = project(budgeted({ sarif: { tool: { file: "log.sarif" } } }));
    const at = (artifactLocation) => [{ physicalLocation: { artifactLocation, region: { startLine: 7 } } }];
    const run = {
      tool: {
        driver: { name: "tool", rules: [{ id: "R1", messageStrings: { long: { text: "{0} repeats line 12" } } }] },
      },
      originalUriBaseIds: { SRC: { uri: "src/", uriBaseId: "TOP" }, TOP: { uri: `${pathToFileURL(repo.root)}/` } },
      artifacts: [{ location: { uri: "my%20file%CC%81.c", uriBaseId: "SRC" } }],
      results: [
        { ruleIndex: 0, message: { id: "long", arguments: ["x"] }, locations: at({ index: 0 }) },
        { ruleId: "R2", message: { text: "hidden" }, suppressions: [{ kind: "inSource" }] },
        { ruleId: "R3", message: { text: "fine" }, kind: "pass" },
      ],
    };
    repo.write({ "log.sarif": `\ufeff${JSON.stringify({ version: "2.1.0", runs: [run] })}` });
    expect(since(repo.json("pawl budget"))).toEqual(["new tool src/my filé.c R1: x repeats line #"]);
    repo.write({
      "log.sarif": { version: "2.1.0", runs: [{ ...run, invocations: [{ executionSuccessful: false }] }] },
    });
    expect(repo.json("pawl budget")).toMatchObject({
      code: 2,
      error: expect.stringContaining("tool says that it failed"),
    });
  });

  test("selfcheck turns each kind of budget red, in a copy of the tree", () => {
    const budget = {
      metrics: { stats: { command: prints("stats.json"), slack: 500, each: { score: { direction: "higher" } } } },
      sizes: { built: { files: ["dist/*"], gzip: true, slack: "300%" } },
      sarif: { oxlint },
    };
    const repo = initialised({
      ".gitignore": "dist\n",
      "dist/a.js": "a",
      "src/a.js": SOURCE,
      "stats.json": { count: 0, score: 1 },
      ...budgeted(budget),
    });
    const { code, details } = repo.json("pawl selfcheck");
    expect([code, ...details.trials.map(({ rule, problem }) => `${rule} ${problem}`)]).toEqual([
      0,
      "stats null",
      "stats.score null",
      "built null",
      "oxlint null",
    ]);
    expect([repo.read("dist/a.js"), repo.git("status", "--porcelain")]).toEqual(["a", ""]);
  });
});
