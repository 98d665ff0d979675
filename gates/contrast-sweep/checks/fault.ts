import type { Page, Request } from "playwright-core";
import { planting, type Check, type Hit, type Inspection } from "../check.ts";

const READS = new Set(["GET", "HEAD", "OPTIONS"]);
const SHOWS_WITHIN = 1500;

/** A write by its method and path. Ids differ from run to run. */
function nameOf(request: Request): string {
  return `${request.method()} ${new URL(request.url()).pathname.replace(/[^/]*\d[^/]*/g, ":id")}`;
}

const isWrite = (request: Request): boolean => !READS.has(request.method()) && request.resourceType() !== "ping";

/** Runs in the page: each line that it shows, and each field that it calls invalid. */
function linesShown(): string[] {
  const texts = window.pawlKept
    .roots()
    .flatMap((root) => Array.from(root.children, (child) => (child as HTMLElement).innerText ?? ""));
  const invalid = window.pawlKept.all('[aria-invalid="true"], [role=alert]').filter((each) => each.checkVisibility());
  return [...texts.join("\n").split("\n"), ...invalid.map((_, at) => `alert ${at}`)]
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Plays the scene with one write answered by a 500, and says what is amiss unless the screen then shows more. */
async function faultOf(name: string, { replay }: Inspection): Promise<string | undefined> {
  let before: string[] | undefined;
  let asked = false;
  const refuse = (page: Page): Promise<unknown> => {
    page.on("dialog", (dialog) => void ((asked ||= before !== undefined), dialog.dismiss().catch(() => {})));
    return page.route("**", async (route, request) => {
      if (!isWrite(request) || nameOf(request) !== name) return route.fallback();
      before ??= request.isNavigationRequest() ? [] : await page.evaluate(linesShown).catch(() => []);
      return route.fulfill({ status: 500, contentType: "text/plain", body: "Internal Server Error" });
    });
  };
  const tab = await replay(refuse);
  try {
    // A spinner that merely goes away says nothing of the failure, so only something new counts.
    for (const end = Date.now() + SHOWS_WITHIN; Date.now() < end; await tab.settle()) {
      const known = new Set(before);
      if (asked || (before && (await tab.page.evaluate(linesShown)).some((line) => !known.has(line)))) return undefined;
    }
    return before
      ? "was answered with a 500, and the screen showed nothing new"
      : "was not sent when the state was played again, so its failure could not be tried";
  } finally {
    await tab.close();
  }
}

/** Writes whose failure the screen keeps quiet about. */
export const fault: Check = {
  name: "fault",
  sabotage: planting("a write whose failure is swallowed", `await fetch("/pawl-planted", { method: "POST" });`),
  async run(inspection) {
    const hits: Hit[] = [];
    for (const name of new Set(inspection.tab.traffic.requests.filter(isWrite).map(nameOf))) {
      const amiss = await faultOf(name, inspection);
      if (amiss) hits.push({ about: name, message: `${name} ${amiss}` });
    }
    return hits;
  },
};
