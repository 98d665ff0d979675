import { parseColour, type Colour } from "../colour.ts";
import type { Sides } from "./rect.ts";

/** The computed styles that every snapshot asks for, since the browser's own sheet sets them. */
// oxfmt-ignore
export const COMMON = [
  "color", "font-size", "font-weight", "background-color", "border-width", "padding", "visibility", "display",
  "position", "overflow-x", "overflow-y", "appearance",
] as const;

/** Effects that only pixels show, each with its value when it is off. */
// oxfmt-ignore
const EFFECTS = {
  "filter": "none", "mix-blend-mode": "normal", "mask-image": "none", "-webkit-mask-box-image-source": "none",
  "clip-path": "none", "-webkit-box-reflect": "none", "border-shape": "none",
};

/** Each property costs a snapshot time on every node, so these are asked for only if the page may set them. */
// oxfmt-ignore
export const RARE = {
  ...EFFECTS,
  "-webkit-text-fill-color": "", "-webkit-text-stroke-width": "0px", "-webkit-text-stroke-color": "", "paint-order": "normal",
  "text-shadow": "none", "text-decoration-thickness": "auto", "initial-letter": "normal", "content": "normal",
  "fill": "rgb(0, 0, 0)", "fill-opacity": "1", "stroke": "none", "stroke-width": "1px", "stroke-opacity": "1",
  "background-image": "none", "background-clip": "border-box", "background-size": "auto", "background-repeat": "repeat",
  "background-position": "0% 0%", "background-blend-mode": "normal", "border-radius": "0px", "corner-shape": "round",
  "border-image-source": "none", "box-shadow": "none", "opacity": "1", "backdrop-filter": "none", "clip": "auto",
  "z-index": "auto", "contain": "none", "overflow-clip-margin": "0px", "will-change": "auto", "transform": "none",
  "rotate": "none", "scale": "none", "translate": "none", "offset-path": "none", "perspective": "none", "zoom": "1",
  "writing-mode": "horizontal-tb", "color-scheme": "normal", "pointer-events": "auto", "font-family": "",
  "outline-style": "none", "outline-width": "3px", "outline-offset": "0px", "content-visibility": "visible",
  "overlay": "none", "container-type": "normal", "column-rule-width": "0px", "direction": "ltr",
  "font-size-adjust": "none", "column-count": "auto", "column-width": "auto",
};

export type Css = Record<(typeof COMMON)[number] | keyof typeof RARE, string>;

/** A box shadow or a text shadow. */
export interface Shadow {
  paint: string;
  colour: Colour | undefined;
  isInset: boolean;
  /** How far it extends from the edge. */
  reach: number;
  /** It has only a spread, so it is one flat colour. */
  isFlat: boolean;
}

/** What follows from one set of computed styles. Many boxes share one. */
export interface Style {
  css: Css;
  opacity: number;
  background: Colour | undefined;
  border: Sides;
  padding: Sides;
  shadows: Shadow[];
  /** By how much it magnifies its content. */
  scale: number;
  /** It turns, skews or lifts its content, so that bounds and `scale` say little. */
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
    const paint = each.slice(0, each.lastIndexOf(")") + 1);
    return {
      paint,
      colour: parseColour(paint),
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
  const scale = Math.abs(((a * d - b * c) / (Math.hypot(a, b) || 1)) * down);
  // Only some inline boxes take a transform.
  const isDoubtful = scale !== 1 && css.display === "inline";
  return { scale: scale * Number(css.zoom), isWarped: isDeep || Math.hypot(b, c) > 0 || isDoubtful };
}

/** Whether the properties beside `transform` turn a box, or lift it off the page. */
function isTurned(css: Css): boolean {
  const isLifted = css.translate.replace(/\([^]*?\)/g, "").split(" ").length > 2;
  return isLifted || !["none", "0deg"].includes(css.rotate) || css["offset-path"] !== "none";
}

/** Whether an underline is thick enough to be a ground, as a marker pen's is. */
export function hasBand(css: Css): boolean {
  const thickness = css["text-decoration-thickness"];
  return Number.parseFloat(thickness) > (thickness.endsWith("%") ? 100 : Number.parseFloat(css["font-size"])) / 4;
}

function hasEffect(css: Css): boolean {
  // A rule between columns is in no box, and one wider than the default may be a ground.
  const hasWideRule = Number.parseFloat(css["column-rule-width"]) > 3;
  return Object.entries(EFFECTS).some(([name, off]) => css[name as keyof Css] !== off) || hasBand(css) || hasWideRule;
}

/** Reads one set of computed styles. */
export function styleOf(asked: Partial<Css>): Style {
  const inks = { "-webkit-text-fill-color": asked.color, "-webkit-text-stroke-color": asked.color };
  const css = { ...RARE, ...inks, ...asked } as Css;
  const isSet = (...names: (keyof Css)[]): boolean => names.some((name) => css[name] !== "none");
  const background = parseColour(css["background-color"]);
  const border = sidesOf(css["border-width"]);
  const shadows = shadowsOf(css["box-shadow"]);
  return {
    css,
    opacity: Number(css.opacity),
    background,
    border,
    padding: sidesOf(css.padding),
    shadows,
    ...transformOf(css),
    ...(isTurned(css) && { isWarped: true }),
    hasEffect: hasEffect(css),
    bleed: 3 * lengthsIn(css.filter).reduce((sum, length) => sum + Math.abs(length), 0),
    holdsFixed:
      isSet("transform", "rotate", "scale", "translate", "perspective", "filter", "backdrop-filter") ||
      /paint|layout|strict|content/.test(css.contain) ||
      /transform|filter|perspective/.test(css["will-change"]),
    paints:
      background?.alpha !== 0 ||
      shadows.length > 0 ||
      border.some(Boolean) ||
      isSet("background-image", "border-image-source", "backdrop-filter", "outline-style"),
  };
}
