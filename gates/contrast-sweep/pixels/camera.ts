import { PNG } from "pngjs";
import { leftmost, scrollBy } from "../page/repaint.ts";
import type { Box, Place } from "../paint/boxes.ts";
import { heightOf, intersect, isEmpty, rectAt, widthOf, type Rect } from "../paint/rect.ts";
import { placeOf, type Text } from "../paint/texts.ts";
import type { Remote } from "../remote.ts";

/** The pixels of a part of the viewport, four bytes each. */
export interface Picture {
  rect: Rect;
  data: Uint8Array;
}

/** Scrolls to a text and captures the viewport. A capture beyond the viewport would lay the page out anew. */
export class Camera {
  readonly remote: Remote;
  readonly viewport: Rect;
  /** A clip counts from the page's left edge, and a page that reads from the right is scrolled from its right. */
  #origin: Promise<{ result: { value?: unknown } }> | undefined;

  constructor(remote: Remote, viewport: Rect) {
    this.remote = remote;
    this.viewport = rectAt([0, 0, widthOf(viewport), heightOf(viewport)]);
  }

  /** The whole pixels of the viewport that a rectangle touches. */
  frame({ left, top, right, bottom }: Rect): Rect {
    const whole = { left: Math.floor(left), top: Math.floor(top), right: Math.ceil(right), bottom: Math.ceil(bottom) };
    return intersect(whole, this.viewport);
  }

  /** A PNG, in base64, of a part of the viewport. */
  async png(rect: Rect): Promise<string | undefined> {
    if (isEmpty(rect)) return undefined;
    const { cdp } = this.remote;
    const { pageX, pageY } = (await cdp.send("Page.getLayoutMetrics")).cssVisualViewport;
    const { result } = await (this.#origin ??= cdp.send("Runtime.evaluate", { expression: `(${leftmost})()` }));
    const clip = {
      x: rect.left + pageX - Number(result.value),
      y: rect.top + pageY,
      width: widthOf(rect),
      height: heightOf(rect),
      scale: 1,
    };
    return (await cdp.send("Page.captureScreenshot", { clip, optimizeForSpeed: true })).data;
  }

  /** Scrolls, as a user could, until a part of a text is at some share of the height of each scroller around it. */
  async reveal(text: Text, locate: () => Promise<Rect | undefined>, share: number): Promise<void> {
    let start: Place | undefined = placeOf(text);
    for (let box: Box | undefined = text.box; box; box = box.frame, start = box?.place) {
      for (let place = start; place; place = place.space.outer) {
        const { scroller } = place.space;
        const rect = scroller && (await locate());
        if (!rect) continue;
        const window = scroller.name === "#document" ? box.frame?.node : scroller;
        const [port = this.viewport] = window ? await this.remote.rects(window) : [];
        const isAcross = rect.left < port.left || rect.right > port.right;
        const spare = Math.max(0, heightOf(port) - heightOf(rect));
        const left = isAcross ? rect.left - port.left - Math.max(0, widthOf(port) - widthOf(rect)) / 2 : 0;
        await this.remote.call(scroller, scrollBy, Math.round(left), Math.round(rect.top - port.top - spare * share));
      }
    }
  }
}

/** The pixels in a capture. */
export function decoded(rect: Rect, png: string): Picture {
  return { rect, data: PNG.sync.read(Buffer.from(png, "base64"), { checkCRC: false }).data };
}
