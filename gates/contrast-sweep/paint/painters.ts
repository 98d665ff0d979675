import { addTo, memoize } from "../../../src/groups.ts";
import type { Box, Place, Region, Scenery, Space, Stage } from "./boxes.ts";
import {
  bodyOf,
  contains,
  EVERYWHERE,
  grow,
  heightOf,
  inset,
  intersect,
  isEmpty,
  overlaps,
  type Rect,
} from "./rect.ts";
import { hasVisibleText, type TreeNode } from "./snapshot.ts";
import { shadowsOf, type Style } from "./style.ts";

/** Somewhere that a box, or a line of text in it, may put paint. */
export interface Painter {
  box: Box;
  /** The box's own node, or that of the text. */
  node: TreeNode;
  rect: Rect;
  /** The part of it that stays clear. */
  hole?: Rect | undefined;
  /** The inner space that it is seen through. */
  via?: Space | undefined;
}

// oxfmt-ignore
const PICTURES = new Set([
  "img", "canvas", "video", "audio", "iframe", "frame", "embed", "object", "progress", "meter", "input", "select",
  "rect", "circle", "ellipse", "line", "path", "polygon", "polyline", "use", "image",
]);

const ROW = 64;
const MOST_ROWS = 64;

/** How far a box's outline reaches outwards, and how far inwards. */
export function outlineOf({ style: { css }, scale }: Box): [number, number] {
  if (css["outline-style"] === "none") return [0, 0];
  const [width, offset] = [Number.parseFloat(css["outline-width"]), Number.parseFloat(css["outline-offset"])];
  return [Math.max(0, offset + width) * scale, Math.max(0, -offset) * scale];
}

/** How far a box paints beyond its border. */
export function reachOf(box: Box): number {
  const { shadows, css } = box.style;
  // A border image may be set out by any length, and is used to paint from edge to edge.
  if (css["border-image-source"] !== "none") return Infinity;
  const reaches = shadows.map(({ isInset, reach }) => (isInset ? 0 : reach * box.scale));
  // Half of a table's collapsed border lies outside.
  const shared = css.display.startsWith("table") ? Math.floor(Math.max(...box.style.border) / 2) : 0;
  return Math.max(outlineOf(box)[0], shared * box.scale, ...reaches) + box.bleed;
}

/** How far the shadows of a text reach. */
const castOf = memoize(({ css }: Style) => Math.max(0, ...shadowsOf(css["text-shadow"]).map(({ reach }) => reach)));

function isFilled({ node, style, hasPicture, isWarped, bleed }: Box): boolean {
  const { css, background, shadows } = style;
  const isPlain = ["background-image", "backdrop-filter", "border-image-source"] as const;
  return (
    PICTURES.has(node.name) ||
    hasPicture ||
    isWarped ||
    bleed > 0 ||
    background?.alpha !== 0 ||
    shadows.some(({ isInset }) => isInset) ||
    isPlain.some((name) => css[name] !== "none")
  );
}

function paintersOf(box: Box, lines: Rect[] | undefined): Painter[] {
  const { node, style, rect, scale } = box;
  if (!style.paints && !PICTURES.has(node.name) && !box.hasPicture) return [];
  const reach = reachOf(box);
  // The bounds of an inline box that wraps take in its neighbours' text.
  const isWrapped = lines?.some((line) => line.top >= lines[0]!.bottom - heightOf(line) / 2);
  const rects = isWrapped
    ? lines!.map((line) => inset(line, [style.padding[0], 0, style.padding[2], 0], -scale))
    : [rect];
  const hole = isWrapped || isFilled(box) ? undefined : grow(inset(rect, style.border, scale), -outlineOf(box)[1]);
  return rects.map((each) => ({ box, node, rect: grow(each, reach), hole }));
}

/** Finds what paints at a place, by rows of each space. */
export class Painters {
  readonly #stage: Stage;
  readonly #rows = new Map<Space, Map<number, Painter[]>>();

  constructor(stage: Stage, { boxAround }: Scenery) {
    this.#stage = stage;
    const inlineLines = new Map<Box, Rect[]>();
    for (const node of stage.sheet.nodes) {
      const box = hasVisibleText(node) ? boxAround(node) : undefined;
      if (!box || box.isGone) continue;
      const cast = castOf(node.run!.style) * box.scale;
      for (const line of node.run!.lines) {
        this.#add({ box, node, rect: grow(bodyOf(line), cast) }, box.holds.flow);
        for (let up: Box | undefined = box; up?.style.css.display === "inline"; up = up.parent)
          if (up.style.paints) addTo(inlineLines, up, line);
      }
    }
    for (const box of stage.boxes) {
      if (box.isGone || box.style.css.visibility !== "visible" || box === stage.backdrop) continue;
      for (const painter of paintersOf(box, inlineLines.get(box))) this.#add(painter, box.place);
    }
    this.#addColumns(stage.boxes);
  }

  /** A cell that spans columns has the first one's background all over. */
  #addColumns(boxes: Box[]): void {
    const columns = boxes.filter(({ style }) => style.paints && style.css.display.startsWith("table-column"));
    for (const { rect, place } of columns.length > 0 ? boxes.filter(({ node }) => node.attributes.colspan) : []) {
      for (const box of columns) if (overlaps(box.rect, rect)) this.#add({ box, node: box.node, rect }, place);
    }
  }

  #add(painter: Painter, { space, clip }: Place): void {
    const rect = intersect(painter.rect, clip);
    if (isEmpty(rect)) return;
    const rows = this.#rows.get(space) ?? new Map<number, Painter[]>();
    this.#rows.set(space, rows);
    painter.rect = rect;
    if (heightOf(rect) > ROW * MOST_ROWS) addTo(rows, Infinity, painter);
    else for (let row = Math.floor(rect.top / ROW); row * ROW < rect.bottom; row++) addTo(rows, row, painter);
    if (space.outer && space !== this.#stage.page)
      this.#add({ ...painter, rect: intersect(rect, space.port), via: space }, space.outer);
  }

  /** Each painter that touches a line, with the line's region where they meet. */
  touching(regions: Region[]): [Painter, Region][] {
    const { page } = this.#stage;
    const beneath = regions.some(({ space }) => space === page) ? [] : [{ ...regions.at(-1)!, space: page }];
    const found: [Painter, Region][] = [];
    for (const [at, region] of [...regions, ...beneath].entries()) {
      const rows = this.#rows.get(region.space);
      if (!rows) continue;
      const { rect } = region;
      const look = (painter: Painter): void => {
        if (!overlaps(painter.rect, rect) || (painter.via && painter.via === regions[at - 1]?.space)) return;
        if (!painter.hole || !contains(painter.hole, rect)) found.push([painter, region]);
      };
      rows.get(Infinity)?.forEach(look);
      for (let row = Math.floor(rect.top / ROW); row * ROW < rect.bottom; row++) rows.get(row)?.forEach(look);
    }
    return found;
  }
}

/** The part of a box that its clip leaves. */
export function visibleRect({ rect, place }: Box): Rect {
  return place.clip === EVERYWHERE ? rect : intersect(rect, place.clip);
}
