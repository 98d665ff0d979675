import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { initialised, project, Project, scratch, since } from "../../test/project.ts";
import { branches, complex, statements, withRules } from "../../test/samples.ts";

const BASELINE = "baselines/repolint.json";
const WIDEN = ["repolint", "--update", "--allow-widen", "--reason", "agreed"];

const messy = {
  "src/index.ts": 'import "./cart";\nimport "./a";\n',
  "src/cart.ts": `${complex("total", 34)}export const unused = 1;\nitems.forEach((input) => {\n${branches(33, "item")}});\n// TODO tidy\n`,
  "src/a.ts": 'import { b } from "./b";\nexport const a = () => b("first of the pair");\n// console.log(a);\n',
  "src/b.ts": 'import { a } from "./a";\nexport const b = (text) => a(text, "second");\n',
  "src/Zoë ä.ts": "export const élan = 1;\n",
};

describe("harmless edits change no byte of the baseline", () => {
  const everyFile = (change) => (repo) => Object.keys(messy).forEach((file) => repo.edit(file, change));
  test.each([
    ["ten comment lines on top", everyFile((text) => "// A line of prose\n".repeat(10) + text)],
    ["a doc comment", everyFile((text) => text.replace(/^(function|export)/m, "/** Documented. */\n$1"))],
    [
      "a formatter run",
      everyFile((text) =>
        text
          .replaceAll('"', "'")
          .replace(/^(?!\/\/)(.*);$/gm, "$1")
          .replace(/\) (\w+Handle)/g, ")\n\t\t$1"),
      ),
    ],
    ["CRLF", everyFile((text) => text.replaceAll("\n", "\r\n"))],
    ["a BOM", everyFile((text) => `\ufeff${text}`)],
    [
      "a new anonymous sibling",
      (repo) => repo.edit("src/cart.ts", (text) => `items.forEach((item) => item);\n${text}`),
    ],
  ])("%s", (_, change) => {
    const repo = initialised(messy);
    const before = repo.read(BASELINE);
    change(repo);
    expect(repo.json("repolint --frozen")).toMatchObject({ code: 0, since: [] });
    expect(repo.run("repolint --update").code).toBe(0);
    expect(repo.read(BASELINE)).toBe(before);
  });

  test("another clone path, another locale and a subfolder write the same bytes", () => {
    const first = initialised(messy);
    const second = project(messy);
    second.run("pawl init", { cwd: "src", env: { LANG: "tr_TR.UTF-8", LC_ALL: "tr_TR.UTF-8" } });
    expect(second.read(BASELINE)).toBe(first.read(BASELINE));
    expect(first.baseline().entries.map(({ rule, subject }) => `${rule} ${subject}`)).toEqual([
      "commented-code console.log(a);",
      "complexity forEach()",
      "complexity total",
      "cycle src/b.ts",
      "cycle src/a.ts",
      "marker TODO tidy",
      "orphan élan",
      "orphan unused",
    ]);
  });

  test("a folder that is no repository gives the same baseline and honours .gitignore", () => {
    const plain = new Project().write({ ...messy, ".gitignore": "out\n", "out/x.ts": "// FIXME\n" });
    expect(plain.run("pawl init").code).toBe(0);
    expect(plain.read(BASELINE)).toBe(initialised(messy).read(BASELINE));
  });

  test("a baseline saved with CRLF and a BOM still holds, frozen too", () => {
    const repo = initialised(messy).edit(BASELINE, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    const copy = new Project(scratch());
    cpSync(repo.root, copy.root, { recursive: true });
    expect(copy.run("pawl check --frozen").code).toBe(0);
  });
});

