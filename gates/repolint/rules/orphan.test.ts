import { describe, expect, test } from "vitest";
import { findingsOf } from "../../../test/lint.ts";
import { initialised } from "../../../test/project.ts";
import { withRules } from "../../../test/samples.ts";

const report = (files) => findingsOf("orphan", files);
const orphans = async (files) => (await report(files)).map(({ file, subject }) => `${file}#${subject}`);
const PAIR = "export const live = 1;\nexport const dead = 2;\n";

test("each kind of orphan has its own message", async () => {
  const findings = await report({
    "src/index.ts": 'import "./lib";\n// import { named } from "./lib";\n',
    "src/lib.ts":
      "export const named = 1;\nexport const local = 2;\nexport const tested = local;\nexport default 3;\nexport type Unused = 1;\n",
    "src/lib.test.ts": 'import { tested } from "./lib";\nexport const helper = tested;\n',
  });
  expect(findings.map(({ line, message }) => `${line} ${message}`)).toEqual([
    "1 named is exported but never imported",
    "2 local is never imported; it is used in this file, so drop only the export",
    "3 only tests use tested",
    "4 the default export is never imported",
    "5 Unused is exported but never imported",
  ]);
});

test("re-exports are followed, and are no callers themselves", async () => {
  expect(
    await orphans({
      "index.ts": 'import { live, renamed, passed, space } from "./barrel";\nuse(live, renamed, passed, space);\n',
      "barrel.ts":
        'export * from "./deep";\nexport { live as renamed, dead as other } from "./b";\nimport { live as passed, dead } from "./c";\nexport { passed, dead };\nexport * as space from "./d";\n',
      "deep.ts": 'export * from "./a";\nexport * from "./barrel";\n',
      "a.ts": PAIR,
      "b.ts": PAIR,
      "c.ts": PAIR,
      "d.ts": PAIR,
    }),
  ).toEqual(["a.ts#dead", "b.ts#dead", "c.ts#dead"]);
});

describe("callers that use only `live` of src/lib/a.ts", () => {
  const main = (text) => ({ "src/main.ts": text });
  const tsconfig = (compilerOptions) => ({ "tsconfig.json": { compilerOptions } });
  test.each([
    [".js written for .ts", main('import { live } from "./lib/a.js";')],
    ["require", main('const { live } = require("./lib/a");')],
    ["a dynamic import", main('async () => (await import("./lib/a")).live;')],
    ["a namespace's member", main('import * as a from "./lib/a";\na.live;')],
    ["an import type", main('type T = typeof import("./lib/a").live;')],
    [
      "tsconfig paths",
      { ...main('import { live } from "x/a";'), ...tsconfig({ paths: { "x/*": ["./nowhere/*", "./src/lib/*"] } }) },
    ],
    ["baseUrl", { ...main('import { live } from "lib/a";'), ...tsconfig({ baseUrl: "src" }) }],
    [
      "package imports",
      { ...main('import { live } from "#x/a";'), "package.json": { imports: { "#x/*": "./src/lib/*.js" } } },
    ],
    ["a bundler's alias", main('import { live } from "@lib/a";')],
    [
      "a Vue file",
      {
        "src/App.vue":
          '<script setup lang="ts">\nimport { live } from "./lib/a"\n// import { dead } from "./lib/a"\n</script>',
      },
    ],
    ["a Svelte file", { "src/App.svelte": "<script>\n  import {\n live as x,\n } from '$lib/a';\n</script>" }],
    ["an Astro file", { "src/Page.astro": '---\nimport { live } from "./lib/a";\n---\n<p />' }],
    ["a generated file", { "src/routes.gen.ts": 'import { live } from "./lib/a";' }],
    [
      "an excluded file",
      { "old/a.ts": 'import { live } from "../src/lib/a";', ...withRules({}, { exclude: ["old"] }) },
    ],
    ["a file that does not parse", main('import { live } from "./lib/a";\nconst = ;')],
    ["a path with an export's name", main('register("/lib/a.js#live");')],
    ["a test-like name that is none", { "src/ab-test.ts": 'import { live } from "./lib/a";' }],
    ["a template's script", { "views/a.ejs": '<script type="module">import { live } from "/src/lib/a.js";</script>' }],
    ["a serverless handler", { "serverless.yml": "handler: src/lib/a.live\n" }],
  ])("%s", async (_, files) => {
    expect(await orphans({ "src/lib/a.ts": PAIR, ...files })).toEqual(["src/lib/a.ts#dead"]);
  });
});

