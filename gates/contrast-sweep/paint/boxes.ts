import { MARKS } from "../page/marks.ts";
import { EVERYWHERE, grow, heightOf, inset, intersect, isEmpty, widthOf, type Rect } from "./rect.ts";
import { closest, type Layout, type Sheet, type TreeNode } from "./snapshot.ts";
import { lengthsIn, type Style } from "./style.ts";

/** Where a box lies: what it scrolls with, and what clips it there. */
export interface Place {
  space: Space;
  clip: Rect;
}

/** Content that scrolls as one. The outermost space is the screen, which holds fixed boxes. */
export interface Space {
  /** The window through which it is seen. */
  port: Rect;
  /** The element that scrolls, or the document. */
  scroller?: TreeNode;
  outer?: Place;
}

/** A laid-out element, with what it takes from its ancestors. */
export interface Box extends Layout {
  node: TreeNode;
  /** The box that it is painted within. A box in the top layer has none. */
  parent: Box | undefined;
  /** The element of the frame that it is in. */
  frame: Box | undefined;
  place: Place;
  /** The place of its content in the flow, of its absolute descendants, and of its fixed ones. */
  holds: Record<"flow" | "absolute" | "fixed", Place>;
  /** The order of the nearest positioned box or stacking context. Other layers are not painted in their order. */
  layer: number;
  /** The stacking context to whose bottom a negative z-index sends it. */
  sunkIn: Box | undefined;
  opacity: number;
  scale: number;
  bleed: number;
  isWarped: boolean;
  hasEffect: boolean;
  /** Nothing in it is painted. */
  isGone: boolean;
}

/** One document, laid out. */
export interface Stage {
  sheet: Sheet;
  boxes: Box[];
  page: Space;
  screen: Space;
  /** The box whose background is the canvas's. */
  backdrop: Box | undefined;
}

// Animation libraries hide what is still to appear with an opacity of 0.001.
const LEAST_OPACITY = 0.01;

const TEMPLATES = new Set(["defs", "mask", "clippath", "symbol", "pattern", "marker"]);
const UNCLIPPED = /^(?:inline|table-(?:row|\w+-group))$/;

function ownClip({ rect, style: { css } }: Layout): Rect {
  if (/^(?:inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)[ )])/.test(css["clip-path"]))
    return { ...rect, right: rect.left };
  if (css.clip === "auto" || !/absolute|fixed/.test(css.position)) return EVERYWHERE;
  const [top, right, bottom, left] = css.clip.slice(5).split(",").map(Number.parseFloat) as [
    number,
    number,
    number,
    number,
  ];
  const or = (length: number, auto: number): number => (Number.isNaN(length) ? auto : length);
  return {
    left: rect.left + or(left, 0),
    top: rect.top + or(top, 0),
    right: rect.left + or(right, widthOf(rect)),
    bottom: rect.top + or(bottom, heightOf(rect)),
  };
}

const isCut = (overflow?: string): boolean => overflow === "hidden" || overflow === "clip";

function placeWithin({ node, rect, style, place, scale }: Box): Place {
  const { css } = style;
  const isContained = /paint|strict|content/.test(css.contain);
  const [x, y] = [css["overflow-x"], css["overflow-y"]].map((each) =>
    each === "visible" && isContained ? "clip" : each,
  );
  if ((x === "visible" && y === "visible") || (UNCLIPPED.test(css.display) && node.name !== "svg")) return place;
  const port = inset(rect, style.border, scale);
  const [margin = 0] = x === "clip" && y === "clip" ? lengthsIn(css["overflow-clip-margin"]) : [];
  const edge = grow(port, margin * scale);
  const clip = {
    ...EVERYWHERE,
    ...(isCut(x) && { left: edge.left, right: edge.right }),
    ...(isCut(y) && { top: edge.top, bottom: edge.bottom }),
  };
  if (/auto|scroll/.test(`${x}${y}`)) return { space: { port, scroller: node, outer: place }, clip };
  return { space: place.space, clip: intersect(clip, place.clip) };
}

