import type * as t from "@babel/types";
import {
  ANY_KEY,
  entrusted,
  EVERY_KEY,
  exactText,
  forward,
  itemsIn,
  list,
  MERGED,
  model,
  arg,
  orElse,
  present,
  functions,
  run,
  VALUE,
} from "./kit.ts";
import { fieldState, setter, stateOf } from "./state.ts";
import {
  ABSENT,
  Cell,
  cellOf,
  DATA,
  SOME_COLLECTION,
  STORED,
  unknown,
  type Call,
  Frame,
  type Machine,
  type Made,
  type Value,
} from "./model.ts";
import { keyOf, marks, textOf } from "./syntax.ts";

const LOST_STORE = unknown("budget", "an assignment to one of too many objects");
const LOST_ITEM = unknown("budget", "an item of one of too many collections");

/** What a function or class expression, or a literal, makes in a frame. */
export function made(m: Machine, kind: Made["kind"], node: t.Node, frame: Frame): Made {
  const owner = kind === "instance" ? m.once(frame, kind, () => ({})) : frame.cells;
  return m.once(owner, node, () => ({ kind, node, frame }));
}

/** What a body returns. */
export function resultOf(m: Machine, frame: Frame): Cell {
  return (frame.result ??= new Cell((cell) => {
    const { node, returns } = frame.body;
    const code = (node as t.Function).body;
    if (code.type !== "BlockStatement") return void cell.from(m.evaluate(code, frame));
    for (const each of returns) cell.from(each ? m.evaluate(each, frame) : ABSENT);
    if (code.body.at(-1)?.type !== "ReturnStatement") cell.add(ABSENT);
    const yields = frame.body.yields.map((each) => m.evaluate(each, frame));
    if (yields.length > 0)
      cell.add({ kind: "bag", node, items: cellOf(...yields, m.get(cellOf(...yields), undefined)) });
  }));
}

/** What a property of a literal or a class holds. */
export function valueOf(m: Machine, property: t.Node, frame: Frame): Cell | Value {
  const { own } = marks(property);
  if ("kind" in property && property.kind === "get") return resultOf(m, m.general(own!));
  if ("params" in property) return own ? made(m, "function", property, frame) : ABSENT;
  const value = "value" in property ? (property.value as t.Node | null) : null;
  if (!value) return property.type === "JSXAttribute" ? DATA : ABSENT;
  return m.evaluate(value, own ? m.general(own) : frame);
}

function childrenOf(m: Machine, { node, frame }: Made): Cell[] {
  const children = node.type === "JSXOpeningElement" ? (marks(node).up as t.JSXElement).children : [];
  return children.filter((child) => child.type !== "JSXText").map((child) => m.evaluate(child, frame));
}

/** The properties of an object literal, or the attributes of an element. */
export function propertiesOf(node: t.Node): t.Node[] {
  return node.type === "JSXOpeningElement" ? node.attributes : (node as t.ObjectExpression).properties;
}

/** What a computed key may be. Plain data stands for any name. */
export function namesOf(m: Machine, key: t.Node, frame: Frame): Cell {
  const names = m.evaluate(key, frame).map((name) => (exactText(name) === undefined ? DATA : name));
  m.fallbacks.push([names, DATA]);
  return names;
}

/** Looks from the last property back, and goes past a spread only if that may lack the key. */
function lookUp(m: Machine, object: Made, key: string, before: number): Cell {
  const properties = propertiesOf(object.node);
  const found = new Cell();
  for (let at = before - 1; at >= 0; at--) {
    const property = properties[at]!;
    if ("argument" in property) {
      let earlier: Cell | undefined;
      const spread = m.get(m.evaluate(property.argument!, object.frame), key);
      return found.from(orElse(spread, () => (earlier ??= lookUp(m, object, key, at))));
    }
    const name = keyOf(property);
    if (name === key) return found.from(valueOf(m, property, object.frame));
    if (name !== undefined) continue;
    const names = namesOf(m, (property as t.ObjectProperty).key, object.frame);
    found.from(
      names.map((each) => ((exactText(each) ?? key) === key ? valueOf(m, property, object.frame) : undefined)),
    );
  }
  return found.add(ABSENT);
}

