import { hash } from "node:crypto";
import { memoize } from "../../src/groups.ts";
import { fromBytes, hex, over, pairOf, parseColour, type Pair } from "./colour.ts";
import { MARKS } from "./page/marks.ts";
import { isOnTop, sceneryOf, type Box, type Scenery, type Stage } from "./paint/boxes.ts";
import { composite, type Ground } from "./paint/composite.ts";
import type { Exemption } from "./paint/exempt.ts";
import { Painters, type Painter } from "./paint/painters.ts";
import { contains, heightOf, inset, widthOf } from "./paint/rect.ts";
import { closest, elementOf, type Sheet, type TreeNode } from "./paint/snapshot.ts";
import type { Style } from "./paint/style.ts";
import { textsOf, type Text } from "./paint/texts.ts";
import { Camera } from "./pixels/camera.ts";
import { judgeByPixels, type Setting, type Verdict } from "./pixels/pixels.ts";
import type { Remote } from "./remote.ts";

/** How to judge a page that is at rest. */
export interface SurveyOptions {
  level: "AA" | "AAA";
  canvas: string;
  /** When to give up on pixels, as `Date.now` counts. */
  deadline: number;
  /** Verdicts from the pixels of this page's other scenes, by what they depend on. */
  known: Map<string, Verdict>;
  /** Sends every text to pixels. */
  pixelsOnly?: boolean | undefined;
}

/** A text with its verdict. */
export interface Judged {
  text: Text;
  verdict: Exclude<Verdict, "hidden">;
  by: "styles" | "pixels";
}

/** All that one state of a page shows. */
export interface Survey {
  scenery: Scenery;
  camera: Camera;
  judged: Judged[];
  skipped: Exemption[];
  /** Frames that another process draws, and elements with text that is in no snapshot. */
  unreached: TreeNode[];
  /** Differs whenever a colour does. */
  palette: string;
}

const LIVE = new Set(["canvas", "video", "iframe", "embed", "object"]);

const STILL = /\.jpe?g(?:$|\?)|^data:image\/(?:svg|jpeg)/i;

const digestOf = memoize((style: Style) => hash("sha1", JSON.stringify(style.css), "base64"));

/** Every box that may bear on a text's pixels. */
function boxesAt(text: Text, { painters, stage }: Ground): Box[] {
  const boxes = new Set(text.regions.flatMap((regions) => painters.touching(regions).map(([{ box }]) => box)));
  for (let box: Box | undefined = text.box; box; box = box.parent) boxes.add(box);
  return stage.backdrop ? [...boxes, stage.backdrop] : [...boxes];
}

/** What a text's pixels depend on, unless a script may draw them. */
function signatureOf(text: Text, boxes: Box[], canvas: string): string | undefined {
  if (text.box.frame || boxes.some((box) => LIVE.has(box.node.name) || isOnTop(box))) return undefined;
  const looks = boxes.map(({ style, rect, node }) => [digestOf(style), rect, node.source, node.attributes]);
  const where = text.regions.map(([first]) => first!.rect);
  return hash(
    "sha1",
    JSON.stringify([canvas, text.content, text.pseudo, text.inks, text.limit, where, looks]),
    "base64",
  );
}

