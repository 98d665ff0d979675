import { faded, fromBytes, over, pairOf, spanOf, worstOf, type Pair } from "../colour.ts";
import { heightOf, intersect, widthOf, type Rect } from "../paint/rect.ts";
import type { Picture } from "./camera.ts";
import type { Exposure, Probe } from "./probe.ts";

export type Pictures = Record<Exposure, Picture>;

const LEAST_CHANGE = 2;
const CLEAR_CHANGE = 16;
const LEAST_PIXELS = 4;

/** Which of a letter's pixels, from the worst to the best, stands for it. A halo helps where it is dense. */
const RANK = { plain: 0.35, halo: 0.75, soft: 1, mark: 0.98 };

function distance({ data: a }: Picture, { data: b }: Picture, at: number): number {
  return Math.max(Math.abs(a[at]! - b[at]!), Math.abs(a[at + 1]! - b[at + 1]!), Math.abs(a[at + 2]! - b[at + 2]!));
}

/** The offset of each pixel of a rectangle in a picture's data. */
function offsetsIn(rect: Rect, picture: Rect): number[] {
  const { left, top, right, bottom } = intersect(rect, picture);
  const offsets: number[] = [];
  for (let y = Math.round(top); y < Math.round(bottom); y++)
    for (let x = Math.round(left); x < Math.round(right); x++)
      offsets.push(((y - picture.top) * widthOf(picture) + x - picture.left) * 4);
  return offsets;
}

/** Whether two captures differ within a rectangle. A slanted edge is not drawn quite the same twice. */
export function differ(a: Picture, b: Picture, rect: Rect): boolean {
  const offsets = offsetsIn(rect, a.rect);
  return offsets.filter((at) => distance(a, b, at) > LEAST_CHANGE).length > offsets.length / 20;
}

/** Whether two captures are enough for a text: one flat ink, which stands out from one flat ground. */
export function isClear(probe: Probe, rect: Rect, { ink, ground }: Pick<Pictures, "ink" | "ground">): boolean {
  if (probe.text.kind === "mark") return true;
  if (!probe.ink.isFlat || probe.hasHalo || probe.isBlended) return false;
  const offsets = offsetsIn(rect, ground.rect);
  const isAsFirst = (at: number): boolean =>
    [0, 1, 2].every(
      (channel) => Math.abs(ground.data[at + channel]! - ground.data[offsets[0]! + channel]!) < CLEAR_CHANGE,
    );
  return (
    offsets.every(isAsFirst) &&
    offsets.filter((at) => distance(ink, ground, at) > 3 * CLEAR_CHANGE).length > offsets.length / 4
  );
}

/** Cuts a line into stretches about one letter long. */
export function stretchesOf(line: Rect, length: number, isUpright = false): Rect[] {
  const [from, to] = isUpright ? (["top", "bottom"] as const) : (["left", "right"] as const);
  const count = Math.max(1, Math.round((line[to] - line[from]) / length));
  const edge = (at: number): number => line[from] + ((line[to] - line[from]) * at) / count;
  return Array.from({ length: count }, (_, at) => ({ ...line, [from]: edge(at), [to]: edge(at + 1) }));
}

function ranked(offsets: number[], rank: number, { ink }: Probe, pictures: Pictures): Pair {
  const counts = new Map<number, { at: number; count: number }>();
  const [inks, grounds] = [pictures.ink.data, pictures.ground.data];
  const packed = (data: Uint8Array, at: number): number => (data[at]! << 16) | (data[at + 1]! << 8) | data[at + 2]!;
  for (const at of offsets) {
    const key = packed(inks, at) * 2 ** 24 + packed(grounds, at);
    if (counts.has(key)) counts.get(key)!.count++;
    else counts.set(key, { at, count: 1 });
  }
  const pairs = [...counts.values()].map(({ at, count }) => {
    const [solid, ground] = [inks, grounds].map((data) => fromBytes(data[at]!, data[at + 1]!, data[at + 2]!));
    // The ink was captured opaque, since thickened glyphs overlap.
    const top = ink.tint ? over(ink.tint, solid!) : faded(solid!, ink.colour.alpha);
    return { count, pair: pairOf(over(top, ground!), ground!) };
  });
  let left = offsets.length * rank;
  const chosen = pairs.toSorted((a, b) => a.pair.ratio - b.pair.ratio).find(({ count }) => (left -= count) <= 0)!;
  return { ...chosen.pair, span: spanOf(pairs.map(({ pair }) => pair)) };
}

function readMark(probe: Probe, rect: Rect, pictures: Pictures): Pair | undefined {
  const all = offsetsIn(rect, pictures.ink.rect);
  const changed = all.filter((at) => distance(pictures.ink, pictures.ground, at) > 0);
  return all.length > 0 ? ranked(changed.length > 0 ? changed : all, RANK.mark, probe, pictures) : undefined;
}

/** The pair of the worst letter within a rectangle, or nothing if no glyph shows there. */
export function readPair(probe: Probe, rect: Rect, pictures: Pictures): Pair | undefined {
  if (probe.text.kind === "mark") return readMark(probe, rect, pictures);
  const { ink, marker, counter, ground } = pictures;
  const row = widthOf(ink.rect) * 4;
  // What lies over a text may hide its marker, and then only the ground tells where the glyphs are.
  const change = (at: number): number =>
    Math.max(distance(counter, marker, at), probe.hasHalo ? 0 : distance(ink, ground, at));
  const floor = probe.isSoft ? offsetsIn(rect, ink.rect).reduce((most, at) => Math.max(most, change(at)), 0) / 2 : 0;
  const isCore = (at: number): boolean => {
    const here = change(at);
    if (here < Math.max(LEAST_CHANGE, floor)) return false;
    return probe.isSoft || Math.min(change(at - 4), change(at + 4), change(at - row), change(at + row)) >= here * 0.6;
  };
  const rank = RANK[probe.isSoft ? "soft" : probe.hasHalo ? "halo" : "plain"];
  const letter = Math.max(6, probe.text.size * 0.7);
  const letters = stretchesOf(rect, letter, heightOf(rect) > Math.max(widthOf(rect), letter * 3)).map((stretch) =>
    offsetsIn(stretch, ink.rect).filter(isCore),
  );
  // A sliver of a glyph is too little to judge by, unless there is no more.
  const least = Math.max(LEAST_PIXELS, Math.max(...letters.map(({ length }) => length)) / 5);
  const pairs = letters
    .filter(({ length }) => length >= least)
    .map((offsets) => ranked(offsets, rank, probe, pictures));
  return worstOf(pairs);
}
