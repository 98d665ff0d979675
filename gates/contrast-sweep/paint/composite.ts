import { faded, over, pairOf, type Colour, type Pair } from "../colour.ts";
import type { Box, Region, Stage } from "./boxes.ts";
import { backgroundsOf, CLEAR, coatsOf, type Coat } from "./layers.ts";
import type { Painter, Painters } from "./painters.ts";
import { contains } from "./rect.ts";
import type { Text } from "./texts.ts";

/** What tier 1 needs to know of a page. */
export interface Ground {
  stage: Stage;
  painters: Painters;
  /** The colour of the bare canvas in this scheme. */
  canvas: Colour;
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

/** A table's background leaves out its caption, and a fieldset's half of its legend. */
function isBeside(child: Box | undefined, box: Box): boolean {
  return box.style.paints && (child?.node.name === "legend" || child?.style.css.display === "table-caption");
}

function stackOf(text: Text, regions: Region[], { stage, canvas }: Ground): Stack | undefined {
  const steps: Stack["steps"] = [];
  let child: Box | undefined;
  for (let box: Box | undefined = text.box; box; child = box, box = box.parent) {
    const { style, place } = box;
    if (style.paints && box !== stage.backdrop) {
      const coats = coatsOf(box, regions.find(({ space }) => space === place.space) ?? regions.at(-1)!);
      if (!coats || isBeside(child, box)) return undefined;
      steps.push(...coats);
      if (box.opacity === 1 && coats.some(isOpaque)) return { steps, floor: box };
    }
    if (style.opacity < 1) steps.push(style.opacity);
  }
  const coats = canvasCoats(stage);
  return coats && { steps: [...steps, ...coats, [canvas]] };
}

function canvasCoats({ backdrop, boxes: [root] }: Stage): Coat[] | undefined {
  if (!backdrop) return [];
  const isPlain = root!.opacity === 1 && !root!.hasEffect && !backdrop.style.shadows.some(({ isInset }) => isInset);
  return isPlain && backdrop.style.css.contain === "none" ? backgroundsOf(backdrop.style) : undefined;
}

function isWithin(start: Box | undefined, outer: Box): boolean {
  let box = start;
  while (box && box !== outer) box = box.parent;
  return box !== undefined;
}

/** Whether a painter is sure to leave a line's colours as its ancestors make them. */
function isHarmless([painter, region]: [Painter, Region], text: Text, floor: Box | undefined): boolean {
  const { box, node, rect } = painter;
  if (node === text.node || (node === box.node && isWithin(text.box, box))) return true;
  if (box.isWarped && box.style.css.transform.startsWith("matrix3d")) return false;
  if (box.sunkIn) return isWithin(floor?.parent, box.sunkIn);
  if (floor && box.layer < floor.layer) return true;
  // The line can be scrolled clear of what lies above only a part of its way.
  return region.isSwept && box.layer > text.box.layer && !(contains(rect, region.rect) && !painter.hole);
}

function pairsOf(ink: Colour, { steps }: Stack): Pair[] | undefined {
  let possible: [Colour, Colour][] = [[ink, CLEAR]];
  for (const step of steps) {
    possible = possible.flatMap(([top, ground]): [Colour, Colour][] => {
      if (typeof step === "number") return [[faded(top, step), faded(ground, step)]];
      return ground.alpha === 1 ? [[top, ground]] : step.map((under) => [over(top, under), over(ground, under)]);
    });
    if (possible.length > MOST_POSSIBLE) return undefined;
  }
  return possible.map(([top, ground]) => pairOf(top, ground));
}

/**
 * Tier 1: the worst pair that a text may have, if all that are possible agree. A failure must have one ratio,
 * since the baseline records it. Anything else is left to pixels.
 */
export function composite(text: Text, ground: Ground): Pair | undefined {
  const { box, inks } = text;
  if (text.needsPixels || box.hasEffect || box.isWarped || box.sunkIn || box.frame) return undefined;
  let worst: Pair | undefined;
  for (const regions of text.regions) {
    const stack = stackOf(text, regions, ground);
    if (!stack || !ground.painters.touching(regions).every((each) => isHarmless(each, text, stack.floor)))
      return undefined;
    const pairs = pairsOf(inks[0]!.colour, stack)?.toSorted((a, b) => a.ratio - b.ratio);
    if (!pairs || (pairs[0]!.ratio !== pairs.at(-1)!.ratio && pairs[0]!.ratio < text.limit * MARGIN)) return undefined;
    if (!worst || pairs[0]!.ratio < worst.ratio) worst = pairs[0];
  }
  return worst;
}
