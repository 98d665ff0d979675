import {
  VISITOR_KEYS,
  type Class,
  type Function as FunctionNode,
  type JSXAttribute,
  type JSXOpeningElement,
  type Node,
} from "@babel/types";
import type { Evaluator } from "./flow/machine.ts";
import { allStates, fieldState } from "./flow/state.ts";
import { isExhausted, isOverBudget } from "./flow/budget.ts";
import type { Activity, Cell, Frame, Reaction, Value } from "./flow/model.ts";
import { newFrame } from "./flow/invoke.ts";
import { isConditional, isHook, keyOf, marks, nameOf, textOf, type Body } from "./flow/syntax.ts";
import { ROUTE } from "./libraries/routers.ts";

/** The props by which a component is told to show its children. */
const SHOWS =
  /^(?:key|(?:is)?(?:open|opened|visible|active|expanded)|show|in|when|value|index|activeKey|selectedIndex)$/i;
const MAX_SLICE = 200_000;
const LITERAL = /^(?:Object|Array|ArrowFunction|Function)Expression$|^FunctionDeclaration$/;
const LEAF = /^(?:Identifier|(?:Optional)?(?:Member|Call)Expression|NewExpression)$/;

function childrenOf(node: Node): Node[] {
  const children = VISITOR_KEYS[node.type]!.flatMap(
    (key) => (node as unknown as Record<string, Node | null | (Node | null)[]>)[key] ?? [],
  );
  return children.filter((child): child is Node => Boolean(child && marks(child).within));
}

/** The values that an expression reads. Inside a function, those are the variables that it closes over. */
function operandsOf(node: Node): Node[] {
  const found: Node[] = [];
  const { within } = marks(node);
  const queue = childrenOf(node);
  for (const each of queue) {
    const { variable, within: body } = marks(each);
    if (body === within && each.type !== "Identifier" && LEAF.test(each.type)) found.push(each);
    else if (variable && !variable.writes.includes(each) && encloses(variable.owner, within)) found.push(each);
    else queue.push(...childrenOf(each));
  }
  return found;
}

function encloses(outer: Body, inner: Body | undefined): boolean {
  for (let body = inner; body; body = body.parent) if (body === outer) return true;
  return false;
}

/** What a cell's value is computed from, apart from the values that it passes on. */
function influences(m: Evaluator, { node, frame, values }: Cell, isWhole: boolean): Cell[] {
  if (!node || !frame || node.type === "Identifier" || node.type === "JSXElement") return [];
  // What is made once, as its module loads, never changes.
  if (!marks(node).within.parent) return [];
  if ("property" in node) return keyOf(node) === undefined ? [m.evaluate(node.property, frame)] : [];
  const holdsFields = LITERAL.test(node.type) || values.some((value) => value.kind === "object");
  if (holdsFields && !isWhole) return [];
  const receiver = "callee" in node && "object" in node.callee ? [node.callee.object] : [];
  return [...receiver, ...m.once(node, operandsOf, () => operandsOf(node))].map((each) => m.evaluate(each, frame));
}

type Step = [cell: Cell, isWhole: boolean];

/** Code that is async or returns nothing is no part of a render. What it computes arrives through a change of state. */
function isProcedure({ node, parent, returns }: Body): boolean {
  if (!parent || !("params" in node) || /^use[A-Z]/.test(nameOf(node) ?? "")) return false;
  const { async, body } = node as FunctionNode;
  return Boolean(async) || (body.type === "BlockStatement" && !returns.some(Boolean));
}

function isLocal(node: Node): boolean {
  const { variable, within } = marks(node);
  return !variable || variable.owner === within;
}

function stepsFrom(m: Evaluator, [cell, isWhole]: Step): Step[] {
  if (cell.node && isProcedure(marks(cell.node).within) && isLocal(cell.node)) return [];
  const pins = cell.pinnedBy ?? cell.inputs?.find((input) => cell.node && input.pinnedBy)?.pinnedBy;
  // The members of what a hook keeps are followed from the cells that read them.
  if (pins) return isWhole ? pins.map((pin) => [pin, true]) : [];
  const steps = (cell.inputs ?? []).map((input): Step => [input, isWhole]);
  if (cell.base) steps.push([cell.base, isWhole && !cell.isMember]);
  for (const each of influences(m, cell, isWhole)) steps.push([each, true]);
  return steps;
}

/** When what triggers an effect cannot be worked out, any change of state may. */
function giveUp(m: Evaluator, site: Node): void {
  m.once(giveUp, "done", () =>
    allStates(m).map((state) =>
      state.open({ kind: "budget", detail: "an effect that may write depends on too much to follow" }, site),
    ),
  );
}

/** Whatever reads an observable collection depends on its items. */
function itemStates(m: Evaluator, { values }: Cell): Activity[] {
  return values.flatMap((each) =>
    each.kind === "array" || each.kind === "bag" ? [fieldState(m, each.node, undefined).changes] : [],
  );
}

