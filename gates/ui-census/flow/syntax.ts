import type * as t from "@babel/types";

/** One source file. */
export interface Module {
  path: string;
  text: string;
  program: t.Program;
  bodies: Body[];
  /** Babel gives enums and namespaces no binding. */
  enums: Map<string, t.Node>;
  topLevel: Map<string, Variable>;
  specifiers: Set<string>;
  declarations: t.JSXAttribute[];
  /** Every member access, in case a getter or setter has its name. */
  accesses: t.Node[];
  /** The properties and methods that have the name of a built-in method. */
  namesakes: t.Node[];
  /** The properties and methods of object literals that are named as event props are. */
  handlers: t.Node[];
  /** Where each line starts. It is worked out on demand, since Babel's positions take a third of a tree's memory. */
  lines?: number[];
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
  /** How many cells the values that it makes have entered. */
  spread?: number;
  variable?: Variable | undefined;
}

/** A node's marks. */
export function marks(node: t.Node): Marks {
  return node as unknown as Marks;
}

/** What ends a line of JavaScript. */
export const LINE_END = /\r\n?|[\n\u2028\u2029]/g;

/** A place in the source. */
export function placeOf(node: t.Node): { file: string; line: number } {
  const { module } = marks(node).within;
  const lines = (module.lines ??= [
    0,
    ...Array.from(module.text.matchAll(LINE_END), (end) => end.index + end[0].length),
  ]);
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lines[middle]! <= node.start!) low = middle + 1;
    else high = middle;
  }
  return { file: module.path, line: low };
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
  // Most calls are told from a hook's by their callee's name, without their text.
  const callee = "callee" in call ? call.callee : undefined;
  if (callee?.type === "Identifier") return /^use[A-Z]\w*$/.test(callee.name);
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

/** Whether a program or a block begins with React's `"use server"`. */
export function isServerCode(node: t.Node): boolean {
  return "directives" in node && node.directives.some(({ value }) => value.value === "use server");
}

/** The call that makes a ref, if an assignment gives that ref's `current` a value of the function that holds it. */
export function refSetBy(node: t.Node): t.Node | undefined {
  if (node.type !== "AssignmentExpression" || node.operator !== "=" || !isMember(node.left)) return undefined;
  const ref = keyOf(node.left) === "current" ? marks(node.left.object).variable : undefined;
  if (!ref || ref.writes.length !== 1) return undefined;
  const { up } = marks(ref.writes[0]!);
  const isOwn = marks(node).within === ref.owner || marks(node.right).variable?.owner === ref.owner;
  return isOwn && up.type === "VariableDeclarator" ? (up.init ?? undefined) : undefined;
}

/** Whether a prop follows React's convention for events. */
export function isEventProp(name: string): boolean {
  return /^on[A-Z]/.test(name);
}

/** Whether a member is assigned to by destructuring, or as the variable of a loop. */
export function isDestructured(node: t.Node): boolean {
  const { up } = marks(node);
  if (up.type === "ObjectProperty") return up.value === node && marks(up).up.type === "ObjectPattern";
  if (up.type === "AssignmentPattern" || up.type === "ForOfStatement") return up.left === node;
  return up.type === "ArrayPattern" || up.type === "RestElement";
}

const BRANCHES = /^(?:IfStatement|ConditionalExpression|LogicalExpression|SwitchCase|CatchClause)$/;

function mayLeave(statement: t.Node): boolean {
  return /^(?:If|Switch|Try)Statement$/.test(statement.type) && /\b(?:return|throw)\b/.test(textOf(statement));
}

/** Whether a run of the body around a node may pass it by. */
export function isConditional(site: t.Node): boolean {
  const { within } = marks(site);
  for (let node = site; node !== within.node; node = marks(node).up) {
    const { up } = marks(node);
    if (BRANCHES.test(up.type) && !("test" in up && up.test === node) && !("left" in up && up.left === node))
      return true;
    if (up.type === "BlockStatement" && up.body.slice(0, up.body.indexOf(node as never)).some(mayLeave)) return true;
  }
  return false;
}

/** The top-level function that a body is, or is written in. */
export function outermost(body: Body): Body {
  let outer = body;
  while (outer.parent?.parent) outer = outer.parent;
  return outer;
}
