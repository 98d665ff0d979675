import type * as t from "@babel/types";
import { traverseFast } from "@babel/types";
import { addTo } from "../../src/groups.ts";
import {
  bare,
  excerpt,
  keyOf,
  LINE_END,
  marks,
  nameOf,
  placeOf,
  spelled,
  type Body,
  type Module,
} from "./flow/syntax.ts";
import type { Problem } from "./ledger.ts";
import type { Root } from "./root.ts";

const ID = /^[a-z][\w-]*(?:\.[a-z\d][\w-]*)+$/i;

/** The names of the functions and classes around a node. */
export function ownerOf(node: t.Node): string {
  const names: string[] = [];
  for (let body: Body = marks(node).within; body.parent; body = body.parent) {
    const { up } = marks(body.node);
    const name = up.type === "CallExpression" && body.parent.parent ? undefined : nameOf(body.node);
    if (name) names.unshift(name);
    if (up.type === "ClassBody") names.unshift(nameOf(marks(up).up) ?? "class");
  }
  return names.join(".") || "(module)";
}

/** The ids in a literal or a conditional of literals, or nothing if any part is computed. */
function literalsIn(written: t.Node | null | undefined): string[] | undefined {
  const found: string[] = [];
  const queue = [written];
  for (const each of queue) {
    const node = each && bare(each);
    if (node?.type === "ConditionalExpression") queue.push(node.consequent, node.alternate);
    else if (node?.type === "StringLiteral") found.push(node.value);
    else if (node?.type === "TemplateLiteral" && node.expressions.length === 0) found.push(node.quasis[0]!.value.raw);
    else return undefined;
  }
  return found;
}

function eventOf(name: string): string {
  return name
    .replace(/^on(?=[A-Z])|^data-action-?/, "")
    .replaceAll("-", "")
    .toLowerCase();
}

/** The roots that a declaration names, or why it is refused. */
function targetsOf(attribute: t.JSXAttribute, handlers: Root[]): Root[] | string {
  const name = keyOf(attribute)!;
  const ids = literalsIn(attribute.value);
  if (!ids) return "an id must be a literal, or a conditional of literals";
  if (!ids.every((id) => ID.test(id))) return "an id has the form surface.intent";
  if (handlers.length === 0) return "this element has no handler; put the id beside the handler that it names";
  if (name !== "data-action") {
    const named = handlers.filter(({ prop }) => eventOf(prop) === eventOf(name));
    return named.length > 0 ? named : `this element has no handler for ${name.slice("data-action-".length)}`;
  }
  const taken = new Set(
    (marks(attribute).up as t.JSXOpeningElement).attributes
      .map((each) => keyOf(each) ?? "")
      .filter((key) => key.startsWith("data-action-"))
      .map(eventOf),
  );
  const left = handlers.filter(({ prop }) => !taken.has(eventOf(prop)));
  return left.length === 1 ? left : "this element has several handlers; name each with data-action-EVENT";
}

/** Reads the `data-action` attributes: the ids of each root, and the declarations that are refused. */
export function readDeclarations(
  modules: Module[],
  roots: Root[],
): { actions: Map<Root, string[]>; refused: Problem[] } {
  const byElement = new Map<t.Node, Root[]>();
  for (const root of roots) addTo(byElement, marks(root.node).up, root);
  const actions = new Map<Root, string[]>();
  const refused: Problem[] = [];
  for (const attribute of modules.flatMap(({ declarations }) => declarations)) {
    const element = marks(attribute).up;
    const targets = targetsOf(attribute, byElement.get(element) ?? []);
    if (typeof targets !== "string")
      for (const root of targets) actions.set(root, [...new Set(literalsIn(attribute.value))]);
    else
      refused.push({
        ...placeOf(attribute),
        rule: "refused-declaration",
        subject: `${ownerOf(attribute)} ${excerpt(element)} ${keyOf(attribute)}`,
        message: targets,
      });
  }
  for (const root of roots) {
    const id = listenerId(root.node);
    if (id) actions.set(root, [id]);
  }
  return { actions, refused };
}

/** A listener has no element, so a comment that ends its first line or fills the line above names it. */
function listenerId(node: t.Node): string | undefined {
  if (node.type === "JSXAttribute" || node.type === "JSXSpreadAttribute") return undefined;
  const lines = marks(node).within.module.text.split(LINE_END);
  const { line } = placeOf(node);
  const id = (
    /\/\/\s*data-action="([^"]*)"/.exec(lines[line - 1] ?? "") ??
    /^\s*\/\/\s*data-action="([^"]*)"/.exec(lines[line - 2] ?? "")
  )?.[1];
  return id && ID.test(id) ? id : undefined;
}

/** The ids in a registry, with their lines: every string that has the form of one. */
export function registryIds(module: Module): Map<string, number> {
  const ids = new Map<string, number>();
  traverseFast(module.program, (node) => {
    const text = node.type === "StringLiteral" ? spelled(node)! : "";
    if (ID.test(text) && !marks(node).up?.type.startsWith("Import")) ids.set(text, placeOf(node).line);
  });
  return ids;
}
