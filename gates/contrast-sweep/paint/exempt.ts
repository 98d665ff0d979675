import { MARKS } from "../page/marks.ts";
import { isOnTop, regionsOf, type Box, type Scenery, type Stage } from "./boxes.ts";
import { visibleRect } from "./painters.ts";
import { contains, grow } from "./rect.ts";
import { closest, hasVisibleText, type TreeNode } from "./snapshot.ts";

/** Why a text is not judged. */
export type Exemption = "hidden" | "disabled" | "covered" | "ignored" | "symbols";

const CONTROLS = new Set(["button", "input", "select", "textarea", "fieldset", "optgroup", "option"]);
const LABELLED = new Set(["button", "input", "select", "textarea"]);
const ICON_FONT = /^[^,]*(?:\bicons?\b|material symbols|awesome|glyphicon)/i;
const WORDS = /[\p{L}\p{N}]/u;
const PICTOGRAPHS = /[\p{Co}\p{Emoji_Presentation}\s\p{Cf}]|.\ufe0f\u20e3?/gu;

// A fainter veil only catches clicks, and the page is read through it.
const LEAST_DIMMING = 0.1;

function disables({ name, attributes }: TreeNode): boolean {
  return (
    ("disabled" in attributes && (CONTROLS.has(name) || name.includes("-"))) ||
    "inert" in attributes ||
    (attributes["aria-disabled"]?.toLowerCase() === "true" && name !== "body" && name !== "html")
  );
}

/** The elements that name a disabled control. */
function labelsOfDisabled(nodes: TreeNode[]): Set<TreeNode> {
  const controls = nodes.filter((node) => (LABELLED.has(node.name) ? closest(node, disables) : disables(node)));
  const ids = new Set(controls.flatMap(({ attributes }) => attributes.id ?? []));
  const named = new Set(controls.flatMap(({ attributes }) => attributes["aria-labelledby"]?.split(/\s+/) ?? []));
  const wrapping = controls.flatMap((control) => {
    const isControl = LABELLED.has(control.name) || "role" in control.attributes;
    return (isControl && closest(control, ({ name, attributes }) => name === "label" && !attributes.for)) || [];
  });
  const pointing = nodes.filter(
    ({ name, attributes }) => named.has(attributes.id!) || (name === "label" && ids.has(attributes.for!)),
  );
  return new Set([...wrapping, ...pointing]);
}

/** Whether a box may show less than its bounds, as a closed menu does that opens from a corner. */
function isShaped(box: Box | undefined): boolean {
  if (!box?.hasEffect) return false;
  const { css } = box.style;
  return css["clip-path"] + css["mask-image"] + css["mix-blend-mode"] !== "nonenonenormal" || isShaped(box.parent);
}

function isVeil(box: Box, { screen }: Stage): boolean {
  const { css, background } = box.style;
  if (box.place.space !== screen || box.isGone || box.sunkIn || css.visibility !== "visible") return false;
  if (box.isWarped || isShaped(box) || /content|text/.test(css["background-clip"])) return false;
  const dims = (background?.alpha ?? 1) * box.opacity >= LEAST_DIMMING || css["backdrop-filter"] !== "none";
  return dims && css["pointer-events"] !== "none" && contains(grow(visibleRect(box), 1), screen.port);
}

const isSolid = ({ style, opacity, hasEffect, isWarped }: Box): boolean =>
  style.background?.alpha === 1 && opacity === 1 && !hasEffect && !isWarped;

function isModal({ name, attributes, layout }: TreeNode): boolean {
  return name === "dialog" && layout !== undefined && isOnTop(layout) && !("popover" in attributes);
}

function floats({ style, parent }: Box): boolean {
  return /absolute|fixed/.test(style.css.position) || (parent !== undefined && floats(parent));
}

/** The layer of a modal dialog, or of a veil over the whole screen that is solid or has text floating on it. */
function modalLayer(stage: Stage, { boxAround }: Scenery): number {
  const hasTextOn = (veil: Box): boolean =>
    stage.sheet.nodes.some((node) => {
      const box = hasVisibleText(node) ? boxAround(node) : undefined;
      const isAbove = box && !box.isGone && box.layer >= veil.layer && floats(box);
      return isAbove && regionsOf(node.layout!.rect, box.holds.flow).length > 0;
    });
  const modals = stage.boxes.filter(
    (box) => isModal(box.node) || (isVeil(box, stage) && (isSolid(box) || hasTextOn(box))),
  );
  return modals.reduce((top, { layer }) => Math.max(top, layer), -1);
}

/** Tells what WCAG or the config exempts, by where a node is. */
export function exemptionsIn(scenery: Scenery): (node: TreeNode, box: Box) => Exemption | undefined {
  const byNode = new Map<TreeNode, Exemption>();
  const modals = new Map<Box | undefined, number>();
  for (const stage of scenery.stages) {
    const labels = labelsOfDisabled(stage.sheet.nodes);
    for (const node of stage.sheet.nodes) {
      const outer = byNode.get(node.parent!);
      // A modal dialog escapes an inert ancestor.
      const taken = outer === "disabled" && isModal(node) ? undefined : outer;
      const own = disables(node) || labels.has(node) ? "disabled" : taken;
      const exemption = MARKS.ignored in node.attributes ? "ignored" : own;
      if (exemption) byNode.set(node, exemption);
    }
    if (stage.boxes[0]) modals.set(stage.boxes[0].frame, modalLayer(stage, scenery));
  }
  const isCovered = (box: Box): boolean =>
    box.layer < modals.get(box.frame)! || (box.frame !== undefined && isCovered(box.frame));
  return (node, box) => byNode.get(node) ?? (isCovered(box) ? "covered" : undefined);
}

/** Whether a text is `words`, an `icon` that stands for a control's name, or `symbols` that say nothing. */
export function meaningOf(text: string, node: TreeNode, font: string): "words" | "icon" | "symbols" {
  if (ICON_FONT.test(font) && /^\s*(?:[a-z\d_-]+|\S)\s*$/u.test(text)) return "symbols";
  if (/[a-z\d][^a-z\d]*[a-z\d]/i.test(text)) return "words";
  const plain = text.replace(PICTOGRAPHS, "");
  if (plain === "") return "symbols";
  const control = closest(
    node,
    ({ name, attributes }) => name === "button" || name === "a" || attributes.role === "button",
  );
  if (control?.attributes["aria-label"] && /^[^\p{N}\p{Lo}]$/u.test(plain)) return "icon";
  return WORDS.test(plain) || closest(node, ({ name }) => name === "code" || name === "pre") ? "words" : "symbols";
}
