import type { Class, Function as FunctionNode, JSXAttribute, JSXOpeningElement, Node } from "@babel/types";
import { callAt } from "./flow/calls.ts";
import type { Evaluator } from "./flow/machine.ts";
import { made } from "./flow/members.ts";
import { Cell, cellOf, Frame, type Value } from "./flow/model.ts";
import { isHook, keyOf, marks, textOf, type Body } from "./flow/syntax.ts";
import { ROUTE } from "./libraries/routers.ts";

const MAX_WRAPPERS = 4;
/** The props by which a component is told to show its children. */
const SHOWS = /^(?:(?:is)?(?:open|opened|visible|active|expanded)|show|in|when|value|index|activeKey|selectedIndex)$/i;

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

/** Whether a component places its children itself, and hands a prop to no element. Its own tests then say all. */
function weighsItself(tag: Value, name: string): boolean {
  const reads = tag.kind === "function" && slotsOf(tag).length > 0 ? readsOf(tag.node, name) : [];
  const isHandedOn = (read: Node): boolean => {
    let node = read;
    while (node !== marks(read).within.node && !node.type.startsWith("JSX")) node = marks(node).up;
    return marks(node).up.type === "JSXAttribute" || node.type === "JSXSpreadAttribute";
  };
  return reads.length > 0 && !reads.some(isHandedOn);
}

const shows = (tags: Value[], name: string): boolean =>
  SHOWS.test(name) && !tags.every((tag) => weighsItself(tag, name));

/**
 * How a site is come to. With a frame it is a slot of that use of a component, and mounts with what fills it. With a body
 * it is where a higher-order component renders that.
 */
type Via = Frame | Body | undefined;

/** A cell with no values, which depends on all that decides that a site mounts. */
export function mounting(m: Evaluator, site: Node, via?: Via): Cell {
  const start = (cell: Cell): void => void (cell.pinnedBy = new Mounting(m, site, via).deciders);
  return m.once(site, via ?? mounting, () => new Cell(start));
}

/** Whether an element's tag is a parameter of a function further out, as in a higher-order component. */
function isWrapped(site: Node): boolean {
  const variable = site.type === "JSXOpeningElement" ? marks(site.name).variable : undefined;
  if (variable?.writes.length !== 1 || variable.owner === marks(site).within) return false;
  const { node } = variable.owner;
  return "params" in node && (node.params as Node[]).includes(variable.writes[0]!);
}

/** Whether a tag is what a higher-order component made of something other than a body. */
function wrapsOther(tag: Value, wrapper: Node, { node }: Body): boolean {
  if (!("frame" in tag) || tag.frame.body !== marks(wrapper).variable!.owner) return false;
  const at = (tag.frame.body.node as FunctionNode).params.findIndex(
    (each) => marks(each).variable === marks(wrapper).variable,
  );
  const given = tag.frame.caller?.args[at]?.values ?? [];
  const isOther = (each: Value): boolean =>
    "frame" in each && each.node !== node && each.node !== marks(marks(node).up).up;
  return given.length > 0 && given.every(isOther);
}

/** Walks outwards from a site to the places that render its function, and collects what decides that it mounts. */
class Mounting {
  readonly deciders: Cell[] = [];
  readonly #m: Evaluator;
  readonly #frame: Frame;

  constructor(m: Evaluator, site: Node, via: Via) {
    const { within } = marks(site);
    this.#m = m;
    this.#frame = via instanceof Frame ? via : m.general(within);
    // The list in `rows.map(render)` decides how often its callback runs.
    if ("callee" in site && "object" in site.callee) this.#test(site.callee.object);
    if (site.type === "CallExpression" && !isHook(site)) this.#setBy(site);
    for (let node = site; node !== within.node; node = marks(node).up) {
      const { up } = marks(node);
      if (up.type === "JSXElement" && !this.#enter(up.openingElement, node !== site)) return;
      for (const test of testsAround(up, node)) this.#test(test);
      if (site.type === "JSXOpeningElement") this.#keep(up, node);
    }
    if (!(via instanceof Frame) && !within.slots.includes(site)) this.#climb(site, via);
  }

  #climb(site: Node, via: Body | undefined): void {
    const { within } = marks(site);
    for (const { site: caller } of this.#frame.calls) {
      const tags = this.#m.renderings.get(caller)?.tag.values ?? [];
      if (via && tags.length > 0 && tags.every((tag) => wrapsOther(tag, (site as JSXOpeningElement).name, via)))
        continue;
      this.#with(caller, isWrapped(caller) ? within : undefined);
    }
  }

  #test(node: Node): void {
    this.deciders.push(this.#m.evaluate(node, this.#frame));
  }

  #with(site: Node, via?: Via): void {
    this.deciders.push(mounting(this.#m, site, via));
  }

  /** A wrapper's tests are read with this element's props, and not with those of its other uses. */
  #fill(element: Node, tag: Value, slots: Node[]): void {
    for (const slot of slots) this.#with(slot, this.#useOf(element, tag, slot));
  }

  #useOf(element: Node, tag: Value, slot: Node): Frame {
    const [m, frame, { within }] = [this.#m, this.#frame, marks(slot)];
    if (tag.kind !== "function" || within.node !== tag.node || frame.depth >= MAX_WRAPPERS) return m.general(within);
    const props = made(m, "object", element, frame);
    return m.once(props, tag, () => {
      const own = new Frame(within, tag.frame, frame.depth + 1);
      own.enter({ ...callAt(m, element, frame), args: [cellOf(props)] });
      return own;
    });
  }

  /** Follows an element that is kept in a prop, a variable or a piece of state. */
  #keep(up: Node, node: Node): void {
    if (up.type === "JSXAttribute") this.#enterProp(up);
    if (up.type === "VariableDeclarator") for (const read of marks(up.id).variable?.reads ?? []) this.#with(read);
    if (up.type === "CallExpression" && up.callee !== node) this.#setBy(up);
  }

  /** What a call shows mounts with the state that it sets. */
  #setBy(call: Node): void {
    for (const { to, site, how } of this.#frame.edges)
      if (how === "sets" && site === call) this.deciders.push(Object.assign(new Cell(), { state: to }));
  }

  /** An element that is a prop mounts where the component reads that prop. */
  #enterProp(attribute: JSXAttribute): void {
    for (const tag of this.#m.renderings.get(marks(attribute).up)?.tag.values ?? [])
      if (tag.kind === "function") this.#fill(marks(attribute).up, tag, readsOf(tag.node, keyOf(attribute)!));
  }

  /** Gives false at a route, which is the boundary. */
  #enter(element: JSXOpeningElement, isWrapper: boolean): boolean {
    const tags = this.#m.renderings.get(element)?.tag.values ?? [];
    if (tags.includes(ROUTE)) return false;
    const decides = isWrapper && tags.some((tag) => tag.kind !== "text" && !(tag.kind === "native" && tag.render));
    for (const each of element.attributes) {
      const name = keyOf(each) ?? "";
      if (each.type === "JSXAttribute" && each.value && (name === "key" || (decides && shows(tags, name))))
        this.#test(each.value);
    }
    if (tags.length > 1) this.deciders.push(this.#m.renderings.get(element)!.tag);
    if (isWrapper) for (const tag of tags) this.#fill(element, tag, slotsOf(tag));
    return true;
  }
}