describe("debt can only fall", () => {
  test("a baselined file may grow within its slack, and updates do not creep", () => {
    const repo = initialised({ "big.ts": statements(900, "big") }).write({ "big.ts": statements(920, "big") });
    expect(repo.json("repolint --update")).toMatchObject({ code: 0, since: [] });
    repo.write({ "big.ts": statements(921, "big") });
    const { code, stdout } = repo.run("repolint");
    expect(code).toBe(1);
    expect(stdout).toContain(
      "Since the baseline:\nbig.ts:1: [file-size] the file has 921 lines; the limit is 800 (was 900)\n",
    );
    expect(stdout).toMatch(/ --update --allow-widen --reason "…"\n$/);
  });

  test("a commented-out block cannot grow", () => {
    const block = (count) => statements(count, "old").replace(/^(?=.)/gm, "// ");
    expect(
      initialised({ "a.ts": block(4) })
        .write({ "a.ts": block(40) })
        .json("repolint").since,
    ).toMatchObject([{ before: 4, after: 40, blocks: true }]);
  });

  test("one fixed orphan does not pay for a new one", () => {
    const repo = initialised({ "lib.ts": "export function first() { return 1; }\n" });
    repo.write({ "lib.ts": "export function second() { return 1; }\n" });
    const report = repo.json("repolint");
    expect([report.code, ...since(report)]).toEqual([1, "gone orphan lib.ts first", "new orphan lib.ts second"]);
  });

  test("a third identical finding fails where two are baselined", () => {
    const repo = initialised({ "a.ts": "// FIXME\nf();\n".repeat(2) }).write({ "a.ts": "// FIXME\nf();\n".repeat(3) });
    expect(since(repo.json("repolint"))).toEqual(["new marker a.ts FIXME"]);
  });

  test("one function cannot pay for another of the same name", () => {
    const repo = initialised({ "a.ts": complex("render", 40, "cart") });
    repo.write({ "a.ts": "f();\n", "b.ts": complex("render", 35, "menu") });
    expect(since(repo.json("repolint"))).toEqual(["gone complexity a.ts render", "new complexity b.ts render"]);
  });

  test("anonymous siblings cannot trade debt", () => {
    const effects = (first, second) =>
      `useEffect(() => {\n${branches(first, "load")}});\nuseEffect(() => {\n${branches(second, "save")}});\n`;
    const repo = initialised({ "a.ts": effects(35, 5) }).write({ "a.ts": effects(5, 35) });
    expect(since(repo.json("repolint")).toSorted()).toEqual([
      "gone complexity a.ts useEffect()",
      "new complexity a.ts useEffect()",
    ]);
  });

  test("a refused update writes nothing, and a widening is recorded until its debt goes", () => {
    const repo = initialised({ "a.ts": complex("f", 31) + complex("g", 40) });
    const before = repo.read(BASELINE);
    repo.write({ "a.ts": complex("f", 34) + complex("g", 35) });
    expect(repo.run("repolint -update").code).toBe(1);
    expect(repo.read(BASELINE)).toBe(before);
    expect(repo.run(["repolint", "-update", "-allow-drop", "-reason", "-for now"]).code).toBe(0);
    expect(repo.baseline().widenings).toEqual([
      { rule: "complexity", file: "a.ts", subject: "f", from: 31, to: 34, reason: "-for now" },
    ]);
    repo.move("a.ts", "b.ts").run("repolint --update");
    expect(repo.baseline().widenings).toMatchObject([{ file: "b.ts", subject: "f" }]);
    repo.write({ "b.ts": complex("f", 31) }).run("repolint --update");
    expect(repo.baseline().widenings).toEqual([]);
  });

  test("--strict ignores accepted debt, and --frozen fails on an improvement that is not recorded", () => {
    const repo = initialised({ "a.ts": complex("f", 35) });
    expect(repo.run("repolint --strict").code).toBe(1);
    repo.write({ "a.ts": complex("f", 33) });
    expect([repo.run("repolint").code, repo.run("repolint --frozen").code]).toEqual([0, 1]);
    repo.run("pawl update");
    expect(repo.run("repolint --frozen").code).toBe(0);
  });

  test("with no baseline nothing is accepted, and a tracked one is not created anew", () => {
    const repo = initialised({ "a.ts": "// FIXME\n" }).write({ [BASELINE]: null });
    expect(repo.run("repolint").code).toBe(1);
    repo.git("add", "-A");
    expect(repo.run("repolint --update")).toMatchObject({ code: 2, stderr: expect.stringContaining("git tracks it") });
    expect(repo.has(BASELINE)).toBe(false);
  });
});

