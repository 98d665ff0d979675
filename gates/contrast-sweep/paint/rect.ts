/** An upright rectangle in CSS pixels. */
export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Top, right, bottom and left, as CSS orders them. */
export type Sides = [number, number, number, number];

export const EVERYWHERE: Rect = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export const widthOf = (rect: Rect): number => rect.right - rect.left;
export const heightOf = (rect: Rect): number => rect.bottom - rect.top;

export function rectAt([left = 0, top = 0, width = 0, height = 0]: number[]): Rect {
  return { left, top, right: left + width, bottom: top + height };
}

export function intersect(a: Rect, b: Rect): Rect {
  if (b === EVERYWHERE) return a;
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function union(a: Rect, b: Rect): Rect {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

export function isEmpty(rect: Rect): boolean {
  return rect.right <= rect.left || rect.bottom <= rect.top;
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function contains(outer: Rect, inner: Rect): boolean {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  );
}

export function inset(rect: Rect, [top, right, bottom, left]: Sides, scale = 1): Rect {
  return {
    left: rect.left + left * scale,
    top: rect.top + top * scale,
    right: rect.right - right * scale,
    bottom: rect.bottom - bottom * scale,
  };
}

export function grow(rect: Rect, by: number): Rect {
  return by === 0 ? rect : inset(rect, [by, by, by, by], -1);
}

/** The part of a line's box that its glyphs mostly fill. Neighbours often touch the rest. */
export function bodyOf(line: Rect): Rect {
  const [down, across] = [heightOf(line) / 5, Math.min(1, widthOf(line) / 4)];
  return inset(line, [down, across, down, across]);
}

/** Whether a rectangle stays clear of the rounded corners of one that contains it. */
export function clearsCorners(outer: Rect, radius: number, inner: Rect): boolean {
  const across = radius - Math.min(inner.left - outer.left, outer.right - inner.right);
  const down = radius - Math.min(inner.top - outer.top, outer.bottom - inner.bottom);
  return across <= 0 || down <= 0 || (radius < Infinity && Math.hypot(across, down) <= radius);
}
