import { faded, fromBytes, parseColour, type Colour } from "../colour.ts";
import { shadowsOf, type Css } from "./style.ts";

/** One way in which a text's glyphs get their colour. */
export interface Ink {
  /** Only its alpha holds unless it is flat. */
  colour: Colour;
  isFlat: boolean;
  /** What makes glyphs show it at full strength, in CSS. Of several, the last that the browser knows counts. */
  paints: string[];
  /** A fill that lies over the background which shows through the glyphs. */
  tint?: Colour;
  isShadow?: true;
}

const UNKNOWN: Ink = { colour: fromBytes(128, 128, 128), isFlat: false, paints: [] };

/** The share of the font size that a stem is wide, at most. */
const STEM = { normal: 0.11, bold: 0.19 };

function inkOf(paint: string, opacity: number, current?: string): Ink[] {
  if (paint === "none") return [];
  if (paint.startsWith("url(")) return [{ ...UNKNOWN, colour: faded(UNKNOWN.colour, opacity), paints: [paint] }];
  const parsed = parseColour(paint);
  const colour = faded(parsed ?? faded(UNKNOWN.colour, Number(/\/ ([\d.]+)\)/.exec(paint)?.[1] ?? 1)), opacity);
  const solid = paint.replace(/^rgba\((.*),.*/, "rgb($1)").replace(/ \/ [^)]*/, "");
  // A first line and the parts of a field have colours of their own, which `currentcolor` follows.
  const paints = paint === current ? [solid, "rgb(from currentcolor r g b / 1)"] : [solid];
  return colour.alpha > 0 ? [{ colour, isFlat: parsed !== undefined, paints }] : [];
}

function fillOf(css: Css, opacity: number, hasStencil: boolean): Ink[] {
  const fill = inkOf(css["-webkit-text-fill-color"], opacity, css.color);
  if (!hasStencil || fill[0]?.colour.alpha === 1) return fill;
  return [{ ...UNKNOWN, paints: ["transparent"], ...(fill[0] && { tint: fill[0].colour }) }];
}

/** Whether a stroke is painted over all of its fill. */
function drowns({ colour }: Ink, width: number, css: Css): boolean {
  const stem = Number.parseFloat(css["font-size"]) * STEM[Number(css["font-weight"]) >= 600 ? "bold" : "normal"];
  return width >= stem && colour.alpha === 1 && !css["paint-order"].startsWith("stroke");
}

/** A text's fill, and its stroke if that is wide enough to be read by itself. With neither, its shadow is the ink. */
export function inksOf(kind: string, css: Css, opacity: number, hasStencil: boolean): Ink[] {
  if (kind === "mark") return [UNKNOWN];
  const isSvg = kind === "svg";
  const fill = isSvg ? inkOf(css.fill, Number(css["fill-opacity"])) : fillOf(css, opacity, hasStencil);
  const width = Number.parseFloat(css[isSvg ? "stroke-width" : "-webkit-text-stroke-width"]);
  // A hairline covers only a part of each pixel.
  const strength = isSvg ? Number(css["stroke-opacity"]) : Math.min(1, width);
  const isRead = width >= (fill.length > 0 ? 0.5 : 0.1);
  const stroke = isRead ? inkOf(css[isSvg ? "stroke" : "-webkit-text-stroke-color"], strength) : [];
  if (stroke[0] && drowns(stroke[0], width, css)) return stroke;
  if (fill.length + stroke.length > 0) return [...fill, ...stroke];
  const [shadow] = shadowsOf(css["text-shadow"]);
  return shadow ? inkOf(shadow.paint, 1).map((ink) => ({ ...ink, isShadow: true })) : [];
}
