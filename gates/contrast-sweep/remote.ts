import type { CDPSession } from "playwright-core";
import { memoize } from "../../src/groups.ts";
import type { Rect } from "./paint/rect.ts";
import { closest, type TreeNode } from "./paint/snapshot.ts";

/** The protocol divides a node's place by the zoom that its frame takes from outside. */
function frameZoomOf(node: TreeNode): number {
  let zoom = 1;
  for (let up = closest(node, ({ name }) => name === "#document"); up; up = up.parent)
    zoom *= Number(up.layout?.style.css.zoom ?? 1);
  return zoom;
}

/** Reaches the live nodes of a snapshot, in any frame or shadow root. */
export class Remote {
  readonly cdp: CDPSession;
  readonly #handle: (id: number) => Promise<string>;

  constructor(cdp: CDPSession) {
    this.cdp = cdp;
    this.#handle = memoize(async (id) => (await cdp.send("DOM.resolveNode", { backendNodeId: id })).object.objectId!);
  }

  /** Runs a function in a node's frame. It is sent as text. */
  async call<Live, Args extends unknown[], Result>(
    node: TreeNode,
    run: (live: Live, ...args: Args) => Result,
    ...args: Args
  ): Promise<Result> {
    const { result, exceptionDetails } = await this.cdp.send("Runtime.callFunctionOn", {
      objectId: await this.#handle(node.id),
      functionDeclaration: `function (...args) { return (${run})(this, ...args); }`,
      arguments: args.map((value) => ({ value })),
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value as Result;
  }

  /** By how much an element is magnified across its lines. Within rounding, it is as expected. */
  async scaleOf({ id }: TreeNode, expected: number, isVertical: boolean): Promise<number> {
    const found = await this.cdp.send("DOM.getBoxModel", { backendNodeId: id }).catch(() => undefined);
    if (!found?.model.height || !found.model.width) return expected;
    const [ax = 0, ay = 0, bx = 0, by = 0, cx = 0, cy = 0, dx = 0, dy = 0] = found.model.border;
    const area = Math.abs((cx - ax) * (dy - by) - (cy - ay) * (dx - bx)) / 2;
    const [along, laidOut] = isVertical
      ? [Math.hypot(dx - ax + cx - bx, dy - ay + cy - by) / 2, found.model.width]
      : [Math.hypot(bx - ax + cx - dx, by - ay + cy - dy) / 2, found.model.height];
    const across = area / (along || 1);
    return Math.abs(across / expected - laidOut) <= 1 ? expected : across / laidOut;
  }

  /** The bounds of each of a node's lines in the viewport as it is now. There are none once it is gone. */
  async rects(node: TreeNode): Promise<Rect[]> {
    const zoom = frameZoomOf(node);
    const { quads } = await this.cdp
      .send("DOM.getContentQuads", { backendNodeId: node.id })
      .catch(() => ({ quads: [] }));
    return quads.map((quad: number[]) => {
      const [xs, ys] = [0, 1].map((axis) => quad.filter((_, at) => at % 2 === axis).map((each) => each * zoom)) as [
        number[],
        number[],
      ];
      return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
    });
  }
}
