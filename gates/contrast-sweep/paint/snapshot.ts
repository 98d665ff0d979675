import type { CDPSession } from "playwright-core";
import { addTo, memoize } from "../../../src/groups.ts";
import { rectAt, type Rect } from "./rect.ts";
import { COMMON, styleOf, type Style } from "./style.ts";

/** A node of the flat tree: shadow roots are dissolved, and a frame's document hangs from its element. */
export interface TreeNode {
  /** The protocol's backend id. */
  id: number;
  /** In lower case: `p`, `#text`, `::before`. */
  name: string;
  parent: TreeNode | undefined;
  attributes: Record<string, string>;
  /** The mode of the shadow root that it lies in. */
  shadow: string | undefined;
  /** The picture that it shows. */
  source?: string | undefined;
  /** A frame whose document is in the snapshot. */
  hasDocument?: boolean;
  layout?: Layout;
  /** The text that it lays out, and the box of each line. */
  run?: { text: string; lines: Rect[]; style: Style };
}

/** Where a node was laid out, in the coordinates of its document. */
export interface Layout {
  rect: Rect;
  style: Style;
  /** The place of its layer in the order of painting. */
  order: number;
  isStacking: boolean;
  /** Its `content` is a picture. */
  hasPicture?: boolean;
}

/** One frame's document. Parents come before their children. */
export interface Sheet {
  url: string;
  nodes: TreeNode[];
  viewport: Rect;
}

const capture = (cdp: CDPSession, computedStyles: string[]) =>
  cdp.send("DOMSnapshot.captureSnapshot", { computedStyles, includePaintOrder: true });

type Captured = Awaited<ReturnType<typeof capture>>["documents"][number];

// The pages of a site share their styles, and so all that is worked out from them.
const shared = memoize((entries: string) => styleOf(Object.fromEntries(JSON.parse(entries))));

const NO_ATTRIBUTES: Record<string, string> = Object.freeze(Object.create(null));

function nodesOf({ nodes }: Captured, strings: string[], lowered: string[]): TreeNode[] {
  const made: TreeNode[] = [];
  for (const [at, id] of nodes.backendNodeId!.entries()) {
    const pairs = nodes.attributes![at]!;
    const attributes: Record<string, string> = pairs.length > 0 ? Object.create(null) : NO_ATTRIBUTES;
    for (let each = 0; each < pairs.length; each += 2)
      attributes[strings[pairs[each]!]!] = strings[pairs[each + 1]!] ?? "";
    const name = (lowered[nodes.nodeName![at]!] ??= strings[nodes.nodeName![at]!]!.toLowerCase());
    made.push({ id, name, parent: made[nodes.parentIndex![at]!], attributes, shadow: undefined });
  }
  const { shadowRootType: modes, currentSourceURL: sources } = nodes;
  for (const [each, at] of modes?.index.entries() ?? []) made[at]!.shadow = strings[modes!.value[each]!];
  for (const [each, at] of sources?.index.entries() ?? []) made[at]!.source = strings[sources!.value[each]!];
  return made;
}

function addLayout(
  { layout, textBoxes }: Captured,
  nodes: TreeNode[],
  strings: string[],
  styled: (values: number[]) => Style,
): void {
  const stacking = new Set(layout.stackingContexts.index);
  for (const [at, index] of layout.nodeIndex.entries()) {
    const node = nodes[index]!;
    const values = layout.styles[at]!;
    if (values.length === 0) continue;
    const text = strings[layout.text[at]!];
    const isText = node.name === "#text";
    const style = (isText ? node.parent?.layout : node.layout)?.style ?? styled(values);
    if (text !== undefined) (node.run ??= { text: "", lines: [], style }).text += text;
    const rect = rectAt(layout.bounds[at]!);
    if (node.layout && text === undefined) node.layout.hasPicture = true;
    node.layout ??= { rect, style, order: layout.paintOrders![at]!, isStacking: !isText && stacking.has(at) };
  }
  for (const [at, index] of textBoxes.layoutIndex.entries())
    nodes[layout.nodeIndex[index]!]!.run?.lines.push(rectAt(textBoxes.bounds[at]!));
}

/** Takes one snapshot of a page with its frames. The page's own document comes first. */
export async function takeSnapshot(cdp: CDPSession, rare: string[]): Promise<Sheet[]> {
  const properties = [...COMMON, ...rare];
  const { documents, strings } = await capture(cdp, properties);
  // Styles are found by a hash, since a key of text for each box would cost more than all else here.
  const styles = new Map<number, { values: number[]; style: Style }[]>();
  const styled = (values: number[]): Style => {
    const key = values.reduce((sum, value) => (sum * 31 + value) & 0xfffffff, 0);
    const known = styles.get(key)?.find((each) => each.values.every((value, at) => value === values[at]));
    if (known) return known.style;
    const style = shared(JSON.stringify(properties.map((name, at) => [name, strings[values[at]!] ?? ""])));
    addTo(styles, key, { values, style });
    return style;
  };
  const lowered: string[] = [];
  const sheets = documents.map((each): Sheet => {
    const nodes = nodesOf(each, strings, lowered);
    addLayout(each, nodes, strings, styled);
    const [, , width = 0, height = 0] = each.layout.bounds[0] ?? [];
    const viewport = rectAt([each.scrollOffsetX ?? 0, each.scrollOffsetY ?? 0, width, height]);
    return { url: strings[each.documentURL] ?? "", nodes, viewport };
  });
  for (const [at, { nodes }] of documents.entries()) {
    for (const [each, index] of nodes.contentDocumentIndex?.index.entries() ?? []) {
      const owner = sheets[at]!.nodes[index]!;
      owner.hasDocument = true;
      sheets[nodes.contentDocumentIndex!.value[each]!]!.nodes[0]!.parent = owner;
    }
  }
  return sheets;
}

/** The nearest node that passes a test, from this one up through shadow hosts and frames. */
export function closest(start: TreeNode | undefined, test: (node: TreeNode) => boolean): TreeNode | undefined {
  let node = start;
  while (node && !test(node)) node = node.parent;
  return node;
}

/** The element that a text node or a pseudo-element belongs to. */
export function elementOf(node: TreeNode): TreeNode {
  return closest(node, ({ name }) => name !== "#text" && !name.startsWith("::"))!;
}

/** Whether a node lays out more than spaces, and is not made invisible. */
export function hasVisibleText({ run }: TreeNode): boolean {
  return run !== undefined && run.style.css.visibility === "visible" && run.text.trim() !== "";
}
