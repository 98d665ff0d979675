import type * as t from "@babel/types";
import { callAt, callEach } from "./flow/calls.ts";
import { elementOf } from "./flow/elements.ts";
import type { Evaluator } from "./flow/machine.ts";
import { exactText, functions, react, VALUE } from "./flow/kit.ts";
import { made, propertiesOf, valueOf } from "./flow/members.ts";
import {
  ABSENT,
  Activity,
  cellOf,
  DATA,
  Frame,
  solve,
  type Call,
  type Cell,
  type Machine,
  type Rendering,
  type Value,
} from "./flow/model.ts";
import { bare, excerpt, isEventProp, keyOf, marks, textOf } from "./flow/syntax.ts";
import { request } from "./libraries/http.ts";
import { ROUTER_FORM } from "./libraries/routers.ts";

/** A place where a person's input enters. */
export interface Root {
  /** The attribute, or the call that adds a listener. */
  node: t.Node;
  prop: string;
  /** The tag, or what is listened to. */
  element: string;
  activity: Activity;
  handler: Cell;
}

const HUMAN =
  /^(?:(?:aux|dbl|double)?click|contextmenu|(?:mouse|pointer|touch|key|drag|composition|gesture)\w*|(?:long)?press|drop|wheel|scroll(?:end)?|(?:before)?input|change|submit|reset|invalid|select(?:ionchange|start)?|focus(?:in|out)?|blur|copy|cut|paste|toggle|cancel|close|play|pause|seeked|seeking|volumechange)(?:capture)?$/;

const isHuman = (prop: string): boolean => HUMAN.test(prop.slice(2).toLowerCase());
const isOwn = (tag: Value): boolean => tag.kind === "function" || tag.kind === "class";

/** Calls a handler as its element would. The app's own component is seen to call it, so those arguments are used. */
function start(call: Call, handler: Cell, tag: Cell, isForwarded = false, event = DATA): Activity {
  const from = new Activity();
  const { m } = call;
  const given = tag.map((value) =>
    isOwn(value)
      ? undefined
      : value.kind === "unknown"
        ? value
        : value.kind === "native"
          ? cellOf(VALUE, event)
          : event,
  );

  callEach(
    { ...call, from, rest: isForwarded ? cellOf(given, event) : given },
    handler.map((value) => {
      if (value.kind !== "function" || !isForwarded) return value;
      const general = m.general(marks(value.node).own!);
      return {
        kind: "native",
        call(own) {
          const args = (value.node as t.Function).params.map((_, at) =>
            cellOf(given, ...(at === 0 && event.kind === "data" && event.target ? [event] : [])),
          );
          general.eachCall((seen) => args.forEach((cell, at) => cell.from(seen.args[at] ?? seen.rest ?? ABSENT)));
          m.invoke(value, { ...own, args: general.calls.length > 0 ? args : [] });
        },
      };
    }),
  );
  from.reach();
  return from;
}

function rootAt(m: Machine, { site, frame, tag }: Rendering, node: t.Node, prop: string, handler: Cell): Root {
  return {
    node,
    prop,
    element: excerpt(site),
    handler,
    activity: start(
      callAt(m, node, frame),
      handler,
      isHuman(prop) ? tag.map((value) => (value.kind === "unknown" ? DATA : value)) : tag,
      tag.values.some(isOwn),
      /^on(?:Key|Change|Click|Wheel|Mouse|Pointer|Focus|Blur|Input)/.test(prop)
        ? { kind: "data", target: elementOf(m, site) }
        : DATA,
    ),
  };
}

/** A form's `action` is a function to call, or a URL that its `method` is sent to. */
function formAction(m: Machine, { site, frame }: Rendering, prop: string): Cell {
  const props = made(m, "object", site, frame);
  const method = cellOf(m.member(props, prop === "formAction" ? "formMethod" : "method"));
  const url = cellOf(m.member(props, prop === "method" ? "action" : prop));
  const send: Value = { kind: "native", call: (call) => void request(call, method, url) };
  return url.map((value) =>
    value.kind === "function" || value.kind === "unknown" || (value.kind === "native" && value.call) ? value : send,
  );
}

function isFormAction({ site, tag }: Rendering, prop: string): boolean {
  const isForm = tag.values.some((value) => value === ROUTER_FORM || exactText(value) === "form");
  if (prop !== "method") return prop === "formAction" || (prop === "action" && isForm);
  const names = propertiesOf(site).map(keyOf);
  return isForm && !names.includes("action") && (tag.values.includes(ROUTER_FORM) || !names.includes("onSubmit"));
}

/** The handlers that an object literal gives to a DOM or library element through a spread. */
function spreadRoots(m: Machine, rendering: Rendering, node: t.JSXSpreadAttribute): Root[] {
  const literals = m
    .evaluate(node.argument, rendering.frame)
    .values.filter((value) => value.kind === "object" && value.node.type === "ObjectExpression");
  const names = new Set(
    literals.flatMap((value) =>
      ("frame" in value ? propertiesOf(value.node) : []).flatMap((each) => keyOf(each) ?? []),
    ),
  );
  return [...names]
    .filter(isEventProp)
    .map((name) => rootAt(m, rendering, node, name, m.get(cellOf(...literals), name)));
}

