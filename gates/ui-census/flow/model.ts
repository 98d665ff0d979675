import type { Node } from "@babel/types";
import { checkMemory } from "./memory.ts";
import type { Body, Module, Variable } from "./syntax.ts";

/** Why an edge is open. */
export type CauseKind =
  | "package"
  | "import"
  | "global"
  | "parameter"
  | "dynamic-call"
  | "dynamic-method"
  | "dom"
  | "budget";

/** An open edge. One with no `site` is placed where it is met. */
export interface Cause {
  kind: CauseKind;
  detail: string;
  site?: Node | undefined;
}

/** The classes of sink. The last two do not count by default. */
export type SinkClass =
  | "request"
  | "server-action"
  | "beacon"
  | "socket"
  | "bridge"
  | "declared"
  | "storage"
  | "telemetry";

/** A write. It is asked for its names once every value is known, and has none if it proved to be a read. */
export interface Sink {
  class: SinkClass;
  site: Node;
  endpoints(): string[];
}

/** Something that the app's own code makes, in one frame. */
export interface Made {
  kind: "function" | "class" | "instance" | "object" | "array";
  node: Node;
  frame: Frame;
}

/** A value whose behaviour is modelled. An `undefined` key stands for any member. */
export interface Native {
  kind: "native";
  /** Where members that are assigned to it are kept. */
  node?: Node | undefined;
  get?(key: string | undefined, m: Machine): Cell | Value;
  call?(call: Call): void;
  /** As the tag of an element. Without it, it is a library's component. */
  render?(call: Call): void;
}

/** What an expression may be. `data` holds no function of the app, and a `bag` is a collection in no order. */
export type Value =
  | { kind: "data" }
  | { kind: "absent" }
  | { kind: "text"; text: string }
  | { kind: "bag"; node: Node; items: Cell }
  | { kind: "unknown"; cause: Cause }
  | Made
  | Native;

export const DATA: Value = { kind: "data" };
export const ABSENT: Value = { kind: "absent" };
/** Stands in a text for a part that is not constant. */
export const HOLE = "\0";

/** A value that nothing is known of. */
export function unknown(kind: CauseKind, detail: string, site?: Node): Value {
  return { kind: "unknown", cause: { kind, detail, site } };
}

const MAX_VALUES = 1500;
const MAX_TEXTS = 10;
const BASE_STEPS = 1_400_000;
const STEPS_PER_BODY = 10;
const FLUSHES_PER_CHECK = 2048;
const MAX_UNKNOWNS = 2;
const LINEAR_SEARCH = 12;
const OVERFLOW = unknown("budget", "an expression that may be too many things");
/** Stands for collections that were not kept. Their methods are known, though their items are not. */
export const SOME_COLLECTION: Value = unknown("budget", "one of too many collections");
const plainLiterals = new WeakMap<Node, boolean>();

/** What replaces a value once a cell has enough of its sort, if it is of a plain sort. */
function standInFor(value: Value): Value | undefined {
  if (value.kind === "array" || value.kind === "bag") return SOME_COLLECTION;
  if (value.kind !== "object" || value.node.type !== "ObjectExpression") return undefined;
  const { node } = value;
  if (!plainLiterals.has(node))
    plainLiterals.set(
      node,
      !node.properties.some((each) => "params" in each || ("value" in each && "params" in each.value)),
    );
  return plainLiterals.get(node) ? OVERFLOW : undefined;
}

let pending: Cell[] = [];
let spent = 0;
let flushes = 0;
let budget = BASE_STEPS;

/** Starts a new analysis with its whole budget. */
export function renewBudget(bodies: number): void {
  budget = BASE_STEPS + STEPS_PER_BODY * bodies;
  pending = [];
  spent = 0;
}

/** Whether the analysis has used its budget, and must trade precision for time. */
export function isOverBudget(): boolean {
  return spent > 2 * budget;
}

/** Whether even functions and components are being dropped, so that no root can be proved a read. */
export function isExhausted(): boolean {
  return spent >= 4 * budget;
}

/** Plain records and collections flow everywhere and seldom matter, so ever fewer are told apart as work mounts. */
function plainLimit(): number {
  return spent < budget ? 100 : spent < 2 * budget ? 6 : 2;
}

