import type * as t from "@babel/types";
import { exactText, present, record } from "./kit.ts";
import { inherited, made, namesOf } from "./members.ts";
import {
  ABSENT,
  type Cell,
  cellOf,
  DATA,
  HOLE,
  unknown,
  type Frame,
  type Machine,
  type Made,
  type Value,
} from "./model.ts";
import { keyOf, marks, spelled, type Body } from "./syntax.ts";
import { frameOf, valueOfVariable } from "./variables.ts";

type Rule<N> = (m: Machine, node: N, frame: Frame) => Cell | Value;
type Rules = { [Type in t.Node["type"]]?: Rule<Extract<t.Node, { type: Type }>> };

const MAX_TEXT = 300;

function joined(m: Machine, left: Cell, right: Cell): Cell {
  const partOf = (value: Value): string => (value.kind === "text" ? value.text : HOLE);
  const parts = (cell: Cell): Cell => cell.map((value) => m.text(partOf(value)));
  const ends = parts(right);
  return parts(left).map((start) =>
    ends.map((end) => m.text((partOf(start) + partOf(end)).replace(/\0+/g, HOLE).slice(0, MAX_TEXT))),
  );
}

/** Whether a sum has a piece of text in it. Any other is taken for plain data, and its operands are not followed. */
function isConcatenation(sum: t.Node): boolean {
  const isText = (node: t.Node): boolean => node.type === "StringLiteral" || node.type === "TemplateLiteral";
  let node = sum;
  for (; node.type === "BinaryExpression" && node.operator === "+"; node = node.left)
    if (isText(node.right)) return true;
  return isText(node);
}

const template: Rule<t.TemplateLiteral> = (m, { quasis, expressions }, frame) => {
  const piece = (at: number): Cell => cellOf(m.text(quasis[at]!.value.cooked ?? ""));
  return (expressions as t.Node[]).reduce(
    (start, each, at) => joined(m, joined(m, start, m.evaluate(each, frame)), piece(at + 1)),
    piece(0),
  );
};

/** The body whose `this` a node sees. */
function methodAround(node: t.Node): Body {
  let body = marks(node).within;
  while (body.node.type === "ArrowFunctionExpression") body = body.parent!;
  return body;
}

function heirIn(inner: Frame, method: t.Node): Made | undefined {
  let frame: Frame | undefined = inner;
  while (frame && !(frame.self && frame.body.node === method)) frame = frame.parent;
  return frame?.self;
}

const self: Rule<t.Node> = (m, node, frame) => {
  const method = methodAround(node).node;
  const holder = marks(method).up;
  if (holder?.type === "ClassBody") {
    const owner = marks(holder).up;
    const isStatic = "static" in method && method.static;
    const own = made(m, isStatic ? "class" : "instance", owner, frameOf(m, marks(owner).within, frame));
    const heir = heirIn(frame, method);
    if (node.type === "Super") return { kind: "native", get: (key) => inherited(m, own, key, heir) };
    return heir ?? (isStatic ? own : cellOf(own, m.heap(owner, "\0heirs")));
  }
  const literal = holder?.type === "ObjectProperty" ? marks(holder).up : holder;
  if (literal?.type === "ObjectExpression") return made(m, "object", literal, frameOf(m, marks(literal).within, frame));
  return unknown("dynamic-call", "`this` in a plain function", node);
};

const identifier: Rule<t.Identifier | t.JSXIdentifier> = (m, node, frame) => {
  if (node.name === "this") return self(m, node, frame);
  const { variable, within } = marks(node);
  if (variable) return valueOfVariable(m, variable, frame);
  const enumeration = within.module.enums.get(node.name);
  return enumeration ? m.evaluate(enumeration, m.general(marks(enumeration).within)) : m.global(node.name);
};

const access: Rule<t.MemberExpression | t.OptionalMemberExpression | t.JSXMemberExpression> = (m, node, frame) => {
  const object = m.evaluate(node.object, frame);
  const key = keyOf(node);
  if (key !== undefined) return m.get(object, key);
  return namesOf(m, node.property, frame).map((name) => m.get(object, exactText(name)));
};

