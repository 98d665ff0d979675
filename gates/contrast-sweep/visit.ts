import { setTimeout as sleep } from "node:timers/promises";
import { PawlError } from "../../src/errors.ts";
import { groupBy } from "../../src/groups.ts";
import type { Inspection } from "./check.ts";
import { CHECKS } from "./checks.ts";
import type { Scheme } from "./config.ts";
import { addressOf, Notary, stylesheetNote, type Note } from "./findings.ts";
import { markDeclared, markHighlights, MARKS, markUnreached, markUnseen } from "./page/marks.ts";
import { admit, hold, release } from "./page/settle.ts";
import { readSurroundings, setAmong, type Surroundings } from "./page/surroundings.ts";
import { exemptionsIn } from "./paint/exempt.ts";
import { grow } from "./paint/rect.ts";
import { closest, takeSnapshot, type Sheet } from "./paint/snapshot.ts";
import { RARE } from "./paint/style.ts";
import type { Stop } from "./plan.ts";
import { piecesIn } from "./pixels/pixels.ts";
import { Remote } from "./remote.ts";
import { survey, type Survey, type SurveyOptions } from "./survey.ts";
import { Tab } from "./tab.ts";
import type { Unloaded } from "./traffic.ts";

/** What one state of one page showed. */
export interface Sight {
  notes: Note[];
  /** Texts and marks by how they were judged, or why they were not. */
  counts: Record<string, number>;
  /** What offline kept from loading, and frames that failed. */
  unloaded: Unloaded[];
  /** The selectors of the status marks that are on the page. */
  marks: string[];
  palette: string;
  /** Another colour scheme may change it. */
  followsScheme: boolean;
}

/** What a visit shares with the others of its run. */
export interface VisitOptions extends Pick<SurveyOptions, "known" | "pixelsOnly"> {
  /** How many more findings may get a picture. */
  pictures: { left: number };
}

const CROP = { width: 360, height: 96, margin: 8 };
const SPLASH = { waits: 2, ms: 1000 };
const MOST_PICTURES_EACH = 24;

async function illustrate(
  notes: Note[],
  { camera }: Survey,
  pictures: VisitOptions["pictures"],
  redact: (text: string) => string,
): Promise<void> {
  const alike = groupBy(
    notes.filter(({ source }) => source),
    ({ subject, value }) => subject + value,
  );
  for (const [note] of [...alike.values()].slice(0, MOST_PICTURES_EACH)) {
    const { text, piece } = note!.source!;
    // A picture cannot be redacted.
    if (redact(text.content) !== text.content || text.content === "(value)" || pictures.left-- <= 0) continue;
    const locate = async () => {
      const lines = await camera.remote.rects(text.node);
      return piece === undefined ? lines[0] : piecesIn(text, lines)[piece];
    };
    await camera.reveal(text, locate, 0.5);
    const rect = await locate();
    const cut = rect && {
      ...rect,
      right: Math.min(rect.right, rect.left + CROP.width),
      bottom: Math.min(rect.bottom, rect.top + CROP.height),
    };
    note!.picture = cut && (await camera.png(camera.frame(grow(cut, CROP.margin))));
  }
}

/** Holds a page still, marks it, and takes its snapshot. */
async function freeze(
  tab: Tab,
  remote: Remote,
): Promise<{ sheets: Sheet[]; frames: (Surroundings & { marks: string[] })[] }> {
  const { ignore, marks } = tab.run.config;
  const unloaded = tab.traffic.unloaded.map(({ url }) => url);
  const frames = await tab.inFrames(async (frame) => {
    await frame.evaluate(hold);
    const found = await frame.evaluate(readSurroundings, { rare: RARE, unloaded });
    const [matched] = await Promise.all([
      frame.evaluate(markDeclared, { names: MARKS, ignore, marks }),
      frame.evaluate(markUnseen, { names: MARKS, unseen: found.unseen }),
      frame.evaluate(markUnreached, { names: MARKS, unseen: found.unseen }),
      frame.evaluate(markHighlights, MARKS.highlights),
    ]);
    return { ...found, marks: matched };
  });
  const sheets = await takeSnapshot(tab.cdp, setAmong(Object.keys(RARE), frames));
  // No script saw the closed roots that the parser attached, so a page that has some is read again.
  const closed = sheets.flatMap(({ nodes }) =>
    nodes.filter(({ shadow, name }) => shadow === "closed" && !name.startsWith("::")),
  );
  const news = await Promise.all(closed.map((node) => remote.call(node, admit)));
  if (!news.includes(true)) return { sheets, frames };
  await tab.inFrames((frame) => frame.evaluate(release));
  await tab.settle();
  return freeze(tab, remote);
}

