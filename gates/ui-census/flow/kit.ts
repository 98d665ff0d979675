import type { Node } from "@babel/types";
import type { Cause, SinkClass } from "./causes.ts";
import {
  ABSENT,
  Activity,
  Cell,
  cellOf,
  DATA,
  HOLE,
  SOME_CODE,
  type Call,
  type Machine,
  type Native,
  type Reaction,
  type Value,
} from "./model.ts";
import { excerpt, isEventProp, isHook, isMember, keyOf, nameOf, textOf } from "./syntax.ts";

/** Members by name. */
export type Members = Record<string, Cell | Value>;

/** The heap key of what is stored under a computed name, or put in a collection. */
export const ANY_KEY = "\0any";
/** The heap key of everything stored, whatever its name. */
export const EVERY_KEY = "\0every";
/** The heap key of the objects that were merged into one. */
export const MERGED = "\0merged";

/** A call's argument. */
export function arg(call: Call, at: number): Cell {
  return call.args[at] ?? call.rest ?? cellOf(ABSENT);
}

/** A member of a call's argument. */
export function option(call: Call, at: number, key: string): Cell {
  return call.m.get(arg(call, at), key);
}

/** All of a call's arguments. */
export function allArgs(call: Call): Cell {
  return cellOf(...call.args, ...(call.rest ? [call.rest] : []));
}

/** A cell without `undefined` and `null`. */
export function present(cell: Cell): Cell {
  return cell.map((value) => (value.kind === "absent" ? undefined : value));
}

/** A cell's values, and those of a fallback if it may have none. */
export function orElse(cell: Cell, fallback: () => Cell | Value): Cell {
  return cell.map((value) => {
    if (value.kind === "absent") return fallback();
    return value.kind === "data" || value.kind === "unknown" ? cellOf(value, fallback()) : value;
  });
}

/** Calls what a cell holds on behalf of a call, and gives the results. Arguments past `args` are `rest`. */
export function run(call: Call, callee: Cell, args: (Cell | Value)[] = [], rest: Cell | Value = DATA): Cell {
  const cells = args.map((each) => (each instanceof Cell ? each : cellOf(each)));
  const next = { ...call, args: cells, rest: cellOf(rest), result: new Cell(), hops: call.hops + 1 };
  callee.each((value) => call.m.invoke(value, next));
  return next.result;
}

/** Hands a call on as it is. */
export function forward(call: Call, callee: Cell): Cell {
  return run(call, callee, call.args, call.rest ?? ABSENT);
}

/** Only the functions among some values. An unknown value that is merely passed along is not taken for one. */
export function functions(cell: Cell): Cell {
  return cell.map((value) => (isCallback(value) ? value : undefined));
}

/** Whether a value is one of those functions. */
export function isCallback(value: Value): boolean {
  if (value.kind === "native") return Boolean(value.call) && !PASSIVE.has(value);
  return value.kind === "function" || value === SOME_CODE;
}

const PASSIVE = new WeakSet<Value>();

/** Marks a model as no callback, although it can be called. */
export function passive<T extends Value>(value: T): T {
  PASSIVE.add(value);
  return value;
}

/** Whether a value is a library's own and has no model of a member. It may then be a collection or an event target. */
export function isEndless(value: Value, key: string, m: Machine): boolean {
  return PASSIVE.has(value) && value.kind === "native" && value.get?.(key, m) === value;
}

/** What the objects and collections in a cell hold. */
export function itemsIn(m: Machine, cell: Cell, enters?: (node: Node) => boolean): Cell {
  return cell.map((value) => {
    const isHolder = value.kind === "object" || value.kind === "array" || value.kind === "bag";
    return isHolder && enters?.(value.node) !== false ? m.member(value, undefined) : undefined;
  });
}

/** A cell's values, with each list among them replaced by its items. */
export function flattened(m: Machine, cell: Cell): Cell {
  return cell.map((value) => (value.kind === "array" || value.kind === "bag" ? m.member(value, undefined) : value));
}

/** The functions in a value and in its members, to some depth. */
export function reachable(m: Machine, cell: Cell, depth: number, enters?: (node: Node) => boolean): Cell {
  if (depth === 0) return functions(cell);
  return cellOf(functions(cell), reachable(m, itemsIn(m, cell, enters), depth - 1, enters));
}

/** A modelled object. A member that is not listed is `other`. */
export function record(members: Members, other: Cell | Value = DATA): Native {
  return {
    kind: "native",
    get: (key) =>
      key === undefined
        ? cellOf(...Object.values(members), other)
        : Object.hasOwn(members, key)
          ? members[key]!
          : other,
  };
}

