import type * as t from "@babel/types";
import { groupBy } from "../../../src/groups.ts";
import { isCallable } from "./invoke.ts";
import { arg, exactText, functions, isEndless, react, run } from "./kit.ts";
import { stateOf } from "./state.ts";
import { made, store, valueOf } from "./members.ts";
import { builtinMethod, listen } from "./methods.ts";
import {
  Activity,
  Cell,
  cellOf,
  DATA,
  SOME_COLLECTION,
  STORED,
  unknown,
  type Call,
  Frame,
  type Machine,
  type Value,
} from "./model.ts";
import { bare, isMember, keyOf, marks, spelled, textOf, isHook, nameOf } from "./syntax.ts";
import { received } from "./variables.ts";

type CallNode = t.CallExpression | t.OptionalCallExpression | t.NewExpression | t.TaggedTemplateExpression;

const PLAIN = new Set<Value["kind"]>(["data", "text", "array", "bag", "absent"]);
/** Built-in methods whose names a client or a store may have too. */
const AMBIGUOUS =
  /^(?:on|off|get|set|add|delete|push|remove|clear|save|load|append|cancel|reset|restore|close|stop|play|pause|toggle|next|exec|read|abort)$/;

/** A call with no arguments yet. */
export function callAt(m: Machine, site: t.Node, frame: Frame): Call {
  return { m, site, frame, from: frame, args: [], rest: undefined, result: new Cell(), hops: 0 };
}

function bindArguments(call: Call, nodes: t.Node[]): void {
  const { m, frame } = call;
  for (const node of nodes) {
    if (node.type === "SpreadElement")
      (call.rest ??= cellOf({ kind: "absent" })).from(m.get(m.evaluate(node.argument, frame), undefined));
    else if (call.rest) call.rest.from(m.evaluate(node, frame));
    else call.args.push(m.evaluate(node, frame));
  }
}

/** Whether a call is made only after a test that its callee is a function, so that plain data never reaches it. */
function isGuarded(site: t.Node): boolean {
  if (!("callee" in site)) return false;
  const name = textOf(bare(site.callee));
  const guards = [`typeof ${name} === `, `isFunction(${name})`, `${name} instanceof Function`];
  for (let node: t.Node = site; node.type !== "Program"; node = marks(node).up) {
    const { up } = marks(node);
    const isBranch = "consequent" in up && up.consequent === node;
    const test = isBranch ? up.test : up.type === "LogicalExpression" && up.operator === "&&" && up.left;
    if (test && guards.some((guard) => textOf(test).replace(/^_\./, "").startsWith(guard))) return true;
  }
  return false;
}

/** Calls each value of a cell. A call is blind while it has met plain data, or nothing, and no function. */
export function callEach(call: Call, callee: Cell): void {
  const blind = (call.from.blind ??= new Set()).add(call.site);
  let isSighted = false;
  const sighted = (): void => {
    isSighted = true;
    blind.delete(call.site);
  };
  callee.each((value) => {
    if (isCallable(value)) sighted();
    else if (value.kind === "absent" && callee.values.length === 1) blind.delete(call.site);
    else if (value.kind !== "absent" && !isSighted) {
      if (isGuarded(call.site)) sighted();
      else blind.add(call.site);
    }
    if (value.kind === "data") call.result.add(DATA);
    call.m.invoke(value, call);
  });
}

/** A promise stands for its value, so its methods apply to anything. */
function settle(call: Call, receiver: Cell, key: string): void {
  const handled = run(call, arg(call, 0), [key === "then" ? receiver : DATA]);
  if (key !== "finally") call.result.from(handled);
  if (key !== "then") call.result.from(receiver);
  if (call.args[1]) call.result.from(run(call, call.args[1]));
}

