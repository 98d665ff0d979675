import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import type { Browser, BrowserType } from "playwright-core";
import { messageOf, PawlError } from "../../src/errors.ts";

/** How to start the browser. */
export interface LaunchOptions {
  /** A path, or a program's name on the PATH. `PAWL_CHROMIUM` comes before it. */
  executable?: string | undefined;
  args?: string[];
}

const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

/** Where the browser lies within one of Playwright's downloads, the lighter builds first. */
const DOWNLOADED = [
  "chrome-headless-shell",
  "headless_shell",
  "chrome",
  "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
  "Chromium.app/Contents/MacOS/Chromium",
];

// The address bar's popups cost each context a process of its own. This list replaces Playwright's, so it also
// holds those of its features that call home or would disturb a page.
// oxfmt-ignore
const UNWANTED = [
  "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled", "OptimizationHints", "NetworkTimeServiceQuerying",
  "PreconnectToSearch", "MediaRouter", "LensOverlay", "Translate", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
  "PaintHolding", "DestroyProfileOnBrowserClose", "ThirdPartyStoragePartitioning",
  "AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect",
];

const HOW_TO_GET =
  "install one with `apt-get install chromium` or `npx playwright-core install chromium`, " +
  'or give its path in PAWL_CHROMIUM or the setting "chromium"';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function programIn(folders: string[], names: string[]): string | undefined {
  const ending = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + ending))).find(isProgram);
}

function foldersIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(folder).filter((name) => name.startsWith("chrom"));
  return names.toSorted((a, b) => b.localeCompare(a, "en", { numeric: true })).map((name) => join(folder, name));
}

function playwrightCache(env: NodeJS.ProcessEnv): string {
  if (env.PLAYWRIGHT_BROWSERS_PATH) return env.PLAYWRIGHT_BROWSERS_PATH;
  const caches: Record<string, string | undefined> = {
    darwin: join(homedir(), "Library", "Caches"),
    win32: env.LOCALAPPDATA,
  };
  return join(caches[process.platform] ?? (env.XDG_CACHE_HOME || join(homedir(), ".cache")), "ms-playwright");
}

/** Chrome's installers for macOS and Windows leave the PATH alone. */
function installedChrome({ PROGRAMFILES }: NodeJS.ProcessEnv): string | undefined {
  if (PROGRAMFILES) return programIn([join(PROGRAMFILES, "Google", "Chrome", "Application")], ["chrome"]);
  return programIn(["/Applications/Google Chrome.app/Contents/MacOS"], ["Google Chrome"]);
}

/** The path of a Chromium: the one that is named, else one on the PATH, else the newest in Playwright's cache. */
export function findChromium(executable?: string, env: NodeJS.ProcessEnv = process.env): string {
  const path = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const named = env.PAWL_CHROMIUM || executable;
  const found = named
    ? ([resolve(named)].find(isProgram) ?? programIn(path, [named]))
    : (programIn(path, NAMES) ??
      programIn(foldersIn(playwrightCache(env)).flatMap(foldersIn), DOWNLOADED) ??
      installedChrome(env));
  if (found) return found;
  throw new PawlError("measurement", `found no Chromium${named ? ` at ${named}` : ""}; ${HOW_TO_GET}`);
}

/** Playwright, loaded when it is needed. `import` would first scan all of its bundle for exports. */
export function playwright(): { chromium: BrowserType } {
  return createRequire(import.meta.url)("playwright-core");
}

/** Starts a headless Chromium that makes no request of its own. Its sandbox is on except as root, where it cannot be. */
export async function launchChromium({ executable, args = [] }: LaunchOptions = {}): Promise<Browser> {
  const executablePath = findChromium(executable);
  try {
    return await playwright().chromium.launch({
      executablePath,
      // Playwright's own handlers would end the process before the app has stopped, or not at all.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      chromiumSandbox: process.getuid?.() !== 0,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-pings",
        `--disable-features=${UNWANTED.join()}`,
        ...args,
      ],
    });
  } catch (error) {
    const cause = /sandbox/i.test(messageOf(error).replaceAll("--no-sandbox", ""))
      ? "its sandbox is not available to this user; allow user namespaces, or install Debian's chromium-sandbox"
      : messageOf(error).split("\n")[0];
    throw new PawlError("measurement", `cannot start ${executablePath}: ${cause}`);
  }
}
