import {
  allArgs,
  arg,
  forward,
  functions,
  model,
  named,
  option,
  react,
  record,
  run,
  tuple,
  VALUE,
  WRAPS,
} from "../flow/kit.ts";
import { propertiesOf } from "../flow/members.ts";
import { ABSENT, Cell, cellOf, DATA, type Call, type Native } from "../flow/model.ts";
import { nextValue, setter, stateOf } from "../flow/state.ts";
import { keyOf, textOf } from "../flow/syntax.ts";
import { topicsOf } from "../flow/topics.ts";
import type { Library } from "./library.ts";
import { fieldsOf, fieldsRead } from "./selectors.ts";

/** The fields that a call sets, where it is given an object literal or a function that returns one. */
function fieldsSet({ m }: Call, next: Cell): Cell {
  return next.map((value) => {
    if (value.kind !== "object") return DATA;
    const keys = propertiesOf(value.node).map(keyOf);
    return cellOf(...keys.map((key) => (key === undefined ? DATA : m.text(key))));
  });
}

/** A store's state as a hook reads it. It changes with the fields that the selector, or the pattern around the call, reads. */
function select(call: Call, store: Cell, selector: Cell | undefined): Cell {
  const { m } = call;
  const held = m.get(store, "\0held");
  const fields = selector ? fieldsRead(m, selector) : fieldsOf(m, call.site);
  const changes = store.map((value) =>
    value.kind === "native" && value.node ? topicsOf(call, value.node).watch(m, fields) : undefined,
  );
  return cellOf(selector ? run(call, selector, [held]) : held, changes);
}

const createStore: Native = model((made) => {
  if (made.args.length === 0) return createStore;
  const { m, site } = made;
  // Nothing sets this state, so what depends on the store does so through its fields alone.
  const held = stateOf(m, site).value;
  const topics = topicsOf(made, site);
  const setState = model((call) => {
    const next = nextValue(call, held);
    if (call.frame.depth === 0) held.from(next);
    const replaces = call.args[1]?.node && textOf(call.args[1].node) !== "false";
    topics.send(call, replaces ? cellOf(DATA) : fieldsSet(call, next));
  });
  const subscribe = model((call) => {
    run(react(call, [whole]), functions(allArgs(call)), [], held);
    return VALUE;
  });
  const whole = cellOf(held, topics.watch(m, cellOf(DATA)));
  const getState = model(() => whole);
  const api = { setState, getState, getInitialState: getState, subscribe, persist: VALUE, "\0held": held };
  held.from(run(made, arg(made, 0), [setState, getState, record(api)]));
  const store: Native = { ...model((hook) => select(hook, cellOf(store), hook.args[0]), api), node: site };
  return store;
});

const atom = model((call) => {
  const state = stateOf(call.m, call.site);
  const [read, written] = [functions(arg(call, 0)), call.args[1] && functions(call.args[1])];
  const sources = new Cell();
  const track = model((get) => {
    const value = option(get, 0, "\0value");
    sources.from(value);
    return value;
  });
  const derived = run(react(call, [arg(call, 0), sources]), read, [track]);
  const value = cellOf(
    state.value,
    arg(call, 0).map((each) => (each.kind === "function" ? undefined : each)),
    derived,
  );
  const set = written ? model((sent) => run(sent, written, [getAtom, setAtom, ...sent.args])) : setter(state);
  return record({ "\0value": value, "\0set": set });
});
const getAtom: Native = model((call) => option(call, 0, "\0value"));
const setAtom: Native = model((call) => run(call, option(call, 0, "\0set"), call.args.slice(1)));
const storedAtom = model((call) => void call.result.from(run(call, cellOf(atom), [arg(call, 1)], ABSENT)));
const atomStore = model(() => record({ get: getAtom, set: setAtom }));

const JOTAI = {
  ...named("atom atomWithReset", atom),
  ...named("createStore getDefaultStore useStore", atomStore),
  ...named("Provider RESET", VALUE),
  atomWithStorage: storedAtom,
  atomFamily: WRAPS,
  useAtomValue: getAtom,
  useSetAtom: model((call) => option(call, 0, "\0set")),
  useAtom: model((call) => tuple(option(call, 0, "\0value"), option(call, 0, "\0set"))),
};

/** zustand and jotai. */
export const STORES: Library[] = [
  {
    packages: "zustand",
    exports: {
      ...named("default create createStore createWithEqualityFn", createStore),
      ...named("persist devtools immer subscribeWithSelector useShallow", WRAPS),
      ...named("shallow createJSONStorage", VALUE),
      combine: model((made) => model((call) => cellOf(arg(made, 0), forward(call, arg(made, 1))))),
      ...named(
        "useStore useStoreWithEqualityFn",
        model((call) => select(call, arg(call, 0), call.args[1])),
      ),
    },
  },
  { packages: "jotai", exports: JOTAI },
  { packages: "jotai-scope", exports: { createIsolation: model(() => record(JOTAI)) } },
];