function ofObject(m: Machine, object: Made, key: string | undefined): Cell {
  const properties = propertiesOf(object.node);
  const children = key === undefined || key === "children" ? childrenOf(m, object) : [];
  if (key !== undefined) return children.length > 0 ? cellOf(...children) : lookUp(m, object, key, properties.length);
  const all = cellOf(...children);
  for (const each of properties)
    all.from(
      "argument" in each ? m.get(m.evaluate(each.argument!, object.frame), undefined) : valueOf(m, each, object.frame),
    );
  return all;
}

const isName = (key: string | undefined): boolean => key !== undefined && !/^\d+$/.test(key);

function ofBag({ items, isList }: Value & { kind: "bag" }, key: string | undefined): Cell | Value {
  return key === "length" || key === "size" || (isList && isName(key)) ? DATA : items;
}

function ofArray(m: Machine, { node, frame }: Made, key: string | undefined): Cell | Value {
  const { elements } = node as t.ArrayExpression;
  if (isName(key)) return DATA;
  const exact = key !== undefined && !elements.some((each) => each?.type === "SpreadElement") && elements[Number(key)];
  if (exact) return m.evaluate(exact, frame);
  const all = new Cell();
  for (const each of elements)
    if (each)
      all.from(
        each.type === "SpreadElement" ? m.get(m.evaluate(each.argument, frame), undefined) : m.evaluate(each, frame),
      );
  return all;
}

/** The members that a class has from React's `Component`. */
function ofComponent(m: Machine, { kind, node, frame }: Made, key: string | undefined): Cell | Value {
  const state = stateOf(m, node);
  if (key === "context" && kind === "instance")
    return m.get(cellOf(m.member(made(m, "class", node, frame), "contextType")), "\0value");
  if (key === "state") return state.value;
  if (key === "props") return ABSENT;
  if (key !== "setState" && key !== "forceUpdate") return DATA;
  return model((call) => {
    setter(state).call!(call);
    run(call, arg(call, 1));
  });
}

/** The base class of React's class components. */
export const COMPONENT: Value = { ...VALUE };

/** What an instance or a class has from the class that it extends. Those methods have `self` for `this`. */
export function inherited(m: Machine, value: Made, key: string | undefined, self: Made | undefined): Cell | Value {
  const { superClass } = value.node as t.Class;
  if (!superClass) return ABSENT;
  return m.evaluate(superClass, value.frame).map((base) => {
    if (base === COMPONENT) return ofComponent(m, value, key);
    if (base.kind !== "class") return m.member(base, key);
    const part = made(m, value.kind, base.node, base.frame);
    return m.member(self ? m.once(self, part, () => ({ ...part, self })) : part, key);
  });
}

