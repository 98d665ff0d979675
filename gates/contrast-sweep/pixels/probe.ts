import { formatRgb } from "culori";
import type { Box } from "../paint/boxes.ts";
import { elementOf, type TreeNode } from "../paint/snapshot.ts";
import type { Ink } from "../paint/inks.ts";
import { hasBand, lengthsIn, listOf, shadowsOf } from "../paint/style.ts";
import type { Text } from "../paint/texts.ts";

/**
 * The captures of a text: its `ground` with the glyphs clear, its `ink`, and a `marker` colour that shows
 * where the glyphs are even if ink and ground are the same. Under a blend or a filter, the marker is taken without
 * that, and so is its opposite, the `counter`.
 */
export type Exposure = "ground" | "ink" | "marker" | "counter";

/** Styles for one element in each exposure. */
export interface Repaint {
  element: TreeNode;
  /** The element itself is the empty string. */
  pseudos: string[];
  styles: Partial<Record<Exposure, string[]>>;
}

/** One ink of one text, and how to capture it. */
export interface Probe {
  text: Text;
  ink: Ink;
  repaints: Repaint[];
  /** It is blurred, so it never reaches its ink. */
  isSoft: boolean;
  /** A shadow lies around its glyphs. */
  hasHalo: boolean;
  /** It needs the counter. */
  isBlended?: boolean;
}

// Thin glyphs never cover a whole pixel. Thickened, they show the ink exactly, through every filter and overlay.
const THICKENING = 4;
const FILE_BUTTON = "::file-selector-button";

function effectsOn(box: Box | undefined): Box[] {
  return box?.hasEffect ? [box, ...effectsOn(box.parent ?? box.frame)] : [];
}

function targetOf(node: TreeNode): Omit<Repaint, "styles"> {
  return { element: elementOf(node), pseudos: [node.name.startsWith("::") ? node.name : ""] };
}

function glyphs({ kind, css, size }: Text, paint: string, thickness: number): string[] {
  if (kind !== "svg")
    return [
      `-webkit-text-fill-color: ${paint}`,
      `-webkit-text-stroke: ${(thickness * Number.parseFloat(css["font-size"])) / size}px ${paint}`,
      "caret-color: transparent",
      ...(hasBand(css) ? [] : ["text-decoration-color: transparent"]),
    ];
  const solid = ["fill-opacity: 1", "stroke-opacity: 1", "stroke-dasharray: none", "vector-effect: non-scaling-stroke"];
  return [`fill: ${paint}`, `stroke: ${paint}`, `stroke-width: ${thickness}px`, ...solid];
}

/** Takes away just the backgrounds that are clipped to the glyphs. */
function withoutStencil({ node, style: { css } }: Box): Repaint {
  const [clips, sizes] = [listOf(css["background-clip"]), listOf(css["background-size"])];
  const kept = clips.map((clip, at) => (clip === "text" ? "0 0" : sizes[at % sizes.length]));
  const ground = [
    `background-size: ${kept.join()}`,
    ...(clips.at(-1) === "text" ? ["background-color: transparent"] : []),
  ];
  return { ...targetOf(node), styles: { ground } };
}

function pseudosOf({ pseudo }: Text): string[] {
  if (["::before", "::after", FILE_BUTTON].includes(pseudo)) return [pseudo];
  // The other pseudo-elements take only a few properties, and inherit the rest.
  return pseudo === "" || pseudo === "::first-line" ? [""] : ["", pseudo];
}

function fieldRepaints(text: Text): Repaint[] {
  const element = elementOf(text.node);
  // The button of a file field would inherit the ink of its label.
  const clear = glyphs(text, "transparent", 0);
  if (element.attributes.type === "file" && !text.pseudo)
    return [{ element, pseudos: [FILE_BUTTON], styles: { ground: clear, ink: clear, marker: clear, counter: clear } }];
  // A placeholder's opacity is in its ink already.
  const solid = ["opacity: 1"];
  if (text.kind === "field" && text.pseudo)
    return [{ element, pseudos: [text.pseudo], styles: { ink: solid, marker: solid, counter: solid } }];
  return [];
}

