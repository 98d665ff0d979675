import { memoize } from "../../../src/groups.ts";
import type { Remote } from "../remote.ts";
import { thresholdOf } from "../colour.ts";
import { fontAdjustment } from "../page/font.ts";
import { shownBy, type Shown } from "../page/shown.ts";
import { MARKS } from "../page/marks.ts";
import { regionsOf, type Box, type Place, type Region, type Scenery } from "./boxes.ts";
import { exemptionsIn, meaningOf, type Exemption } from "./exempt.ts";
import { inksOf, type Ink } from "./inks.ts";
import { bodyOf, heightOf, inset, type Rect } from "./rect.ts";
import { closest, elementOf, type TreeNode } from "./snapshot.ts";
import type { Css } from "./style.ts";

/** A run of text in one style, or a status mark. */
export interface Text {
  kind: "run" | "field" | "svg" | "mark";
  node: TreeNode;
  box: Box;
  /** The pseudo-element that styles it, or nothing. */
  pseudo: string;
  content: string;
  css: Css;
  /** The best of them counts. */
  inks: Ink[];
  /** Where each line that can be seen lies. */
  regions: Region[][];
  /** Which of the node's lines are its own. */
  part?: "first" | "rest" | undefined;
  /** The ancestor whose background is clipped to the glyphs. */
  stencil?: Box | undefined;
  size: number;
  limit: number;
  needsPixels: boolean;
}

/** A text as it is laid out, before it is known to count. */
interface Draft extends Pick<Text, "kind" | "node" | "box" | "pseudo" | "content" | "css" | "part"> {
  lines: Rect[];
  opacity?: number;
  scale?: number;
  isOdd?: boolean;
}

const FIELDS = new Set(["input", "textarea", "select", "option", "optgroup"]);
const SVG_TEXT = new Set(["text", "tspan", "textpath"]);
const GRAPHIC = 3;

const plainInksOf = memoize((css: Css) => inksOf("run", css, 1, false));

function stencilOf(start: Box): Box | undefined {
  let box: Box | undefined = start;
  while (box && !(box.style.paints && box.style.css["background-clip"].includes("text"))) box = box.parent;
  return box;
}

/** A scroller may or may not reach what lies before its start. */
function isBeforeStart({ space: { port, scroller }, rect }: Region): boolean {
  return scroller?.name === "#document" ? rect.right < 0 : rect.right < port.left || rect.bottom < port.top;
}

function isOnShow({ frame }: Box): boolean {
  return (
    !frame ||
    (frame.style.css.visibility === "visible" && regionsOf(frame.rect, frame.place).length > 0 && isOnShow(frame))
  );
}

/** A field or a mark lies where its box does, and a run within its box. */
export function placeOf({ kind, box }: Pick<Text, "kind" | "box">): Place {
  return kind === "field" || kind === "mark" ? box.place : box.holds.flow;
}

function inksIn({ kind, css, opacity = 1 }: Draft, stencil: Box | undefined): Ink[] {
  return kind === "run" && !stencil ? plainInksOf(css) : inksOf(kind, css, opacity, stencil !== undefined);
}

function sizeOf({ css, scale, box }: Draft): number {
  const lines = Number.parseFloat(css["initial-letter"]) || 1;
  // Products such as 0.1 × 240 must not fall short of a threshold.
  return Math.round(Number.parseFloat(css["font-size"]) * lines * (scale ?? box.scale) * 1000) / 1000;
}

function textOf(draft: Draft, level: "AA" | "AAA"): Text | Exemption {
  const { kind, node, box, css, pseudo, content, part } = draft;
  const regions = draft.lines.map((line) => regionsOf(line, placeOf(draft))).filter((each) => each.length > 0);
  if (regions.length === 0 || css.visibility !== "visible" || !isOnShow(box)) return "hidden";
  const size = sizeOf(draft);
  const stencil = kind === "run" || kind === "field" ? stencilOf(box) : undefined;
  const inks = inksIn(draft, stencil);
  if (kind !== "mark" && (inks.length === 0 || size < 2)) return "hidden";
  const meaning = kind === "field" ? "words" : kind === "mark" ? "icon" : meaningOf(content, node, css["font-family"]);
  if (meaning === "symbols") return meaning;
  const limit = meaning === "icon" ? GRAPHIC : thresholdOf(level, size, Number(css["font-weight"]));
  const needsPixels = !isPlain(draft, inks) || regions.some((each) => isBeforeStart(each[0]!));
  return { kind, node, box, css, pseudo, content, regions, size, inks, limit, stencil, needsPixels, part };
}

function isPlain({ css, isOdd }: Draft, inks: Ink[]): boolean {
  return !isOdd && inks.length === 1 && inks[0]!.isFlat && css["text-shadow"] === "none";
}

function restyled(css: Css, shown: Shown): Css {
  const { colour, fill, size, weight } = shown;
  return { ...css, color: colour, "-webkit-text-fill-color": fill, "font-size": size, "font-weight": weight };
}

/** A snapshot knows nothing of `::first-line`, so the page marks the blocks that have one. */
function splitFirstLine(draft: Draft, block: TreeNode, firstLines: Map<TreeNode, Rect>): Draft[] {
  const [line, ...rest] = draft.lines;
  if (!firstLines.has(block)) firstLines.set(block, line!);
  if (line!.top >= firstLines.get(block)!.bottom) return [draft];
  const styled = JSON.parse(block.attributes[MARKS.firstLine]!) as Partial<Css>;
  const isInherited = ([name]: [string, string]): boolean =>
    draft.css[name as keyof Css] === block.layout?.style.css[name as keyof Css];
  const css = { ...draft.css, ...Object.fromEntries(Object.entries(styled).filter(isInherited)) };
  if (draft.css["-webkit-text-fill-color"] === draft.css.color) css["-webkit-text-fill-color"] = css.color;
  const first: Draft = {
    ...draft,
    css,
    lines: [line!],
    part: "first",
    pseudo: draft.pseudo || "::first-line",
    isOdd: true,
  };
  return rest.length > 0 ? [first, { ...draft, lines: rest, part: "rest" }] : [first];
}

