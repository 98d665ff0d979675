import type * as t from "@babel/types";
import { delegatedRoots } from "./delegated.ts";
import { callAt, callEach } from "./flow/calls.ts";
import type { Evaluator } from "./flow/machine.ts";
import { exactText, functions, isCallback, react, VALUE } from "./flow/kit.ts";
import { made, propertiesOf, valueOf } from "./flow/members.ts";
import {
  Activity,
  cellOf,
  DATA,
  Frame,
  solve,
  type Cell,
  type Machine,
  type Rendering,
  type Value,
} from "./flow/model.ts";
import { bare, excerpt, isEventProp, keyOf, marks, textOf } from "./flow/syntax.ts";
import { SENDERS } from "./libraries/clients.ts";
import { request } from "./libraries/http.ts";
import { ROUTER_FORM } from "./libraries/routers.ts";
import { UPLOADERS } from "./libraries/uploads.ts";
import { HUMAN, isForeign, isHuman, isOwn, rootAt, start, type Root } from "./root.ts";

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

/** A library's component is a form if it is given a form's method. */
function isForm({ site, tag }: Rendering): boolean {
  const posts = (): boolean => propertiesOf(site).some((each) => /^method=["']post["']$/i.test(textOf(each)));
  return tag.values.some((value) =>
    value.kind === "native"
      ? value === ROUTER_FORM || (!UPLOADERS.has(value) && !SENDERS.has(value) && posts())
      : exactText(value) === "form",
  );
}

function isFormAction(rendering: Rendering, prop: string): boolean {
  const { site, tag } = rendering;
  if (prop !== "method") return prop === "formAction" || (prop === "action" && isForm(rendering));
  const names = propertiesOf(site).map(keyOf);
  return (
    isForm(rendering) && !names.includes("action") && (tag.values.includes(ROUTER_FORM) || !names.includes("onSubmit"))
  );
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
  const handlers = [...names]
    .filter(isEventProp)
    .map((name) => rootAt(m, rendering, node, name, m.get(cellOf(...literals), name)));
  return [...handlers, ...spreadActions(m, rendering, node)];
}

/** The function that a spread gives a form as its `action`. */
function spreadActions(m: Machine, rendering: Rendering, node: t.JSXSpreadAttribute): Root[] {
  if (!isForm(rendering)) return [];
  const action = functions(m.get(m.evaluate(node.argument, rendering.frame), "action")).wake();
  solve();
  return action.values.length > 0 ? [rootAt(m, rendering, node, "action", action)] : [];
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
  const widgets = new Set(m.listeners.flatMap(({ call, countsIf }) => (countsIf ? call.site : [])));
  return m.listeners.flatMap(({ call, type, handler, countsIf }) => {
    // A `close` or `cancel` that is listened for is a socket's or an animation's far more often than a dialog's.
    const names = type.values
      .map((value) => exactText(value) ?? "*")
      .filter((name) => (name === "*" || (HUMAN.test(name) && name !== "close")) !== Boolean(countsIf));
    const element = call.site.type === "AssignmentExpression" ? textOf(call.site.left) : excerpt(call.site);
    return [...new Set(names)].map((prop) => ({
      node: call.site,
      prop,
      element,
      handler,
      activity: start(
        { ...call, args: [], hops: countsIf ? 1 : call.hops },
        handler,
        cellOf(widgets.has(call.site) ? VALUE : DATA),
      ),
      countsIf,
    }));
  });
}

/** Whether a call only asks for a value, which its caller goes on to use at once. */
function isAsked(site: t.Node): boolean {
  const { up } = marks(site);
  return up.type === "VariableDeclarator" || (up.type === "CallExpression" && up.callee !== site);
}

/** The functions that some root runs as its handler, or that such a handler calls directly. Some it only asks. */
function handlersOf(roots: Root[]): Map<t.Node, Root["countsIf"]> {
  const first = roots.flatMap(({ activity }) => activity.edges);
  const handlers = new Map<t.Node, Root["countsIf"]>();
  for (const { to, site } of [...first, ...first.flatMap((each) => each.to.edges)]) {
    if (!(to instanceof Frame)) continue;
    if (!isAsked(site)) handlers.set(to.body.node, undefined);
    else if (!handlers.has(to.body.node)) handlers.set(to.body.node, "may write");
  }
  return handlers;
}

/** A prop of the app's own component is a root, whatever its name, if the component makes a handler of it. */
function forwardedRoots(m: Machine, rendering: Rendering, handlers: ReturnType<typeof handlersOf>): Root[] {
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
    const uses = cell.values.flatMap((value) =>
      value.kind === "function" && handlers.has(value.node) ? [handlers.get(value.node)] : [],
    );
    if (uses.length === 0) return [];
    const countsIf = uses.includes(undefined) ? undefined : uses[0];
    return [{ ...rootAt(m, rendering, node, keyOf(node)!, functions(cell)), countsIf }];
  });
}

/** The functions that some root is sure to run. */
function runBy(roots: Root[]): Set<t.Node> {
  const reached = new Set(roots.map(({ activity }) => activity));
  for (const { edges } of reached) for (const { to, doubt } of edges) if (!doubt) reached.add(to);
  return new Set([...reached].flatMap((each) => (each instanceof Frame ? [each.body.node] : [])));
}

/** Whether a property is part of a literal that is written as a prop of a library's component. */
function isInForeignProp(m: Machine, property: t.Node): boolean {
  let node = property;
  while (/^(?:Object|Array|JSXExpressionContainer)/.test(node.type)) node = marks(node).up;
  const tags = node.type === "JSXAttribute" ? m.renderings.get(marks(node).up)?.tag.values : undefined;
  return Boolean(tags?.every(isForeign));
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
    .filter(({ call, handler }) => handler.values.some(isInForeignProp(m, call.site) ? isCallback : isUnclaimed))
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
  const options = optionRoots(m, [...roots.filter(({ countsIf }) => countsIf !== "writes"), ...forwarded]);
  // A hook's callback that has a root of its own needs none at the hook.
  const hooks = new Set(options.map(({ node }) => marks(marks(node).up).up));
  const delegated = delegatedRoots(m, renderings, [...roots, ...forwarded]);
  m.settle();
  return [
    ...roots.filter(({ node, countsIf }) => !countsIf || !hooks.has(node)),
    ...forwarded,
    ...options,
    ...delegated,
  ];
}
