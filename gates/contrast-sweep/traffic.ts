import { setTimeout as sleep } from "node:timers/promises";
import type { Page, Request, Response } from "playwright-core";

/** A style sheet or a frame that did not load. */
export interface Unloaded {
  kind: "stylesheet" | "frame";
  url: string;
  cause: string;
}

const PAINTED = new Set(["stylesheet", "font", "image", "script", "document"]);

// A request for data may be a long poll, so it is waited for only briefly, and a stream only until it starts.
const PATIENCE = { data: 1500, paint: 10_000 };

/** What a page asked for since it was last loaded, and what came of it. */
export class Traffic {
  unloaded: Unloaded[] = [];
  errors: Error[] = [];
  requests: Request[] = [];
  /** The status with which the page's own document last answered. */
  status = 200;
  /** The server asked to be told the colour scheme. */
  hintsScheme = false;
  #drawings: Response[] = [];
  readonly #pending = new Map<Request, number>();

  constructor(page: Page) {
    const isMain = (request: Request): boolean => request.isNavigationRequest() && request.frame() === page.mainFrame();
    const fail = (request: Request, cause: string): void => {
      const isFrame = request.isNavigationRequest() && !isMain(request);
      if (isFrame || request.resourceType() === "stylesheet")
        this.unloaded.push({ kind: isFrame ? "frame" : "stylesheet", url: request.url(), cause });
    };
    page.on("pageerror", (error) => this.errors.push(error));
    page.on("request", (request) => {
      const type = request.resourceType();
      this.requests.push(request);
      if (PAINTED.has(type) || type === "fetch" || type === "xhr")
        this.#pending.set(request, Date.now() + PATIENCE[PAINTED.has(type) ? "paint" : "data"]);
    });
    page.on("response", (response) => {
      const request = response.request();
      const headers = response.headers();
      if (isMain(request)) this.status = response.status();
      this.hintsScheme ||= /prefers-color-scheme/i.test(headers["accept-ch"] ?? "");
      if (response.status() >= 400) fail(request, `HTTP ${response.status()}`);
      else if (response.ok() && request.resourceType() === "stylesheet" && /html/.test(headers["content-type"] ?? ""))
        fail(request, "the answer is HTML");
      if (/stream|multipart|ndjson/.test(headers["content-type"] ?? "") && request.resourceType() !== "font")
        this.#pending.delete(request);
    });
    page.on("requestfinished", (request) => {
      this.#pending.delete(request);
      const response = request.existingResponse();
      if (response?.headers()["content-type"]?.includes("svg")) this.#drawings.push(response);
    });
    page.on("requestfailed", (request) => {
      this.#pending.delete(request);
      const cause = request.failure()?.errorText ?? "it failed";
      if (cause !== "net::ERR_ABORTED") fail(request, cause);
    });
  }

  reset(): void {
    [this.unloaded, this.errors, this.requests, this.status] = [[], [], [], 200];
    this.#drawings = [];
    this.#pending.clear();
  }

  /** Whether an SVG picture that was loaded may depend on the colour scheme. */
  async drawingsReadScheme(): Promise<boolean> {
    const sources = this.#drawings.map((response) => response.text().catch(() => "prefers-color-scheme"));
    return (await Promise.all(sources)).some((source) => /color-scheme/i.test(source));
  }

  /** Waits for the requests that are under way now, and for no later one. It tells whether there were any. */
  async arrive(): Promise<boolean> {
    const awaited = [...this.#pending].filter(([, until]) => until > Date.now());
    while (awaited.some(([request, until]) => this.#pending.has(request) && until > Date.now())) await sleep(10);
    return awaited.length > 0;
  }
}