/** Turns off what may give every colour one result, so that a marker shows the glyphs even then. */
function unblended(boxes: Box[]): Repaint[] {
  return boxes.flatMap(({ node, style: { css } }) => {
    const plain = css.filter.replace(/(?:brightness|contrast|invert|url)\([^)]*\)/g, "opacity(1)");
    if (plain === css.filter && css["mix-blend-mode"] === "normal") return [];
    const marker = [`filter: ${plain}`, "mix-blend-mode: normal", "isolation: isolate"];
    return [{ ...targetOf(node), styles: { marker, counter: marker } }];
  });
}

/** The `text-shadow` of a text's ground, if that is not its own. */
function groundShadow({ box, css }: Text, ink: Ink, filters: string): string | undefined {
  // Clear glyphs cast no drop shadow, so a text shadow takes its place.
  const dropped = box.style.paints ? [] : [...filters.matchAll(/drop-shadow\(([^)]*\)[^)]*)\)/g)];
  if (dropped.length > 0) return dropped.map((match) => match[1]).join();
  const isBuried = ink.colour.alpha === 1 && shadowsOf(css["text-shadow"]).every(({ isFlat }) => isFlat);
  return ink.isShadow || isBuried ? "none" : undefined;
}

/**
 * A filter that clips colours gives a translucent ink another result than its opaque form predicts. Such an ink is
 * captured as it is, in a stroke alone, since a fill beneath would double it.
 */
function isClipped({ kind }: Text, { colour, isFlat, isShadow }: Ink, filters: string): boolean {
  const gains = [...filters.matchAll(/(?:brightness|contrast|saturate)\(([^)]*)/g)];
  return kind === "run" && isFlat && !isShadow && colour.alpha < 1 && gains.some(([, gain]) => Number(gain) > 1);
}

/** How to capture one ink of a text, which is seen through the filters in `glass`. */
export function probeOf(text: Text, ink: Ink, glass: string[]): Probe {
  const element = elementOf(text.node);
  if (text.kind === "mark") {
    const repaints = [{ element, pseudos: [""], styles: { ground: ["opacity: 0"] } }];
    return { text, ink, repaints, isSoft: false, hasHalo: false };
  }
  const effects = effectsOn(text.box);
  const filters = effects.map(({ style }) => style.css.filter).join(" ");
  const isSoft = ([filters, ...glass].join().match(/blur\([^)]*/g) ?? [])
    .flatMap(lengthsIn)
    .some((radius) => radius >= 1);
  const shadow = groundShadow(text, ink, filters);
  const isRaw = !isSoft && isClipped(text, ink, filters);
  const thick = (...paints: string[]): string[] => [
    ...paints.flatMap((paint) => glyphs(text, paint, isSoft ? 0 : THICKENING)),
    ...(isRaw ? ["-webkit-text-fill-color: transparent"] : []),
    ...(ink.isShadow ? ["text-shadow: none"] : []),
  ];
  const { r, g, b } = ink.colour;
  const [marker, counter] = r * 0.3 + g * 0.6 + b * 0.1 > 0.5 ? ["#000", "#fff"] : ["#fff", "#000"];
  const styles = {
    ground: [...glyphs(text, "transparent", 0), ...(shadow ? [`text-shadow: ${shadow}`] : [])],
    ink: thick(...(isRaw ? [formatRgb(ink.colour)] : ink.paints)),
    marker: thick(marker!),
    counter: thick(counter!),
  };
  const plain = unblended(effects);
  const repaints: Repaint[] = [{ element, pseudos: pseudosOf(text), styles }, ...fieldRepaints(text), ...plain];
  if (text.stencil) repaints.push(withoutStencil(text.stencil));
  const hasHalo = filters.includes("drop-shadow") || (text.css["text-shadow"] !== "none" && shadow !== "none");
  const captured = isRaw ? { ...ink, colour: { ...ink.colour, alpha: 1 } } : ink;
  return { text, ink: captured, repaints, isSoft, hasHalo, isBlended: plain.length > 0 };
}
