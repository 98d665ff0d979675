import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type Axe from "axe-core";
import type { Browser } from "playwright-core";
import { schema } from "../gates/contrast-sweep/config.ts";
import { Site, type Target } from "../gates/contrast-sweep/site.ts";
import { openBrowser, Tab } from "../gates/contrast-sweep/tab.ts";
import { own } from "./harness.ts";

const PAGES = {
  "admin-lte": "admin-lte/index3.html",
  tabler: "tabler/dist/index.html",
  agency: "startbootstrap-agency/dist/index.html",
  python: "python3.11-doc/usr/share/doc/python3.11/html/library/stdtypes.html",
  node: "nodejs-doc/usr/share/doc/nodejs/api/fs.html",
};

/** The only hosts that a page may reach. */
export const HOSTS = ["127.0.0.1"];

/** The five real pages, by name. */
export function realPages(folder: string | undefined): [string, string][] {
  const pages = Object.entries(PAGES).map(([name, path]): [string, string] => [name, resolve(folder ?? "", path)]);
  const missing = pages.find(([, path]) => !existsSync(path));
  if (missing) throw new Error(`${missing[1]} is missing; docs/contrast-sweep.md says how to unpack the pages`);
  return pages;
}

/** Serves the real pages, and gives a way to open each in a tab that is at rest. */
export async function withPages(
  folder: string | undefined,
  use: (pages: [string, Target][], open: (target: Target) => Promise<Tab>, browser: Browser) => Promise<void>,
): Promise<void> {
  const config = schema.parse({});
  const site = new Site(config, join(folder ?? "", "."));
  const pages: [string, Target][] = [];
  for (const [name, path] of realPages(folder)) pages.push([name, (await site.targets([path]))[0]!]);
  const browser = await openBrowser(undefined, HOSTS);
  const open = async (target: Target): Promise<Tab> => {
    const stop = { target, viewport: "1280x720", schemes: [] };
    const run = { browser, config, targets: [target], hosts: HOSTS, isRemote: false, login: undefined, redact: String };
    const tab = await Tab.open(run, stop, "light");
    await tab.show(stop);
    return tab;
  };
  await use(pages, open, browser).finally(() => Promise.all([browser.close(), site.close()]));
}

/** Runs in the page: axe's contrast rule. It lists in full only what fails or is open, which is its fastest way. */
export async function axeContrast(): Promise<
  Record<"violations" | "incomplete", { selector: string; ratio: number }[]>
> {
  const { axe } = window as unknown as { axe: typeof Axe };
  const results = await axe.run({
    runOnly: ["color-contrast"],
    resultTypes: ["violations", "incomplete"],
    preload: false,
  });
  const listed = (found: Axe.Result[]) =>
    found.flatMap(({ nodes }) =>
      nodes.map(({ target, any }) => ({ selector: String(target), ratio: Number(any[0]?.data?.contrastRatio) })),
    );
  return { violations: listed(results.violations), incomplete: listed(results.incomplete) };
}

/** axe-core as a script for a page. */
export function axeSource(): string {
  return readFileSync(own("node_modules/axe-core/axe.js"), "utf8");
}
