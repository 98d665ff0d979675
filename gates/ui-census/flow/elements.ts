import type * as t from "@babel/types";
import { callAt } from "./calls.ts";
import { construct } from "./invoke.ts";
import { arg, functions, model, named, reachable, react, record, run, VALUE } from "./kit.ts";
import { made, store } from "./members.ts";
import {
  Activity,
  cellOf,
  DATA,
  type Call,
  type Cell,
  type Frame,
  type Machine,
  type Made,
  type Value,
} from "./model.ts";
import { keyOf, marks } from "./syntax.ts";

/** Whether a prop follows React's convention for events. */
export function isEventProp(name: string): boolean {
  return /^on[A-Z]/.test(name);
}

/** A DOM element. Clicking a file input or a link runs no handler of a button or a form. */
export function elementOf(tag: string): Value {
  return tag === "input" || tag === "a"
    ? record(
        named(
          "click",
          model(() => DATA),
        ),
      )
    : DATA;
}

/** Gives a value to a ref, whether that is an object or a callback. */
export function attach(call: Call, ref: Cell, target: Cell): void {
  if (call.frame.depth === 0) store(call.m, ref, "current", target);
  run({ ...call, from: new Activity() }, functions(ref), [target]);
}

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
  run(call, hook("render"));
  const hooks = (names: string): Cell => cellOf(...names.split(" ").map(hook));
  run(react(call, []), hooks("componentDidMount componentWillUnmount componentWillMount UNSAFE_componentWillMount"));
  run(react(call, [state, m.get(arg(call, 0), undefined)]), hooks(UPDATES), [arg(call, 0), state]);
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
    run(call, name === "children" || isEventProp(name) ? functions(prop) : reachable(m, prop, 1), [], given);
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
    attach(call, m.get(arg(call, 0), "ref"), cellOf(tag.kind === "text" ? elementOf(tag.text) : DATA));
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
  renderEach(callAt(m, site, frame), tag, cellOf(made(m, "object", site, frame)));
}
