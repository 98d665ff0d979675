import type { Node } from "oxc-parser";
import type { Lines } from "../lines.ts";
import { concatenated, excerpt, HOLE, type Shape } from "../outline.ts";
import { nameOf, stringOf, type NodeOf } from "./walk.ts";

/** The text that a tree was parsed from. */
export interface JsFile {
  text: string;
  lines: Lines;
}

const WRAPPER = /^(?:TS(?:As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ChainExpression)$/;
const KEEPS_MEMBERS = /^(?:Object\.(?:freeze|keys)|Set|Array\.from)$/;
const FILTERS = { Pick: "only", Extract: "only", Omit: "without", Exclude: "without" } as const;
const MODIFIERS = { Partial: "optional", Required: "required" } as const;

/** An expression without the type assertions around it. */
export function unwrapped(node: Node): Node {
  return WRAPPER.test(node.type) ? unwrapped((node as NodeOf<"TSAsExpression">).expression) : node;
}

/** A chain of names such as `a.b.c`, where a part that is no name is `()`. */
export function chainOf(written: Node): string {
  const node = unwrapped(written);
  if (node.type === "TSQualifiedName") return `${chainOf(node.left)}.${node.right.name}`;
  if (node.type === "MetaProperty") return `${node.meta.name}.${node.property.name}`;
  if (node.type === "ThisExpression") return "this";
  if (node.type === "JSXMemberExpression") return `${chainOf(node.object)}.${node.property.name}`;
  if (node.type !== "MemberExpression") return node.type.endsWith("Identifier") ? nameOf(node)! : "()";
  return `${chainOf(node.object)}.${(node.computed ? stringOf(node.property) : nameOf(node.property)) ?? "()"}`;
}

/** Code whose members cannot be told. */
export function unknown({ start, end }: Node, { text, lines }: JsFile): Shape {
  return { is: "unknown", what: excerpt(text.slice(start, end)), line: lines.at(start) };
}

function all(nodes: (Node | null)[], read: (node: Node, file: JsFile) => Shape, file: JsFile): Shape & { is: "all" } {
  return { is: "all", parts: nodes.flatMap((node) => (node ? [read(node, file)] : [])) };
}

function keyShape(node: Node, file: JsFile): Shape {
  if (node.type === "SpreadElement") return valueShape(node.argument, file);
  if (!("key" in node && "computed" in node)) return unknown(node, file);
  const text = node.computed ? undefined : nameOf(node.key);
  const value = node.type === "Property" ? valueShape(node.value, file) : undefined;
  if (text === undefined) return { is: "entry", key: valueShape(node.key, file), value: value ?? unknown(node, file) };
  return {
    is: "member",
    text,
    line: file.lines.at(node.key.start),
    optional: "optional" in node && node.optional === true,
    value,
  };
}

function callShape(node: NodeOf<"CallExpression" | "NewExpression">, file: JsFile): Shape {
  const [first] = node.arguments;
  const callee = chainOf(node.callee);
  if (first && callee === "Object.values") return { is: "values", of: valueShape(first, file) };
  return first && KEEPS_MEMBERS.test(callee) ? valueShape(first, file) : unknown(node, file);
}

function textShape(node: Node, file: JsFile): Shape {
  const line = file.lines.at(node.start);
  if (node.type === "Literal") return { is: "member", text: String(node.value), line };
  if (node.type === "TemplateLiteral")
    return { is: "member", text: node.quasis.map(({ value }) => value.cooked).join(HOLE), line };
  const isSum = node.type === "BinaryExpression" && node.operator === "+";
  return (
    (isSum && concatenated(valueShape(node.left, file), valueShape(node.right, file), line)) || unknown(node, file)
  );
}

/** The strings, elements or keys that an expression stands for. */
export function valueShape(written: Node, file: JsFile): Shape {
  const node = unwrapped(written);
  switch (node.type) {
    case "Identifier":
    case "MemberExpression":
      return { is: "name", name: chainOf(node), space: "value", line: file.lines.at(node.start) };
    case "ArrayExpression":
      return all(node.elements, valueShape, file);
    case "SpreadElement":
      return valueShape(node.argument, file);
    case "ConditionalExpression":
      return all([node.consequent, node.alternate], valueShape, file);
    case "ObjectExpression":
      return { ...all(node.properties, keyShape, file), keyed: true };
    case "CallExpression":
    case "NewExpression":
      return callShape(node, file);
    default:
      return textShape(node, file);
  }
}

function referenceShape(name: string, args: Node[], line: number, file: JsFile): Shape {
  const [of, keys] = args.map((each) => typeShape(each, file));
  if (of && keys && Object.hasOwn(FILTERS, name)) return { is: FILTERS[name as keyof typeof FILTERS], of, keys };
  if (of && Object.hasOwn(MODIFIERS, name)) return { is: MODIFIERS[name as keyof typeof MODIFIERS], of };
  if (of && name === "Record") return { is: "required", of };
  return of && /^(?:Readonly|NonNullable)$/.test(name) ? of : { is: "name", name, space: "type", line };
}

function derivedShape(node: Node, file: JsFile): Shape {
  if (node.type === "TSTypeOperator" || node.type === "TSParenthesizedType")
    return typeShape(node.typeAnnotation, file);
  if (node.type === "TSTypeQuery")
    return { is: "name", name: chainOf(node.exprName), space: "value", line: file.lines.at(node.start) };
  if (node.type === "TSNullKeyword" || node.type === "TSUndefinedKeyword") return { is: "all", parts: [] };
  if (node.type !== "TSIndexedAccessType") return unknown(node, file);
  if (node.indexType.type === "TSNumberKeyword") return typeShape(node.objectType, file);
  return node.indexType.type === "TSTypeOperator"
    ? { is: "values", of: typeShape(node.objectType, file) }
    : unknown(node, file);
}

/** The properties of an object type, or the members of a union. */
export function typeShape(node: Node, file: JsFile): Shape {
  const line = file.lines.at(node.start);
  switch (node.type) {
    case "TSLiteralType":
      return textShape(node.literal, file);
    case "TSUnionType":
      return { ...all(node.types, typeShape, file), is: "either" };
    case "TSIntersectionType":
      return all(node.types, typeShape, file);
    case "TSTypeLiteral":
      return all(node.members, keyShape, file);
    case "TSInterfaceDeclaration":
      return { is: "all", parts: [all(node.extends, typeShape, file), all(node.body.body, keyShape, file)] };
    case "TSInterfaceHeritage":
      return referenceShape(chainOf(node.expression), node.typeArguments?.params ?? [], line, file);
    case "TSTypeReference":
      return referenceShape(chainOf(node.typeName), node.typeArguments?.params ?? [], line, file);
    default:
      return derivedShape(node, file);
  }
}