/** A modelled function. What `does` returns is the call's result. */
export function model(does: (call: Call) => Cell | Value | void, members: Members = {}, other?: Value): Native {
  return { ...record(members, other), call: (call) => void call.result.from(does(call) ?? DATA) };
}

/** A modelled object whose members depend on their names. */
export function byName(get: (key: string, m: Machine) => Cell | Value): Native {
  return { kind: "native", get: (key, m) => get(key ?? "*", m) };
}

/** A value that is its own members and its own result, apart from the members that are listed. */
export function chain(members: Members, does: (call: Call, self: Native) => unknown = runCallbacks): Native {
  const self: Native = passive({
    ...byName((key) => (Object.hasOwn(members, key) ? members[key]! : self)),
    call(call) {
      does(call, self);
      call.result.add(self);
    },
  });
  return self;
}

/** A modelled array. */
export function tuple(...items: (Cell | Value)[]): Native {
  return record(Object.fromEntries(items.entries()));
}

/** The same member under several names. */
export function named(names: string, value: Cell | Value): Members {
  return Object.fromEntries(names.split(" ").map((name) => [name, value]));
}

/** Whether a value is a component, which React itself tells by its name. */
export function isComponent(value: Value): boolean {
  return value.kind === "class" || (value.kind === "function" && /^[A-Z]/.test(nameOf(value.node) ?? ""));
}

/** What a library makes of a component may render it, as `styled(Button)` and `withStyles()(Button)` do. */
function wrapperOf(value: Value): Value | undefined {
  const isModelled = value.kind === "native" && Boolean(value.render);
  // A wrapper stands for whatever wraps it in turn, so that a cycle makes no new values.
  if (isModelled && PASSIVE.has(value)) return value;
  if (!isModelled && !isComponent(value)) return undefined;
  const self: Native = passive({
    kind: "native",
    get: () => self,
    call: (call) => void call.result.add(self),
    render: (call) => call.m.render(value, call),
  });
  return self;
}

/** A library shows the component that a call is handed, as a toast or a modal does. */
function showsElement({ site }: Call): boolean {
  return "arguments" in site && site.arguments.some((each) => /<[A-Z]/.test(textOf(each)));
}

const shownBy = ({ m, site }: Call): Activity => m.once(site, shownBy, () => new Activity());

/** A value that is its own members and its own result. */
function endless(does: (call: Call) => void): Native {
  const self: Native = passive({
    kind: "native",
    get: () => self,
    call(call) {
      does(call);
      if (call.hops === 0 && call.args.length > 0 && showsElement(call))
        call.from.link(shownBy(call), call.site, "sets");
      call.result.add(self);
      if (call.args[0]) call.result.from(call.args[0].map(wrapperOf));
    },
  });
  return self;
}

/** A library may hand back an object that it was given, so its functions are kept under their names. */
function entrust(m: Machine, cell: Cell, depth: number, isInline: (node: Node) => boolean): void {
  cell.each((value) => {
    if (value.kind !== "object" || value.node.type !== "ObjectExpression") return;
    for (const key of value.node.properties.flatMap((each) => keyOf(each) ?? [])) {
      const held = cellOf(m.member(value, key));
      if (!isInline(value.node)) m.heap(PASSIVE, key).from(functions(held));
      else if (depth > 1) entrust(m, held, depth - 1, isInline);
    }
  });
}

/** The app's functions that a library's own value may hold under a name. */
export function entrusted(m: Machine, value: Value, key: string | undefined): Cell | undefined {
  return key !== undefined && isEndless(value, key, m) ? m.heap(PASSIVE, key) : undefined;
}

function holdsHandler(node: Node): boolean {
  return (
    node.type === "ObjectExpression" &&
    node.properties.some((each) => isEventProp(keyOf(each) ?? "") || ("value" in each && holdsHandler(each.value)))
  );
}

const isAt = (call: Call, node: Node): boolean => node.start! >= call.site.start! && node.end! <= call.site.end!;

/** The functions that a call is handed: directly, in a literal written at the call, or in one with handlers. */
function callbacksOf(call: Call): Cell {
  return reachable(call.m, allArgs(call), 2, (node) => isAt(call, node) || holdsHandler(node));
}

/** Runs the functions that a call is handed. */
export function runCallbacks(call: Call, given: Cell | Value): Cell {
  if (call.frame.depth === 0) entrust(call.m, allArgs(call), 2, (node) => isAt(call, node));
  return run(call, callbacksOf(call), [], given);
}

