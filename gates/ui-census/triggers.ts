import type { Class, Function as FunctionNode, JSXAttribute, JSXOpeningElement, Node } from "@babel/types";
import { statesIn } from "./dependencies.ts";
import type { Evaluator } from "./flow/machine.ts";
import { isExhausted } from "./flow/budget.ts";
import { Cell, type Frame, type Reaction, type Value } from "./flow/model.ts";
import { newFrame } from "./flow/invoke.ts";
import { isConditional, isHook, keyOf, marks, nameOf, textOf } from "./flow/syntax.ts";
import { isIdleOnMount } from "./guards.ts";
import { ROUTE } from "./libraries/routers.ts";

/** The props by which a component is told to show its children. */
const SHOWS =
  /^(?:key|(?:is)?(?:open|opened|visible|active|expanded)|show|in|when|value|index|activeKey|selectedIndex)$/i;

/** The tests that decide whether a child of a node is reached. */
function testsAround(up: Node, child: Node): Node[] {
  if ("test" in up) return up.test ? [up.test] : [];
  if (up.type === "ForOfStatement" || up.type === "ForInStatement") return [up.right];
  if ("computed" in up && up.computed && "property" in up) return [up.property];
  if (up.type === "LogicalExpression") return [up.left];
  if (up.type === "SwitchStatement") return [up.discriminant];
  if ("callee" in up && "object" in up.callee) return [up.callee.object];
  if (up.type !== "BlockStatement" || child.type === "ExpressionStatement") return [];
  const earlier = up.body.slice(0, up.body.indexOf(child as never));
  return earlier.flatMap((each) =>
    (each.type === "IfStatement" || each.type === "SwitchStatement") && /\breturn\b/.test(textOf(each))
      ? testsAround(each, child)
      : [],
  );
}

/** Where a component reads its children. */
function slotsOf(tag: Value): Node[] {
  if (tag.kind === "function") return marks(tag.node).own!.slots;
  return tag.kind === "class" ? (tag.node as Class).body.body.flatMap((each) => marks(each).own?.slots ?? []) : [];
}

/** Where a component reads one of its props. */
function readsOf(component: Node, name: string): Node[] {
  const [props] = (component as FunctionNode).params;
  if (!props) return [];
  if (props.type !== "ObjectPattern")
    return (marks(props).variable?.reads ?? []).filter(
      (read) => "property" in marks(read).up && keyOf(marks(read).up) === name,
    );
  return props.properties.flatMap((each) =>
    "value" in each && keyOf(each) === name ? (marks(each.value).variable?.reads ?? []) : [],
  );
}

/** A cell with no values, which depends on all that decides that a site mounts. A slot mounts with the site that fills it. */
function mounting(m: Evaluator, site: Node, isSlot = marks(site).within.slots.includes(site)): Cell {
  const start = (cell: Cell): void => void (cell.pinnedBy = new Mounting(m, site, isSlot).deciders);
  return m.once(site, isSlot ? "slot mounts" : "mounts", () => new Cell(start));
}

/** Walks outwards from a site to the places that render its function, and collects what decides that it mounts. */
class Mounting {
  readonly deciders: Cell[] = [];
  readonly #m: Evaluator;
  readonly #frame: Frame;