describe("moves", () => {
  const big = `${complex("total", 34)}export const unused = 1;\n// TODO: split this file up\n${statements(900, "big")}`;

  test.each(["unstaged", "staged", "committed"])("a renamed and lightly edited file passes when %s", (state) => {
    const repo = initialised({ "src/old.ts": big });
    repo.move("src/old.ts", "lib/new.ts").edit("lib/new.ts", (text) => `${text.replaceAll('", 1', '", 2')}extra();\n`);
    if (state === "staged") repo.git("add", "-A");
    if (state === "committed") repo.commit();
    const report = repo.json("repolint --update");
    expect([report.code, ...report.since.map(({ change }) => change)]).toEqual([0, "moved", "moved", "moved", "moved"]);
    expect(repo.baseline().entries.find(({ rule }) => rule === "file-size")).toMatchObject({
      file: "lib/new.ts",
      value: 937,
    });
  });

  test("a function that is renamed or taken to another file passes, unless it got worse", () => {
    const repo = initialised({ "a.ts": `export ${complex("total", 34, "sum")}${complex("other", 33)}` });
    repo.write({ "a.ts": `export ${complex("grandTotal", 34, "sum")}`, "b.ts": complex("other", 33) });
    expect(since(repo.json("repolint"))).toEqual([
      "moved complexity a.ts grandTotal",
      "moved orphan a.ts grandTotal",
      "moved complexity b.ts other",
    ]);
    repo.write({ "b.ts": complex("other", 34) });
    expect(repo.json("repolint")).toMatchObject({
      code: 1,
      since: [{}, {}, { change: "worse", before: 33, after: 34 }],
    });
  });

  test("a copy fails, also when the original is renamed", () => {
    const text = statements(900, "big");
    const repo = initialised({ "a.ts": text }).write({ "b.ts": text });
    expect(since(repo.json("repolint"))).toEqual(["new file-size b.ts"]);
    repo.move("a.ts", "c.ts");
    expect(since(repo.json("repolint"))).toEqual(["moved file-size b.ts", "new file-size c.ts"]);
  });

  test("the pieces of a split file pass, and an unrelated file is no piece", () => {
    const repo = initialised({ "a.ts": statements(3000, "big") });
    repo.write({ "a.ts": statements(1200, "big"), "b.ts": statements(900, "other") });
    expect(since(repo.json("repolint"))).toEqual(["better file-size a.ts", "new file-size b.ts"]);
    repo.write({ "b.ts": statements(900, "big", 1200), "c.ts": statements(900, "big", 2100) });
    expect(since(repo.json("repolint --update"))).toEqual([
      "better file-size a.ts",
      "moved file-size b.ts",
      "moved file-size c.ts",
    ]);
    expect(repo.baseline().entries.map(({ value }) => value)).toEqual([1200, 900, 900]);
  });

  test.each([4, 5, 6])("a file split into %i pieces passes", (count) => {
    const pieces = Array.from({ length: count }, (_, at) => [`part${at}.ts`, statements(900, "big", at * 900)]);
    const repo = initialised({ "a.ts": statements(count * 900, "big") });
    expect(repo.write({ "a.ts": null, ...Object.fromEntries(pieces) }).run("repolint").code).toBe(0);
  });

  test("edges follow a renamed folder that is imported through an alias", () => {
    const paths = { compilerOptions: { paths: { "@/*": ["./*"] } } };
    const files = (folder) => ({
      [`${folder}/index.ts`]: `export * from "@/${folder}/Button";`,
      [`${folder}/Button.ts`]: `import { theme } from "@/${folder}";\ntheme();`,
    });
    const repo = initialised({ "tsconfig.json": paths, ...files("ui") }).write({ ui: null, ...files("components") });
    expect(repo.json("repolint").since.map(({ change }) => change)).toEqual(["moved", "moved"]);
  });

  test("a baselined file that becomes exempt is a widening, whatever else changed in it", () => {
    const repo = initialised({ "a.ts": complex("f", 36), "b.ts": "b();\n" }).write({
      "a.ts": `// @generated\n${complex("g", 90)}`,
    });
    expect(since(repo.json("repolint"))).toEqual(["worse complexity a.ts f"]);
    repo.run(WIDEN);
    expect(repo.run("repolint --frozen").code).toBe(0);
  });

  test("pieces whose excess grew fail", () => {
    const repo = initialised({ "a.ts": statements(2000, "big") });
    repo.write({ "a.ts": statements(1500, "big"), "b.ts": statements(1400, "big", 1000) });
    expect(repo.run("repolint").code).toBe(1);
  });

  test("edges follow their files", () => {
    const repo = initialised(messy).move("src/b.ts", "src/deep/c.ts");
    repo
      .edit("src/a.ts", (text) => text.replace("./b", "./deep/c"))
      .edit("src/deep/c.ts", (text) => text.replace("./a", "../a"));
    expect(since(repo.json("repolint"))).toEqual([
      "moved cycle src/a.ts src/deep/c.ts",
      "moved cycle src/deep/c.ts src/a.ts",
    ]);
  });

  test.each([
    ["a generated header", (repo) => repo.edit("a.ts", (text) => `// @generated\n${text}`), "generated"],
    ["a test's name", (repo) => repo.move("a.ts", "a.test.ts"), "a test"],
    ["a vendor folder", (repo) => repo.move("a.ts", "vendor/a.ts"), "vendored"],
    ["a linguist attribute", (repo) => repo.write({ ".gitattributes": "a.ts linguist-generated=true\n" }), "generated"],
  ])("becoming exempt through %s is a widening", (_, change, exemption) => {
    const repo = initialised({ "a.ts": statements(900, "big"), "b.ts": "f();\n" });
    change(repo);
    expect(repo.run("repolint --update")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`now exempt as ${exemption}`),
    });
    expect(repo.run(WIDEN).code).toBe(0);
    expect(repo.run("repolint --frozen").code).toBe(0);
    expect(repo.baseline()).toMatchObject({
      entries: [],
      widenings: [{ rule: "file-size", exemption, reason: "agreed" }],
    });
  });
});

