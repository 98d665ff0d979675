import type { Node } from "@babel/types";
import { arg, functions, model, run } from "./kit.ts";
import { Activity, Cell, cellOf, type Call, type Machine, type Native, type Value } from "./model.ts";

/** A piece of state: what it holds, and the activity of its changing. */
export interface State {
  changes: Activity;
  value: Cell;
  set(call: Call, value?: Cell): void;
}

/** The changes of every piece of state. */
export function allStates(m: Machine): Activity[] {
  return m.once(allStates, "all", () => []);
}

/** The state that belongs to a call site, a class or a library. */
export function stateOf(m: Machine, owner: object, key = "state"): State {
  return m.once(owner, key, () => {
    const changes = new Activity();
    const value = new Cell();
    value.state = changes;
    allStates(m).push(changes);
    const set = (call: Call, next?: Cell): void => {
      call.from.link(changes, call.site, "sets");
      if (next && call.frame.depth === 0) value.from(next);
    };
    return { changes, value, set };
  });
}

/** The state of an object's field. With no key it is that of a collection's items. */
export function fieldState(m: Machine, owner: Node, key: string | undefined): State {
  return stateOf(m, owner, `field ${key}`);
}

/** The activity of any change to an observable object. */
export function anyChange(m: Machine): Activity {
  return m.once(anyChange, "all", () => new Activity());
}

/** Notes that a field of an object changes, or the items of a collection. */
export function change(
  { m, from, site }: Pick<Call, "m" | "from" | "site">,
  owner: Value,
  key: string | undefined,
): void {
  if (!("node" in owner) || !owner.node) return;
  const isCollection = owner.kind === "array" || owner.kind === "bag";
  from.link(fieldState(m, owner.node, isCollection ? undefined : key).changes, site, "sets");
  if (m.observes && key !== "current") from.link(anyChange(m), site, "sets");
}

interface Instance extends State {
  /** A change of this state and of all its narrower instances. */
  spreads: Activity;
}

function instanceUnder(m: Machine, wider: Instance | undefined, site: Node): Instance {
  const own = stateOf(m, {});
  const spreads = new Activity();
  spreads.link(own.changes, site, "relays");
  if (wider) {
    own.value.from(wider.value);
    own.changes.link(wider.changes, site, "relays");
    wider.spreads.link(spreads, site, "relays");
  }
  return { ...own, spreads };
}

/** The state of a hook's call. Each use of a custom hook has its own, though what they hold is merged. */
export function hookState({ m, site, frame }: Call): State {
  const whole = m.once(site, hookState, () => instanceUnder(m, undefined, site));
  let own = whole;
  for (let { caller } = frame; caller; { caller } = caller.frame) {
    const wider = own;
    own = m.once(wider, caller.site, () => instanceUnder(m, wider, site));
  }
  const { changes, value, spreads } = own;
  return m.once(own, hookState, () => ({
    changes,
    value,
    set(call, next) {
      call.from.link(spreads, call.site, "sets");
      if (next && call.frame.depth === 0) whole.value.from(next);
    },
  }));
}

/** What a setter is given: a value, or a function of the previous one. */
export function nextValue(call: Call, previous: Cell): Cell {
  const plain = arg(call, 0).map((value) => (value.kind === "function" ? undefined : value));
  return cellOf(plain, run(call, functions(arg(call, 0)), [previous]));
}

/** The setter of a piece of state. */
export function setter(state: State): Native {
  return model((call) => state.set(call, nextValue(call, state.value)));
}
