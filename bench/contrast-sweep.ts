// Times contrast-sweep against axe's contrast rule on five real pages: `make bench-contrast PAGES=path`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "../gates/contrast-sweep/chromium.ts";
import { look } from "../gates/contrast-sweep/visit.ts";
import { axeContrast, axeSource, HOSTS, realPages, withPages } from "./contrast-pages.ts";
import { machine, median, own, race, scratchFolder, timed } from "./harness.ts";

const ROUNDS = 3;

/** The peer's whole command. Like ours, it has a tab for each core, up to four. */
function peerScript(urls: string[]): string {
  const args = [
    `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${HOSTS[0]}`,
    "--no-proxy-server",
    "--disable-background-networking",
  ];
  return `const { chromium } = require(${JSON.stringify(own("node_modules/playwright-core"))});
const { source } = require(${JSON.stringify(own("node_modules/axe-core"))});
(async () => {
  const browser = await chromium.launch(${JSON.stringify({ executablePath: findChromium(), args })});
  const queue = ${JSON.stringify(urls)}.flatMap((url) => [[url, "light"], [url, "dark"]]).values();
  await Promise.all(Array.from({ length: Math.min(4, require("node:os").availableParallelism()) }, async () => {
    const page = await browser.newPage();
    for (const [url, colorScheme] of queue) {
      await page.emulateMedia({ colorScheme });
      await page.goto(url);
      await page.evaluate(source);
      console.log(JSON.stringify(await page.evaluate(${axeContrast})));
    }
  }));
  await browser.close();
})();`;
}

void withPages(process.argv[2], async (pages, open) => {
  console.log(
    `${machine()}\n\nJudging a loaded page (median of ${ROUNDS})\n\n| Page | Elements | contrast-sweep | axe | Ratio |\n|---|---|---|---|---|`,
  );
  for (const [name, target] of pages) {
    const tab = await open(target);
    await tab.page.evaluate(axeSource());
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await timed(() => look(tab, { known: new Map(), pictures: { left: 0 } })));
      theirs.push(await timed(() => tab.page.evaluate(axeContrast)));
    }
    const [mine, peer] = [median(ours), median(theirs)];
    console.log(
      `| ${name} | ${await tab.page.locator("*").count()} | ${mine.toFixed(0)} ms | ${peer.toFixed(0)} ms | ${(peer / mine).toFixed(1)}× |`,
    );
    await tab.close();
  }
  const folder = scratchFolder();
  writeFileSync(join(folder, "axe.cjs"), peerScript(pages.map(([, { url }]) => url)));
  const files = realPages(process.argv[2]).map(([, path]) => path);
  const command = [
    process.execPath,
    own("dist/contrast-sweep.cjs"),
    ...files,
    "--root",
    process.argv[2]!,
    "--offline",
    "--json",
  ];
  const contenders = [
    { name: "contrast-sweep", commands: [command], succeeds: [0, 1] },
    { name: "axe-core in Playwright", commands: [[process.execPath, join(folder, "axe.cjs")]], succeeds: [0] },
  ];
  await race("The whole command: five pages in both schemes", contenders, process.cwd(), ROUNDS);
});