async function fieldsOf(node: TreeNode, box: Box, remote: Remote): Promise<Draft[]> {
  const { style, rect, scale } = box;
  const inner = inset(inset(rect, style.border, scale), style.padding, scale);
  return (await remote.call(node, shownBy)).map((shown) => {
    const spare =
      node.name === "textarea" ? 1 : Math.max(0, heightOf(inner) - Number.parseFloat(shown.size) * scale * 0.7) / 2;
    const lines = [inset(inner, [spare, 1, spare, 1])];
    const { pseudo, text: content, opacity } = shown;
    const isOdd = shown.isOdd || MARKS.firstLine in node.attributes;
    return { kind: "field", node, box, pseudo, content, css: restyled(style.css, shown), lines, opacity, isOdd };
  });
}

async function svgTextOf(draft: Draft, remote: Remote): Promise<Draft[]> {
  const scale = await remote.call(draft.box.node, (element: SVGGraphicsElement) => {
    const { a = 1, b = 0, c = 0, d = 1 } = element.getScreenCTM() ?? {};
    return Math.abs(a * d - b * c) / Math.hypot(a, b);
  });
  return [
    { ...draft, kind: "svg", scale: scale * (draft.box.frame?.scale ?? 1), lines: [bodyOf(draft.node.layout!.rect)] },
  ];
}

const isVertical = ({ style }: Box): boolean => style.css["writing-mode"] !== "horizontal-tb";
const isAdjusted = ({ style }: Box): boolean => style.css["font-size-adjust"] !== "none";

/** Perspective, an SVG's view box and a font's proportions are not in a snapshot, so the painted size is measured. */
async function measured(made: Draft[] | Promise<Draft[]>, box: Box, remote: Remote): Promise<Draft[]> {
  const element = elementOf(box.node);
  const [drafts, scale, adjustment] = await Promise.all([
    made,
    remote.scaleOf(element, box.scale, isVertical(box)),
    isAdjusted(box) ? remote.call(element, fontAdjustment) : 1,
  ]);
  return drafts.map((draft) => ({ ...draft, scale: (draft.scale ?? scale) * adjustment }));
}

function draftsOf(
  node: TreeNode,
  box: Box,
  remote: Remote,
  firstLines: Map<TreeNode, Rect>,
): Draft[] | Promise<Draft[]> {
  const drawn = node.attributes[MARKS.drawn];
  if (drawn) return [{ ...markOf(box), kind: "field", content: drawn }];
  if (!node.run) return fieldsOf(node, box, remote);
  const { text: content, lines, style } = node.run;
  const pseudo = node.name.startsWith("::") ? node.name : "";
  const isVisited = MARKS.visited in box.node.attributes;
  const css = isVisited ? { ...style.css, "-webkit-text-fill-color": style.css.color } : style.css;
  const draft: Draft = { kind: "run", node, box, pseudo, content, css, lines: lines.map(bodyOf) };
  if (SVG_TEXT.has(closest(elementOf(node), ({ name }) => name !== "a")!.name)) return svgTextOf(draft, remote);
  const block = closest(node, ({ attributes }) => MARKS.firstLine in attributes);
  return block && lines.length > 0 && pseudo !== "::first-letter" && pseudo !== "::marker"
    ? splitFirstLine(draft, block, firstLines)
    : [draft];
}

function markOf(box: Box): Draft {
  return {
    kind: "mark",
    node: box.node,
    box,
    pseudo: "",
    content: "",
    css: box.style.css,
    lines: [box.rect],
    isOdd: true,
  };
}

function showsText({ run, name, attributes }: TreeNode): boolean {
  return run ? run.text.trim() !== "" : FIELDS.has(name) || MARKS.drawn in attributes;
}

/** Every text and declared mark that counts, and the reason for each that does not. */
export async function textsOf(scenery: Scenery, remote: Remote, level: "AA" | "AAA"): Promise<(Text | Exemption)[]> {
  const exemptionOf = exemptionsIn(scenery);
  const firstLines = new Map<TreeNode, Rect>();
  const skipped: Exemption[] = [];
  const drafts: Draft[] = [];
  const asked: Promise<Draft[]>[] = [];
  const nodes = scenery.stages.flatMap(({ sheet }) => (sheet.url.startsWith("chrome-error:") ? [] : sheet.nodes));
  for (const node of nodes) {
    const hasText = showsText(node);
    const isMark = MARKS.status in node.attributes;
    const box = node.layout && (hasText || isMark) ? scenery.boxAround(node) : undefined;
    if (!box) continue;
    const exemption = box.isGone ? "hidden" : exemptionOf(node, box);
    if (exemption) skipped.push(exemption);
    else if (isMark) drafts.push(markOf(box));
    if (exemption || !hasText) continue;
    const made = draftsOf(node, box, remote, firstLines);
    if (box.isWarped || isVertical(box) || isAdjusted(box)) asked.push(measured(made, box, remote));
    else if (Array.isArray(made)) drafts.push(...made);
    else asked.push(made);
  }
  return [...skipped, ...[...drafts, ...(await Promise.all(asked)).flat()].map((draft) => textOf(draft, level))];
}