/** Whether a node's parent keeps its content from being painted, though it may be laid out. */
function isFolded({ name, parent }: TreeNode): boolean {
  if (parent?.name === "details") return !("open" in parent.attributes) && name !== "summary" && !name.startsWith("::");
  return parent?.layout?.style.css["content-visibility"] === "hidden";
}

/** The region of an SVG filter and the gap of a reflection are not in a snapshot, so they are given room. */
function bleedOf({ style: { css, bleed }, rect }: Layout): number {
  const spills = css.filter.includes("url(") || css["-webkit-box-reflect"] !== "none";
  return spills ? bleed + Math.max(widthOf(rect), heightOf(rect)) : bleed;
}

/** The least distance from one of a box's columns to the next. */
function columnPitchOf({ rect, style: { css, border, padding } }: Layout): number | undefined {
  const [count, width] = [css["column-count"], css["column-width"]];
  if (count === "auto" && width === "auto") return undefined;
  return Math.max(widthOf(inset(inset(rect, border), padding)) / Number(count) || 0, Number.parseFloat(width) || 0);
}

/** A snapshot gives a box that is split across columns as one rectangle, around all its parts. */
function mayBeSplit({ rect, style }: Layout, from: Box | undefined): boolean {
  if (!style.paints || style.css.display === "inline") return false;
  for (let box = from; box; box = box.parent) if (widthOf(rect) > (columnPitchOf(box) ?? Infinity) + 1) return true;
  return false;
}

function inherited({ name, attributes, layout }: TreeNode, from: Box | undefined) {
  const { style } = layout!;
  return {
    opacity: style.opacity * (from?.opacity ?? 1),
    scale: style.scale * (from?.scale ?? 1),
    bleed: bleedOf(layout!) + (from?.bleed ?? 0),
    isWarped: style.isWarped || name === "foreignobject" || from?.isWarped === true,
    hasEffect: style.hasEffect || MARKS.odd in attributes || from?.hasEffect === true || mayBeSplit(layout!, from),
  };
}

function stackingOf({ style: { css }, order, isStacking }: Layout, parent: Box | undefined) {
  let context = isStacking && css["z-index"].startsWith("-") ? parent : undefined;
  while (context && !context.isStacking) context = context.parent;
  return {
    layer: parent && !isStacking && css.position === "static" ? parent.layer : order,
    sunkIn: context ?? parent?.sunkIn,
  };
}