describe("updates erase only what was measured", () => {
  const two = { "a.ts": complex("f", 35), "b.ts": complex("g", 35) };

  test("updating one file keeps all other entries byte for byte", () => {
    const repo = initialised(two);
    const before = repo.read(BASELINE).split("\n");
    repo.write({ "a.ts": complex("f", 32), "b.ts": complex("g", 50) });
    expect(repo.run("repolint --update --only a.ts").code).toBe(0);
    const changed = repo
      .read(BASELINE)
      .split("\n")
      .filter((line, at) => line !== before[at]);
    expect(changed).toEqual([expect.stringContaining('"file":"a.ts","subject":"f","value":32')]);
  });

  test("a file with a syntax error keeps its entries, and so does a cycle through it", () => {
    const repo = initialised(messy);
    const before = repo.baseline().entries;
    repo.write({ "src/cart.ts": "function (", "src/a.ts": "const = ;" });
    expect(repo.run("repolint --update").code).toBe(1);
    repo.run(WIDEN);
    expect(repo.baseline().entries).toEqual(expect.arrayContaining(before));
    expect(repo.write(messy).run("repolint").code).toBe(0);
  });

  test("a deleted file's entries go, down to zero debt", () => {
    const repo = initialised(two).write({ "a.ts": null, "b.ts": "g();\n" });
    expect(repo.run("repolint --update").code).toBe(0);
    expect(repo.baseline().entries).toEqual([]);
    expect(repo.run("repolint --strict --frozen").code).toBe(0);
  });

  test("files that a sparse checkout leaves out are still judged", () => {
    const repo = initialised({
      "in/a.ts": "export const a = 1;\n",
      "out/b.ts": `import { a } from "../in/a";\n${complex("g", 35)}`,
    });
    repo.git("sparse-checkout", "set", "in", "baselines");
    expect(repo.has("out/b.ts")).toBe(false);
    expect(repo.json("repolint --frozen")).toMatchObject({ code: 0, examined: { files: 2 } });
  });
});

