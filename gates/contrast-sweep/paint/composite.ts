import { memoize } from "../../../src/groups.ts";
import { faded, over, pairOf, worstOf, type Colour, type Pair } from "../colour.ts";
import { isOnTop, type Box, type Region, type Stage } from "./boxes.ts";
import { backgroundsOf, CLEAR, coatsOf, type Coat } from "./layers.ts";
import { outlineOf, reachOf, type Painter, type Painters } from "./painters.ts";
import { contains, grow, isEmpty } from "./rect.ts";
import type { Text } from "./texts.ts";

/** What tier 1 needs to know of a page. */
export interface Ground {
  stage: Stage;
  painters: Painters;
  /** The colour of the bare canvas in this scheme. */
  canvas: Coat;
}

/** The coats behind a line from the top down, with the opacity of each group where it closes. */
interface Stack {
  steps: (Coat | number)[];
  /** The box that hides everything beneath it. */
  floor?: Box;
}

const MOST_POSSIBLE = 256;

// A gradient is sampled, so its darkest point may lie a little beyond the samples.
const MARGIN = 1.03;

const isOpaque = (coat: Coat): boolean => coat.every(({ alpha }) => alpha === 1);

/** Whether a box's bounds do not tell if its background is behind a text. `within` are the boxes between them. */
function isBeside({ kind }: Text, within: Box[], { node, style }: Box): boolean {
  const child = within.at(-1);
  if (child?.node.name === "legend" || child?.style.css.display === "table-caption") return true;
  // A cell that spans rows has the first one's background all over.
  if (style.css.display === "table-row" && (child?.node.attributes.rowspan ?? "1") !== "1") return true;
  if (kind === "svg" && /^(?:g|a|t(?:ext|span|extpath))$/.test(node.name)) return true;
  const leavesLine = ({ style: { css } }: Box): boolean => css.display !== "inline" || css.position !== "static";
  return style.css.display === "inline" && node.name !== "svg" && within.some(leavesLine);
}

function stackOf(text: Text, regions: Region[], { stage, canvas }: Ground): Stack | undefined {
  const steps: Stack["steps"] = [];
  const within: Box[] = [];
  for (let box: Box | undefined = text.box; box; within.push(box), box = box.parent) {
    const { style, place } = box;
    if (style.paints && box !== stage.backdrop) {
      const coats = coatsOf(box, regions.find(({ space }) => space === place.space) ?? regions.at(-1)!);
      if (!coats || isBeside(text, within, box)) return undefined;
      steps.push(...coats);
      if (box.opacity === 1 && coats.some(isOpaque)) return { steps, floor: box };
    }
    if (style.opacity < 1) steps.push(style.opacity);
  }
  // What is in the top layer lies on a backdrop, which a snapshot leaves out.
  const coats = isOnTop(within.at(-1)!) ? undefined : canvasCoats(stage);
  return coats && { steps: [...steps, ...coats, canvas] };
}

function canvasCoats({ backdrop, boxes: [root] }: Stage): Coat[] | undefined {
  if (!backdrop) return [];
  const isPlain = root!.opacity === 1 && !root!.hasEffect && !backdrop.style.shadows.some(({ isInset }) => isInset);
  // A picture on the canvas is sized by the root, and is not painted if that has no area.
  if (isEmpty(root!.rect) && backdrop.style.css["background-image"] !== "none") return undefined;
  return isPlain ? backgroundsOf(backdrop.style) : undefined;
}

function isWithin(start: Box | undefined, outer: Box): boolean {
  let box = start;
  while (box && box !== outer) box = box.parent;
  return box !== undefined;
}

/** Whether a painter is sure to leave a line's colours as its ancestors make them. */
function isHarmless([painter, region]: [Painter, Region], text: Text, floor: Box | undefined): boolean {
  const { box, node, rect } = painter;
  if (node === text.node) return true;
  // An ancestor's outline is painted over its content.
  if (node === box.node && isWithin(text.box, box))
    return box.style.css["outline-style"] === "none" || contains(grow(box.rect, -outlineOf(box)[1]), region.rect);
  if (box.isWarped) return false;
  if (box.sunkIn) return isWithin(floor?.parent, box.sunkIn);
  if (floor && box.layer < floor.layer) return true;
  // The line can be scrolled clear of what lies above only a part of its way.
  return region.isSwept && box.layer > text.box.layer && !(contains(rect, region.rect) && !painter.hole);
}

/** Whether a painter lies solid over a part of a line, and leaves the rest as it is. */
function hidesPart([{ box, node, rect }, region]: [Painter, Region], text: Text): boolean {
  const { background, css } = box.style;
  const isSolid = background?.alpha === 1 && css["background-clip"] === "border-box" && box.opacity === 1;
  const isPlain = node === box.node && !box.hasEffect && !box.isWarped && reachOf(box) === 0;
  return isSolid && isPlain && box.layer > text.box.layer && !box.sunkIn && !contains(rect, region.rect);
}

function mix(ink: Colour, steps: Stack["steps"]): Pair[] | undefined {
  let possible: [Colour, Colour][] = [[ink, CLEAR]];
  for (const step of steps) {
    possible = possible.flatMap(([top, ground]): [Colour, Colour][] => {
      if (typeof step === "number") return [[faded(top, step), faded(ground, step)]];
      return ground.alpha === 1 ? [[top, ground]] : step.map((under) => [over(top, under), over(ground, under)]);
    });
    if (possible.length > MOST_POSSIBLE) return undefined;
  }
  return possible.map(([top, ground]) => pairOf(top, ground)).toSorted((a, b) => a.ratio - b.ratio);
}

// Most texts lie on one opaque coat, and a page has few of those.
const mixedOn = memoize((coat: Coat) => memoize((ink: Colour) => mix(ink, [coat])));

/** Every pair that an ink may make with a stack, the worst first. */
function pairsOf(ink: Colour, { steps }: Stack): Pair[] | undefined {
  const [top] = steps;
  return typeof top === "object" && isOpaque(top) && steps.every(Array.isArray) ? mixedOn(top)(ink) : mix(ink, steps);
}

/**
 * Tier 1: the worst pair that a text may have, if all that are possible agree. A failure must have one ratio,
 * since the baseline records it. Anything else is left to pixels.
 */
export function composite(text: Text, ground: Ground): Pair | undefined {
  const { box, inks } = text;
  if (text.needsPixels || box.hasEffect || box.isWarped || box.sunkIn || box.frame) return undefined;
  const possible: Pair[] = [];
  for (const regions of text.regions) {
    const stack = stackOf(text, regions, ground);
    const pairs = stack && pairsOf(inks[0]!.colour, stack);
    if (!pairs || (pairs[0]!.ratio !== pairs.at(-1)!.ratio && pairs[0]!.ratio < text.limit * MARGIN)) return undefined;
    const passes = pairs[0]!.ratio >= text.limit;
    const isModelled = (met: [Painter, Region]): boolean =>
      isHarmless(met, text, stack.floor) || (passes && hidesPart(met, text));
    if (!ground.painters.touching(regions).every(isModelled)) return undefined;
    possible.push(...pairs);
  }
  return worstOf(possible);
}
