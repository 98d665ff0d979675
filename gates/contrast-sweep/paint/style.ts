import { parseColour, type Colour } from "../colour.ts";
import type { Sides } from "./rect.ts";

/** The computed styles that a snapshot asks for. */
// oxfmt-ignore
export const PROPERTIES = [
  "-webkit-text-fill-color", "-webkit-text-stroke-width", "-webkit-text-stroke-color", "text-shadow",
  "font-size", "font-weight", "font-family", "fill", "fill-opacity", "stroke", "stroke-width",
  "background-color", "background-image", "background-clip", "background-size", "background-repeat",
  "background-position", "border-width", "border-radius", "border-image-source", "box-shadow", "outline-style",
  "outline-width", "outline-offset", "padding", "opacity", "filter", "backdrop-filter", "mix-blend-mode", "mask-image",
  "clip", "clip-path", "visibility", "content-visibility", "display", "position", "z-index", "overflow-x", "overflow-y",
  "contain", "will-change", "transform", "rotate", "scale", "translate", "zoom", "overlay", "appearance", "direction",
  "writing-mode", "color-scheme", "pointer-events",
] as const;

export type Css = Record<(typeof PROPERTIES)[number], string>;

/** A box shadow or a text shadow. */
export interface Shadow {
  colour: Colour | undefined;
  isInset: boolean;
  /** How far it extends from the edge. */
  reach: number;
  /** It has only a spread, so it is one flat colour. */
  isFlat: boolean;
}

/** What follows from one set of computed styles. Many boxes share one. */
export interface Style {
  id: number;
  css: Css;
  opacity: number;
  background: Colour | undefined;
  border: Sides;
  padding: Sides;
  shadows: Shadow[];
  /** By how much it magnifies its content. */
  scale: number;
  /** It turns or skews its content, so that bounds say little. */
  isWarped: boolean;
  /** It changes its content's colours or shape in a way that only pixels show. */
  hasEffect: boolean;
  /** How far a filter may spread its paint. */
  bleed: number;
  /** It is the containing block of fixed descendants. */
  holdsFixed: boolean;
  /** It has a background, a border, a shadow, an outline or a backdrop filter. */
  paints: boolean;
}

/** The items of a list separated by commas. */
export function listOf(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "(") - Number(character === ")");
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}

/** Every length in pixels in a value. */
export function lengthsIn(text: string): number[] {
  return (text.match(/-?[\d.]+(?:e[+-]?\d+)?(?=px)/g) ?? []).map(Number);
}

function sidesOf(text: string): Sides {
  const [top = 0, right = top, bottom = top, left = right] = text
    .split(" ")
    .map((each) => Number.parseFloat(each) || 0);
  return [top, right, bottom, left];
}

/** The shadows in a value that can be seen. */
export function shadowsOf(text: string): Shadow[] {
  if (text === "none") return [];
  const shadows = listOf(text).map((each): Shadow => {
    const [x = 0, y = 0, blur = 0, spread = 0] = lengthsIn(each);
    return {
      colour: parseColour(each.slice(0, each.lastIndexOf(")") + 1)),
      isInset: each.endsWith("inset"),
      reach: Math.max(Math.abs(x), Math.abs(y)) + blur + spread,
      isFlat: x === 0 && y === 0 && blur === 0,
    };
  });
  return shadows.filter(({ colour }) => colour?.alpha !== 0);
}

function transformOf(css: Css): Pick<Style, "scale" | "isWarped"> {
  const numbers = /\((.*)\)/.exec(css.transform)?.[1]!.split(",").map(Number) ?? [];
  const isDeep = numbers.length > 6;
  const [a = 1, b = 0, c = 0, d = 1] = isDeep ? [0, 1, 4, 5].map((at) => numbers[at]) : numbers;
  const [across = 1, down = across] = css.scale === "none" ? [] : css.scale.split(" ").map(Number);
  return {
    scale: Math.abs(((a * d - b * c) / (Math.hypot(a, b) || 1)) * down) * Number(css.zoom),
    isWarped: isDeep || b !== 0 || c !== 0 || !["none", "0deg"].includes(css.rotate),
  };
}

/** Reads one set of computed styles. */
export function styleOf(css: Css, id: number): Style {
  const isSet = (...names: (keyof Css)[]): boolean => names.some((name) => css[name] !== "none");
  const background = parseColour(css["background-color"]);
  const border = sidesOf(css["border-width"]);
  const shadows = shadowsOf(css["box-shadow"]);
  return {
    id,
    css,
    opacity: Number(css.opacity),
    background,
    border,
    padding: sidesOf(css.padding),
    shadows,
    ...transformOf(css),
    hasEffect: isSet("filter", "mask-image", "clip-path") || css["mix-blend-mode"] !== "normal",
    bleed: 3 * lengthsIn(css.filter).reduce((sum, length) => sum + Math.abs(length), 0),
    holdsFixed:
      isSet("transform", "rotate", "scale", "translate", "filter", "backdrop-filter") ||
      /paint|layout|strict|content/.test(css.contain) ||
      /transform|filter|perspective/.test(css["will-change"]),
    paints:
      background?.alpha !== 0 ||
      shadows.length > 0 ||
      border.some(Boolean) ||
      isSet("background-image", "border-image-source", "backdrop-filter", "outline-style"),
  };
}
