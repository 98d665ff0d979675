import type * as t from "@babel/types";
import { groupBy, once } from "../../../src/groups.ts";
import { isCallable } from "./invoke.ts";
import { arg, exactText, functions, isEndless, react, run } from "./kit.ts";
import { change } from "./state.ts";
import { made, namesOf, store, valueOf } from "./members.ts";
import { builtinMethod, listen } from "./methods.ts";
import {
  ABSENT,
  Activity,
  Cell,
  cellOf,
  DATA,
  SOME_CODE,
  SOME_COLLECTION,
  STORED,
  isOutside,
  unknown,
  type Call,
  Frame,
  type Machine,
  type Value,
} from "./model.ts";
import { bare, excerpt, isMember, keyOf, marks, refSetBy, spelled, textOf, isHook, nameOf } from "./syntax.ts";
import { received } from "./variables.ts";

type CallNode = t.CallExpression | t.OptionalCallExpression | t.NewExpression | t.TaggedTemplateExpression;

const PLAIN = new Set<Value["kind"]>(["data", "text", "array", "bag", "absent"]);
/** Built-in methods whose names a client or a store may have too. */
const AMBIGUOUS =
  /^(?:on|off|get|set|add|delete|push|remove|clear|save|load|append|cancel|reset|restore|close|stop|play|pause|toggle|next|exec|read|abort)$/;
/** Methods of lists and texts that only read, whoever has them. */
const READS =
  /^(?:map|flatMap|filter|find(?:Last)?(?:Index)?|some|every|forEach|reduce|includes|indexOf|slice|concat|flat|at|split|trim|substring|(?:starts|ends)With|to(?:Lower|Upper)Case|toString|toFixed|localeCompare)$/;
const IN_PLACE = /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|add|set|delete|clear|remove|replace)$/;

/** A call with no arguments yet. */
export function callAt(m: Machine, site: t.Node, frame: Frame): Call {
  return { m, site, frame, from: frame, args: [], rest: undefined, result: new Cell(), hops: 0 };
}

function bindArguments(call: Call, nodes: t.Node[]): void {
  const { m, frame } = call;
  for (const node of nodes) {
    if (node.type === "SpreadElement")
      (call.rest ??= cellOf(ABSENT)).from(m.get(m.evaluate(node.argument, frame), undefined));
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
    const parts = test && !textOf(test).includes("||") ? textOf(test).split(/\s*&&\s*/) : [];
    if (parts.some((part) => guards.some((guard) => part.replace(/^_\./, "").startsWith(guard)))) return true;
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

/** Whether a value's method of a built-in name may be taken for the built-in one. */
function hasBuiltin(m: Machine, value: Value, key: string): boolean {
  if (value.kind !== "unknown") return PLAIN.has(value.kind);
  if (isOutside(value)) return READS.test(key);
  return value === SOME_COLLECTION || (!AMBIGUOUS.test(key) && !(value === SOME_CODE && m.functionNames.has(key)));
}

/** The app's public methods of a built-in name. What a store holds is data or an instance, unless the name is a client's too. */
function namesakesOf(m: Machine, value: Value, key: string): t.Node[] {
  const isLost = value.kind === "unknown" && value.cause.kind === "budget" && value !== SOME_COLLECTION;
  if (!isLost && value !== STORED) return [];
  const all = m.once(namesakesOf, "all", () =>
    groupBy(
      [...m.modules.values()]
        .flatMap(({ namesakes }) => namesakes)
        .filter((node) => !("accessibility" in node && node.accessibility === "private")),
      keyOf,
    ),
  );
  return m.once(value, key, () =>
    (all.get(key) ?? []).filter((node) => isLost || AMBIGUOUS.test(key) || node.type.startsWith("Class")),
  );
}

/** An object that is not followed may have any of the app's methods that have the name. */
function callNamesakes(call: Call, key: string, nodes: t.Node[]): void {
  const { m } = call;
  const namesakes = m.once(nodes, callNamesakes, () => {
    const from = new Activity();
    const held = nodes.map((node) => valueOf(m, node, m.general(marks(node).within)));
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
  if (m.observes && IN_PLACE.test(key))
    call.from.whenReached(() => receiver.each((owner) => change(call, owner, undefined)));
  const isBuiltin = (value: Value): boolean => hasBuiltin(m, value, key) || isEndless(value, key, m);
  const plain = receiver.map((value) => (isBuiltin(value) ? value : undefined));
  const apply = once(() => call.result.from(builtin(call, plain, m.get(plain, undefined))));
  const dispatch = once(() =>
    receiver.each((value) => {
      if (isBuiltin(value)) apply();
      const namesakes = namesakesOf(m, value, key);
      if (namesakes.length > 0) call.from.whenReached(() => callNamesakes(call, key, namesakes));
      // A query builder has a `filter` too, and what it gives must stay open.
      if (isOutside(value)) call.result.add(value);
      if (!hasBuiltin(m, value, key))
        cellOf(m.member(value, key)).each((method) =>
          method.kind === "data" || (method.kind === "unknown" && READS.test(key) && !m.functionNames.has(key))
            ? apply()
            : m.invoke(method, call),
        );
    }),
  );
  if (AMBIGUOUS.test(key) || m.functionNames.has(key)) return dispatch();
  // The app has no function of this name, so the receiver matters only to an input, or to whoever wants the result.
  apply();
  call.from.whenReached(dispatch);
  call.result.from(new Cell(() => dispatch()));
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

/** Whether a value is dropped, or is taken for a promise. */
function isUnused(node: t.Node): boolean {
  const { up } = marks(node);
  if (up.type === "LogicalExpression") return up.right === node && isUnused(up);
  if (up.type === "VariableDeclarator") return Boolean(marks(up.id).variable?.reads.some(isPromised));
  return (
    up.type === "ExpressionStatement" || (up.type === "UnaryExpression" && up.operator === "void") || isPromised(node)
  );
}

function isPromised(node: t.Node): boolean {
  const { up } = marks(node);
  if (isMember(up)) return /^(?:then|catch|finally)$/.test(keyOf(up) ?? "");
  return up.type === "CallExpression" && up.callee !== node && /^(?:React\.)?use$/.test(excerpt(up));
}

/** A call that a component or hook makes as it renders, for its effect or for a promise. */
function isRenderEffect(node: t.Node): boolean {
  const { within } = marks(node);
  if (!within.parent || within.parent.parent || within.node.type === "ClassMethod") return false;
  return isUnused(node) && !isHook(node) && /^(?:use)?[A-Z]/.test(nameOf(within.node) ?? "");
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

/**
 * A ref's `current` is state to an effect that depends on it, and so is any field in an app of observable objects. An
 * unmodelled package may observe its own.
 */
export function changeField(m: Machine, left: t.MemberExpression, frame: Frame): void {
  const key = keyOf(left);
  frame.whenReached(() =>
    m.evaluate(left.object, frame).each((owner) => {
      if (owner.kind === "unknown" && owner.cause.kind === "package" && key !== "current")
        frame.open(owner.cause, left);
      else if (key === "current" || m.observes) change({ m, from: frame, site: left }, owner, key);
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
  const ref = refSetBy(node);
  const owners = m.evaluate(left.object, frame);
  const isFound = (value: Value): boolean => value.kind === "native" && Boolean(value.isRef) && value.node === ref;
  const targets = ref ? owners.map((each) => (isFound(each) ? undefined : each)) : owners;
  if (frame.depth === 0 && !isNumber) {
    if (key !== undefined) store(m, targets, key, source);
    else namesOf(m, left.property, frame).each((name) => store(m, targets, exactText(name), source));
  }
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