function mayMove({ node, style, hasPicture }: Box): boolean {
  const sources = [
    ...(style.css["background-image"].match(/(?<=url\(")[^"]*/g) ?? []),
    ...(node.source ? [node.source] : []),
  ];
  return LIVE.has(node.name) || hasPicture || sources.some((source) => !STILL.test(source));
}

/** The boxes that stay put as the page scrolls, without those that fill the screen and so cannot be left. */
function bannersOf({ boxes, screen }: Stage): Box[] {
  const stays = ({ place, style }: Box): boolean => place.space === screen || style.css.position === "sticky";
  return boxes.filter((box) => box.style.paints && !box.isGone && stays(box) && !contains(box.rect, screen.port));
}

function settingOf({ box, regions }: Text, around: Box[], banners: Box[], { screen }: Stage): Setting {
  const scrolls = regions[0]![0]!.space !== screen && !box.frame;
  const above = banners.filter(({ layer }) => scrolls && layer > box.layer);
  const { left, top } = screen.port;
  const isOver = (other: Box): boolean =>
    other.layer > box.layer &&
    regions.every(([line]) => line!.space === other.place.space && contains(other.rect, line!.rect));
  return {
    mayMove: box.frame !== undefined || around.some(mayMove),
    overlays: above.map(({ rect }) => inset(rect, [-top, left, top, -left])),
    glass: around.filter(isOver).map(({ style }) => style.css["backdrop-filter"]),
  };
}

/** Whether nothing is known that could hide a text. If its pixels do not show it then, they are not to be trusted. */
function mustShow({ kind, node, box, regions, size }: Text, { painters }: Ground): boolean {
  if (kind !== "run" || box.hasEffect || box.isWarped || box.frame || box.sunkIn || box.opacity < 0.1 || size < 8)
    return false;
  const isOwn = (painter: Painter): boolean => closest(node, (each) => each === painter.node) !== undefined;
  return regions.some((line) => {
    const { rect, space } = line[0]!;
    const isReached =
      line.length === 2 && rect.left >= 0 && rect.right <= space.port.right && heightOf(rect) > size / 2;
    return (
      isReached &&
      widthOf(rect) > size &&
      painters.touching(line).every(([painter]) => isOwn(painter) && painter.box.style.css["outline-style"] === "none")
    );
  });
}

async function byPixels(
  texts: Text[],
  ground: Ground,
  camera: Camera,
  options: SurveyOptions,
): Promise<Map<Text, Verdict>> {
  const { known, canvas, deadline } = options;
  const around = new Map(texts.map((text) => [text, boxesAt(text, ground)]));
  const signatures = new Map(texts.map((text) => [text, signatureOf(text, around.get(text)!, canvas)]));
  const fresh = texts.filter((text) => !known.has(signatures.get(text)!));
  const banners = fresh.length > 0 ? bannersOf(ground.stage) : [];
  const settings = new Map(fresh.map((text) => [text, settingOf(text, around.get(text)!, banners, ground.stage)]));
  const verdicts = await judgeByPixels(settings, camera, deadline);
  for (const [text, verdict] of verdicts) {
    if (verdict === "hidden" && !options.pixelsOnly && mustShow(text, ground))
      verdicts.set(text, { undecided: "no pixel of it was captured" });
  }
  for (const [text, signature] of signatures) {
    if (!verdicts.has(text)) verdicts.set(text, known.get(signature!)!);
    else if (signature) known.set(signature, verdicts.get(text)!);
  }
  return verdicts;
}

/** Selected or highlighted text, where the page gives that colours. */
function highlighted({ text, verdict, by }: Judged): Judged[] {
  const marked = text.kind === "run" && text.pseudo === "" && elementOf(text.node).attributes[MARKS.highlights];
  if (!marked || !("ratio" in verdict)) return [];
  return (JSON.parse(marked) as [string, string, string][]).flatMap(([pseudo, colour, background]) => {
    const [ink, fill] = [parseColour(colour), parseColour(background)];
    if (!ink || !fill || (fill.alpha === 0 && colour === text.css.color)) return [];
    const ground = over(fill, verdict.ground);
    return [{ text: { ...text, pseudo }, verdict: pairOf(over(ink, ground), ground), by }];
  });
}

function isUnreached({ node, isGone }: Box): boolean {
  const holdsText = MARKS.unreached in node.attributes || (/^i?frame$/.test(node.name) && !node.hasDocument);
  return holdsText && !isGone && !closest(node, ({ attributes }) => MARKS.ignored in attributes);
}

/** Text in the colour of its ground is a failure, unless the page says that it is hidden on purpose. */
function isConcealed({ node }: Text, verdict: Pair | { undecided: string }): boolean {
  if (!("ratio" in verdict) || verdict.ratio > 1) return false;
  return closest(node, ({ attributes }) => attributes["aria-hidden"] === "true") !== undefined;
}

function paletteOf({ stages }: Scenery, judged: Judged[], canvas: string): string {
  const fills = new Set(stages.flatMap(({ boxes }) => boxes.map(({ style }) => style)));
  const colours = [...fills].map(({ css }) => css["background-color"] + css["background-image"] + css.filter);
  const pairs = new Set(judged.map(({ verdict }) => verdict));
  const inks = [...pairs].map((pair) => ("ratio" in pair ? hex(pair.ink) + hex(pair.ground) : ""));
  return hash("sha1", [...new Set([canvas, ...colours, ...inks])].toSorted().join());
}

/** Judges every text of a page that is held still: by one snapshot where that is enough, else by pixels. */
export async function survey(sheets: Sheet[], remote: Remote, options: SurveyOptions): Promise<Survey> {
  const scenery = sceneryOf(sheets);
  const stage = scenery.stages[0]!;
  const canvas = [parseColour(options.canvas) ?? fromBytes(255, 255, 255)];
  const ground = { stage, painters: new Painters(stage, scenery), canvas };
  const camera = new Camera(remote, stage.sheet.viewport);
  const found = await textsOf(scenery, remote, options.level);
  const skipped = found.filter((each) => typeof each === "string");
  const texts = found.filter((each) => typeof each === "object");
  const pairs = texts.map((text) => (options.pixelsOnly ? undefined : composite(text, ground)));
  const verdicts = await byPixels(
    texts.filter((_, at) => !pairs[at]),
    ground,
    camera,
    options,
  );
  const judged: Judged[] = [];
  for (const [at, text] of texts.entries()) {
    const verdict = pairs[at] ?? verdicts.get(text)!;
    if (verdict === "hidden" || isConcealed(text, verdict)) skipped.push("hidden");
    else judged.push({ text, verdict, by: pairs[at] ? "styles" : "pixels" });
  }
  const unreached = scenery.stages.flatMap(({ boxes }) => boxes.filter(isUnreached)).map(({ node }) => node);
  return {
    scenery,
    camera,
    judged: [...judged, ...judged.flatMap(highlighted)],
    skipped,
    unreached,
    get palette() {
      return paletteOf(scenery, judged, options.canvas);
    },
  };
}