/** An inherited member that calls others is told apart by heir, since each may have overridden those. */
function boundTo(m: Machine, { frame, self }: Made, property: t.Node): Cell | Value {
  const isMethod = "kind" in property && property.kind === "method";
  const value = "value" in property && (property.value as t.Node | null);
  if (!self || !(isMethod || value) || !/\b(?:this|super)\.[\w#]+(?:\?\.)?\(/.test(textOf(property)))
    return valueOf(m, property, frame);
  const own = m.once(self, property, () => Object.assign(new Frame(marks(property).own!, frame, 1), { self }));
  return value ? m.evaluate(value, own) : made(m, "function", property, own);
}

function ofClass(m: Machine, value: Made, key: string | undefined): Cell {
  const isStatic = value.kind === "class";
  const own = (value.node as t.Class).body.body.filter(
    (each) =>
      marks(each).own && "static" in each && each.static === isStatic && (key === undefined || keyOf(each) === key),
  );
  const found = cellOf(...own.map((each) => boundTo(m, value, each)));
  if (key === "state" || key === undefined || own.length === 0)
    found.from(inherited(m, value, key, value.self ?? value));
  return found;
}

function bound(target: Value, call: Call): Value {
  const first = call.args.slice(1);
  return model((later) => forward({ ...later, args: [...first, ...later.args] }, cellOf(target)));
}

function ofFunction(m: Machine, target: Value, key: string | undefined): Value | undefined {
  if (key === "bind") return model((call) => bound(target, call));
  if (key === "call") return model((call) => forward({ ...call, args: call.args.slice(1) }, cellOf(target)));
  if (key === "apply") return model((call) => run(call, cellOf(target), [], m.get(arg(call, 1), undefined)));
  return undefined;
}

function declaredIn(m: Machine, value: Value, key: string | undefined): Cell | Value {
  switch (value.kind) {
    case "object":
      return ofObject(m, value, key);
    case "array":
      return ofArray(m, value, key);
    case "class":
    case "instance":
      return ofClass(m, value, key);
    case "bag":
      return ofBag(value, key);
    case "function":
      return ofFunction(m, value, key) ?? ABSENT;
    case "native":
      return (value.call && ofFunction(m, value, key)) ?? value.get?.(key, m) ?? DATA;
    default:
      return value;
  }
}

/** The functions and instances that lie so many members deep. */
function codeAt(m: Machine, cell: Cell, depth: number): Cell {
  if (depth === 0)
    return cellOf(
      functions(cell),
      cell.map((value) => (value.kind === "instance" ? value : undefined)),
    );
  return codeAt(
    m,
    m.once(cell, codeAt, () => itemsIn(m, cell)),
    depth - 1,
  );
}

/** It does not derive from what was stored, or every member would seem to depend on all of that. */
function lostIf(stored: Cell): Cell {
  return new Cell((cell) => stored.each(() => cell.add(LOST_STORE)));
}

/** Whether a value is there to be filled, unlike a place of a tuple or the default of a parameter. */
function isTable(value: Value, key: string | undefined): boolean {
  if (value.kind === "array") return !(value.node as t.ArrayExpression).elements[Number(key)];
  if (value.kind !== "object") return value.kind === "bag";
  if (value.node.type !== "ObjectExpression") return false;
  return value.node.properties.length === 0 && marks(value.node).up.type !== "AssignmentPattern";
}

/** What was assigned through a value that the budget dropped may have landed in any object, so that member is open. */
function lostStores(m: Machine, value: Value, key: string | undefined): Cell {
  const name = isTable(value, key) ? EVERY_KEY : (key ?? EVERY_KEY);
  const code = m.once(lostStores, name, () => {
    const stored = cellOf(
      m.heap(LOST_STORE, name),
      m.get(m.heap(LOST_STORE, MERGED), name === EVERY_KEY ? undefined : name),
    );
    return lostIf(cellOf(...[0, 1, 2, 3].map((depth) => codeAt(m, stored, depth))));
  });
  if (key !== "method") return code;
  return cellOf(code, lostIf(m.heap(LOST_STORE, key)));
}

function ofData(value: Value & { kind: "data" }, key: string | undefined): Value {
  if (value === STORED || key === "detail") return STORED;
  return ((key === "target" || key === "currentTarget") && value.target) || DATA;
}

/** A member of one value: what was written in it, and whatever is assigned to it anywhere. */
export function member(m: Machine, value: Value, key: string | undefined): Cell | Value {
  if (value.kind === "text") return DATA;
  if (value.kind === "data") return ofData(value, key);
  if (value === SOME_COLLECTION) return LOST_ITEM;
  if (value.kind === "absent" || value.kind === "unknown") return value;
  return m.once(
    value,
    key,
    () =>
      new Cell((cell) => {
        cell.from(declaredIn(m, value, key));
        const kept = entrusted(m, value, key);
        if (kept) cell.from(kept);
        if (!value.node || (value.kind === "array" && key === "length")) return;
        cell.from(m.heap(value.node, key ?? EVERY_KEY));
        if (key !== undefined) cell.from(m.heap(value.node, ANY_KEY));
        if (m.observes) cell.from(fieldState(m, value.node, key).value);
        cell.from(lostStores(m, value, key));
        m.heap(value.node, MERGED).each((merged) => cell.from(present(cellOf(member(m, merged, key)))));
      }),
  );
}

/** Assigns to a member of each value in a cell. */
export function store(m: Machine, target: Cell, key: string | undefined, source: Cell): void {
  target.each((value) => {
    const isLost = value.kind === "unknown" && value.cause.kind === "budget";
    const owner = isLost ? LOST_STORE : "node" in value && value.node;
    if (!owner) return;
    m.heap(owner, key ?? ANY_KEY).from(source);
    if (key !== MERGED) m.heap(owner, EVERY_KEY).from(source);
  });
}

/** The pairs that `Object.entries` and its like give. */
export function entriesOf(call: Call, items: Cell): Value {
  const pair: Value = { kind: "native", get: (key) => (key === "0" ? DATA : items) };
  return list(call, cellOf(pair));
}
