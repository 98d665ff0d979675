import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PNG } from "pngjs";
import { CHECKOUT } from "../../test/project.ts";
import { apca, fromBytes, hex, nearestPassing, pairOf } from "./colour.ts";
import { schema } from "./config.ts";
import { serveFolder } from "./servers.ts";
import { openBrowser, Tab } from "./tab.ts";
import { look } from "./visit.ts";

const FIXTURES = join(CHECKOUT, "fixtures/contrast");
const HOSTS = ["127.0.0.1", "localhost"];
let browser, server, tab;

const stopAt = (name) => ({ target: { name, url: server.url + name }, viewport: "1280x720", schemes: [] });

beforeAll(async () => {
  [browser, server] = await Promise.all([openBrowser(undefined, HOSTS), serveFolder(FIXTURES)]);
  const config = schema.parse({ ignore: [".ignored"], marks: [".dot"] });
  tab = await Tab.open({ browser, config, targets: [], hosts: HOSTS, redact: String }, stopAt(""), "light");
}, 120_000);
afterAll(() => Promise.all([browser.close(), server.close()]), 60_000);

const judge = async (options) => (await look(tab, { known: new Map(), pictures: { left: 0 }, ...options })).seen.judged;

const channels = (colour) => colour.match(/\w\w/g).map((byte) => Number.parseInt(byte, 16));

/** WCAG's formula, apart from the code under test. */
function ratioOf(...colours) {
  const linear = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
  const luminances = colours.map((colour) =>
    channels(colour).reduce((sum, byte, at) => sum + linear(byte) * [0.2126, 0.7152, 0.0722][at], 0.05),
  );
  return Math.max(...luminances) / Math.min(...luminances);
}

/** Each text as "INK on GROUND name". A colour within rounding of the one that the text names is given as that. */
function outcomes(judged) {
  return judged
    .map(({ text, verdict }) => {
      const [, ink = "000000", ground = "000000", name = text.content] =
        /(\w{6}) on (\w{6})(.*)/.exec(text.content) ?? [];
      if (verdict.undecided) return `${verdict.undecided}${name}`;
      const near = (colour, wanted) =>
        channels(hex(colour)).every((byte, at) => Math.abs(byte - channels(wanted)[at]) <= 2) ? wanted : hex(colour);
      return `${near(verdict.ink, ink)} on ${near(verdict.ground, ground)}${name}`.trim();
    })
    .toSorted();
}

function named(...files) {
  const source = files.map((file) => readFileSync(join(FIXTURES, file), "utf8")).join();
  return source
    .match(/\b[\da-f]{6} on [\da-f]{6}[a-z ]*/g)
    .map((text) => text.trim())
    .toSorted();
}

test("tier 1 finds the colours that each text names, and its pixels show the same", async () => {
  await tab.show(stopAt("styles.html"));
  const judged = await judge();
  expect(outcomes(judged)).toEqual(named("styles.html"));
  expect(judged.filter(({ by }) => by === "pixels").map(({ text }) => text.content)).toEqual([
    "aaaaaa on ffffff select",
  ]);
  for (const { text, verdict } of judged) {
    expect(verdict.ratio).toBeCloseTo(ratioOf(hex(verdict.ink), hex(verdict.ground)), 6);
    expect([text.content, text.limit]).toEqual([text.content, text.content.includes("large") ? 3 : 4.5]);
  }
  expect(outcomes(await judge({ pixelsOnly: true }))).toEqual(named("styles.html"));
});

test("what tier 1 does not model is judged by its pixels, and the page is left as it was", async () => {
  await tab.show(stopAt("pixels.html"));
  const state = () =>
    tab.page.evaluate(() => [
      scrollY,
      document.adoptedStyleSheets.length,
      document.body.innerHTML.includes("data-pawl"),
    ]);
  expect(outcomes(await judge())).toEqual(named("pixels.html", "framed.html"));
  expect(await state()).toEqual([0, 0, false]);
});

test("what a snapshot leaves out or misplaces is no pass", async () => {
  await tab.show(stopAt("hard.html"));
  const judged = await judge();
  expect(outcomes(judged)).toEqual(named("hard.html"));
  for (const { text } of judged)
    expect([text.content, text.limit]).toEqual([text.content, text.content.includes("large") ? 3 : 4.5]);
});

