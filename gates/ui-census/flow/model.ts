import type { Node } from "@babel/types";
import { isPlainLiteral, isSpent, limits, renewBudget, spend, spreadOf } from "./budget.ts";
import type { Cause, CauseKind, SinkClass } from "./causes.ts";
import { appended, checkMemory, counted, countIn, FEW, SORTS } from "./memory.ts";
import type { Body, Module, Variable } from "./syntax.ts";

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
  /** For the part of an instance that a base class gives it: the whole instance. */
  self?: Made;
}

/** A value whose behaviour is modelled. An `undefined` key stands for any member. */
export interface Native {
  kind: "native";
  /** Where members that are assigned to it are kept. */
  node?: Node | undefined;
  /** As a ref, it finds for itself what the function that holds it assigns. */
  isRef?: boolean;
  get?(key: string | undefined, m: Machine): Cell | Value;
  call?(call: Call): void;
  /** As the tag of an element. Without it, it is a library's component. */
  render?(call: Call): void;
}

/** What an expression may be. `data` holds no function of the app, though it may be an element or an event on one. */
export type Value =
  | { kind: "data"; element?: Node; target?: Value }
  | { kind: "absent" }
  | { kind: "text"; text: string }
  | { kind: "bag"; node: Node; items: Cell; isList?: boolean }
  | { kind: "unknown"; cause: Cause }
  | Made
  | Native;

export const DATA: Value = { kind: "data" };
/** What comes out of a store, a cache or an event's `detail`. It is data, unless the app put objects of its own there. */
export const STORED: Value = { kind: "data" };
export const ABSENT: Value = { kind: "absent" };
/** Stands in a text for a part that is not constant. */
export const HOLE = "\0";

/** A value that nothing is known of. */
export function unknown(kind: CauseKind, detail: string, site?: Node): Value {
  return { kind: "unknown", cause: { kind, detail, site } };
}

/** Whether a value is unknown because it is not the app's own, rather than because the analysis lost it. */
export function isOutside(value: Value): value is Value & { kind: "unknown" } {
  return value.kind === "unknown" && value.cause.kind !== "budget" && value.cause.kind !== "parameter";
}

const MAX_TEXTS = 10;
/** Past so many plain records and collections, a cell merges those that one expression made. */
const MAX_APART = 8;
const FLUSHES_PER_CHECK = 2048;
const MAX_UNKNOWNS = 2;
const LINEAR_SEARCH = 12;
const OVERFLOW = unknown("budget", "an expression that may be too many things");
/** Stands for collections that were not kept. Their methods are known, though their items are not. */
export const SOME_COLLECTION: Value = unknown("budget", "one of too many collections");
/** Stands for values that were not kept, and that may be callbacks. */
export const SOME_CODE: Value = unknown("budget", "one of too many functions");

/** What replaces a value once a cell has enough of its sort, if it is of a plain sort. */
function standInFor(value: Value): Value | undefined {
  if (value.kind === "array" || value.kind === "bag") return SOME_COLLECTION;
  return value.kind === "object" && isPlainLiteral(value.node) ? OVERFLOW : undefined;
}

const NONE: Value[] = [];
let pending: Cell[] = [];
let flushes = 0;
let lose: (value: Made) => void;
let widen: (value: Value) => Value;

