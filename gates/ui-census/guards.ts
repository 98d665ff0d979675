import type * as t from "@babel/types";
import { bare, excerpt, isMember, keyOf, marks, textOf, type Body } from "./flow/syntax.ts";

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

/** What a ref of a function's own holds at first, if it is a flag that only one effect touches. */
function firstFlag(read: t.Node, owner: Body): boolean | undefined {
  const variable = isMember(read) && keyOf(read) === "current" ? marks(read.object).variable : undefined;
  if (variable?.owner !== owner || variable.writes.length !== 1) return undefined;
  if (variable.reads.some((each) => marks(each).within !== marks(read).within)) return undefined;
  const flag = /= (?:React\.)?useRef(?:<boolean>)?\((true|false)\)$/.exec(textOf(marks(variable.writes[0]!).up));
  return flag ? flag[1] === "true" : undefined;
}

/** Whether a test is sure to come out one way in a function's first render. */
function isAtFirst(outcome: boolean, written: t.Node, owner: Body): boolean {
  const test = bare(written);
  if (test.type === "UnaryExpression") return test.operator === "!" && isAtFirst(!outcome, test.argument, owner);
  if (isMember(test)) return firstFlag(test, owner) === outcome;
  if (test.type !== "LogicalExpression") return !outcome && test.type === "Identifier" && startsFalsy(test, owner);
  const sides = [test.left, test.right].map((side) => isAtFirst(outcome, side, owner));
  return test.operator === (outcome ? "||" : "&&") ? sides.includes(true) : !sides.includes(false);
}

/** Whether some code does more than set a flag. */
const callsOut = (code: t.Node): boolean =>
  marks(code).within.sites.some(
    (site) =>
      site.start! >= code.start! && site.end! <= code.end! && !/^\w+\.current = (?:true|false)$/.test(textOf(site)),
  );
const onlyReturns = (node: t.Node): boolean =>
  /\breturn\s*;?\s*\}?$/.test(textOf(node)) && !callsOut(node) && !/\bif\b/.test(textOf(node));
const onlyDefines = (node: t.Node): boolean =>
  node.type === "FunctionDeclaration" ||
  (node.type === "VariableDeclaration" && node.declarations.every(({ init }) => !init || "params" in init));

/** Whether all of an effect waits for its own component's state or skips its first run, so that mounting runs none of it. */
export function isIdleOnMount(site: t.Node): boolean {
  const effect = site.type === "CallExpression" && /\buse(?:Layout)?Effect$/.test(excerpt(site)) && site.arguments[0];
  if (!effect || !("params" in effect) || effect.body.type !== "BlockStatement") return false;
  // A clean-up runs as it unmounts, whatever the state is by then.
  if (marks(effect).own!.returns.some(Boolean)) return false;
  const { within } = marks(site);
  for (const each of effect.body.body.filter((statement) => !onlyDefines(statement))) {
    if (each.type !== "IfStatement" || [each.test, each.alternate].some((part) => part && callsOut(part))) return false;
    const leaves = onlyReturns(each.consequent);
    if (leaves && isAtFirst(true, each.test, within)) return true;
    if (!leaves && !isAtFirst(false, each.test, within)) return false;
  }
  return true;
}