test("a modal dialog is judged on a dark canvas, free of its ancestors, and hides the rest", async () => {
  await tab.show(stopAt("modal.html"));
  expect(outcomes(await judge())).toEqual(named("modal.html"));
});

async function judgedIn(html, options) {
  await tab.page.goto(`${server.url}framed.html`);
  await tab.page.setContent(html);
  await tab.settle();
  return judge(options);
}

async function verdictsOn(html, options) {
  return (await judgedIn(html, options)).map(
    ({ text, verdict }) => `${text.content}${text.pseudo} ${verdict.undecided ?? `${hex(verdict.ink)} ${text.limit}`}`,
  );
}

test("values, first letters, selections and status marks are judged, and what was typed is not quoted", async () => {
  const html = `<style>p::first-letter { color: #aaa } ::selection { color: #777; background: #888 }</style>
    <input value="hunter2" style="color: #bbb"><textarea style="color: #ccc">typed</textarea><p>Word</p>
    <div style="background: #000; color: #ddd"><input type="file"></div><b>chosen</b>
    <div class="dot" style="width: 10px; height: 10px; border-radius: 50%; background: #9c9"></div>
    <script>getSelection().selectAllChildren(document.querySelector("b"))</script>`;
  expect((await verdictsOn(html)).toSorted()).toEqual([
    " #99cc99 3",
    "(button)::file-selector-button #000000 4.5",
    "(file name) #dddddd 4.5",
    "(value) #bbbbbb 4.5",
    "(value) #cccccc 4.5",
    "W::first-letter #aaaaaa 4.5",
    "chosen #000000 4.5",
    "chosen::selection #777777 4.5",
    "ord #000000 4.5",
  ]);
});

test("a veil with a dialog on it covers the page, and a bare one only dims it", async () => {
  const page = (inside) => `<p>page</p><div style="position: fixed; inset: 0; background: #fffc">${inside}</div>`;
  expect(await verdictsOn(page("<p style='margin: 99px'>dialog</p>"))).toEqual(["dialog #000000 4.5"]);
  expect(await verdictsOn(page(""))).toEqual(["page #cccccc 4.5"]);
});

