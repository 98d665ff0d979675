import type { Node } from "oxc-parser";
import type { FunctionFact } from "../facts.ts";
import type { Lines } from "../lines.ts";
import { qualifiedName } from "./names.ts";
import { each, type Collector, type NodeOf } from "./walk.ts";

interface Frame {
  node: Node;
  /** How many ancestors the frame's inside has. */
  depth: number;
  fact: FunctionFact;
}

/** The functions of one file, as the walk finds them. */
export interface FunctionState {
  lines: Lines;
  frames: Frame[];
  functions: FunctionFact[];
}

const LOGICAL_ASSIGNMENTS = new Set(["&&=", "||=", "??="]);

function branch(node: Node, { frames }: FunctionState): void {
  let at = frames.length - 1;
  // A field's decorators and computed key run outside its initializer.
  while (at >= 0 && node.start < frames[at]!.node.start) at--;
  if (at >= 0) frames[at]!.fact.complexity++;
}

function open(node: Node, state: FunctionState, path: Node[], depth: number): FunctionFact {
  const outer = state.frames.findLast(({ fact }) => !fact.implicit || fact.name.endsWith("{}"));
  const holder = path.at(-1);
  const isMethod =
    holder?.type === "MethodDefinition" || (holder?.type === "Property" && (holder.method || holder.kind !== "init"));
  const name = qualifiedName(node, path.slice(outer?.depth ?? 0), outer?.fact.name ?? "");
  const fact = { name, span: state.lines.span(isMethod ? holder : node), complexity: 1 };
  state.frames.push({ node, depth, fact });
  return fact;
}

function close(_: Node, state: FunctionState): void {
  const { fact } = state.frames.pop()!;
  if (!fact.implicit || fact.complexity > 1) state.functions.push(fact);
}

function openField(node: NodeOf<"PropertyDefinition">, state: FunctionState, path: Node[]): void {
  if (node.value) open(node.value, state, [...path, node], path.length + 1).implicit = true;
}

const FUNCTIONS = ["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"] as const;

/** Counts complexity as ESLint's classic `complexity` rule does. */
export function functionCollector(): Collector<FunctionState> {
  const branches = [
    "CatchClause",
    "ConditionalExpression",
    "LogicalExpression",
    "IfStatement",
    "AssignmentPattern",
  ] as const;
  const loops = ["ForStatement", "ForInStatement", "ForOfStatement", "WhileStatement", "DoWhileStatement"] as const;
  return {
    enter: {
      ...each([...branches, ...loops], branch),
      ...each([...FUNCTIONS], (node, state: FunctionState, path) => open(node, state, path, path.length + 1)),
      StaticBlock: (node, state, path) => (open(node, state, path, path.length + 1).implicit = true),
      PropertyDefinition: openField,
      SwitchCase: (node, state) => node.test && branch(node, state),
      AssignmentExpression: (node, state) => LOGICAL_ASSIGNMENTS.has(node.operator) && branch(node, state),
      MemberExpression: (node, state) => node.optional && branch(node, state),
      CallExpression: (node, state) => node.optional && branch(node, state),
    },
    leave: {
      ...each([...FUNCTIONS, "StaticBlock"], close),
      PropertyDefinition: (node, state) => node.value && close(node, state),
    },
  };
}
