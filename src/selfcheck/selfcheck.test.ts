import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { RULES } from "../../gates/repolint/rules.ts";
import { initialised } from "../../test/project.ts";
import { statements, withRules } from "../../test/samples.ts";

const problems = (report) =>
  report.details.trials.flatMap(({ rule, problem }) => (problem ? [`${rule}: ${problem.split("\n")[0]}`] : []));

const stateOf = (repo) =>
  readdirSync(repo.root, { recursive: true })
    .filter((path) => !path.startsWith(".git"))
    .map((path) => `${path} ${statSync(repo.path(path)).ctimeMs}`);

test("every built-in rule goes red under the user's own limits, and the tree is not touched", () => {
  const layers = [
    { name: "ui", paths: ["src/ui"], rank: 2 },
    { name: "core", paths: ["src/core"], rank: 1 },
  ];
  const options = { layering: { layers }, "file-size": { limit: 2000, slack: 50 }, complexity: { limit: 99 } };
  const rules = Object.fromEntries(RULES.map(({ name }) => [name, options[name] ?? "on"]));
  const files = { "src/ui/a.tsx": statements(2100, "ui"), "src/core/a.ts": "a();\n", "old/a.ts": "a();\n" };
  const repo = initialised({ ...files, ...withRules(rules, { include: ["src/ui/a.tsx", "src/core/a.ts"] }) });
  const before = stateOf(repo);
  const report = repo.json("pawl selfcheck");
  expect(problems(report)).toEqual([]);
  expect([report.code, ...report.details.trials.map(({ rule }) => rule)]).toEqual([
    0,
    ...RULES.map(({ name }) => name),
  ]);
  expect(stateOf(repo)).toEqual(before);
  expect(repo.run("repolint --frozen").code).toBe(0);
});

test("a rule that the config has silenced everywhere is not proven", () => {
  const repo = initialised({
    "a.ts": "a();\n",
    ...withRules({ orphan: { entry: ["**"] }, marker: { exclude: ["**"] } }),
  });
  const report = repo.json("pawl selfcheck");
  expect([report.code, ...problems(report)]).toEqual([
    1,
    "marker: it has no fault that can be planted here",
    "orphan: it stayed green",
  ]);
});

test("a gate that is red untouched fails", () => {
  const report = initialised({ "a.ts": "a();\n" }).write({ "a.ts": "// FIXME\n" }).json("pawl selfcheck");
  expect([report.code, ...problems(report)]).toEqual([
    1,
    "untouched: it is red with no fault, so a fault would prove nothing",
  ]);
});

test.each([
  ["crashes", 'if (/^boom/m.test(text())) throw new Error("no");', "boom();", /^own: it crashed, which is not red/],
  ["goes red for another rule", "", "// FIXME", /^own: it went red only for marker$/],
])("a rule whose fault %s is not proven", (_, body, append, problem) => {
  const rule = `export default { name: "own", create: () => ({ file({ text }) { ${body} return []; }, sabotage: () => ({ fault: "x", append: ${JSON.stringify(append)} }) }) };`;
  const repo = initialised({
    "a.ts": "a();\n",
    "rule.js": rule,
    ...withRules({}, { exclude: ["rule.js"], custom: { own: "rule.js" } }),
  });
  expect(problems(repo.json("pawl selfcheck"))).toEqual([expect.stringMatching(problem)]);
});

describe("a user's guard", () => {
  const PATCH = "--- a/flag.txt\n+++ b/flag.txt\n@@ -1 +1 @@\n-good\n+bad\n";
  const isBad =
    'const fs = require("fs"); fs.writeFileSync("left-behind", ""); const bad = /bad/.test(fs.readFileSync("flag.txt"));';
  test.each([
    ["passes when only the patch turns it red", 'if (bad) { console.log("refused"); process.exit(1); }', PATCH, []],
    ["fails when it stays green", "", PATCH, ["g: it stayed green"]],
    ["fails when it is always red", "process.exit(1);", PATCH, ["g: it is red without the patch"]],
    [
      "fails when it is red for another reason",
      'if (bad) throw new Error("other");',
      PATCH,
      ["g: it failed without printing /^refused/"],
    ],
    ["fails when it crashes", 'if (bad) process.kill(process.pid, "SIGKILL");', PATCH, [expect.stringMatching(/^g: /)]],
    [
      "fails when its patch is stale",
      "",
      PATCH.replace("good", "other"),
      [expect.stringContaining("the patch does not apply")],
    ],
  ])("%s", (_, code, patch, expected) => {
    const guards = [{ name: "g", command: ["node", "-e", isBad + code], patch: "g.patch", expect: "^refused" }];
    const repo = initialised({
      "a.ts": "a();\n",
      "flag.txt": "good\n",
      "g.patch": patch,
      "pawl.json": { repolint: {}, selfcheck: { guards } },
    });
    expect(problems(repo.json("pawl selfcheck"))).toEqual(expected);
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
  });
});