function boxOf(node: TreeNode, parent: Box | undefined, frame: Box | undefined, top: Box["holds"]): Box {
  const layout = node.layout!;
  const { position } = layout.style.css;
  const holds = parent?.holds ?? top;
  const outer = holds[position === "absolute" || position === "fixed" ? position : "flow"];
  const clip = ownClip(layout);
  const place = clip === EVERYWHERE ? outer : { space: outer.space, clip: intersect(clip, outer.clip) };
  const isGone = (parent ?? frame)?.isGone || TEMPLATES.has(node.name) || isFolded(node) || isEmpty(clip);
  const { rect, style, order, isStacking, hasPicture = /url\(|gradient\(/.test(style.css.content) } = layout;
  const { opacity, scale, bleed, isWarped, hasEffect } = inherited(node, parent ?? frame);
  const { layer, sunkIn } = stackingOf(layout, parent);
  // oxfmt-ignore
  return {
    node, rect, style, order, isStacking, hasPicture, parent, frame, place, holds, layer, sunkIn,
    opacity, scale, bleed, isWarped, hasEffect, isGone: isGone || opacity < LEAST_OPACITY,
  };
}

function holdsOf(box: Box, flow: Place): Box["holds"] {
  const { holds, style } = box;
  if (style.holdsFixed) return { flow, absolute: flow, fixed: flow };
  if (style.css.position !== "static") return { flow, absolute: flow, fixed: holds.fixed };
  return flow === holds.flow ? holds : { ...holds, flow };
}

const hasBackground = ({ background, css }: Style): boolean =>
  background?.alpha !== 0 || css["background-image"] !== "none";

/** A page scrolls towards its end only, and sideways only if it allows that. The rest is out of reach. */
function reachOf(principal: TreeNode | undefined, scrolled: TreeNode | undefined, viewport: Rect): Rect {
  const css = principal?.layout!.style.css;
  const isPlain = css?.direction === "ltr" && css["writing-mode"] === "horizontal-tb";
  const overflow = scrolled?.layout!.style.css;
  // A page that is locked both ways may only be so for now.
  const isNarrow = isPlain && isCut(overflow?.["overflow-x"]) && !isCut(overflow?.["overflow-y"]);
  return { ...EVERYWHERE, top: 0, ...(isPlain && { left: 0 }), ...(isNarrow && { right: viewport.right }) };
}

/** Containment of the root or the body keeps the body's background and overflow from the viewport. */
function isSealed(node: TreeNode | undefined): boolean {
  const css = node?.layout!.style.css;
  return css !== undefined && (css.contain !== "none" || css["container-type"].includes("size"));
}

/** Whether a box is in the top layer. */
export const isOnTop = ({ style }: Layout): boolean => style.css.overlay === "auto";

function stageOf(sheet: Sheet, known: Map<TreeNode, Box>): Stage {
  const { nodes, viewport } = sheet;
  const owner = nodes[0]!.parent;
  const frame = owner && known.get(owner);
  const screen: Space = { port: viewport };
  const fixed = { space: screen, clip: viewport };
  const page: Space = { port: viewport, scroller: nodes[0]!, outer: fixed };
  const root = nodes.find(({ parent, layout }) => layout && parent === nodes[0]);
  const body = nodes.find(({ parent, layout, name }) => layout && parent === root && name === "body");
  // The background and the overflow of the root, or else of the body, are the viewport's.
  const donors = [root, body].some(isSealed) ? [root] : [root, body];
  const unclipped = root?.layout!.style.css["overflow-x"] === "visible" ? donors : [root];
  const flow = { space: page, clip: reachOf(body ?? root, unclipped.at(-1), viewport) };
  const boxes: Box[] = [];
  for (const node of owner && !frame ? [] : nodes) {
    if (!node.layout || node.name === "#text") continue;
    const parent =
      node === root || isOnTop(node.layout) ? undefined : known.get(closest(node.parent, (each) => known.has(each))!);
    const box = boxOf(node, parent, frame, { flow, absolute: flow, fixed });
    box.holds = holdsOf(box, unclipped.includes(node) ? box.place : placeWithin(box));
    known.set(node, box);
    boxes.push(box);
  }
  const backdrop = donors.find((node) => node && hasBackground(node.layout!.style));
  return { sheet, boxes, page, screen, backdrop: backdrop && known.get(backdrop) };
}

/** Every document of a snapshot, and the way from a node to the box that paints it. */
export interface Scenery {
  stages: Stage[];
  boxAround(node: TreeNode): Box | undefined;
}

/** Works out clips, scrolling and effects for every box of a snapshot. */
export function sceneryOf(sheets: Sheet[]): Scenery {
  const known = new Map<TreeNode, Box>();
  return {
    stages: sheets.map((sheet) => stageOf(sheet, known)),
    boxAround: (node) => (isFolded(node) ? undefined : known.get(closest(node, (each) => known.has(each))!)),
  };
}

/** Where a rectangle is within one space. It is `swept` once it stands for every place that scrolling may bring it to. */
export interface Region {
  space: Space;
  rect: Rect;
  isSwept: boolean;
}

// Text that is hidden for all but screen readers keeps a box of one pixel.
const LEAST_SEEN = 1.5;

/** Where a rectangle shows in each space from its own to the screen. There are none if it cannot be seen. */
export function regionsOf(start: Rect, from: Place): Region[] {
  const regions: Region[] = [];
  let [rect, isSwept] = [start, false];
  for (let place: Place | undefined = from; place; place = place.space.outer) {
    const seen = intersect(rect, place.clip);
    if (widthOf(seen) < Math.min(LEAST_SEEN, widthOf(start)) || heightOf(seen) < LEAST_SEEN) return [];
    regions.push({ space: place.space, rect: seen, isSwept });
    const { port } = place.space;
    const across = seen.left < port.left || seen.right > port.right ? port : seen;
    const down = seen.top < port.top || seen.bottom > port.bottom ? port : seen;
    isSwept ||= across === port || down === port;
    rect = { left: across.left, right: across.right, top: down.top, bottom: down.bottom };
  }
  return regions;
}