/** Judges the texts of a page that is at rest, while it is held still. */
export async function look(tab: Tab, options: VisitOptions) {
  const { level, timeout } = tab.run.config;
  const remote = new Remote(tab.cdp);
  const { sheets, frames } = await freeze(tab, remote);
  const deadline = Date.now() + timeout * 4000;
  const seen = await survey(sheets, remote, { ...options, level, canvas: frames[0]!.canvas, deadline });
  const notary = new Notary(seen, tab.run.redact);
  const notes = [...notary.ofTexts(seen.judged), ...seen.unreached.map((about) => notary.ofUnreached(about))];
  if (options.pictures.left > 0) await illustrate(notes, seen, options.pictures, tab.run.redact);
  await tab.inFrames((frame) => frame.evaluate(release));
  return { seen, notary, notes, frames };
}

/** A page that is covered as it loads may only be showing a splash screen, so it is given a little longer. */
async function lookPastSplash(tab: Tab, options: VisitOptions): ReturnType<typeof look> {
  for (let waits = 0; ; waits++) {
    const looked = await look(tab, options);
    if (waits === SPLASH.waits || !looked.seen.skipped.includes("covered")) return looked;
    await sleep(SPLASH.ms);
    await tab.settle();
  }
}

function inspectionOf(tab: Tab, seen: Survey, stop: Stop, scheme: Scheme): Inspection {
  const exemptionOf = exemptionsIn(seen.scenery);
  const boxes = seen.scenery.stages.flatMap((stage) => stage.boxes);
  const shown = boxes.filter(
    (box) => !box.isGone && box.style.css.visibility === "visible" && !exemptionOf(box.node, box),
  );
  const replay: Inspection["replay"] = async (before) => {
    const other = await Tab.open(
      { ...tab.run, config: { ...tab.run.config, timeout: Math.min(5, tab.run.config.timeout) } },
      stop,
      scheme,
    );
    await before(other.page);
    // A scene that waits for its write to succeed fails here, and the screen is judged as it is left.
    await other.show(stop).catch((error: unknown) => error instanceof PawlError || Promise.reject(error));
    return other;
  };
  return { tab, page: tab.page, survey: seen, elements: shown.map(({ node }) => node), replay };
}

async function runChecks(tab: Tab, seen: Survey, notary: Notary, stop: Stop, scheme: Scheme): Promise<Note[]> {
  const checks = CHECKS.filter(({ name }) => tab.run.config.checks.includes(name));
  const inspection = checks.length > 0 ? inspectionOf(tab, seen, stop, scheme) : undefined;
  const notes: Note[] = [];
  for (const { name, run } of checks) {
    const hits = (await run(inspection!)).filter(
      ({ about }) => typeof about === "string" || !closest(about, ({ attributes }) => MARKS.ignored in attributes),
    );
    notes.push(...hits.map((hit) => notary.ofHit(name, hit)));
  }
  return notes;
}

function countsOf({ judged, skipped }: Survey): Sight["counts"] {
  const counts: Sight["counts"] = {};
  const kinds = judged.map(({ text, verdict, by }) =>
    "undecided" in verdict ? "undecided" : text.kind === "mark" ? "marks" : by,
  );
  for (const kind of [...kinds, ...skipped]) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

async function mayFollowScheme(
  { traffic }: Tab,
  { scenery, judged }: Survey,
  frames: Surroundings[],
): Promise<boolean> {
  const isDual = scenery.stages.some(({ boxes }) =>
    boxes.some(({ style }) => /light.*dark|dark.*light/.test(style.css["color-scheme"])),
  );
  if (isDual || traffic.hintsScheme || frames.some(({ followsScheme }) => followsScheme)) return true;
  // Only text that went to pixels can lie on a picture.
  return judged.some(({ by }) => by === "pixels") && traffic.drawingsReadScheme();
}

/** Loads one state of a page and judges it. */
export async function visit(tab: Tab, stop: Stop, scheme: Scheme, options: VisitOptions): Promise<Sight> {
  await tab.show(stop);
  const { seen, notary, notes, frames } = await (stop.scene || tab.run.config.planted
    ? look(tab, options)
    : lookPastSplash(tab, options));
  const { hosts } = tab.run;
  const failures = [...new Map(tab.traffic.unloaded.map((each) => [each.url, each])).values()].map((each) => {
    const isBlocked = hosts !== undefined && !hosts.includes(new URL(each.url).hostname);
    return {
      ...each,
      url: tab.run.redact(addressOf(each.url, stop.target.url)),
      cause: isBlocked ? "offline" : each.cause,
    };
  });
  const isFinding = ({ kind, cause }: Unloaded): boolean => kind === "stylesheet" && cause !== "offline";
  const followsScheme = await mayFollowScheme(tab, seen, frames);
  return {
    notes: [
      ...notes.map(({ source: _, ...note }) => note),
      ...failures.filter(isFinding).map(stylesheetNote),
      ...(await runChecks(tab, seen, notary, stop, scheme)),
    ],
    counts: countsOf(seen),
    unloaded: failures.filter((each) => !isFinding(each)),
    marks: frames.flatMap(({ marks }) => marks),
    palette: Object.keys(tab.run.config.themes).length > 0 ? seen.palette : "",
    followsScheme,
  };
}
