import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Browser, BrowserContext, CDPSession, Frame, Page } from "playwright-core";
import { messageOf, PawlError } from "../../src/errors.ts";
import { launchChromium, playwright } from "./chromium.ts";
import type { Config, Scheme, Theme } from "./config.ts";
import { noteInterests, prelude } from "./page/prelude.ts";
import { settle, tour } from "./page/settle.ts";
import type { Stop } from "./plan.ts";
import type { Target } from "./site.ts";
import { Traffic } from "./traffic.ts";

/** What all the tabs of a run share. */
export interface Run {
  browser: Browser;
  config: Config;
  /** Every declared page, also those of other shards. */
  targets: Target[];
  /** The only hosts that may be reached, if the run is offline. */
  hosts: string[] | undefined;
  isRemote: boolean;
  login: ((page: Page) => unknown) | undefined;
  redact(text: string): string;
}

const QUIET_WITHIN = 1500;
const FRAME_PATIENCE = 20_000;
const MOST_WAITS = 3;

/** Starts a browser, or joins one. Frames of other sites stay in the page's process, so one snapshot holds them. */
export async function openBrowser(
  executable: string | undefined,
  hosts: string[] | undefined,
  connect?: string,
): Promise<Browser> {
  const rules = hosts?.map((host) => `, EXCLUDE ${host.replace(/[[\]]/g, "")}`).join("");
  const offline = hosts ? [`--host-resolver-rules=MAP * ~NOTFOUND${rules}`, "--no-proxy-server"] : [];
  const args = ["--disable-site-isolation-trials", "--disable-lcd-text", ...offline];
  if (!connect) return launchChromium({ executable, args });
  const headers = { "x-playwright-launch-options": JSON.stringify({ args }) };
  return attempt("--connect", () =>
    playwright().chromium.connect(connect, { exposeNetwork: "<loopback>", headers, timeout: 30_000 }),
  );
}

/** Runs something whose failure means that nothing was measured. */
export async function attempt<T>(what: string, run: () => T | Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof PawlError) throw error;
    const lines = stripVTControlCharacters(messageOf(error)).split("\n");
    const awaited = lines.find((line) => line.includes("waiting for"))?.replace(/^\W+/, " It was ") ?? "";
    throw new PawlError("nothing-measured", `${what} failed: ${lines[0]}${awaited}`);
  }
}