describe("it stays silent on src/lib/a.ts, and still finds its neighbour", () => {
  const main = (text) => ({ "src/main.ts": text });
  test.each([
    ["main, built into dist", { "package.json": { main: "dist/lib/a.js" } }],
    ["bin", { "package.json": { bin: { tool: "./src/lib/a.ts" } } }],
    ["a pattern in exports", { "package.json": { exports: { "./*": { import: "./dist/esm/lib/*.mjs" } } } }],
    [
      "outDir",
      {
        "package.json": { main: "compiled/a.js" },
        "tsconfig.json": { compilerOptions: { outDir: "compiled", rootDir: "src/lib" } },
      },
    ],
    ["a script", { "package.json": { scripts: { start: "tsx src/lib/a.ts" } } }],
    ["the config", withRules({ orphan: { entry: ["src/lib"] } })],
    ["an entry's star", main('export * from "./lib/a";')],
    ["a namespace that escapes", main('import * as a from "./lib/a";\nuse(a);')],
    ["a computed import", main("import(`./lib/${name}.ts`);")],
    ["a glob import", main('import.meta.glob("./lib/*.ts");')],
    ["a worker's URL", main('new Worker(new URL("./lib/a.ts", import.meta.url));')],
    ["a folder that is listed", main('readdirSync(join(here, "lib"));')],
    ["a tool's JSON config", { "jest.config.json": { globalSetup: "./src/lib/a.ts" } }],
    ["an rc file", { ".babelrc": { plugins: ["./src/lib/a.js"] } }],
    ["a stylesheet's plugin", { "app.css": '@plugin "./src/lib/a.js";' }],
    [
      "a folder that is imported by name",
      { "package.json": { dependencies: { nuxt: "4" } }, "nuxt.config.ts": 'use({ dirs: ["./src/lib/**"] });' },
    ],
    ["a page's script", { "index.html": '<script type="module" src="/src/lib/a.ts"></script>' }],
  ])("%s", async (_, files) => {
    expect(await orphans({ "src/lib/a.ts": PAIR, "src/other.ts": "export const lost = 1;", ...files })).toEqual([
      "src/other.ts#lost",
    ]);
  });
});

test("a framework's conventions apply only where it is a dependency", async () => {
  const app = {
    "app/blog/page.tsx": "export default 1;",
    "app/blog/card.tsx": "export default 1;",
    "vite.config.ts": "export default {};",
  };
  expect(await orphans(app)).toEqual(["app/blog/card.tsx#default", "app/blog/page.tsx#default"]);
  expect(await orphans({ ...app, "package.json": { dependencies: { next: "15" } } })).toEqual([
    "app/blog/card.tsx#default",
  ]);
});

test("a type that its own file uses may be needed by another export", async () => {
  expect(
    await orphans({
      "index.ts": 'export { f } from "./a";',
      "a.ts": "export interface Props {}\nexport const f = (props: Props) => props;",
    }),
  ).toEqual([]);
});

test("adding a framework erases no entry", () => {
  const repo = initialised({ "src/utils/a.ts": "export const a = 1;" });
  expect(repo.write({ "package.json": { dependencies: { nuxt: "4" } } }).json("repolint --frozen")).toMatchObject({
    code: 0,
    findings: [],
  });
});
