import { VISITOR_KEYS, type Function as FunctionNode, type Node } from "@babel/types";
import type { Evaluator } from "./flow/machine.ts";
import type { Activity, Cell } from "./flow/model.ts";
import { fieldState } from "./flow/state.ts";
import { keyOf, marks, nameOf, type Body } from "./flow/syntax.ts";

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

/** A helper that is async or returns nothing is no part of a render. What it computes arrives through a change of state. */
function isProcedure({ node, parent, returns }: Body): boolean {
  if (!parent || !("params" in node) || /^(?:use)?[A-Z]/.test(nameOf(node) ?? "")) return false;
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

/** Whatever reads an observable collection depends on its items. */
function itemStates(m: Evaluator, { values }: Cell): Activity[] {
  return values.flatMap((each) =>
    each.kind === "array" || each.kind === "bag" ? [fieldState(m, each.node, undefined).changes] : [],
  );
}

/** A cell, whole or for some of its members, with the states that it depends on as bits. */
interface Slice {
  step: Step;
  states: bigint;
  /** The slices that depend on it, while its states may still grow. */
  readers: Slice[] | undefined;
}

/** What cells depend on. Effects share most of that, so each cell is followed once. */
class Dependencies {
  readonly #m: Evaluator;
  readonly #slices = [new Map<Cell, Slice>(), new Map<Cell, Slice>()];
  readonly #bits = new Map<Activity, bigint>();
  readonly #states: Activity[] = [];

  constructor(m: Evaluator) {
    this.#m = m;
  }

  of(cells: Cell[]): Set<Activity> {
    const fresh: Slice[] = [];
    const starts = cells.map((cell) => this.#slice([cell, true], fresh));
    for (let done = 0; done < fresh.length;) {
      const wave = fresh.slice(done);
      done = fresh.length;
      for (const { step } of wave) step[0].wake();
      this.#m.settle();
      for (const slice of wave) this.#follow(slice, fresh);
    }
    const grown = new Set(fresh.toReversed());
    for (const slice of grown) {
      grown.delete(slice);
      for (const reader of slice.readers!) if (takeIn(reader, slice.states)) grown.add(reader);
    }
    for (const slice of fresh) slice.readers = undefined;
    const digits = starts.reduce((all, { states }) => all | states, 0n).toString(2);
    return new Set(this.#states.filter((_, at) => digits[digits.length - 1 - at] === "1"));
  }

  #slice(step: Step, fresh: Slice[]): Slice {
    const known = this.#slices[Number(step[1])]!;
    let slice = known.get(step[0]);
    if (!slice) {
      known.set(step[0], (slice = { step, states: 0n, readers: [] }));
      fresh.push(slice);
    }
    return slice;
  }

  #follow(slice: Slice, fresh: Slice[]): void {
    const [cell] = slice.step;
    if (this.#m.observes) for (const each of itemStates(this.#m, cell)) takeIn(slice, this.#bit(each));
    if (cell.state) return void takeIn(slice, this.#bit(cell.state));
    for (const step of stepsFrom(this.#m, slice.step)) {
      const source = this.#slice(step, fresh);
      if (source.readers) source.readers.push(slice);
      else takeIn(slice, source.states);
    }
  }

  #bit(state: Activity): bigint {
    if (!this.#bits.has(state)) this.#bits.set(state, 1n << BigInt(this.#states.push(state) - 1));
    return this.#bits.get(state)!;
  }
}

/** Adds to a slice's states, and says whether they grew. Equal sets are shared, since they can be long. */
function takeIn(slice: Slice, states: bigint): boolean {
  if (states === 0n || states === slice.states) return false;
  const joined = slice.states | states;
  if (joined === slice.states) return false;
  slice.states = joined === states ? states : joined;
  return true;
}

/** The pieces of state that some cells depend on. Reading one field of an object does not depend on the others. */
export function statesIn(m: Evaluator, cells: Cell[]): Set<Activity> {
  return m.once(Dependencies, "all", () => new Dependencies(m)).of(cells);
}