/** What a library gives back may run what it was handed: a function that it wraps, or perhaps a hook's options. */
function keepers(made: Call): Cell {
  const wrapped = functions(arg(made, 0)).map((value) => (wrapperOf(value) ? undefined : value));
  const options = isHook(made.site) ? callbacksOf(made) : cellOf();
  const doubt: Cause = { kind: "package", detail: `what ${excerpt(made.site)} gives may call what it was given` };
  const self: Native = {
    kind: "native",
    get: () => self,
    call(call) {
      if (call.hops > 2) return;
      if (!("callee" in call.site && isMember(call.site.callee))) forward(call, wrapped);
      run(perhaps(call, doubt), options, [], VALUE);
      call.result.add(self);
    },
  };
  return cellOf(wrapped, options).map(() => self);
}

/** Whether a call adds or removes a listener, which runs none. What a widget announces may be a person's doing. */
function subscribes(call: Call): boolean {
  const callee = call.hops === 0 && "callee" in call.site ? call.site.callee : undefined;
  const key = callee && isMember(callee) ? keyOf(callee) : undefined;
  if (key === "on" && call.frame.depth === 0)
    call.m.listeners.push({
      call,
      type: arg(call, 0).wake(),
      handler: functions(allArgs(call)),
      countsIf: "may write",
    });
  return /^(?:on|off|(?:add|remove)EventListener|removeListener)$/.test(key ?? "");
}

/** Writes nothing, and calls nothing that it is given. */
export const VALUE: Native = endless(() => {});
/** Writes nothing, but may call the functions that it is given. */
export const INERT: Native = endless((call) => {
  if (subscribes(call)) return;
  if (call.hops === 0 && call.frame.depth === 0 && call.args.length > 0 && isHook(call.site))
    call.m.listeners.push({
      call,
      type: cellOf(call.m.text("callback")).wake(),
      handler: callbacksOf(call),
      countsIf: "writes",
    });
  runCallbacks(call, VALUE);
  if (call.hops === 0 && call.args.length > 0) call.result.from(new Cell((cell) => cell.from(keepers(call))));
});
/** Gives back its first argument, as `memo` and `debounce` do. */
export const WRAPS: Native = model((call) => arg(call, 0));

/** A collection that a call makes. */
export function bag(call: Call, items: Cell): Value {
  return { kind: "bag", node: call.site, items };
}

/** A collection that has no members but its numbered items. */
export function list(call: Call, items: Cell): Value {
  return { kind: "bag", node: call.site, items, isList: true };
}

/** Like `INERT`, but its result may hold what it was given. */
export const PURE: Native = passive({
  kind: "native",
  get: () => PURE,
  call(call) {
    const given = allArgs(call).map((value) => (value.kind === "text" ? DATA : value));
    const items = call.m.get(arg(call, 0), undefined);
    const held = cellOf(items, run(call, functions(given), [], cellOf(items, DATA)));
    call.result.from(cellOf(DATA, given, held, bag(call, held)));
  },
});

/** The constant texts in a cell, with `*` for what is not constant. */
export function textsOf(cell: Cell): string[] {
  const texts = cell.values.flatMap((value) => (value.kind === "text" ? [value.text.replace(/\0+/g, "*")] : []));
  return texts.length > 0 ? texts : ["*"];
}

/** A value's text, if all of it is constant. */
export function exactText(value: Value): string | undefined {
  return value.kind === "text" && !value.text.includes(HOLE) ? value.text : undefined;
}

/** Records that a call writes. */
export function write(call: Call, kind: SinkClass, name = excerpt(call.site)): void {
  call.from.sinks.push({ class: kind, site: call.site, endpoints: () => [name] });
}

/** Every call of it, or of a member, is a write. */
export function writes(kind: SinkClass): Native {
  const self: Native = {
    kind: "native",
    get: () => self,
    call(call) {
      write(call, kind);
      runCallbacks(call, DATA);
      call.result.add(kind === "storage" || kind === "telemetry" ? self : DATA);
    },
  };
  return self;
}

/** Starts something that runs apart from the call, when `on` changes. Gives the call to run it with. */
export function react(call: Call, on: Reaction["on"], onMount = true): Call {
  const activity = new Activity();
  if (call.frame.depth === 0 || call.frame.isUse)
    call.m.reactions.push({ activity, site: call.site, frame: call.frame, on, onMount });
  return { ...call, from: activity };
}

/** Gives a call to run what may or may not happen with. A write beyond it leaves the caller open, with this cause. */
export function perhaps(call: Call, doubt: Cause): Call {
  const from = new Activity();
  call.from.link(from, call.site, "calls", doubt);
  return { ...call, from };
}
