import type * as t from "@babel/types";

/** One source file. */
export interface Module {
  path: string;
  text: string;
  program: t.Program;
  bodies: Body[];
  /** Babel gives enums no binding. */
  enums: Map<string, t.TSEnumDeclaration>;
  topLevel: Map<string, Variable>;
  specifiers: Set<string>;
  declarations: t.JSXAttribute[];
  /** Every member access, in case a getter or setter has its name. */
  accesses: t.Node[];
}

/** Code that runs as one: a module, a function or the initialiser of a class field. */
export interface Body {
  node: t.Node;
  module: Module;
  parent: Body | undefined;
  /** Its calls, elements, classes and stores, without those of nested bodies. */
  sites: t.Node[];
  returns: (t.Node | null | undefined)[];
  yields: t.Node[];
  /** Where it mentions `children`, which is where a wrapper decides what is mounted. */
  slots: t.Node[];
}

/** A binding, with the identifiers that give it a value and those that read it. */
export interface Variable {
  owner: Body;
  writes: t.Node[];
  reads: t.Node[];
}

/** What indexing leaves on a node, so that Babel's paths can be dropped. */
export interface Marks {
  up: t.Node;
  within: Body;
  own?: Body;
  variable?: Variable | undefined;
}

/** A node's marks. */
export function marks(node: t.Node): Marks {
  return node as unknown as Marks;
}

/** A place in the source. */
export function placeOf(node: t.Node): { file: string; line: number } {
  return { file: marks(node).within.module.path, line: node.loc!.start.line };
}

/** A node's source text. */
export function textOf(node: t.Node): string {
  return marks(node).within.module.text.slice(node.start!, node.end!);
}

/** The start of a node's text, on one line. Of a call it is the callee. */
export function excerpt(node: t.Node): string {
  const part = "callee" in node ? node.callee : node.type === "JSXOpeningElement" ? node.name : node;
  return textOf(part).slice(0, 200).replace(/\s+/g, " ").slice(0, 60);
}

/** Whether a call is of a hook, which React itself tells by its name. */
export function isHook(call: t.Node): boolean {
  return /(?:^|\.)use[A-Z]\w*$/.test(excerpt(call));
}

/** The name that an identifier or a literal spells. */
export function spelled(node: t.Node): string | undefined {
  if (node.type === "Identifier" || node.type === "JSXIdentifier") return node.name;
  if (node.type === "StringLiteral" || node.type === "NumericLiteral") return String(node.value);
  return node.type === "PrivateName" ? `#${node.id.name}` : undefined;
}

/** The name of a property, attribute or member access, unless it is computed. */
export function keyOf(node: t.Node): string | undefined {
  if (node.type === "JSXAttribute") return spelled(node.name) ?? textOf(node.name);
  const key = "key" in node ? node.key : "property" in node ? node.property : undefined;
  if (!key || ("computed" in node && node.computed && key.type === "Identifier")) return undefined;
  return spelled(key);
}

const WRAPPER =
  /^(?:TS(?:As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|TypeCastExpression|AwaitExpression|JSXExpressionContainer)$/;

/** An expression without its casts. A promise stands for its value, so `await` goes too. */
export function bare(node: t.Node): t.Node {
  let inner = node;
  while (("expression" in inner || inner.type === "AwaitExpression") && WRAPPER.test(inner.type))
    inner = inner.type === "AwaitExpression" ? inner.argument : (inner.expression as t.Node);
  return inner;
}

/** Whether a node reads a member. */
export function isMember(node: t.Node): node is t.MemberExpression | t.OptionalMemberExpression {
  return node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
}

/** The name that a function or class is declared or assigned under. */
export function nameOf(node: t.Node): string | undefined {
  if ("id" in node && node.id) return spelled(node.id);
  if ("key" in node) return keyOf(node);
  let { up } = marks(node);
  while (up && (up.type === "CallExpression" || WRAPPER.test(up.type))) up = marks(up).up;
  if (up?.type === "VariableDeclarator") return spelled(up.id);
  return up && "key" in up ? keyOf(up) : undefined;
}
