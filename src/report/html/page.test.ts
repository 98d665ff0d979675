import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../../../gates/contrast-sweep/chromium.ts";
import { floored, share } from "../../../test/coverage-samples.ts";
import { initialised, project } from "../../../test/project.ts";
import { complex } from "../../../test/samples.ts";
import { combine, emptyReport } from "../report.ts";
import { outcomePage } from "./page.ts";

const HOSTILE = `"'></template></script><img src=x onerror=alert(1)><script>alert(1)</script>&amp;`;

let browser;
beforeAll(async () => (browser = await launchChromium()) && undefined);
afterAll(() => browser.close());

/** The page in a browser, with whatever it asked for or complained of. */
async function opened(html, options = {}) {
  const page = await browser.newPage({ ...options, offline: true });
  const trouble = [];
  for (const event of ["request", "console", "pageerror", "dialog"]) page.on(event, () => trouble.push(event));
  await page.setContent(html);
  return { page, trouble };
}

const section = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title }) });
const words = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());

test("a broken check shows what moved first, then its debt and who accepted it", async () => {
  const repo = initialised({ "src/a.ts": complex("a", 35), "lib/b.ts": complex("b", 35), "lib/c.ts": "// FIXME c\n" });
  repo.write({ "src/a.ts": complex("a", 36) }).run(["pawl", "update", "--allow-widen", "--reason", "one more case"]);
  repo.commit();
  const { code, stdout } = repo.write({ "src/a.ts": complex("a", 37) }).run("pawl check --format html");
  const { page, trouble } = await opened(stdout);
  expect([code, await page.title(), trouble]).toEqual([1, "Pawl: broken", []]);
  expect(await words(page.locator("h3"))).toEqual([
    "repolint: what blocks",
    "Debt by rule",
    "Debt by folder",
    "Debt over time",
    "Widenings, newest first",
    "All debt",
  ]);
  expect(await words(section(page, "what blocks").locator("tbody tr"))).toEqual([
    "worse src/a.ts:1 complexity a has a complexity of 37; the limit is 30 (was 36)",
  ]);
  expect(await words(page.locator("dl"))).toEqual(["complexity 2 marker 1", "lib/ 2 src/ 1"]);
  expect(await words(section(page, "Widenings").locator("tbody tr"))).toEqual([
    expect.stringMatching(/^test .* one more case/),
  ]);
  const history = await opened(repo.run("pawl history --format html").stdout);
  expect(await history.page.locator(".chart .mark").count()).toBe(1);
});

test("what blocks stands above a gate that held, and what does not block is folded beside it", async () => {
  const row = (blocks) => ({ change: "new", rule: "rule", file: "a", subject: "a", line: 1, message: "is", blocks });
  const held = { ...emptyReport("first", "held"), since: [row(false)] };
  const broken = { ...emptyReport("second", "broken"), since: [row(true), row(false), row(false)] };
  const { page } = await opened(outcomePage(combine([held, broken])));
  expect(await words(page.locator(".card"))).toEqual([
    "second: what blocks Change Where Rule What new a:1 rule is second: 2 changes do not block",
    "first: 1 change does not block Change Where Rule What new a:1 rule is",
  ]);
});

test("a probe's matrix comes first, and a filtered row still names its arm", async () => {
  const { page } = await opened(project().run("runtime-resume --arm open-decision,mid-tool --format html").stdout);
  expect(await page.locator("#runtime-resume ~ .chapter > :first-child .tile").count()).toBe(2);
  await section(page, "What survives").getByRole("searchbox").fill("ran on load");
  expect((await words(section(page, "What survives").locator("td:first-child"))).toSorted()).toEqual([
    "mid-tool",
    "open-decision",
  ]);
});