/** Whether a value's method of a built-in name is the built-in one. What a package gives may have its own. */
function hasBuiltin(m: Machine, value: Value, key: string): boolean {
  if (value.kind !== "unknown") return PLAIN.has(value.kind);
  const isLost = value.cause.kind === "parameter" || (value.cause.kind === "budget" && !m.functionNames.has(key));
  return value === SOME_COLLECTION || (isLost && !AMBIGUOUS.test(key));
}

function namesakesOf(m: Machine, key: string): t.Node[] {
  const byName = m.once(namesakesOf, "all", () =>
    groupBy(
      [...m.modules.values()].flatMap(({ namesakes }) => namesakes),
      keyOf,
    ),
  );
  return (byName.get(key) ?? []).filter((node) => AMBIGUOUS.test(key) || node.type.startsWith("Class"));
}

/** What a store holds is not followed, so its method of a built-in name may be any of the app's that has the name. */
function callNamesakes(call: Call, key: string): void {
  const { m } = call;
  const namesakes = m.once(callNamesakes, key, () => {
    const from = new Activity();
    const held = namesakesOf(m, key).map((node) => valueOf(m, node, m.general(marks(node).within)));
    // A frame of some depth keeps this guess out of what the functions are known to be given.
    run({ ...call, from, frame: new Frame(call.frame.body, call.frame, 1) }, functions(cellOf(...held)));
    return from;
  });
  const detail = `${key} of a stored object may be one of the app's own methods`;
  call.from.link(namesakes, call.site, "calls", { kind: "dynamic-call", detail });
}

function callMethod(call: Call, receiver: Cell, key: string): void {
  if (key === "then" || key === "catch" || key === "finally") return settle(call, receiver, key);
  const { m } = call;
  const builtin = builtinMethod(key);
  if (!builtin) return callEach(call, m.get(receiver, key));
  const isBuiltin = (value: Value): boolean => hasBuiltin(m, value, key) || isEndless(value, key, m);
  const plain = receiver.map((value) => (isBuiltin(value) ? value : undefined));
  const apply = lazily(() => call.result.from(builtin(call, plain, m.get(plain, undefined))));
  const dispatch = lazily(() =>
    receiver.each((value) => {
      if (isBuiltin(value)) apply();
      if (value === STORED && namesakesOf(m, key).length > 0) call.from.whenReached(() => callNamesakes(call, key));
      if (!hasBuiltin(m, value, key))
        cellOf(m.member(value, key)).each((method) => (method.kind === "data" ? apply() : m.invoke(method, call)));
    }),
  );
  if (AMBIGUOUS.test(key) || m.functionNames.has(key)) return dispatch();
  // The app has no function of this name, so the receiver matters only to an input, or to whoever wants the result.
  apply();
  call.from.whenReached(dispatch);
  call.result.from(new Cell(dispatch));
}

function lazily(work: () => unknown): () => void {
  let isDone = false;
  return () => {
    if (isDone) return;
    isDone = true;
    work();
  };
}

function load(call: Call): void {
  const { module } = marks(call.site).within;
  call.result.from(
    arg(call, 0).map((name) => {
      const specifier = exactText(name);
      return specifier === undefined
        ? unknown("import", "a computed import", call.site)
        : call.m.namespace(specifier, module);
    }),
  );
}

function classAround(node: t.Node): t.Class {
  let at = node;
  while (at.type !== "ClassDeclaration" && at.type !== "ClassExpression") at = marks(at).up;
  return at;
}

/** A call that a component or hook makes as it renders, for its effect alone. */
function isRenderEffect(node: t.Node): boolean {
  const { up, within } = marks(node);
  if (up.type !== "ExpressionStatement" || isHook(node) || !within.parent || within.node.type === "ClassMethod")
    return false;
  return /^(?:use)?[A-Z]/.test(nameOf(within.node) ?? "") && !within.parent.parent;
}

