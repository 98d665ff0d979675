import { blend, clampChroma, formatHex, oklch, rgb, wcagContrast, wcagLuminance, type Rgb } from "culori";
import { memoize } from "../../src/groups.ts";

/** An sRGB colour with channels from 0 to 1. */
export type Colour = Rgb & { alpha: number };

/** An opaque ink on an opaque ground. */
export interface Pair {
  ink: Colour;
  ground: Colour;
  ratio: number;
  /** The darkest and the lightest ground of the whole text, where this pair is only its worst. */
  span?: [Colour, Colour];
  /** The stretch of the text at which pixels showed it. */
  piece?: number;
}

const toByte = (channel = 0): number => Math.round(Math.min(1, Math.max(0, channel)) * 255) / 255;

/** As an sRGB screen shows a colour: clipped to its gamut, in 8 bits. */
function painted({ r, g, b, alpha = 1 }: Rgb): Colour {
  return { mode: "rgb", r: toByte(r), g: toByte(g), b: toByte(b), alpha };
}

/** A colour from bytes. */
export function fromBytes(r: number, g: number, b: number, alpha = 1): Colour {
  return painted({ mode: "rgb", r: r / 255, g: g / 255, b: b / 255, alpha });
}

/** Reads any CSS colour. */
export const parseColour = memoize((text: string): Colour | undefined => {
  const colour = rgb(text);
  return colour && painted(colour);
});

/** One colour painted over another. */
export function over(top: Colour, under: Colour): Colour {
  if (top.alpha === 1 || under.alpha === 0) return top;
  return { alpha: 1, ...blend([under, top]) };
}

/** A colour at some opacity. */
export function faded(colour: Colour, opacity: number): Colour {
  return opacity === 1 ? colour : { ...colour, alpha: colour.alpha * opacity };
}

/** Two opaque colours with their WCAG ratio. */
export function pairOf(ink: Colour, ground: Colour): Pair {
  const pair = { ink: painted(ink), ground: painted(ground) };
  return { ...pair, ratio: wcagContrast(pair.ink, pair.ground) };
}

/** The darkest and the lightest ground of some pairs. */
export function spanOf(pairs: Pair[]): [Colour, Colour] {
  const grounds = pairs.flatMap(({ ground, span }) => span ?? ground);
  const levels = grounds.map((ground) => wcagLuminance(ground));
  const by = (pick: typeof Math.min): Colour => grounds[levels.indexOf(levels.reduce((a, b) => pick(a, b)))]!;
  return [by(Math.min), by(Math.max)];
}

/** The pair with the lowest ratio, which keeps the span of them all. */
export function worstOf(pairs: Pair[]): Pair | undefined {
  if (pairs.every((pair) => pair === pairs[0])) return pairs[0];
  return { ...pairs.reduce((worst, pair) => (pair.ratio < worst.ratio ? pair : worst)), span: spanOf(pairs) };
}

/** `#rrggbb`. */
export function hex(colour: Rgb): string {
  return formatHex(colour);
}

/** The ratio that WCAG 2.2 asks of text at its painted size. Large is 18 pt, or 14 pt in bold. */
export function thresholdOf(level: "AA" | "AAA", pixels: number, weight: number): number {
  const isLarge = pixels >= (weight >= 700 ? 18.66 : 24);
  if (level === "AAA") return isLarge ? 4.5 : 7;
  return isLarge ? 3 : 4.5;
}

function screenLuminance({ r, g, b }: Colour): number {
  const y = 0.2126729 * r ** 2.4 + 0.7151522 * g ** 2.4 + 0.072175 * b ** 2.4;
  // oxlint-disable-next-line approx-constant
  return y > 0.022 ? y : y + (0.022 - y) ** 1.414;
}

/** APCA's lightness contrast, by the constants of 0.0.98G. It is negative for light on dark. */
export function apca({ ink, ground }: Pair): number {
  const [text, back] = [screenLuminance(ink), screenLuminance(ground)];
  const raw = 1.14 * (back > text ? back ** 0.56 - text ** 0.57 : back ** 0.65 - text ** 0.62);
  return Math.abs(raw) < 0.1 ? 0 : Math.round((raw - Math.sign(raw) * 0.027) * 1000) / 10;
}

/** The ink of the same hue, nearest in OKLCH lightness, that reaches a ratio on all of a span of grounds, if any does. */
export function nearestPassing(ink: Colour, [darkest, lightest]: [Colour, Colour], limit: number): string | undefined {
  const start = oklch(ink);
  const at = (l: number): Colour => painted(rgb(clampChroma({ ...start, l }, "oklch")));
  const passes = (l: number): boolean => {
    const level = wcagLuminance(at(l));
    const isBeyond = level < wcagLuminance(darkest) || level > wcagLuminance(lightest);
    return isBeyond && [darkest, lightest].every((ground) => wcagContrast(at(l), ground) >= limit);
  };
  const reached = [0, 1].filter(passes).map((end) => {
    let [failing, passing] = [start.l, end];
    for (let step = 0; step < 12; step++) {
      const middle = (failing + passing) / 2;
      if (passes(middle)) passing = middle;
      else failing = middle;
    }
    return passing;
  });
  const [nearest] = reached.toSorted((a, b) => Math.abs(a - start.l) - Math.abs(b - start.l));
  return nearest === undefined ? undefined : hex(at(nearest));
}
