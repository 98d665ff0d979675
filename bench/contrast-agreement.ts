// Compares contrast-sweep with axe, and tier 1 with pixels, on five real pages: `make agreement-contrast PAGES=path`.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hex } from "../gates/contrast-sweep/colour.ts";
import { selectorsIn } from "../gates/contrast-sweep/names.ts";
import { elementOf } from "../gates/contrast-sweep/paint/snapshot.ts";
import type { Judged } from "../gates/contrast-sweep/survey.ts";
import type { Tab } from "../gates/contrast-sweep/tab.ts";
import { look } from "../gates/contrast-sweep/visit.ts";
import { axeContrast, axeSource, withPages } from "./contrast-pages.ts";

// Pixels are slow, so only a page of up to this many texts is judged twice.
const MOST_TWICE = 1500;

const fails = ({ text, verdict }: Judged): boolean => "ratio" in verdict && verdict.ratio < text.limit;
const spelt = ({ verdict, by }: Judged): string =>
  "ratio" in verdict
    ? `${verdict.ratio.toFixed(2)}:1, ${hex(verdict.ink)} on ${hex(verdict.ground)}, by ${by}`
    : verdict.undecided;

/** The index in `selectors` of the element of each text, or -1. */
async function indexesOf(
  tab: Tab,
  { judged, camera }: Awaited<ReturnType<typeof look>>["seen"],
  selectors: string[],
): Promise<number[]> {
  await tab.page.evaluate(
    (all) => void Object.assign(window, { listed: all.map((each) => document.querySelector(each)) }),
    selectors,
  );
  const indexOf = (element: Element): number => (window as { listed?: Element[] }).listed?.indexOf(element) ?? -1;
  return Promise.all(judged.map(({ text }) => camera.remote.call(elementOf(text.node), indexOf)));
}

async function crossCheck(tab: Tab, judged: Judged[], name: string): Promise<string> {
  if (judged.length > MOST_TWICE) return "not run";
  const { seen } = await look(tab, { known: new Map(), pictures: { left: 0 }, pixelsOnly: true });
  const byPixels = new Map(seen.judged.map((each) => [each.text.node.id + each.text.pseudo, each]));
  const modelled = judged.filter(({ by }) => by === "styles");
  const apart = modelled.filter((each) => {
    const other = byPixels.get(each.text.node.id + each.text.pseudo);
    const isSame = other !== undefined && fails(other) === fails(each);
    if (!isSame)
      console.log(`${name}: "${each.text.content.trim()}" is ${spelt(each)}, but ${other ? spelt(other) : "unseen"}`);
    return !isSame;
  });
  return `${modelled.length - apart.length} of ${modelled.length}`;
}

async function compare(name: string, tab: Tab, shots: string): Promise<(string | number)[]> {
  const { seen } = await look(tab, { known: new Map(), pictures: { left: 0 } });
  await tab.page.evaluate(axeSource());
  const { violations, incomplete } = await tab.page.evaluate(axeContrast);
  const indexes = await indexesOf(
    tab,
    seen,
    [...violations, ...incomplete].map(({ selector }) => selector),
  );
  const failed = new Set(indexes.filter((_, at) => fails(seen.judged[at]!)));
  for (const [at, { selector, ratio }] of violations.entries()) {
    if (failed.has(at)) continue;
    const ours = seen.judged[indexes.indexOf(at)];
    const path = join(shots, `${name}-${at}.png`);
    await tab.page
      .locator(selector)
      .screenshot({ path, timeout: 2000 })
      .catch(() => {});
    console.log(
      `${name}: axe gives ${selector} ${ratio}:1; here it is ${ours ? spelt(ours) : "not seen, or exempt"} (${path})`,
    );
  }
  const unlisted = new Map(
    seen.judged
      .filter((each, at) => fails(each) && indexes[at] === -1)
      .map((each) => [elementOf(each.text.node), each]),
  );
  const selectorOf = selectorsIn(seen.scenery.stages.map(({ sheet }) => sheet));
  for (const [element, each] of [...unlisted].slice(0, 8))
    console.log(
      `${name}: axe misses ${selectorOf(element).slice(-60)}${each.text.pseudo} "${each.text.content.trim()}": ${spelt(each)}`,
    );
  const count = (test: (each: Judged) => boolean): number => seen.judged.filter(test).length;
  const confirmed = violations.filter((_, at) => failed.has(at)).length;
  const decided = [...failed].filter((at) => at >= violations.length).length;
  const counts = [
    seen.judged.length,
    count(({ by }) => by === "pixels"),
    count(({ verdict }) => "undecided" in verdict),
  ];
  return [
    name,
    ...counts,
    `${confirmed} of ${violations.length}`,
    `${decided} of ${incomplete.length}`,
    unlisted.size,
    await crossCheck(tab, seen.judged, name),
  ];
}

void withPages(process.argv[2], async (pages, open) => {
  const shots = mkdtempSync(join(tmpdir(), "pawl-contrast-"));
  const rows = [
    "Page | Texts | By pixels | Undecided | axe's violations confirmed | Failures among axe's incomplete | Other failures | Tier 1 as pixels",
    "--- | ".repeat(7) + "---",
  ];
  for (const [name, target] of pages.filter(([each]) => process.argv[3]?.includes(each) ?? true)) {
    const tab = await open(target);
    rows.push((await compare(name, tab, shots)).join(" | "));
    await tab.close();
  }
  console.log(`\n${rows.map((row) => `| ${row} |`).join("\n")}`);
});
