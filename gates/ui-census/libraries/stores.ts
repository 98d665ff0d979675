import {
  flattened,
  allArgs,
  arg,
  bag,
  INERT,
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
import { ABSENT, Activity, Cell, cellOf, DATA, unknown, type Call, type Native } from "../flow/model.ts";
import { anyChange, nextValue, setter, stateOf } from "../flow/state.ts";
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

const useSetAtom = model((call) => option(call, 0, "\0set"));
const useAtom = model((call) => tuple(option(call, 0, "\0value"), option(call, 0, "\0set")));

/** Recoil's atom. Its effects may write what it is set to. */
const recoilAtom = model((call) => {
  const state = stateOf(call.m, call.site);
  const onSet = model((added) => void run(react({ ...added, frame: call.frame }, [state.value], false), arg(added, 0)));
  run(call, functions(call.m.get(option(call, 0, "effects"), undefined)), [record({ onSet }, setter(state))]);
  return record({ "\0value": state.value.from(option(call, 0, "default")), "\0set": setter(state) });
});

/** A store of one value, which has its reader, its setter and its hooks as members. */
const box = model((call) => {
  const state = stateOf(call.m, call.site);
  const [value, set] = [state.value.from(arg(call, 0)), setter(state)];
  const subscribe = model((added) => (run(react(added, [value]), functions(arg(added, 0)), [value]), VALUE));
  run(react(call, [value], false), functions(option(call, 1, "onSet")), [], value);
  return record({
    ...named("set setKey reset", set),
    ...named(
      "get useValue",
      model(() => value),
    ),
    ...named("subscribe listen", subscribe),
    use: model(() => tuple(value, set)),
    useSelector: model((hook) => run(hook, arg(hook, 0), [value])),
    "\0value": value,
  });
});

/** A store that is computed from one other or from a list of them. */
const derived = model((call) => {
  const sources = call.m.get(flattened(call.m, arg(call, 0)), "\0value");
  const value = cellOf(sources, run({ ...call, from: new Activity() }, arg(call, 1), [], sources));
  const subscribe = model((added) => (run(react(added, [value]), functions(arg(added, 0)), [value]), VALUE));
  return record({ get: model(() => value), ...named("subscribe listen", subscribe), "\0value": value });
});

const listenKeys = model((call) => run(call, option(call, 0, "listen"), [arg(call, 2)]));

const JOTAI = {
  ...named("atom atomWithReset", atom),
  ...named("createStore getDefaultStore useStore", atomStore),
  ...named("Provider RESET", VALUE),
  atomWithStorage: storedAtom,
  atomFamily: WRAPS,
  useAtomValue: getAtom,
  useSetAtom,
  useAtom,
};

/** What it is given runs again when something that it reads changes. Which fields those are is not worked out. */
const observe = model((call) => {
  const heard = new Activity();
  run({ ...call, from: heard }, functions(allArgs(call)));
  call.from.link(heard, call.site);
  if (call.frame.depth === 0)
    anyChange(call.m).link(heard, call.site, "calls", {
      kind: "dynamic-call",
      detail: "a reaction that may observe what is changed",
    });
  return VALUE;
});

const collection = model((call) => bag(call, call.m.get(arg(call, 0), undefined)));
const observable = model(
  (call) => arg(call, 0),
  named("array map set", collection),
  unknown("package", "mobx#observable"),
);

/** The stores other than Redux and XState. */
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
  {
    packages: "mobx",
    exports: {
      observable,
      runInAction: model((call) => run(call, arg(call, 0))),
      action: model((call) => functions(allArgs(call))),
      ...named("toJS makeAutoObservable makeObservable", WRAPS),
      ...named("autorun reaction when", observe),
      configure: VALUE,
    },
  },
  { packages: "mobx-react mobx-react-lite", exports: { observer: WRAPS, Observer: INERT } },
  {
    packages: "valtio",
    exports: {
      ...named("proxy useSnapshot snapshot ref useProxy", WRAPS),
      ...named("subscribe subscribeKey", observe),
    },
  },
  {
    packages: "recoil",
    exports: {
      atom: recoilAtom,
      useRecoilState: useAtom,
      useRecoilValue: getAtom,
      ...named("useSetRecoilState useResetRecoilState", useSetAtom),
      RecoilRoot: VALUE,
    },
  },
  {
    packages: "nanostores @nanostores/react react-ridge-state",
    exports: {
      ...named("atom map newRidgeState", box),
      useStore: getAtom,
      ...named("computed batched", derived),
      listenKeys,
    },
  },
  { packages: "jotai", exports: JOTAI },
  { packages: "jotai-scope", exports: { createIsolation: model(() => record(JOTAI)) } },
];
