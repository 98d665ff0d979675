import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { describe, expect, test } from "vitest";
import { CHECKOUT, initialised, project } from "../../test/project.ts";
import { complex } from "../../test/samples.ts";

const NAME = "::error::a,b %0A|`x`<script>\n\u001b[31m.ts";
const TEXT = "FIXME ::stop-commands::x %0A | `y` <script>alert(1)</script> \u001b[2J";
const MORE = "FIXME ##[error]z [a](https://example.com) {0} @all www.example.com";

function hostile() {
  return initialised({ "a.ts": complex("f", 35) }).write({ [NAME]: `// ${TEXT}\n\n// ${MORE}\n` });
}

function validSarif(text) {
  const schema = JSON.parse(
    readFileSync(join(CHECKOUT, "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"), "utf8"),
  );
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  return log;
}

describe.skipIf(process.platform === "win32")("file names and messages stay text", () => {
  test("in the terminal and a CI log", () => {
    const { stdout } = hostile().run("repolint");
    expect(stdout).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
    expect(stdout.split("\n").filter((line) => line.includes("[marker]"))).toHaveLength(2);
  });

  test("in GitHub's annotations, beside a job summary", () => {
    const repo = hostile();
    const { code, stdout } = repo.run("pawl check --format github", {
      env: { GITHUB_STEP_SUMMARY: repo.path(".git/summary") },
    });
    const commands = stdout.split("\n").filter((line) => /^\s*::|##\[/.test(line));
    expect([code, commands.length]).toEqual([1, 2]);
    expect(commands[0]).toBe(
      "::error file=%3A%3Aerror%3A%3Aa%2Cb %250A|`x`<script>%0A\\u001b[31m.ts,line=1,endLine=1,title=repolint marker" +
        "::this is left to fix: FIXME ::stop-commands::x %250A | `y` <script>alert(1)</script> \\u001b[2J",
    );
    expect(repo.read(".git/summary")).toBe(repo.run("pawl check --format markdown").stdout);
  });

  test("in Markdown, as GitHub renders it", () => {
    const { stdout } = hostile().run("repolint --format markdown");
    const html = micromark(stdout, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
    const tags = new Set([...html.matchAll(/<(\w+)/g)].map((match) => match[1]));
    expect([...tags].toSorted()).toEqual([
      "code",
      "h3",
      "p",
      "pre",
      "strong",
      "table",
      "tbody",
      "td",
      "th",
      "thead",
      "tr",
    ]);
    expect(html.match(/<td>/g)).toHaveLength(6);
    expect(html).toContain("%0A | `y` &lt;script&gt;alert(1)&lt;/script&gt; \\u001b[2J</code></td>");
  });

  test("in SARIF", () => {
    const [, first, second] = validSarif(hostile().run("repolint --format sarif").stdout).runs[0].results;
    expect(decodeURIComponent(first.locations[0].physicalLocation.artifactLocation.uri)).toBe(NAME);
    expect(second.message.text).toContain("\\[a\\](https://example.com) {{0}}");
  });
});

test("SARIF suppresses accepted debt, and its fingerprints survive edits above", () => {
  const repo = initialised({ "a.ts": `// FIXME\n${complex("f", 35)}` }).edit("a.ts", (text) => `${text}// FIXME\n`);
  const results = () => validSarif(repo.run("pawl check --format sarif").stdout).runs[0].results;
  const prints = (list) => list.map(({ partialFingerprints }) => partialFingerprints["pawlKey/v1"]);
  const before = results();
  expect(before.map(({ ruleId, level, suppressions }) => `${ruleId} ${level} ${suppressions.length}`)).toEqual([
    "marker note 1",
    "complexity note 1",
    "marker error 0",
  ]);
  expect(new Set(prints(before)).size).toBe(3);
  repo.edit("a.ts", (text) => `\n\nabove();\n${text}`);
  expect(prints(results())).toEqual(prints(before));
});

test("paths in annotations and SARIF start at the git top level", () => {
  const repo = project({ "web/pawl.json": { repolint: {} }, "web/a.ts": "// FIXME\n" });
  expect(repo.run("repolint --format github", { cwd: "web" }).stdout).toMatch(/^::error file=web\/a.ts,line=1,/);
  expect(repo.run("repolint --format sarif", { cwd: "web" }).stdout).toContain('"uri": "web/a.ts"');
});

test("a run that measured nothing says so in every format", () => {
  const repo = project();
  const [run] = validSarif(repo.run("repolint --format sarif").stdout).runs;
  expect([run.invocations[0].executionSuccessful, run.results]).toEqual([false, undefined]);
  expect(repo.run("pawl check --format github")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^::error .*there is no pawl.json/),
  });
  expect(repo.run("repolint --format markdown")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("repolint: not measured"),
  });
});

test("a comment with thousands of findings stays within GitHub's limit", () => {
  const { stdout } = project({ "a.ts": "// FIXME\n".repeat(5000) }).run("repolint --format markdown");
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toContain("And 4951 more rows.");
});