test.each([
  [
    "a root with no area paints no gradient",
    `<!doctype html><body style="margin: 0; background: linear-gradient(#000, #111)"><p style="position: absolute; color: #eee">text</p>`,
    ["text #eeeeee on #ffffff"],
  ],
  [
    "a clear modal lies on its backdrop, and escapes an inert ancestor",
    `<style>::backdrop { background: #222 }</style><div inert><dialog id="box" style="background: none">text</dialog></div><script>box.showModal()</script>`,
    ["text #000000 on #222222"],
  ],
  [
    "a box that is split across columns does not fill its bounds",
    `<div style="columns: 2; column-fill: auto; height: 200px; width: 600px"><div style="background: #000; height: 250px">
    <p style="position: relative; left: 350px; top: 120px; width: 99px; margin: 0; color: #eee">text</p></div></div>`,
    ["text #eeeeee on #ffffff"],
  ],
  [
    "a tint under the flow is no modal",
    `<div style="position: fixed; inset: 0; background: #fffc"></div><p>under</p><p style="position: relative">over</p>`,
    ["under #cccccc on #ffffff", "over #000000 on #ffffff"],
  ],
  ...[
    "clip-path: circle(60px at 100% 0)",
    "mask: linear-gradient(90deg, #0000 80%, #000 80%)",
    "background: #00000001",
  ].map((style) => [
    `a layer with ${style} is no modal`,
    `<p>page</p><nav style="position: fixed; inset: 0; background: #fff; ${style}"><b style="position: absolute; right: 4px">menu</b></nav>`,
    ["page #000000 on BARE", "menu #000000 on BARE"].map((each) =>
      each.replace("BARE", style.startsWith("background") ? "#fefefe" : "#ffffff"),
    ),
  ]),
  [
    "text is scrolled clear of fixed and sticky banners",
    `<header style="position: fixed; inset: 0 0 auto; height: 220px; background: #fffc; z-index: 1"></header>
    <p style="margin: 450px 0 900px; color: #ccc">under</p><footer style="position: sticky; bottom: 0; height: 300px; background: #000"></footer>`,
    ["under #cccccc on #ffffff"],
  ],
  [
    "a root that is a container keeps the body's background off the canvas",
    `<!doctype html><html style="container-type: inline-size"><body style="background: #000; height: 9px"><p style="padding: 80px">text</p>`,
    ["text #000000 on #ffffff"],
  ],
  [
    "a drawer beside a page that cannot scroll to it is hidden, and so is text that is all but clear",
    `<body style="overflow-x: hidden"><p>text</p><p style="opacity: .001">later</p><nav style="position: absolute; left: 100%">drawer</nav>`,
    ["text #000000 on #ffffff"],
  ],
  [
    "an element's own pseudo-element is a ground for its text",
    `<style>p::before { content: "███"; position: absolute; left: 40px; z-index: -1; font: 99px/20px monospace; color: #222 }</style><p style="margin: 60px">text</p>`,
    ["text #000000 on #222222"],
  ],
  [
    "a field wider than the screen is judged to its end",
    `<input value="${"word ".repeat(80)}" style="width: 3000px; color: #ccc; background: linear-gradient(90deg, #000 1500px, #fff 0)">`,
    ["(value) #cccccc on #ffffff"],
  ],
  [
    "a tall field is judged to its last line",
    `<textarea style="height: 400px; color: #ccc; background: linear-gradient(#000 300px, #fff 300px)">${"line\n".repeat(24)}</textarea>`,
    ["(value) #cccccc on #ffffff"],
  ],
  [
    "a highlight has colours of its own",
    `<style>::highlight(hit) { background: #222 }</style><p>text</p>
    <script>{ const range = new Range(); range.selectNode(document.querySelector("p")); CSS.highlights.set("hit", new Highlight(range)) }</script>`,
    ["text #000000 on #ffffff", "text #000000 on #222222"],
  ],
  [
    "the parts of a field have colours of their own",
    `<style>::-webkit-datetime-edit { color: #ccc } .line::first-line { color: #ddd }</style>
    <input type="date" value="2020-01-01"><input class="line" value="typed">`,
    ["(value) #cccccc on #ffffff", "(value) #dddddd on #ffffff"],
  ],
])("%s", async (_, html, expected) => {
  const judged = await judgedIn(html);
  expect(judged.map(({ text, verdict }) => `${text.content} ${hex(verdict.ink)} on ${hex(verdict.ground)}`)).toEqual(
    expected,
  );
});

test("text behind frosted glass is as faint as the blur leaves it", async () => {
  const [{ verdict }] = await judgedIn(
    `<p>text</p><i style="position: absolute; inset: 0; backdrop-filter: blur(6px)"></i>`,
  );
  expect(verdict.ratio).toBeLessThan(2);
});

test("text that is out of reach is undecided", async () => {
  await tab.page.setContent(`<svg><defs><text id="word" y="20">text</text></defs><use href="#word" /></svg>
    <svg class="cut"><mask id="cut"><text y="20" fill="#fff">text</text></mask><rect width="99" height="30" mask="url(#cut)" /></svg>
    <style>div { overflow: auto; scroll-marker-group: after } p::scroll-marker { content: "One" } b::scroll-marker { content: "" / "Two" }
    div::scroll-button(down) { content: "Next" }</style><div><p></p><b></b></div>`);
  const { notes } = await look(tab, { known: new Map(), pictures: { left: 0 } });
  expect(notes.map(({ rule, subject }) => `${rule} ${subject}`)).toEqual([
    "undecided svg use",
    "undecided svg.cut",
    "undecided div",
    "undecided p",
  ]);
});

test("a popover's backdrop dims the page, and a wide page that reads from the right is captured where it is", async () => {
  const dimmed = `<style>::backdrop { background: #fffc }</style><p>page</p><p popover id="tip">tip</p><script>tip.showPopover()</script>`;
  expect(await verdictsOn(dimmed)).toEqual(["page #cccccc 4.5", "tip #000000 4.5"]);
  const wide = `<html dir="rtl"><body style="filter: opacity(.2)"><p>near</p><p style="width: 3000px; text-align: left">far</p>`;
  expect(await verdictsOn(wide)).toEqual(["near #cccccc 4.5", "far #cccccc 4.5"]);
});