function elementRoots(m: Machine, rendering: Rendering): Root[] {
  const { site, frame, tag } = rendering;
  const isHost = tag.values.length > 0 && tag.values.every((value) => value.kind === "text");
  return (site as t.JSXOpeningElement).attributes.flatMap((node) => {
    if (node.type === "JSXSpreadAttribute") return spreadRoots(m, rendering, node);
    const prop = keyOf(node)!;
    if (!node.value) return [];
    if (isFormAction(rendering, prop)) return [rootAt(m, rendering, node, prop, formAction(m, rendering, prop))];
    if (!isEventProp(prop) || /^(?:String|Numeric|Boolean)Literal$/.test(bare(node.value).type)) return [];
    const handler = m.evaluate(node.value, frame);
    if (!isHost || isHuman(prop)) return [rootAt(m, rendering, node, prop, handler)];
    // An image or a frame loads once it is mounted.
    const call = { ...callAt(m, site, frame), rest: cellOf(DATA) };
    callEach(prop.startsWith("onLoad") ? react(call, []) : { ...call, from: new Activity() }, handler);
    return [];
  });
}

function listenerRoots(m: Machine): Root[] {
  return m.listeners.flatMap(({ call, type, handler }) => {
    // A `close` or `cancel` that is listened for is a socket's or an animation's far more often than a dialog's.
    const names = type.values
      .map((value) => exactText(value) ?? "*")
      .filter((name) => name === "*" || (HUMAN.test(name) && name !== "close"));
    const element = call.site.type === "AssignmentExpression" ? textOf(call.site.left) : excerpt(call.site);
    return [...new Set(names)].map((prop) => ({
      node: call.site,
      prop,
      element,
      handler,
      activity: start(call, handler, cellOf(DATA)),
    }));
  });
}

/** The functions that some root runs as its handler, or that such a handler calls directly. */
function handlersOf(roots: Root[]): Set<t.Node> {
  const first = roots.flatMap(({ activity }) => activity.edges.map(({ to }) => to));
  const near = [...first, ...first.flatMap(({ edges }) => edges.map(({ to }) => to))];
  return new Set(near.flatMap((each) => (each instanceof Frame ? [each.body.node] : [])));
}

/** A prop of the app's own component is a root, whatever its name, if the component makes a handler of it. */
function forwardedRoots(m: Machine, rendering: Rendering, handlers: Set<t.Node>): Root[] {
  if (!rendering.tag.values.some(isOwn)) return [];
  return (rendering.site as t.JSXOpeningElement).attributes.flatMap((node) => {
    if (
      node.type !== "JSXAttribute" ||
      !node.value ||
      isEventProp(keyOf(node)!) ||
      isFormAction(rendering, keyOf(node)!)
    )
      return [];
    const cell = m.evaluate(node.value, rendering.frame);
    const isHandler = cell.values.some((value) => value.kind === "function" && handlers.has(value.node));
    return isHandler ? [rootAt(m, rendering, node, keyOf(node)!, functions(cell))] : [];
  });
}

/** The functions that some root is sure to run. */
function runBy(roots: Root[]): Set<t.Node> {
  const reached = new Set(roots.map(({ activity }) => activity));
  for (const { edges } of reached) for (const { to, doubt } of edges) if (!doubt) reached.add(to);
  return new Set([...reached].flatMap((each) => (each instanceof Frame ? [each.body.node] : [])));
}

/** A handler in an object that only a library takes, such as a menu's item or a hook's option. */
function optionRoots(m: Evaluator, others: Root[]): Root[] {
  const properties = [...m.modules.values()]
    .flatMap(({ handlers }) => handlers)
    .filter((node) => isHuman(keyOf(node)!));
  const calls = properties.map((node) => callAt(m, node, m.general(marks(node).within)));
  const handlers = calls.map(({ site, frame }) => functions(cellOf(valueOf(m, site, frame))).wake());
  solve();
  const known = runBy(others);
  const isUnclaimed = (value: Value): boolean => {
    const body = value.kind === "function" && !known.has(value.node) && marks(value.node).own!;
    return body && body.sites.length > 0 && m.general(body).calls.every(({ hops }) => hops > 0);
  };
  return calls
    .map((call, at) => ({ call, handler: handlers[at]! }))
    .filter(({ handler }) => handler.values.some(isUnclaimed))
    .map(({ call, handler }) => ({
      node: call.site,
      prop: keyOf(call.site)!,
      element: "an object",
      handler,
      activity: start(call, handler, cellOf(DATA)),
    }));
}

/** Finds every root, and evaluates what it does. */
export function findRoots(m: Evaluator): Root[] {
  const renderings = [...m.renderings.values()];
  for (const { site, frame } of renderings)
    for (const each of propertiesOf(site))
      if (each.type === "JSXSpreadAttribute") m.evaluate(each.argument, frame).wake();
  solve();
  const roots = [...renderings.flatMap((each) => elementRoots(m, each)), ...listenerRoots(m)];
  m.settle();
  const handlers = handlersOf(roots);
  const forwarded = renderings.flatMap((each) => forwardedRoots(m, each, handlers));
  m.settle();
  const options = optionRoots(m, [...roots, ...forwarded]);
  m.settle();
  return [...roots, ...forwarded, ...options];
}
