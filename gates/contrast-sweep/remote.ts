import type { CDPSession } from "playwright-core";
import { memoize } from "../../src/groups.ts";
import type { Rect } from "./paint/rect.ts";
import type { TreeNode } from "./paint/snapshot.ts";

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

  /** The bounds of each of a node's lines in the viewport as it is now. There are none once it is gone. */
  async rects({ id }: TreeNode): Promise<Rect[]> {
    const { quads } = await this.cdp.send("DOM.getContentQuads", { backendNodeId: id }).catch(() => ({ quads: [] }));
    return quads.map((quad: number[]) => {
      const [xs, ys] = [0, 1].map((axis) => quad.filter((_, at) => at % 2 === axis)) as [number[], number[]];
      return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
    });
  }
}