describe("settings", () => {
  const files = { "a.ts": statements(900, "big"), "b.ts": statements(600, "mid"), "c.ts": "// ========\n" };
  const start = () => initialised({ ...files, ...withRules({}) });

  test.each([
    ["a higher limit", withRules({ "file-size": { limit: 1000 } }), "rules.file-size.limit"],
    ["more slack", withRules({ complexity: { slack: 1 } }), "rules.complexity.slack"],
    ["a rule off", withRules({ marker: "off" }), "rules.marker"],
    ["an exclusion", withRules({}, { exclude: ["b.ts"] }), "exclude"],
    ["a narrower include", withRules({}, { include: ["a.ts"] }), "include"],
    ["a rule's exclusion", withRules({ marker: { exclude: ["b.ts"] } }), "rules.marker.exclude"],
    [
      "a higher override",
      withRules({ "file-size": { overrides: [{ files: ["b.ts"], limit: 801 }] } }),
      "rules.file-size.overrides",
    ],
    ["another entry point", withRules({ orphan: { entry: ["b.ts"] } }), "rules.orphan.entry"],
  ])("%s is a widening, whose record goes when it is undone", (_, config, setting) => {
    const repo = start().write(config);
    const blocking = repo.json("repolint --update").since.filter(({ blocks }) => blocks);
    expect(blocking).toMatchObject([{ change: "worse", rule: "settings", subject: setting }]);
    repo.run(WIDEN);
    expect(repo.baseline().widenings).toMatchObject([{ setting: setting.split("."), reason: "agreed" }]);
    expect(repo.write(withRules({})).run("repolint --update").code).toBe(0);
    expect(repo.baseline().widenings).toEqual([]);
  });

  test("a plain update records what a lower limit or a new rule uncovers", () => {
    const repo = start().write(
      withRules({ "file-size": { overrides: [{ files: ["b.ts"], limit: 500 }] }, banner: "on" }),
    );
    expect(repo.run("repolint")).toMatchObject({ code: 1, stdout: expect.stringMatching(/ --update\n$/) });
    expect(repo.run("repolint --update").code).toBe(0);
    expect(repo.baseline()).toMatchObject({
      entries: [{ rule: "banner" }, { file: "a.ts" }, { file: "b.ts" }],
      widenings: [],
    });
  });

  test.each([
    ["a new file over the old limit", { "d.ts": statements(801, "new") }],
    ["a baselined file that grew", { "a.ts": statements(901, "big") }],
    ["a finding of another rule", { "d.ts": "// FIXME\n" }],
  ])("a lower limit does not smuggle in %s", (_, change) => {
    const repo = start().write({ ...withRules({ "file-size": { limit: 500 } }), ...change });
    const blocking = repo.json("repolint --update").since.filter(({ blocks }) => blocks);
    expect(blocking.map(({ file }) => file)).toEqual(Object.keys(change));
  });

  test("a rule's new version may record what it uncovers", () => {
    const repo = start().edit(BASELINE, (text) => text.replace('"marker": 1', '"marker": 0'));
    expect(repo.write({ "d.ts": "// FIXME\n" }).run("repolint --update").code).toBe(0);
  });

  test("taking a gate out is a widening, and its baseline stays to hold the record", () => {
    const repo = start().write({ "pawl.json": {} });
    expect(repo.run("pawl check")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("has a baseline but no section"),
    });
    expect(repo.run("pawl update --allow-widen --reason moved").code).toBe(0);
    expect(repo.baseline()).toMatchObject({ entries: [{ file: "a.ts" }], widenings: [{ reason: "moved" }] });
    repo.write(withRules({})).run("pawl update");
    expect(repo.baseline()).toMatchObject({ entries: [{ file: "a.ts" }], widenings: [] });
  });
});