  constructor(m: Evaluator, site: Node, isSlot: boolean) {
    const { within } = marks(site);
    this.#m = m;
    this.#frame = m.general(within);
    // The list in `rows.map(render)` decides how often its callback runs.
    if ("callee" in site && "object" in site.callee) this.#test(site.callee.object);
    for (let node = site; node !== within.node; node = marks(node).up) {
      const { up } = marks(node);
      if (up.type === "JSXElement" && !this.#enter(up.openingElement, node !== site)) return;
      for (const test of testsAround(up, node)) this.#test(test);
      if (site.type === "JSXOpeningElement") this.#keep(up, node);
    }
    if (!isSlot) for (const call of this.#frame.calls) this.#with(call.site);
  }

  #test(node: Node): void {
    this.deciders.push(this.#m.evaluate(node, this.#frame));
  }

  #with(site: Node, isSlot?: boolean): void {
    this.deciders.push(mounting(this.#m, site, isSlot));
  }

  /** Follows an element that is kept in a prop, a variable or a piece of state. */
  #keep(up: Node, node: Node): void {
    if (up.type === "JSXAttribute") this.#enterProp(up);
    if (up.type === "VariableDeclarator") for (const read of marks(up.id).variable?.reads ?? []) this.#with(read);
    if (up.type !== "CallExpression" || up.callee === node) return;
    for (const { to, site, how } of this.#frame.edges)
      if (how === "sets" && site === up) this.deciders.push(Object.assign(new Cell(), { state: to }));
  }

  /** An element that is a prop mounts where the component reads that prop. */
  #enterProp(attribute: JSXAttribute): void {
    for (const tag of this.#m.renderings.get(marks(attribute).up)?.tag.values ?? [])
      if (tag.kind === "function") for (const read of readsOf(tag.node, keyOf(attribute)!)) this.#with(read, true);
  }

  /** Gives false at a route, which is the boundary. */
  #enter(element: JSXOpeningElement, isWrapper: boolean): boolean {
    const tags = this.#m.renderings.get(element)?.tag.values ?? [];
    if (tags.includes(ROUTE)) return false;
    const decides = isWrapper && tags.some((tag) => tag.kind !== "text" && !(tag.kind === "native" && tag.render));
    for (const each of element.attributes) {
      const name = keyOf(each) ?? "";
      if (each.type === "JSXAttribute" && each.value && (decides ? SHOWS.test(name) : name === "key"))
        this.#test(each.value);
    }
    if (tags.length > 1) this.deciders.push(this.#m.renderings.get(element)!.tag);
    if (isWrapper) for (const slot of tags.flatMap(slotsOf)) this.#with(slot);
    return true;
  }
}

/** Everything that a component or hook, and whatever calls it, reads as it renders. */
function readInRender(m: Evaluator, start: Frame): Cell[] {
  const frames = new Set([start]);
  for (const frame of frames) for (const call of frame.calls) frames.add(call.frame);
  return [...frames].flatMap((frame) =>
    frame.body.sites
      .filter((site) => site.type === "CallExpression")
      .map((site) => m.evaluate(site, frame))
      .flatMap((cell) => [cell, m.get(cell, undefined)]),
  );
}

/** Gives each use of a custom hook a reaction of its own, since they differ in what they run and depend on. */
function splitByUse(m: Evaluator, { site, frame, on }: Reaction): boolean {
  const isShared = frame.depth === 0 && frame.calls.length > 1 && frame.calls.every((call) => isHook(call.site));
  if (!isShared || on === "render" || !isHook(site)) return false;
  m.once(site, splitByUse, () => {
    for (const call of frame.calls) {
      const use = newFrame(m, frame.body, frame.parent, 1);
      use.caller = call;
      use.isUse = true;
      use.enter(call);
      m.perform(site, use);
    }
    return true;
  });
  return true;
}

function isInUnusedHook(m: Evaluator, site: Node): boolean {
  const { within } = marks(site);
  return Boolean(within.parent) && /^use[A-Z]/.test(nameOf(within.node) ?? "") && m.general(within).calls.length === 0;
}

/** A guarded change of state in a render must turn its guard off, or it would loop, so only the guard brings it about. */
function isGuardedCall(site: Node): boolean {
  return site.type === "CallExpression" && !isHook(site) && isConditional(site);
}

/** Links each piece of state that reruns or mounts a reaction to it. */
export function linkTriggers(m: Evaluator, reaction: Reaction, isWriter: boolean): void {
  // Once the budget is exhausted every root is open already, and a trigger would be a guess.
  if (isExhausted() || splitByUse(m, reaction)) return;
  const { activity, frame, on } = reaction;
  const site = frame.caller?.site ?? reaction.site;
  if (isInUnusedHook(m, site)) return;
  const isGuarded = !isWriter && isGuardedCall(site);
  const reruns = statesIn(m, on !== "render" ? on : isGuarded ? [] : readInRender(m, frame));
  for (const state of reruns) state.link(activity, site, "reruns");
  if (!reaction.onMount || isIdleOnMount(reaction.site)) return;
  for (const state of statesIn(m, [mounting(m, site)])) if (!reruns.has(state)) state.link(activity, site, "mounts");
}
