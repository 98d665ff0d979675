import type * as t from "@babel/types";
import { bare, excerpt, marks, textOf, type Body } from "./flow/syntax.ts";

const FALSY = /^(?:null|undefined|false|0|""|'')$/;

/** Whether a name is a `useState` of a function's own that starts out falsy. */
function startsFalsy(name: t.Node, owner: Body): boolean {
  const { variable } = marks(name);
  if (variable?.owner !== owner || variable.writes.length !== 1) return false;
  const pattern = marks(variable.writes[0]!).up;
  if (pattern.type !== "ArrayPattern" || pattern.elements[0] !== variable.writes[0]) return false;
  const { up } = marks(pattern);
  const call = up.type === "VariableDeclarator" && up.init && bare(up.init);
  if (!call || call.type !== "CallExpression" || !/^(?:React\.)?useState$/.test(excerpt(call))) return false;
  return call.arguments.every((each) => FALSY.test(textOf(bare(each))));
}

/** Whether a test is sure to come out one way in a function's first render. */
function isAtFirst(outcome: boolean, written: t.Node, owner: Body): boolean {
  const test = bare(written);
  if (test.type === "UnaryExpression") return test.operator === "!" && isAtFirst(!outcome, test.argument, owner);
  if (test.type !== "LogicalExpression") return !outcome && test.type === "Identifier" && startsFalsy(test, owner);
  const sides = [test.left, test.right].map((side) => isAtFirst(outcome, side, owner));
  return test.operator === (outcome ? "||" : "&&") ? sides.includes(true) : !sides.includes(false);
}

const callsIn = (test: t.Node): boolean =>
  marks(test).within.sites.some(({ start, end }) => start! >= test.start! && end! <= test.end!);
const onlyReturns = (node: t.Node): boolean => /^\{?\s*return\s*;?\s*\}?$/.test(textOf(node));
const onlyDefines = (node: t.Node): boolean =>
  node.type === "FunctionDeclaration" ||
  (node.type === "VariableDeclaration" && node.declarations.every(({ init }) => !init || "params" in init));

/** Whether all of an effect waits for its own component's state, so that mounting runs none of it. */
export function isIdleOnMount(site: t.Node): boolean {
  const effect = site.type === "CallExpression" && /\buse(?:Layout)?Effect$/.test(excerpt(site)) && site.arguments[0];
  if (!effect || !("params" in effect) || effect.body.type !== "BlockStatement") return false;
  // A clean-up runs as it unmounts, whatever the state is by then.
  if (marks(effect).own!.returns.some(Boolean)) return false;
  const { within } = marks(site);
  for (const each of effect.body.body.filter((statement) => !onlyDefines(statement))) {
    if (each.type !== "IfStatement" || each.alternate || callsIn(each.test)) return false;
    const leaves = onlyReturns(each.consequent);
    if (leaves && isAtFirst(true, each.test, within)) return true;
    if (!leaves && !isAtFirst(false, each.test, within)) return false;
  }
  return true;
}
