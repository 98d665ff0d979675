import type { Node } from "oxc-parser";
import { nameOf, stringOf, type NodeOf } from "./walk.ts";

const ANONYMOUS = "<anonymous>";
const LONGEST_NAME = 160;
const LONGEST_LABEL = 48;

// Nodes that pass a value through, so the name comes from what holds them.
const TRANSPARENT = new Set([
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSTypeAssertion",
  "ChainExpression",
  "AwaitExpression",
  "ConditionalExpression",
  "LogicalExpression",
]);

function dotted(node: Node): string | undefined {
  if (node.type !== "MemberExpression") return node.type === "Identifier" ? node.name : undefined;
  const property = node.computed ? stringOf(node.property) : nameOf(node.property);
  const object = dotted(node.object);
  return object && property ? `${object}.${property}` : property;
}

function memberName(member: { key: Node; computed: boolean; kind?: string }): string {
  const key = (member.computed ? stringOf(member.key) : nameOf(member.key)) ?? `[${dotted(member.key) ?? ""}]`;
  return member.kind === "get" || member.kind === "set" ? `${key} (${member.kind})` : key;
}

function callName({ callee, arguments: [first] }: NodeOf<"CallExpression" | "NewExpression">): string {
  const name = callee.type === "MemberExpression" ? nameOf(callee.property) : nameOf(callee);
  const label = stringOf(first)?.slice(0, LONGEST_LABEL);
  return `${name ?? ""}(${label === undefined ? "" : `'${label}'`})`;
}

/** The name that `holder` gives to its value. */
function boundName(holder: Node): string | undefined {
  switch (holder.type) {
    case "VariableDeclarator":
      return nameOf(holder.id);
    case "AssignmentExpression":
    case "AssignmentPattern":
      return dotted(holder.left);
    case "Property":
    case "MethodDefinition":
    case "PropertyDefinition":
    case "AccessorProperty":
      return memberName(holder);
    case "JSXAttribute":
      return nameOf(holder.name);
    default:
      return undefined;
  }
}

function ownName(node: Node): string | undefined {
  return "id" in node ? nameOf(node.id) : undefined;
}

function isCall(node: Node): node is NodeOf<"CallExpression" | "NewExpression"> {
  return node.type === "CallExpression" || node.type === "NewExpression";
}

/** The name that the function goes by, and the depth in `path` where naming it ended. */
function nearestName(node: Node, path: Node[]): [name: string, depth: number] {
  let call: [string, number] | undefined;
  let child = node;
  for (let depth = path.length - 1; depth >= 0; child = path[depth--]!) {
    const holder = path[depth]!;
    const name =
      boundName(holder) ?? (holder.type === "ExportDefaultDeclaration" ? (ownName(node) ?? "default") : undefined);
    if (name !== undefined) return [name, depth];
    if (isCall(holder) && holder.callee !== child) call ??= [callName(holder), depth];
    else if (!TRANSPARENT.has(holder.type) && holder.type !== "JSXExpressionContainer") break;
  }
  const own = ownName(node);
  return own === undefined ? (call ?? [ANONYMOUS, path.length]) : [own, path.length];
}

/** What an ancestor adds to the names of the functions inside it. */
function containerName(node: Node, parent: Node | undefined): string | undefined {
  if (node.type === "ClassDeclaration") return ownName(node) ?? "default";
  if (node.type === "ClassExpression") return parent?.type === "VariableDeclarator" ? undefined : ownName(node);
  if (node.type === "JSXOpeningElement") return nameOf(node.name);
  return node.type === "TSModuleDeclaration" ? ownName(node) : boundName(node);
}

/** The qualified name of a function, given that of the one around it and the nodes in between. */
export function qualifiedName(node: Node, between: Node[], outer: string): string {
  const [name, depth] = node.type === "StaticBlock" ? ["static {}", between.length] : nearestName(node, between);
  const containers = between.slice(0, depth).flatMap((each, at) => containerName(each, between[at - 1]) ?? []);
  return [...(outer ? [outer] : []), ...containers, name].join(".").slice(-LONGEST_NAME);
}