/** Starts a new analysis. `onLoss` hears of code that a cell has no room for, and `onCrowd` merges what is alike. */
export function restart(bodies: number, onLoss: typeof lose, onCrowd: typeof widen): void {
  widen = onCrowd;
  lose = onLoss;
  pending = [];
  renewBudget(bodies);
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

type Listener = Cell | ((value: Value) => void);

/** A set of values that only grows, and that computes nothing until something listens to it. */
export class Cell {
  values: Value[] = NONE;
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
  /** Each listener, followed by how many values it has heard. A cell that listens takes them in. */
  #listeners: (Listener | number)[] | undefined;
  #tally = 0;
  #known: Set<Value> | undefined;
  #queued = false;
  #isRunning = false;

  constructor(start?: (cell: Cell) => void) {
    this.#start = start;
  }

  add(value: Value): this {
    spend();
    if (this.values !== NONE && isSpent()) return this;
    if (this.#known ? this.#known.has(value) : this.values.includes(value)) return this;
    const standIn = this.#standIn(value);
    if (standIn) return this.add(standIn);

    this.values = appended(this.values, value);
    if (this.values.length > LINEAR_SEARCH) (this.#known ??= new Set(this.values)).add(value);
    if (this.#listeners) this.#queue();
    return this;
  }

  /** Takes in a value, or all the values of another cell. */
  from(source: Cell | Value): this {
    if (!(source instanceof Cell)) return this.add(source);
    if (this.inputs?.at(-1) === source) return this;
    this.inputs = this.inputs ? appended(this.inputs, source) : [source];
    if (this.#isRunning) source.each(this);
    return this;
  }

  /** Hears each value once, now or later. */
  each(listener: Listener): void {
    const known = this.#listeners;
    if (known && known.length > FEW) known.push(listener, 0);
    else this.#listeners = known ? known.concat(listener, 0) : [listener, 0];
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
    if (!this.#isRunning) {
      this.#isRunning = true;
      if (this.inputs) for (const input of this.inputs) input.each(this);
      this.#start?.(this);
      this.#start = undefined;
    }
    this.#queued = false;
    for (let at = 0; at < this.#listeners!.length; at += 2) {
      const listener = this.#listeners![at] as Listener;
      let heard = this.#listeners![at + 1] as number;
      while (heard < this.values.length)
        if (typeof listener === "function") listener(this.values[heard++]!);
        else listener.add(this.values[heard++]!);
      this.#listeners![at + 1] = heard;
    }
  }

  /** What is kept in a value's place when the cell has too many like it. */
  #standIn(value: Value): Value | undefined {
    if (value.kind === "absent") return undefined;
    if (value.kind === "data")
      return (value.element ?? value.target) && this.#count(SORTS.text) >= MAX_TEXTS ? DATA : undefined;
    if (value.kind === "unknown") return this.#vaguer(value.cause.kind);
    if (value.kind === "text")
      return this.#count(SORTS.text) < Math.min(MAX_TEXTS, limits().plain * 2) ? undefined : DATA;
    return this.#crowdedOut(value);
  }

  /** A few causes say why a cell is open as well as many. */
  #vaguer(kind: CauseKind): Value | undefined {
    if (kind === "budget") return undefined;
    if (kind === "parameter") return this.#count(SORTS.parameter) < MAX_UNKNOWNS ? undefined : OVERFLOW;
    if (this.#count(SORTS.outsider) < MAX_UNKNOWNS) return undefined;
    return this.values.find(isOutside);
  }

  #crowdedOut(value: Value): Value | undefined {
    const { plain, spread, values } = limits();
    const standIn = standInFor(value);
    const merged = standIn && countIn(this.#tally, SORTS.plain) >= Math.min(MAX_APART, plain) ? widen(value) : value;
    if (merged !== value) return merged;
    if (standIn && (this.#count(SORTS.plain) >= plain || spreadOf((value as Made).node) > spread)) return standIn;
    if (this.values.length < values) return undefined;
    if ("frame" in value) lose(value);
    return standIn ?? SOME_CODE;
  }

  /** Counts one more value of a sort, and gives how many came before. */
  #count(sort: number): number {
    const before = countIn(this.#tally, sort);
    this.#tally = counted(this.#tally, sort);
    return before;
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
  /** A relay is no hop of its own, and what intercepts is judged apart. */
  how: "calls" | "sets" | "reruns" | "mounts" | "relays" | "intercepts";
  /** Why it may not be taken. It then proves no write, and is open if one may lie beyond it. */
  doubt: Cause | undefined;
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

  link(to: Activity, site: Node, how: Edge["how"] = "calls", doubt?: Cause): void {
    this.edges.push({ to, site, how, doubt });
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
  /** The call that it was made for, unless several share it. */
  caller: Call | undefined;
  /** It stands for one use of a custom hook, so its effects are reactions as a general frame's are. */
  isUse = false;
  /** What `this` is in an inherited method, where that is known. */
  self: Made | undefined;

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
  /** What reruns it. With `render`, any state that its component reads does. With `tick`, a timer runs it. */
  on: Cell[] | "render" | "tick";
  onMount: boolean;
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
  /** Whether assigning to a field may rerender, as under MobX. */
  readonly observes: boolean;
  readonly reactions: Reaction[];
  readonly renderings: Map<Node, Rendering>;
  /** One with `countsIf` is a widget's, whose events have names of its own. */
  readonly listeners: { call: Call; type: Cell; handler: Cell; countsIf?: "writes" | "may write" }[];
  /** Calls of `blur`, `focus`, `click` and `requestSubmit`. */
  readonly gestures: { call: Call; event: string; target: Cell }[];
  /** Cells that must not stay empty, with what each is then taken to be. */
  readonly fallbacks: [Cell, Value][];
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