/** Propagates values until nothing changes. It is a loop, so no depth of code can overflow the stack. */
export function solve(): void {
  while (pending.length > 0) {
    const batch = pending;
    pending = [];
    for (const cell of batch) {
      if (++flushes % FLUSHES_PER_CHECK === 0) checkMemory();
      cell.flush();
    }
  }
}

/** A set of values that only grows, and that computes nothing until something listens to it. */
export class Cell {
  values: Value[] = [];
  /** The cells whose values it passes on. */
  inputs: Cell[] | undefined;
  /** The cell that it is derived from, or is a member of. */
  base: Cell | undefined;
  isMember = false;
  /** For the result of a hook that keeps its identity: all that can change it. */
  pinnedBy: Cell[] | undefined;
  /** The expression that it stands for. */
  node: Node | undefined;
  frame: Frame | undefined;
  /** The state that it reads. */
  state: Activity | undefined;
  #start: ((cell: Cell) => void) | undefined;
  #listeners: { hear: (value: Value) => void; heard: number }[] | undefined;
  #texts = 0;
  #plain = 0;
  #unknowns = 0;
  #known: Set<Value> | undefined;
  #queued = false;

  constructor(start?: (cell: Cell) => void) {
    this.#start = start;
  }

  add(value: Value): this {
    spent++;
    if (this.#known ? this.#known.has(value) : this.values.includes(value)) return this;
    const standIn = this.#standIn(value);
    if (standIn) return this.add(standIn);

    this.values.push(value);
    if (this.values.length > LINEAR_SEARCH) (this.#known ??= new Set(this.values)).add(value);
    if (this.#listeners) this.#queue();
    return this;
  }

  /** Takes in a value, or all the values of another cell. */
  from(source: Cell | Value): this {
    if (!(source instanceof Cell)) return this.add(source);
    if (this.inputs?.at(-1) === source) return this;
    (this.inputs ??= []).push(source);
    if (this.#listeners) source.each((value) => this.add(value));
    return this;
  }

  /** Hears each value once, now or later. */
  each(hear: (value: Value) => void): void {
    if (!this.#listeners) {
      const { inputs } = this;
      const start = this.#start;
      const count = inputs?.length ?? 0;
      this.#listeners = [];
      if (inputs)
        this.#start = () => {
          for (let at = 0; at < count; at++) inputs[at]!.each((value) => this.add(value));
          start?.(this);
        };
    }
    this.#listeners.push({ hear, heard: 0 });
    this.#queue();
  }

  /** Computes it, for reading after `solve`. */
  wake(): this {
    if (!this.#listeners) this.each(() => {});
    return this;
  }

  /** A cell of what each value leads to. */
  map(change: (value: Value) => Cell | Value | undefined): Cell {
    const mapped = new Cell((cell) =>
      this.each((value) => {
        const next = change(value);
        if (next) cell.from(next);
      }),
    );
    mapped.base = this;
    return mapped;
  }

  flush(): void {
    const start = this.#start;
    this.#start = undefined;
    start?.(this);
    this.#queued = false;
    for (const listener of this.#listeners!)
      while (listener.heard < this.values.length) listener.hear(this.values[listener.heard++]!);
  }

  /** What is kept in a value's place when the cell has too many like it. */
  #standIn(value: Value): Value | undefined {
    if (value === OVERFLOW) return undefined;
    if (value.kind === "text") return this.#texts++ < Math.min(MAX_TEXTS, plainLimit() * 2) ? undefined : DATA;
    if (value.kind === "unknown" && value.cause.kind === "parameter")
      return this.#unknowns++ < MAX_UNKNOWNS ? undefined : OVERFLOW;
    const standIn = standInFor(value);
    if (standIn && this.#plain++ >= plainLimit()) return standIn;
    return this.values.length < (isExhausted() ? 8 : MAX_VALUES) || value.kind === "unknown" ? undefined : OVERFLOW;
  }

  #queue(): void {
    if (!this.#queued) pending.push(this);
    this.#queued = true;
  }
}

/** A cell of these values and cells. */
export function cellOf(...sources: (Cell | Value)[]): Cell {
  const cell = new Cell();
  for (const source of sources) cell.from(source);
  return cell;
}

/** One hop of a witness. */
export interface Edge {
  to: Activity;
  site: Node;
  how: "calls" | "sets" | "reruns" | "mounts";
}

/** Something that can happen: an input, a run of a function, an effect, a change of state. */
export class Activity {
  readonly edges: Edge[] = [];
  readonly sinks: Sink[] = [];
  readonly causes: Cause[] = [];
  /** Its calls that have found nothing to call so far. */
  blind: Set<Node> | undefined;
  /** Work that waits until an input or an effect reaches it. It is gone once one has. */
  #waiting: (() => void)[] | undefined = [];

  link(to: Activity, site: Node, how: Edge["how"] = "calls"): void {
    this.edges.push({ to, site, how });
    if (!this.#waiting) to.reach();
  }

  open(cause: Cause, site: Node): void {
    this.causes.push(cause.site ? cause : { ...cause, site });
  }

  whenReached(work: () => void): void {
    if (this.#waiting) this.#waiting.push(work);
    else work();
  }

  reach(): void {
    const waiting = this.#waiting;
    if (!waiting) return;
    this.#waiting = undefined;
    new Cell(() => {
      for (const work of waiting) work();
      for (const { to } of this.edges) to.reach();
    }).wake();
  }
}

/** A body with its arguments bound. Its general frame stands for all of its runs at once. */
export class Frame extends Activity {
  readonly cells = new Map<Node | Variable, Cell>();
  readonly calls: Call[] = [];
  /** What hears of each call, for the parameters that were asked about. */
  readonly binders: ((call: Call) => void)[] = [];
  readonly body: Body;
  readonly parent: Frame | undefined;
  /** How many calls tell it apart. It is 0 for the general frame. */
  readonly depth: number;
  result: Cell | undefined;

  constructor(body: Body, parent: Frame | undefined, depth: number) {
    super();
    this.body = body;
    this.parent = parent;
    this.depth = depth;
  }

  enter(call: Call): void {
    this.calls.push(call);
    for (const bind of this.binders) bind(call);
  }

  eachCall(bind: (call: Call) => void): void {
    this.binders.push(bind);
    for (const call of this.calls) bind(call);
  }
}

/** One call, in one frame. */
export interface Call {
  m: Machine;
  site: Node;
  frame: Frame;
  /** What answers for its effects. */
  from: Activity;
  args: Cell[];
  /** What any argument past `args` may be. */
  rest?: Cell | undefined;
  result: Cell;
  /** How many models and stand-ins handed it on. */
  hops: number;
}

/** Code that runs when values change or its component mounts, not because something calls it. */
export interface Reaction {
  activity: Activity;
  site: Node;
  frame: Frame;
  /** What reruns it. With `render`, any state that its component reads does. */
  on: Cell[] | "render";
}

/** An element as the evaluator saw it. */
export interface Rendering {
  site: Node;
  frame: Frame;
  tag: Cell;
}

/** The evaluator, as its parts and the library models see it. */
export interface Machine {
  readonly modules: Map<string, Module>;
  /** The names of the app's own functions and methods. */
  readonly functionNames: Set<string | undefined>;
  readonly reactions: Reaction[];
  readonly renderings: Map<Node, Rendering>;
  readonly listeners: { call: Call; type: Cell; handler: Cell }[];
  /** Parameters that were asked about, in case nothing turns out to call their function. */
  readonly unbound: { frame: Frame; cell: Cell; node: Node }[];
  evaluate(node: Node, frame: Frame): Cell;
  /** Makes a call or an element happen, without asking for its value. */
  perform(site: Node, frame: Frame): Cell;
  general(body: Body): Frame;
  member(value: Value, key: string | undefined): Cell | Value;
  get(cell: Cell, key: string | undefined): Cell;
  invoke(callee: Value, call: Call): void;
  render(tag: Value, call: Call): void;
  text(text: string): Value;
  /** What was stored under a key, in whatever `owner` made. */
  heap(owner: object, key: string): Cell;
  /** The one thing kept under an owner and a key. */
  once<T>(owner: object, key: unknown, make: () => T): T;
  global(name: string): Value;
  namespace(specifier: string, importer: Module): Value;
  /** What the config says that one of the app's functions does. */
  declared(body: Body): Value | undefined;
}
