import { hex } from "../colour.ts";
import type { Box } from "../paint/boxes.ts";
import { elementOf, type TreeNode } from "../paint/snapshot.ts";
import { lengthsIn, listOf } from "../paint/style.ts";
import type { Ink, Text } from "../paint/texts.ts";

/**
 * The three captures of a text: its `ground` with the glyphs clear, its `ink`, and a `marker` colour that shows
 * where the glyphs are even if ink and ground are the same.
 */
export type Exposure = "ground" | "ink" | "marker";

/** Styles for one element in each exposure. */
export interface Repaint {
  element: TreeNode;
  /** The element itself is the empty string. */
  pseudos: string[];
  styles: Record<Exposure, string[]>;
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
}

// Thin glyphs never cover a whole pixel. Thickened, they show the ink exactly, through every filter and overlay.
const THICKENING = 4;
const FILE_BUTTON = "::file-selector-button";

function filtersOn(start: Box): string {
  let filters = "";
  for (let box: Box | undefined = start; box?.hasEffect; box = box.parent ?? box.frame) filters += box.style.css.filter;
  return filters;
}

function glyphs({ kind, box }: Text, paint: string, thickness: number): string[] {
  if (kind !== "svg")
    return [
      `-webkit-text-fill-color: ${paint}`,
      `-webkit-text-stroke: ${thickness / box.scale}px ${paint}`,
      "text-decoration-color: transparent",
      "caret-color: transparent",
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
  return {
    element: elementOf(node),
    pseudos: [node.name.startsWith("::") ? node.name : ""],
    styles: { ground, ink: [], marker: [] },
  };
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
    return [{ element, pseudos: [FILE_BUTTON], styles: { ground: clear, ink: clear, marker: clear } }];
  // A placeholder's opacity is in its ink already.
  const solid = ["opacity: 1"];
  if (text.kind === "field" && text.pseudo)
    return [{ element, pseudos: [text.pseudo], styles: { ground: [], ink: solid, marker: solid } }];
  return [];
}

/** How to capture one ink of a text. */
export function probeOf(text: Text, ink: Ink): Probe {
  const element = elementOf(text.node);
  if (text.kind === "mark") {
    const repaints = [{ element, pseudos: [""], styles: { ground: ["opacity: 0"], ink: [], marker: [] } }];
    return { text, ink, repaints, isSoft: false, hasHalo: false };
  }
  const filters = filtersOn(text.box);
  const isSoft = (filters.match(/blur\([^)]*/g) ?? []).flatMap(lengthsIn).some((radius) => radius >= 1);
  const thickness = isSoft ? 0 : THICKENING;
  const { r, g, b } = ink.colour;
  // Clear glyphs cast no drop shadow, so the ground gets a text shadow in its place.
  const dropped = text.box.style.paints
    ? []
    : [...filters.matchAll(/drop-shadow\(([^)]*\)[^)]*)\)/g)].map((match) => match[1]);
  const shadow = ink.isShadow ? ["text-shadow: none"] : [];
  const styles = {
    ground: [...glyphs(text, "transparent", 0), ...(dropped.length > 0 ? [`text-shadow: ${dropped.join()}`] : shadow)],
    ink: [...glyphs(text, ink.paint ?? hex(ink.colour), thickness), ...shadow],
    marker: [...glyphs(text, r * 0.3 + g * 0.6 + b * 0.1 > 0.5 ? "#000" : "#fff", thickness), ...shadow],
  };
  const repaints = [{ element, pseudos: pseudosOf(text), styles }];
  if (text.stencil) repaints.push(withoutStencil(text.stencil));
  repaints.push(...fieldRepaints(text));
  const hasHalo = filters.includes("drop-shadow") || (text.css["text-shadow"] !== "none" && !ink.isShadow);
  return { text, ink, repaints, isSoft, hasHalo };
}