test("only a folder that holds much of the debt is split, and a list with nothing in it is left out", async () => {
  const files = [..."123456"].map((at) => `src/ui/${at}.ts`).concat("src/api/x/1.ts", "src/api/y/2.ts", "main.ts");
  const repo = project(Object.fromEntries(files.map((file) => [file, "// FIXME soon\n"])));
  const { page } = await opened(repo.run("repolint --format html").stdout);
  expect(await words(section(page, "by folder").locator("dl"))).toEqual(["src/ui/ 6 src/api/ 2 ./ 1"]);
  expect(await page.innerText("nav")).toContain("9 changes block");
  const exhibits = [{ kind: "swatches", title: "Contrast", samples: [] }];
  const clean = await opened(outcomePage({ ...emptyReport("gate", "held"), exhibits }));
  expect(await clean.page.locator("section").count()).toBe(0);
});

test("a chart of levels draws those that moved, on their own scale", async () => {
  const names = [..."abcdefg"];
  const repo = floored(Object.fromEntries(names.map((name) => [`${name}/a.js`, share(6, 10)])));
  repo.edit("coverage/lcov.info", (text) => text.replace(/(SF:g[^]*DA:7),0/, "$1,1")).run("pawl update");
  repo.commit();
  const { page } = await opened(repo.run("pawl history --format html").stdout);
  expect(await words(page.locator("tr:has(.line0), .y"))).toEqual(["70% 60%", "g lines 60% 70%"]);
});

test("uncovered lines are marked in their source, and a private word in one stays hidden", async () => {
  const repo = floored({ "src/a.js": "xxxxx--xxxxx" });
  repo.write({
    "pawl.json": { covergate: {}, repolint: { rules: { forbid: { words: ".git/words" } } } },
    ".git/words": "zebra\n",
  });
  const { page } = await opened(
    repo.edit("src/a.js", (text) => text.replace("run(6)", "zebra(6)")).run("pawl check --format html").stdout,
  );
  expect(await page.innerText("nav")).toContain("1 path, 1 file, 1 level");
  expect(await words(page.locator(".source b"))).toEqual(["4", "5", "6", "7", "8", "9"]);
  expect(await words(page.locator("mark"))).toEqual(["run(5);", "***(6);"]);
  expect(await page.content()).not.toContain("zebra");
});

test("a run that measured nothing is a page too, and does not say that nothing moved", async () => {
  const { code, stdout, stderr } = project().run("pawl check --format html");
  expect(stderr).toContain("there is no pawl.json");
  const { page } = await opened(stdout);
  expect([code, await page.title()]).toEqual([2, "Pawl: not measured"]);
  expect(await page.innerText("main")).toMatch(/there is no pawl.json[^]*Nothing was judged/);
});

