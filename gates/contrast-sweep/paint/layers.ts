import { interpolateWithPremultipliedAlpha, samples } from "culori";
import { memoize } from "../../../src/groups.ts";
import { fromBytes, parseColour, type Colour } from "../colour.ts";
import type { Box, Region } from "./boxes.ts";
import { outlineOf, reachOf, visibleRect } from "./painters.ts";
import { clearsCorners, contains, grow, heightOf, inset, overlaps, widthOf, type Rect } from "./rect.ts";
import { listOf, type Style } from "./style.ts";

/** The colours that one coat of paint may have behind a line. */
export type Coat = Colour[];

export const CLEAR = fromBytes(0, 0, 0, 0);

// A control that keeps one of the browser's own backgrounds is drawn by its theme, in a shade near that.
const THEMED = /^rgba?\((?:239, 239, 239|107, 107, 107|59, 59, 59|233, 233, 237)\b/;
const SHADES = [-24, 24];
const STEPS = 9;

/** The colours along a gradient in sRGB. */
function gradientOf(image: string): Coat | undefined {
  const isPlain = /^(?:repeating-)?(?:linear|radial|conic)-gradient\((?:[^()]|rgba?\([^()]*\))*\)$/.test(image);
  if (!isPlain || /[( ]in /.test(image)) return undefined;
  const stops = (image.match(/rgba?\([^()]*\)/g) ?? []).map((stop) => parseColour(stop)!);
  if (stops.length < 2) return undefined;
  const between = stops.slice(1).map((stop, at) => interpolateWithPremultipliedAlpha([stops[at]!, stop], "rgb"));
  return between.flatMap((mix) => samples(STEPS).map((share) => ({ alpha: 1, ...mix(share) })));
}

/** A style's backgrounds from the top down, or nothing if one of them is not modelled. */
export const backgroundsOf = memoize(({ css, background }: Style): Coat[] | undefined => {
  if (!background || css["backdrop-filter"] !== "none" || /text|area/.test(css["background-clip"])) return undefined;
  if (css.appearance !== "none" && THEMED.test(css["background-color"]) && css["background-image"] === "none") {
    const grey = background.r * 255;
    return [SHADES.map((by) => fromBytes(grey + by, grey + by, grey + by, background.alpha))];
  }
  const colour = background.alpha > 0 ? [[background]] : [];
  if (css["background-image"] === "none") return colour;
  const isSingle = listOf(css["background-image"]).length === 1 && css["background-blend-mode"] === "normal";
  const gradient = isSingle ? gradientOf(css["background-image"]) : undefined;
  const fills = css["background-repeat"] === "repeat" && css["background-size"] === "auto";
  return gradient && [fills ? gradient : [...gradient, CLEAR], ...colour];
});

function radiusOf({ style, rect, scale }: Box): number {
  const text = style.css["border-radius"];
  if (text === "0px") return 0;
  const [least, most] = [widthOf(rect), heightOf(rect)].toSorted((a, b) => a - b) as [number, number];
  const radii = text.split(/[ /]+/).map((each) => Number.parseFloat(each) * (each.endsWith("%") ? most / 100 : scale));
  if (radii.some(Number.isNaN) || !/^(?:round|superellipse\(1\))$/.test(style.css["corner-shape"])) return Infinity;
  // Equal corners shrink until they fit.
  return Math.min(Math.max(...radii), radii.length === 1 && !text.includes("%") ? least / 2 : most);
}

/** The inset shadows that reach a line, each of which must flood the box. */
function floodsOf(box: Box, inner: Rect, line: Rect): Coat[] | undefined {
  const coats: Coat[] = [];
  for (const { colour, isInset, reach, isFlat } of box.style.shadows) {
    const hole = grow(inner, -reach * box.scale);
    if (!isInset || contains(hole, line)) continue;
    if (!colour || !isFlat || Math.min(widthOf(hole), heightOf(hole)) > 0) return undefined;
    coats.push([colour]);
  }
  return coats;
}

function isDrawnApart({ node, style: { css } }: Box): boolean {
  return css["border-image-source"] !== "none" || (node.name === "select" && css.appearance !== "none");
}

/** What an ancestor paints behind a line, from the top down, or nothing if that is not modelled. */
export function coatsOf(box: Box, { rect: line, isSwept }: Region): Coat[] | undefined {
  const { style, rect, scale } = box;
  if (style.css.visibility !== "visible" || !overlaps(grow(rect, reachOf(box)), line)) return [];
  const inner = inset(rect, style.border, scale);
  const backgrounds = backgroundsOf(style);
  const floods = floodsOf(box, inner, line);
  if (!backgrounds || !floods || isDrawnApart(box)) return undefined;
  const isInside = contains(grow(inner, -outlineOf(box)[1]), line);
  if (!isInside && (style.border.some(Boolean) || reachOf(box) > 0 || outlineOf(box)[1] > 0)) return undefined;
  const filled = style.css["background-clip"].includes("content") ? inset(inner, style.padding, scale) : inner;
  const covers =
    contains(filled, line) && contains(visibleRect(box), line) && (isSwept || clearsCorners(rect, radiusOf(box), line));
  const coats = [...floods, ...backgrounds];
  return covers ? coats : coats.map((coat) => [...coat, CLEAR]);
}