/** Reading or assigning a member runs the getters and setters of that name. */
export function performAccess(m: Machine, node: t.MemberExpression, frame: Frame, accessors: t.Node[]): void {
  const call = callAt(m, node, frame);
  const { up } = marks(node);
  const isWrite = up.type === "AssignmentExpression" && up.left === node;
  const callees = m.evaluate(node.object, frame).map((value) => {
    if (!("frame" in value)) return undefined;
    const mayInherit = "superClass" in value.node && value.node.superClass;
    const own = accessors.filter(
      (each) => mayInherit || [marks(each).up, marks(marks(each).up).up].includes(value.node),
    );
    const chosen = own.filter((each) => "kind" in each && each.kind === (isWrite ? "set" : "get"));
    return cellOf(...chosen.map((each) => made(m, "function", each, m.general(marks(each).within))));
  });
  run(call, callees, isWrite ? [m.evaluate(up, frame)] : []);
}

/** Makes a call happen in a frame, and gives its result. */
export function performCall(m: Machine, node: CallNode, frame: Frame, from: Activity = frame): Cell {
  const call = callAt(m, node, frame);
  call.from = from;
  if (frame.depth === 0 && isRenderEffect(node)) frame.link((call.from = react(call, "render").from), node);
  const isTagged = node.type === "TaggedTemplateExpression";
  bindArguments(call, isTagged ? [node.quasi, ...node.quasi.expressions] : node.arguments);
  const callee = bare(isTagged ? node.tag : node.callee);
  const key = isMember(callee) ? keyOf(callee) : undefined;
  if (callee.type === "Import" || (spelled(callee) === "require" && !marks(callee).variable)) load(call);
  else if (callee.type === "Super") callEach(call, m.evaluate(classAround(node).superClass ?? callee, frame));
  else if (isMember(callee) && key !== undefined) callMethod(call, m.evaluate(callee.object, frame), key);
  else callEach(call, m.evaluate(callee, frame));
  return call.result;
}

/** A ref's `current` is state to an effect that depends on it, and so is any field in an app of observable objects. */
export function changeField(m: Machine, left: t.MemberExpression, frame: Frame): void {
  const key = keyOf(left);
  if (key !== "current" && !m.observes) return;
  frame.whenReached(() =>
    m.evaluate(left.object, frame).each((owner) => {
      if ("node" in owner && owner.node) frame.link(stateOf(m, owner.node, `field ${key}`).changes, left, "sets");
    }),
  );
}

/** An assignment to a member. One to `onload` or `onclick` of a browser object adds a listener. */
export function performStore(m: Machine, node: t.Node, frame: Frame): void {
  const isPlain = node.type === "AssignmentExpression";
  const left = (isPlain ? node.left : node) as t.MemberExpression;
  const key = keyOf(left);
  const source = isPlain ? m.evaluate(node, frame) : received(m, node, frame);
  const isNumber = isPlain && (/^(?:Numeric|Boolean)Literal$/.test(node.right.type) || /^[-*/]/.test(node.operator));
  if (frame.depth === 0 && !isNumber) store(m, m.evaluate(left.object, frame), key, source);
  changeField(m, left, frame);
  if (!key || !/^on[a-z]+$/.test(key)) return;
  const call = callAt(m, node, frame);
  if (frame.depth > 0) run(call, source);
  else listen(call, cellOf(m.text(key.slice(2))), source);
}

/** Tells a class's bases of their heir, and assigns its constructor's parameter properties. */
export function performClass(m: Machine, node: t.Class, frame: Frame): void {
  if (frame.depth > 0) return;
  const instance = cellOf(made(m, "instance", node, frame), m.heap(node, "\0heirs"));
  if (node.superClass)
    m.evaluate(node.superClass, frame).each(
      (base) => base.kind === "class" && m.heap(base.node, "\0heirs").from(instance),
    );
  for (const each of node.body.body.flatMap((method) => (method.type === "ClassMethod" ? method.params : []))) {
    if (each.type !== "TSParameterProperty") continue;
    const name = each.parameter.type === "AssignmentPattern" ? each.parameter.left : each.parameter;
    store(m, instance, spelled(name), received(m, name, m.general(marks(each).within)));
  }
}
