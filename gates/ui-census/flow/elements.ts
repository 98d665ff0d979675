import type * as t from "@babel/types";
import { callAt } from "./calls.ts";
import { construct } from "./invoke.ts";
import { arg, functions, isComponent, itemsIn, reachable, react, run, VALUE } from "./kit.ts";
import { made, store } from "./members.ts";
import { Activity, cellOf, type Call, type Cell, type Frame, type Machine, type Made, type Value } from "./model.ts";
import { isEventProp, keyOf, marks } from "./syntax.ts";

/** The DOM element that a site makes. */
export function elementOf(m: Machine, site: t.Node): Value {
  return m.once<Value>(site, elementOf, () => ({ kind: "data", element: site }));
}

/** Gives a value to a ref, whether that is an object or a callback. */
export function attach(call: Call, ref: Cell, target: Cell): void {
  if (call.frame.depth === 0) store(call.m, ref, "current", target);
  // A callback that is handed down is merged with those of every other use, so only one written here is an effect.
  functions(ref).each((each) => {
    const isOwn = each.kind === "function" && marks(each.node).within === call.frame.body;
    run(isOwn ? react(call, []) : { ...call, from: new Activity() }, cellOf(each), [target]);
  });
}

const HANDED_DEPTH = 3;
const UPDATES =
  "componentDidUpdate componentWillUpdate UNSAFE_componentWillUpdate componentWillReceiveProps UNSAFE_componentWillReceiveProps";

/** An element's call, with the component's `defaultProps` as further props. */
function withDefaults(tag: Made, call: Call): Call {
  const defaults = cellOf(call.m.member(tag, "defaultProps")).map((value) =>
    value.kind === "object" ? value : undefined,
  );
  return { ...call, args: [cellOf(arg(call, 0), defaults), ...call.args.slice(1)] };
}

function renderClass(tag: Made, call: Call): void {
  const { m } = call;
  const instance = made(m, "instance", tag.node, tag.frame);
  store(m, cellOf(instance), "props", arg(call, 0));
  attach(call, m.get(arg(call, 0), "ref"), cellOf(instance));
  construct(tag, call);
  const hook = (name: string): Cell => cellOf(m.member(instance, name));
  const state = hook("state");
  // A class that extends a library's component is rendered as that one is.
  hook("render").each((method) =>
    method.kind === "function"
      ? run(call, cellOf(method))
      : method.kind !== "absent" && renderForeign(call, method.kind === "unknown" ? method : VALUE),
  );
  const hooks = (names: string): Cell => functions(cellOf(...names.split(" ").map(hook)));
  run(react(call, []), hooks("componentDidMount componentWillUnmount componentWillMount UNSAFE_componentWillMount"));
  run(react(call, [state, m.get(arg(call, 0), undefined)]), hooks(UPDATES), [arg(call, 0), state]);
}

/** The props that a library gives a component of the app. They may hold any function that the library's element holds. */
function handedOn(call: Call): Value {
  const { m } = call;
  const levels = [arg(call, 0)];
  for (let depth = 0; depth < HANDED_DEPTH; depth++) levels.push(itemsIn(m, levels[depth]!));
  const holders = cellOf(...levels).map((value) => (value.kind === "object" ? value : undefined));
  const self: Value = { kind: "native", get: (key) => cellOf(self, functions(m.get(holders, key))) };
  return self;
}

/** A component from outside may call any function among its props. Its events are roots, and are judged apart. */
export function renderForeign(call: Call, given: Value): void {
  const { m, site } = call;
  const props = arg(call, 0);
  attach(call, m.get(props, "ref"), cellOf(given));
  const names = site.type === "JSXOpeningElement" ? site.attributes.flatMap((each) => keyOf(each) ?? []) : [];
  for (const name of new Set([...names, "children"])) {
    if (name === "ref" || name === "className") continue;
    const prop = m.get(props, name);
    // A prop may be a component, whose own props come from the element that holds it.
    const callbacks = name === "children" || isEventProp(name) ? functions(prop) : reachable(m, prop, 1);
    callbacks.each((each) => run(call, cellOf(each), isComponent(each) ? [cellOf(given, handedOn(call))] : [], given));
  }
}

/** What happens if a value is the tag of an element. */
export function render(tag: Value, call: Call): void {
  const { m } = call;
  if (call.hops > 8) return;
  if (tag.kind === "function") m.general(marks(tag.node).own!).enter(withDefaults(tag, call));
  else if (tag.kind === "class") renderClass(tag, withDefaults(tag, call));
  else if (tag.kind === "native" && tag.render) tag.render(call);
  else if (tag.kind === "native") renderForeign(call, VALUE);
  else if (tag.kind === "unknown") renderForeign(call, tag);
  else if (tag.kind === "text" || tag.kind === "data")
    attach(call, m.get(arg(call, 0), "ref"), cellOf(elementOf(m, call.site)));
}

/** Renders each value of a cell with some props. Rendering is no effect of the code that makes the element. */
export function renderEach(call: Call, tag: Cell, props: Cell): void {
  if (call.frame.depth > 0) return;
  const args = [props, call.m.get(props, "ref")];
  const next = { ...call, from: new Activity(), args, hops: call.hops + 1 };
  tag.each((value) => call.m.render(value, next));
}

/** Makes an element happen in a general frame. */
export function performElement(m: Machine, site: t.JSXOpeningElement, frame: Frame): void {
  if (frame.depth > 0) return;
  const { name } = site;
  const isHost = name.type === "JSXIdentifier" && /^[a-z]/.test(name.name);
  const tag = isHost ? cellOf(m.text(name.name)) : m.evaluate(name, frame);
  m.renderings.set(site, { site, frame, tag });
  if (isHost && !site.attributes.some((each) => each.type === "JSXSpreadAttribute" || keyOf(each) === "ref")) return;
  const call = callAt(m, site, frame);
  const props = cellOf(made(m, "object", site, frame));
  renderEach(call, tag, props);
  // A component hands its ref and its handlers to the same element.
  if (!isHost && site.attributes.some((each) => keyOf(each) === "ref"))
    store(m, m.get(props, "ref"), "current", cellOf(elementOf(m, site)));
}