/** The pieces of state that some cells depend on. Reading one field of an object does not depend on the others. */
function statesIn(m: Evaluator, cells: Cell[], site: Node): Set<Activity> {
  const states = new Set<Activity>();
  const seen = new Map<Cell, boolean>();
  const known = m.once(statesIn, "steps", () => [new Map<Cell, Step[]>(), new Map<Cell, Step[]>()]);
  let wave = cells.map((cell): Step => [cell, true]);
  while (wave.length > 0) {
    if (seen.size + wave.length > (isOverBudget() ? MAX_SLICE / 50 : MAX_SLICE)) {
      giveUp(m, site);
      break;
    }
    for (const [cell] of wave) cell.wake();
    m.settle();
    const next: Step[] = [];
    for (const step of wave) {
      const [cell, isWhole] = step;
      if (seen.get(cell) === true || seen.get(cell) === isWhole) continue;
      seen.set(cell, isWhole);
      const steps = known[Number(isWhole)]!;
      if (m.observes) for (const each of itemStates(m, cell)) states.add(each);
      if (cell.state) states.add(cell.state);
      else for (const each of steps.get(cell) ?? steps.set(cell, stepsFrom(m, step)).get(cell)!) next.push(each);
    }
    wave = next;
  }
  return states;
}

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

/** Walks outwards from a site through every component that renders it, and collects what decides that it mounts. */
class Mounting {
  readonly tests: Cell[] = [];
  readonly states = new Set<Activity>();
  readonly #props = new Set<Node>();
  readonly #m: Evaluator;
  readonly #sites: Set<Node>;

  constructor(m: Evaluator, site: Node) {
    this.#m = m;
    this.#sites = new Set([site]);
    for (const each of this.#sites) this.#climb(each);
  }

  #climb(site: Node): void {
    const { within } = marks(site);
    const frame = this.#m.general(within);
    // The list in `rows.map(render)` decides how often its callback runs.
    if ("callee" in site && "object" in site.callee) this.tests.push(this.#m.evaluate(site.callee.object, frame));
    for (let node = site; node !== within.node; node = marks(node).up) {
      const { up } = marks(node);
      if (up.type === "JSXElement" && !this.#enter(up.openingElement, frame, node !== site)) return;
      for (const test of testsAround(up, node)) this.tests.push(this.#m.evaluate(test, frame));
      if (site.type === "JSXOpeningElement") this.#keep(up, node, frame);
    }
    if (!this.#isSlot(site)) for (const call of frame.calls) this.#sites.add(call.site);
  }

  /** Follows an element that is kept in a prop, a variable or a piece of state. */
  #keep(up: Node, node: Node, frame: Frame): void {
    if (up.type === "JSXAttribute") this.#enterProp(up);
    if (up.type === "VariableDeclarator") for (const read of marks(up.id).variable?.reads ?? []) this.#sites.add(read);
    if (up.type !== "CallExpression" || up.callee === node) return;
    for (const { to, site, how } of frame.edges) if (how === "sets" && site === up) this.states.add(to);
  }

  /** An element that is a prop mounts where the component reads that prop. */
  #enterProp(attribute: JSXAttribute): void {
    const name = keyOf(attribute)!;
    for (const tag of this.#m.renderings.get(marks(attribute).up)?.tag.values ?? []) {
      if (tag.kind !== "function") continue;
      for (const read of readsOf(tag.node, name)) this.#props.add(read);
    }
    for (const read of this.#props) this.#sites.add(read);
  }

  #isSlot(site: Node): boolean {
    return this.#props.has(site) || marks(site).within.slots.includes(site);
  }

  /** Gives false at a route, which is the boundary. */
  #enter(element: JSXOpeningElement, frame: Frame, isWrapper: boolean): boolean {
    const tags = this.#m.renderings.get(element)?.tag.values ?? [];
    if (tags.includes(ROUTE)) return false;
    const decides = isWrapper && tags.some((tag) => tag.kind !== "text" && !(tag.kind === "native" && tag.render));
    for (const each of element.attributes) {
      const name = keyOf(each) ?? "";
      if (each.type === "JSXAttribute" && each.value && (decides ? SHOWS.test(name) : name === "key"))
        this.tests.push(this.#m.evaluate(each.value, frame));
    }
    if (tags.length > 1) this.tests.push(this.#m.renderings.get(element)!.tag);
    const slots = isWrapper ? tags.flatMap(slotsOf) : [];
    for (const slot of slots) this.#sites.add(slot);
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

/** Links each piece of state that reruns or mounts a reaction to it. */
export function linkTriggers(m: Evaluator, reaction: Reaction, isWriter: boolean): void {
  // Once the budget is exhausted every root is open already, and a trigger would be a guess.
  if (isExhausted() || splitByUse(m, reaction)) return;
  const { activity, frame, on } = reaction;
  const site = frame.caller?.site ?? reaction.site;
  if (isInUnusedHook(m, site)) return;
  // A guarded change of state in a render must turn its guard off, or it would loop, so only the guard brings it about.
  const isGuarded = !isWriter && site.type === "CallExpression" && !isHook(site) && isConditional(site);
  const reruns = statesIn(m, on !== "render" ? on : isGuarded ? [] : readInRender(m, frame), site);
  for (const state of reruns) state.link(activity, site, "reruns");
  if (!reaction.onMount) return;
  const { tests, states } = new Mounting(m, site);
  for (const state of new Set([...statesIn(m, tests, site), ...states]))
    if (!reruns.has(state)) state.link(activity, site, "mounts");
}