/** What stays the same of an address when a server only tidies it. */
function essenceOf(url: string, withRoute: boolean): string {
  const { host, pathname, hash } = new URL(url);
  const path = pathname.replace(/(?:\/index)?(?:\.html?)?\/?$/, "");
  return host.replace(/^www\./, "") + path + (withRoute && /^#!?\/./.test(hash) ? hash.split("?")[0] : "");
}

function applyTheme({ attributes = {}, class: names = "" }: Theme): void {
  for (const [name, value] of Object.entries(attributes)) document.documentElement.setAttribute(name, value);
  document.documentElement.classList.add(...names.split(/\s+/).filter(Boolean));
}

async function prepare(
  context: BrowserContext,
  { config, hosts, isRemote }: Run,
  { theme, target }: Stop,
): Promise<void> {
  context.setDefaultTimeout(config.timeout * 1000);
  // One script, since Playwright promises no order among several.
  await context.addInitScript(`(${String(prelude)})(); (${String(noteInterests)})()`);
  const { storage, cookies = {} } = theme ? config.themes[theme]! : ({} as Theme);
  if (storage)
    await context.addInitScript((items) => location.origin !== "null" && Object.assign(localStorage, items), storage);
  if (theme)
    await context.addCookies(
      Object.entries(cookies).map(([name, value]) => ({ name, value, url: new URL(target.url).origin })),
    );
  if (!hosts || !isRemote) return;
  // A Playwright server may refuse the flags that keep a browser offline.
  const isForeign = ({ hostname }: URL): boolean => !hosts.includes(hostname);
  await context.route(isForeign, (route) => route.abort("namenotresolved"));
  await context.routeWebSocket(isForeign, (socket) => socket.close());
}

/** A browser context with one page, logged in once. */
export class Tab {
  readonly run: Run;
  readonly page: Page;
  readonly cdp: CDPSession;
  readonly traffic: Traffic;

  private constructor(run: Run, page: Page, cdp: CDPSession) {
    this.run = run;
    this.page = page;
    this.cdp = cdp;
    this.traffic = new Traffic(page);
  }

  static async open(run: Run, stop: Stop, colorScheme: Scheme): Promise<Tab> {
    const [width, height] = stop.viewport.split("x").map(Number) as [number, number];
    const context = await run.browser.newContext({
      viewport: { width, height },
      colorScheme,
      locale: run.config.locale ?? "en-US",
      baseURL: new URL(stop.target.url).origin,
      acceptDownloads: false,
      ...(run.isRemote && run.hosts && { serviceWorkers: "block" }),
    });
    await prepare(context, run, stop);
    const page = await context.newPage();
    const tab = new Tab(run, page, await context.newCDPSession(page));
    if (run.login) {
      await attempt("the login", () => run.login!(page));
      await tab.traffic.arrive();
    }
    return tab;
  }

  /** Runs something in every frame. A frame that goes away or never answers gives nothing. */
  async inFrames<T>(run: (frame: Frame) => Promise<T>): Promise<T[]> {
    const [main, ...others] = [
      ...new Set([this.page.mainFrame(), ...this.page.frames().filter((frame) => frame.url() !== "")]),
    ];
    const results = await Promise.all([
      run(main!).then((result) => [result]),
      ...others.map((frame) =>
        Promise.race([
          run(frame).then(
            (result) => [result],
            () => [],
          ),
          sleep(FRAME_PATIENCE, [], { ref: false }),
        ]),
      ),
    ]);
    return results.flat() as T[];
  }

  /** Waits until the page is at rest. It never waits for an idle network. */
  async settle(): Promise<void> {
    for (let round = 0; round < MOST_WAITS; round++) {
      const address = this.page.url();
      try {
        await this.inFrames((frame) => frame.evaluate(settle, round === 0 ? QUIET_WITHIN : QUIET_WITHIN / 5));
      } catch (error) {
        // A script that sends the browser elsewhere ends what was running in the page.
        await this.page.waitForURL((url) => url.href !== address, { timeout: 2000 }).catch(() => Promise.reject(error));
        continue;
      }
      if (!(await this.traffic.arrive())) return;
    }
  }

  async #checkArrival({ url, name }: Target): Promise<void> {
    const refuse = (why: string): never => {
      throw new PawlError("nothing-measured", `${name} ${why}`);
    };
    if (this.traffic.status >= 400) refuse(`answered with HTTP ${this.traffic.status}`);
    const here = this.page.url();
    const isAt = (other: string): boolean => essenceOf(here, /#!?\//.test(url)) === essenceOf(other, /#!?\//.test(url));
    if (isAt(url)) return;
    const { origin, pathname, hash } = new URL(here);
    const where = (origin === new URL(url).origin ? "" : origin) + pathname + hash;
    if (!this.run.targets.some((target) => isAt(target.url)))
      refuse(`redirected to ${where}, which is not one of the pages to sweep`);
    if (this.run.login && (await this.page.locator("input[type=password]:visible").count()) > 0)
      refuse(`redirected to ${where}, which asks for a password, so the login did not hold`);
  }

  async #load(target: Target, query: Record<string, string> = {}): Promise<void> {
    const { page, traffic } = this;
    const { ready } = this.run.config;
    const url = new URL(target.url);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    if (url.hash) await page.goto("about:blank");
    traffic.reset();
    await attempt(`loading ${target.name}`, () =>
      page.goto(url.href).catch((error) => traffic.status >= 400 || Promise.reject(error)),
    );
    if (ready && traffic.status < 400) {
      const waiting = attempt(`waiting for "ready" on ${target.name}`, () =>
        page.locator(ready).filter({ visible: true }).first().waitFor(),
      );
      await waiting.catch((error) => this.#checkArrival(target).then(() => Promise.reject(error)));
    }
    if (traffic.status < 400) await this.settle();
    await this.#checkArrival(target);
    if (await page.evaluate(tour)) await this.settle();
  }

  /** Loads a page afresh, switches its theme and plays its scene. */
  async show({ target, theme: themeName, scene }: Stop): Promise<void> {
    const { page } = this;
    const { themes, planted } = this.run.config;
    const theme = themeName ? themes[themeName]! : undefined;
    const step = async (what: string, run: () => unknown): Promise<void> => {
      await attempt(`${what} on ${target.name}`, run);
      await this.settle();
      if (this.traffic.status >= 400) await this.#checkArrival(target);
    };
    await this.#load(target, theme?.query);
    if (theme) {
      await page.evaluate(applyTheme, theme);
      await step(`the switch to the theme "${themeName}"`, () => theme.click && page.locator(theme.click).click());
    }
    if (scene) await step(`the scene "${scene.name}"`, () => scene.run(page));
    if (planted) await step("planting a fault", () => page.evaluate(planted.script));
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}
