import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { PawlError } from "../../src/errors.ts";
import { memoize } from "../../src/groups.ts";
import { byCodePoint } from "../../src/json.ts";
import type { Config } from "./config.ts";
import { serveFolder, startApp, type Server } from "./servers.ts";

/** A page to sweep. Its name is the `file` of its findings, and holds no port and no path of this machine. */
export interface Target {
  name: string;
  url: string;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const CLIMBING_ASSET =
  /["'(=]((?:\.\.\/)+)([^"')\s>?#]*\.(?:css|m?js|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|otf|mp4|webm))\b/gi;

const posix = (path: string): string => path.split(sep).join("/");
const urlPath = (path: string): string => posix(path).split("/").map(encodeURIComponent).join("/");

/** The name of a page at a path of a site. */
export function pageName(path: string): string {
  return path.replace(/^\.?\/+/, "").replace(/^(|[^?#]*\/)(?=$|[?#])/, "$1index.html");
}

function urlTarget(text: string): Target {
  if (!URL.canParse(text)) throw new PawlError("usage", `${text} is not a URL`);
  const { href, host, hostname, pathname, search, hash } = new URL(text);
  return { name: (LOOPBACK.test(hostname) ? "" : `${host}/`) + pageName(pathname + search + hash), url: href };
}

function pagesIn(folder: string): string[] {
  const walk = (within: string): string[] =>
    readdirSync(within, { withFileTypes: true }).flatMap((entry) => {
      if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
      if (entry.isDirectory()) return walk(join(within, entry.name));
      return /\.x?html?$/i.test(entry.name) ? [join(within, entry.name)] : [];
    });
  const pages = walk(folder).toSorted((a, b) => byCodePoint(posix(a), posix(b)));
  if (pages.length === 0) throw new PawlError("nothing-measured", `there is no HTML file in ${folder}`);
  return pages;
}

/** The folder to serve for some pages: as far above their own as their assets lie. */
function folderFor(pages: string[], own: string): string {
  const reached = pages.flatMap((page) =>
    [...readFileSync(page, "latin1").matchAll(CLIMBING_ASSET)].flatMap(([, climb, asset]) =>
      existsSync(resolve(dirname(page), climb! + asset)) ? resolve(dirname(page), climb!) : [],
    ),
  );
  return reached.reduce((highest, folder) => (folder.length < highest.length ? folder : highest), own);
}

/** The pages of a run, and the servers behind them. */
export class Site {
  readonly #config: Config;
  readonly #root: string;
  readonly #servers: Promise<Server>[] = [];
  readonly #serve = memoize((folder: string) => this.#keep(serveFolder(folder, this.#config.spa)));
  #app: Promise<string> | undefined;

  constructor(config: Config, root: string) {
    this.#config = config;
    this.#root = root;
  }

  async #keep(server: Promise<Server>): Promise<string> {
    this.#servers.push(server);
    return (await server).url;
  }

  #folder(): string {
    const folder = resolve(this.#root, this.#config.serve!);
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
    throw new PawlError(
      "nothing-measured",
      `"serve" names ${this.#config.serve}, which is not a folder; build the site first`,
    );
  }

  #appUrl(): Promise<string> | undefined {
    const { serve, command, url, timeout } = this.#config;
    if (serve) return this.#serve(this.#folder());
    if (command) return (this.#app ??= this.#keep(startApp(command, url, this.#root, timeout * 2)));
    return url ? Promise.resolve(url) : undefined;
  }

  async #onDisk(path: string): Promise<Target[]> {
    const isFolder = statSync(path).isDirectory();
    if (!isFolder && !/\.(?:x?html?|svg)$/i.test(path)) throw new PawlError("usage", `${path} is not an HTML file`);
    const pages = isFolder ? pagesIn(path) : [path];
    const folder = folderFor(pages, isFolder ? path : dirname(path));
    const url = await this.#serve(folder);
    const fromRoot = relative(this.#root, path);
    const isOutside = fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot) || dirname(this.#root) === this.#root;
    const named = isOutside ? basename(path) : fromRoot;
    return pages.map((page) => ({
      name: posix(join(named, relative(path, page))),
      url: url + urlPath(relative(folder, page)),
    }));
  }

  async #resolve(page: string, from: string, isOperand: boolean): Promise<Target[]> {
    if (/^https?:/i.test(page)) return [urlTarget(page)];
    const path = page.startsWith("file:") ? fileURLToPath(page) : resolve(from, page);
    const app = isOperand && page !== "/" && existsSync(path) ? undefined : this.#appUrl();
    if (app)
      return [
        { name: pageName(page), url: new URL(page.replace(/^\/+/, "./"), (await app).replace(/\/?$/, "/")).href },
      ];
    if (existsSync(path) && dirname(path) !== path) return this.#onDisk(path);
    const hint = isOperand
      ? "a URL starts with http:// or https://"
      : 'a path of an app needs "serve", "command" or "url"';
    throw new PawlError("usage", `there is no file or folder ${page}; ${hint}`);
  }

  #declared(): string[] {
    const { pages, serve, command, url } = this.#config;
    if (pages) return pages;
    if (serve) return pagesIn(this.#folder()).map((page) => urlPath(relative(this.#folder(), page)));
    if (command ?? url) return ["/"];
    throw new PawlError(
      "usage",
      'nothing to sweep; name a URL, a file or a folder, or set "serve" or "pages" in pawl.json',
    );
  }

  /** The pages that the operands name, or else those of the config. */
  async targets(operands: string[]): Promise<Target[]> {
    const isOperand = operands.length > 0;
    const found = new Map<string, Target>();
    for (const page of isOperand ? operands : this.#declared()) {
      for (const target of await this.#resolve(page, isOperand ? process.cwd() : this.#root, isOperand)) {
        if ((found.get(target.name) ?? target).url !== target.url)
          throw new PawlError(
            "usage",
            `two pages would both be called ${target.name}; sweep them apart, or from a folder above both`,
          );
        found.set(target.name, target);
      }
    }
    return [...found.values()];
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#servers.map(async (server) => (await server).close()));
  }
}
