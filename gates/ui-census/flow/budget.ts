import type { Node } from "@babel/types";
import { excerpt, isEventProp, keyOf, marks } from "./syntax.ts";

/** How much is told apart, as work mounts. */
interface Limits {
  values: number;
  /** Plain records and collections in one cell. They flow everywhere and seldom matter. */
  plain: number;
  /** The cells that the values of one literal may enter. */
  spread: number;
}

const TIERS: Limits[] = [
  { values: 1500, plain: 100, spread: 20_000 },
  { values: 200, plain: 6, spread: 200 },
  { values: 40, plain: 2, spread: 200 },
  { values: 4, plain: 1, spread: 200 },
];
const BASE_STEPS = 1_400_000;
const STEPS_PER_BODY = 10;
const plainLiterals = new WeakMap<Node, boolean>();

let spent = 0;
let budget = BASE_STEPS;

/** Gives an app of so many bodies its whole budget. */
export function renewBudget(bodies: number): void {
  budget = BASE_STEPS + STEPS_PER_BODY * bodies;
  spent = 0;
}

/** Counts one value handed to one cell. */
export function spend(): void {
  spent++;
}

/** The limits that hold now. */
export function limits(): Limits {
  return TIERS[spent < budget ? 0 : spent < 2 * budget ? 1 : isExhausted() ? 3 : 2]!;
}

/** Whether the analysis has used its budget, and must trade precision for time. */
export function isOverBudget(): boolean {
  return spent > 2 * budget;
}

/** Whether so much is being dropped everywhere that no root can be proved a read. */
export function isExhausted(): boolean {
  return spent >= 4 * budget;
}

/** Whether the analysis must come to an end. A cell then keeps its first value alone, so that no cycle goes on. */
export function isSpent(): boolean {
  return spent >= 6 * budget;
}

/** Counts one more cell that the values of a literal enter, and gives the sum. */
export function spreadOf(node: Node): number {
  return (marks(node).spread = (marks(node).spread ?? 0) + 1);
}

function isFunction(node: Node | null | undefined): boolean {
  return Boolean(
    node && ("params" in node || (node.type === "CallExpression" && excerpt(node).endsWith("useCallback"))),
  );
}

function isCode(property: Node): boolean {
  // What a module gathers from others by spreading is an API or a table of actions more often than data.
  if (property.type === "SpreadElement") return !marks(property).within.parent;
  if (property.type !== "ObjectProperty") return true;
  const declares = (id: Node): boolean => {
    const { up } = marks(id);
    return up.type === "VariableDeclarator" ? isFunction(up.init) : up.type === "FunctionDeclaration" && up.id === id;
  };
  const isNamed = marks(property.value).variable?.writes.some(declares) ?? false;
  return isNamed || isFunction(property.value) || isEventProp(keyOf(property) ?? "") || keyOf(property) === "method";
}

/** Whether a node is an object literal with no function, handler or request method written in it. */
export function isPlainLiteral(node: Node): boolean {
  if (node.type !== "ObjectExpression") return false;
  let isPlain = plainLiterals.get(node);
  if (isPlain === undefined) plainLiterals.set(node, (isPlain = !node.properties.some(isCode)));
  return isPlain;
}