function namesIn(declaration: t.Declaration | null | undefined): t.Node[] {
  if (declaration?.type === "VariableDeclaration") return declaration.declarations.map(({ id }) => id).filter(spelled);
  return declaration && "id" in declaration && declaration.id && marks(declaration.id).within ? [declaration.id] : [];
}

const performed: Rule<t.Node> = (m, node, frame) => m.perform(node, frame);
const closure: Rule<t.Node> = (m, node, frame) => made(m, "function", node, frame);
const definition: Rule<t.Node> = (m, node, frame) => made(m, "class", node, frame);

const RULES: Rules = {
  Identifier: identifier,
  JSXIdentifier: identifier,
  ThisExpression: self,
  Super: self,
  StringLiteral: (m, node) => m.text(node.value),
  NullLiteral: () => ABSENT,
  TemplateLiteral: template,
  MemberExpression: access,
  OptionalMemberExpression: access,
  JSXMemberExpression: access,
  ArrowFunctionExpression: closure,
  FunctionExpression: closure,
  FunctionDeclaration: closure,
  ClassExpression: definition,
  ClassDeclaration: definition,
  ObjectExpression: (m, node, frame) => made(m, "object", node, frame),
  ArrayExpression: (m, node, frame) => made(m, "array", node, frame),
  CallExpression: performed,
  OptionalCallExpression: performed,
  NewExpression: performed,
  TaggedTemplateExpression: performed,
  JSXElement: (m, node, frame) => ({
    ...record({ props: made(m, "object", node.openingElement, frame) }),
    node: node.openingElement,
  }),
  ConditionalExpression: (m, node, frame) =>
    cellOf(m.evaluate(node.consequent, frame), m.evaluate(node.alternate, frame)),
  LogicalExpression: (m, node, frame) =>
    cellOf(node.operator === "&&" ? ABSENT : present(m.evaluate(node.left, frame)), m.evaluate(node.right, frame)),
  BinaryExpression: (m, node, frame) =>
    isConcatenation(node) ? joined(m, m.evaluate(node.left, frame), m.evaluate(node.right, frame)) : DATA,
  AssignmentExpression: (m, node, frame) =>
    /^(?:\?\?|\|\||&&)?=$/.test(node.operator) ? m.evaluate(node.right, frame) : DATA,
  SequenceExpression: (m, node, frame) => m.evaluate(node.expressions.at(-1)!, frame),
  UnaryExpression: (_, node) => (node.operator === "void" ? ABSENT : DATA),
  // A saga is sent the outcome of the effect that it yields.
  YieldExpression: (m, node, frame) =>
    node.argument && (node.delegate || marks(node).within.module.specifiers.has("redux-saga/effects"))
      ? m.evaluate(node.argument, frame)
      : unknown("dynamic-call", "what a generator is sent", node),
  TSModuleDeclaration: (m, node, frame) => {
    const statements = node.body?.type === "TSModuleBlock" ? node.body.body : [];
    const names = statements.flatMap((each) =>
      each.type === "ExportNamedDeclaration" ? namesIn(each.declaration) : [],
    );
    const members = names.map((id) => [spelled(id), identifier(m, id as t.Identifier, frame)]);
    return record(Object.fromEntries(members), unknown("import", "a member of a TypeScript namespace", node));
  },
  TSEnumDeclaration: (m, node) =>
    record(
      Object.fromEntries(
        node.members.map(({ id, initializer }) => [
          spelled(id),
          initializer?.type === "StringLiteral" ? m.text(initializer.value) : DATA,
        ]),
      ),
    ),
};

/** What an expression may be in a frame. Whatever has no rule is plain data. */
export function evaluateExpression(m: Machine, node: t.Node, frame: Frame): Cell | Value {
  return (RULES[node.type] as Rule<t.Node> | undefined)?.(m, node, frame) ?? DATA;
}