test("every text stays text, and the page fits a phone", async () => {
  const text = HOSTILE;
  const badge = { text, tone: "bad" };
  const place = { file: text, line: 1, message: text };
  const many = (item) => Array.from({ length: 40 }, () => item);
  const moved = { ...place, change: "new", rule: text, subject: text, blocks: true, related: [place], reason: text };
  const sample = { text, place: text, summary: text, ink: text, ground: text, suggestion: text };
  const exhibits = [
    { kind: "ledger", title: text, columns: [text, text], rows: many({ badge, cells: [text], steps: [place, text] }) },
    { kind: "bars", title: text, bars: [{ name: text, count: 1 }] },
    { kind: "matrix", title: text, groups: [{ name: text, tiles: [{ name: text, badge, detail: text }] }] },
    { kind: "listing", title: text, files: many({ file: text, summary: text, lines: [[1, text, true]] }) },
    { kind: "swatches", title: text, samples: many(sample) },
    {
      kind: "chart",
      title: text,
      unit: "",
      dates: ["2026-01-01"],
      series: [{ name: text, values: [1] }],
      marks: [{ at: 0, text }],
    },
  ];
  const tables = [{ title: text, columns: [text], rows: [[text]] }];
  const report = {
    ...emptyReport("gate", "broken", text),
    since: [moved],
    widened: [moved],
    notes: [text],
    tables,
    exhibits,
  };
  const html = outcomePage({ ...report, next: [{ text, command: text }] });
  const { page, trouble } = await opened(html, { viewport: { width: 360, height: 640 } });
  for (const more of (await page.getByRole("button").all()).toReversed()) await more.click();
  expect([await page.locator("img").count(), await page.locator("script").count(), trouble]).toEqual([0, 1, []]);
  expect(await page.locator(".sample h4").allTextContents()).toEqual(many(`${text} `));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("of 10,000 rows only a few are drawn, and the filters reach them all, closed details included", async () => {
  const rows = Array.from({ length: 10_000 }, (_, at) => ({
    badge: { text: at % 100 ? "READ_ONLY" : "MUTATION", tone: "neutral" },
    cells: [`File${at}.tsx`],
    steps: [{ file: "api.ts", line: 1, message: `POST /item/${at}/` }],
  }));
  const exhibits = [{ kind: "ledger", title: "Roots", columns: ["Verdict", "Where"], rows }];
  const { page, trouble } = await opened(outcomePage({ ...emptyReport("gate", "held"), exhibits }));
  const shown = async () => [await page.locator("tbody tr").count(), await page.innerText("output")];
  expect(await shown()).toEqual([25, "25 of 10000"]);
  await page.getByRole("combobox").selectOption("MUTATION");
  await page.getByRole("button").click();
  expect(await shown()).toEqual([50, "50 of 100"]);
  await page.keyboard.press("Tab");
  expect(await words(page.locator("tr:focus-within"))).toEqual(["MUTATION File2500.tsx Details (1)"]);
  await page.getByRole("searchbox").fill("/9900/ post");
  expect(await words(page.locator("tbody tr"))).toEqual(["MUTATION File9900.tsx Details (1)"]);
  expect([await page.getByRole("button").count(), trouble]).toEqual([0, []]);
});

const SHOP = {
  "src/Cart.tsx": `export const Cart = () => <button onClick={() => fetch("/cart", { method: "POST" })} />;\n`,
  "site/index.html": '<!doctype html><title>Shop</title><p style="color:#999">Faint</p>',
};

test("a write has its witness, a faint text its picture, and the page itself passes contrast-sweep", async () => {
  const gates = {
    repolint: {},
    covergate: {},
    "ui-census": {},
    "contrast-sweep": { serve: "site", schemes: ["light"] },
  };
  const repo = floored({ "src/a.js": "xx--xx" }).write({ ...SHOP, "pawl.json": gates });
  const { stdout } = repo.run("pawl check --format html");
  const { page, trouble } = await opened(stdout);
  const inputs = section(page, "Inputs");
  expect([await words(inputs.locator("th")), await words(inputs.locator("td"))]).toEqual([
    ["Verdict", "Place", "Element", "Prop", "Actions"],
    ["MUTATION", "src/Cart.tsx:1", "button", "onClick", "Details (2)"],
  ]);
  expect(await page.locator(".ledger ol").allTextContents()).toContainEqual(expect.stringContaining("POST /cart"));
  expect(await words(page.locator("figcaption"))).toEqual(["Now #999999 on #ffffff", "Suggested #767676 on #ffffff"]);
  expect([await page.locator(".sample img").evaluate((img) => img.naturalWidth > 0), trouble]).toEqual([true, []]);

  const badges = ["good", "bad", "open", "neutral"].map((tone) => ({ text: tone, tone }));
  const exhibits = [
    {
      kind: "matrix",
      title: "Arms",
      groups: [{ name: "all", tiles: badges.map((badge) => ({ name: "arm", badge, detail: "why" })) }],
    },
    {
      kind: "ledger",
      title: "Rows",
      columns: ["Verdict", "Where"],
      rows: Array.from({ length: 30 }, (_, at) => ({ badge: badges[at % 4], cells: ["here"] })),
    },
    {
      kind: "chart",
      title: "Debt",
      unit: "",
      dates: ["2026-01-01", "2026-02-01"],
      series: [{ name: "all", values: [2, 1] }],
      marks: [],
    },
  ];
  const pages = {
    "real.html": stdout,
    "rest.html": outcomePage({ ...emptyReport("gate", "not-measured", "why"), exhibits }),
  };
  const unfolded = Object.entries(pages).map(([name, html]) => [
    name,
    html.replace(/<details(?! open)/g, "<details open"),
  ]);
  const swept = project(Object.fromEntries(unfolded)).json("contrast-sweep . --viewport 1280x720,360x640");
  expect([swept.findings, swept.status, swept.examined.texts > 1000]).toEqual([[], "held", true]);
});