test("a verdict from pixels is used again only while all that it depends on is the same", async () => {
  const known = new Map();
  const page = (ground) =>
    `<div style="background: ${ground}"><p style="mix-blend-mode: difference; color: #fff">text</p></div>`;
  expect(await verdictsOn(page("#444"), { known })).toEqual(["text #bbbbbb 4.5"]);
  for (const key of known.keys()) known.set(key, { undecided: "remembered" });
  expect(await verdictsOn(page("#444"), { known })).toEqual(["text remembered"]);
  expect(await verdictsOn(page("#555"), { known })).toEqual(["text #aaaaaa 4.5"]);
});

test("APCA gives its published values, and a suggestion is the nearest ink that passes", () => {
  const [grey, white] = [fromBytes(0x88, 0x88, 0x88), fromBytes(255, 255, 255)];
  expect([apca(pairOf(grey, white)), apca(pairOf(white, grey))]).toEqual([63.1, -68.5]);
  expect(nearestPassing(grey, [white, white], 4.5)).toBe("#767676");
  expect(nearestPassing(white, [grey, grey], 7)).toBeUndefined();
  const blue = nearestPassing(fromBytes(0x66, 0xaa, 0xff), [white, white], 4.5);
  expect(ratioOf(blue, "ffffff")).toBeGreaterThanOrEqual(4.5);
  expect(channels(blue)).toEqual(channels(blue).toSorted((a, b) => a - b));
});

test("a suggestion passes on every ground of an element's text, or is left out", async () => {
  const on = (ground, text = "Some words") =>
    `<p style="width: fit-content; color: #fff; background: ${ground}">${text}</p>`;
  const halves = (top, bottom) => on(`linear-gradient(${top} 50%, ${bottom} 50%)`, "one<br>two");
  await tab.page.setContent(
    on("linear-gradient(90deg, #1d4ed8, #7dd3fc)") + halves("#222", "#ccc") + halves("#999", "#fff"),
  );
  const { notes } = await look(tab, { known: new Map(), pictures: { left: 0 } });
  const [across, apart, near] = notes.map(({ details }) => details.suggestion);
  expect([across, apart]).toEqual([null, null]);
  expect(notes[1].message).toContain("no ink passes on all its grounds, from #222222 to #cccccc");
  expect(ratioOf(near, "999999")).toBeGreaterThanOrEqual(4.5);
  expect(ratioOf(near, "999999")).toBeLessThan(4.7);
});

test("text is large by the size of its glyphs, in vertical lines and under font-size-adjust too", async () => {
  const vertical = "writing-mode: vertical-rl; font-size: 30px; scale:";
  const styles = {
    shrunk: "font-size: 30px; font-size-adjust: 0.2",
    grown: "font-size: 16px; font-size-adjust: 1",
    narrowed: `${vertical} 0.5 1`,
    shortened: `${vertical} 1 0.5`,
  };
  const html = Object.entries(styles).map(([name, style]) => `<p style="${style}">${name}</p>`);
  expect((await judgedIn(html.join(""))).map(({ text }) => `${text.content} ${text.limit}`)).toEqual([
    "shrunk 4.5",
    "grown 3",
    "narrowed 4.5",
    "shortened 3",
  ]);
});

test("the alt text of a button whose picture loaded is not judged", async () => {
  await tab.page.route("**/dot.png", (route) =>
    route.fulfill({ body: PNG.sync.write(new PNG({ width: 9, height: 9 })) }),
  );
  expect(await verdictsOn('<p>text</p><input type="image" src="dot.png" alt="Send" width="99">')).toEqual([
    "text #000000 4.5",
  ]);
});

test("the picture of a long text shows the place where it fails", async () => {
  const ground = "linear-gradient(90deg, #000 800px, #eee 800px)";
  await tab.page.setContent(
    `<p style="white-space: pre; color: #fff; background: ${ground}">${"word ".repeat(30)}</p>`,
  );
  const { notes } = await look(tab, { known: new Map(), pictures: { left: 1 } });
  const { data, width } = PNG.sync.read(Buffer.from(notes[0].picture, "base64"));
  expect(Math.min(...data.filter((_, at) => at % (width * 4) === (width - 1) * 4))).toBe(0xee);
});
