import {
  allArgs,
  arg,
  functions,
  model,
  named,
  option,
  orElse,
  present,
  react,
  record,
  run,
  setter,
  stateOf,
  tuple,
  VALUE,
  WRAPS,
  type Members,
  type State,
} from "../flow/kit.ts";
import {
  ABSENT,
  Cell,
  cellOf,
  DATA,
  unknown,
  type Call,
  type Machine,
  type Native,
  type Value,
} from "../flow/model.ts";
import { request, setting } from "./http.ts";
import type { Library } from "./library.ts";
import { INVALIDATE, query, triggered } from "./queries.ts";

function select(call: Call, state: Cell, at: number): Cell {
  return call.args[at] ? run(call, call.args[at], [state]) : state;
}

function subscribes(state: State): Native {
  return model((call) => {
    run(react(call, [state.value]), functions(allArgs(call)), [], state.value);
    return VALUE;
  });
}

const createStore: Native = model((call) => {
  if (call.args.length === 0) return createStore;
  const state = stateOf(call.m, call.site);
  const api = {
    setState: setter(state),
    ...named(
      "getState getInitialState",
      model(() => state.value),
    ),
    subscribe: subscribes(state),
    persist: VALUE,
  };
  state.value.from(run(call, arg(call, 0), [api.setState, model(() => state.value), record(api)]));
  return { ...model((hook) => select(hook, state.value, 0), api), node: call.site };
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

const redux = (m: Machine): State => stateOf(m, dispatch);
const getState = model(({ m }) => redux(m).value.add(DATA));
const LISTENING = ["redux-saga", "redux-observable", "redux-logic", "redux-loop"];

/** What sees every action: the app's own middleware, and packages that act on actions unseen. */
function middleware(m: Machine): Cell {
  return m.once(dispatch, middleware, () => {
    const imported = [...m.modules.values()].flatMap(({ specifiers }) =>
      LISTENING.filter((name) => specifiers.has(name)),
    );
    return cellOf(...[...new Set(imported)].map((name) => unknown("package", name)));
  });
}

const dispatch: Native = model((call) => {
  redux(call.m).set(call);
  const actions = arg(call, 0).map((value) =>
    value.kind === "function" || value.kind === "unknown" || value.kind === "native" ? value : undefined,
  );
  if (call.hops < 3) run(call, run(call, run(call, middleware(call.m), [reduxStore]), [VALUE]), [arg(call, 0)]);
  return cellOf(DATA, run(call, actions, [dispatch, getState], unknown("parameter", "a thunk's extra argument")));
});
const reduxStore = record({
  dispatch,
  getState,
  subscribe: model((call) => void run(react(call, [redux(call.m).value]), arg(call, 0))),
});
const settled = record({ unwrap: model(() => DATA) });

const createAsyncThunk = model((made) => {
  const tools = record({
    dispatch,
    getState,
    extra: unknown("parameter", "a thunk's extra argument"),
    ...named("rejectWithValue fulfillWithValue", VALUE),
  });
  return model((call) => model((sent) => (run(sent, arg(made, 1), [arg(call, 0), tools]), settled)), {}, VALUE);
});

const configureStore = model((call) => {
  const added = middleware(call.m);
  const chain: Native = record(
    named(
      "concat prepend",
      model((more) => (added.from(allArgs(more)), added.from(more.m.get(allArgs(more), undefined)), chain)),
    ),
  );
  const given = option(call, 0, "middleware");
  added.from(
    call.m.get(
      cellOf(given, run(call, given, [model(() => chain)])).map((value) =>
        value.kind === "array" ? value : undefined,
      ),
      undefined,
    ),
  );
  return reduxStore;
});

const fetchBaseQuery = model(() =>
  model((call) =>
    request(
      call,
      setting(call, arg(call, 0), "method"),
      cellOf(arg(call, 0), setting(call, arg(call, 0), "url")),
      call.m.get(setting(call, arg(call, 0), "body"), "query"),
    ),
  ),
);

function sendEndpoint(call: Call, base: Cell, definition: Cell): void {
  const tools = record({ dispatch, getState });
  run(call, base, [present(run(call, call.m.get(definition, "query"), [arg(call, 0)])), tools]);
  run(call, call.m.get(definition, "queryFn"), [arg(call, 0), tools, DATA, base]);
  run(call, call.m.get(definition, "onQueryStarted"), [arg(call, 0), tools]);
}

function endpointOf(base: Cell, definition: Cell): Members {
  const sends = (call: Call): void => sendEndpoint(call, base, definition);
  return {
    useQuery: model((call) => record(query(call, sends))),
    ...named(
      "useMutation useLazyQuery",
      model(() => triggered(cellOf(ABSENT), sends)),
    ),
    initiate: model((call) => model((sent) => (sends({ ...sent, args: call.args }), settled))),
  };
}

const createApi = model((made) => {
  const { m } = made;
  const base = option(made, 0, "baseQuery");
  const definitions = new Cell();
  const endpoint = (name: string | undefined): Members => endpointOf(base, present(m.get(definitions, name)));
  const inject = (call: Call): Value => {
    definitions.from(run(call, option(call, 0, "endpoints"), [record({}, WRAPS)]));
    return api;
  };
  const members = {
    injectEndpoints: model(inject),
    enhanceEndpoints: model(() => api),
    endpoints: { kind: "native", get: (name) => record(endpoint(name), VALUE) } satisfies Native,
    util: record({}, INVALIDATE),
    ...named("reducer reducerPath middleware", VALUE),
  };
  const api: Native = {
    kind: "native",
    get(key) {
      const [, lazy, first, others, kind] = /^use(Lazy)?(\w)(\w*?)(?:Infinite)?(Query|Mutation)$/.exec(key ?? "") ?? [];
      return kind ? endpoint(first!.toLowerCase() + others!)[`use${lazy ?? ""}${kind}`]! : record(members).get!(key, m);
    },
  };
  return inject(made);
});

const typed = (hook: Native): Native => ({ ...hook, get: () => model(() => hook) });

const connect = model((made) =>
  model((call): Value => {
    const { m } = call;
    const creators = arg(made, 1).map((value) => (value.kind === "object" ? value : undefined));
    const mapped = cellOf(
      run(call, arg(made, 0), [redux(m).value.add(DATA)]),
      run(call, functions(arg(made, 1)), [dispatch]),
      record({ dispatch }, ABSENT),
    );
    const propsOf = (own: Cell): Value => ({
      kind: "native",
      get: (key) => cellOf(m.get(own, key), present(m.get(mapped, key)), bindCreators(m.get(creators, key))),
    });
    return {
      kind: "native",
      render: (element) =>
        arg(call, 0).each((tag) =>
          m.render(tag, { ...element, args: [cellOf(propsOf(arg(element, 0)))], hops: element.hops + 1 }),
        ),
    };
  }),
);

/** Applies its functions from the last to the first. */
const compose = model((made) =>
  model((call) => {
    const steps = made.rest ? [...made.args, made.rest] : made.args;
    return steps.reduceRight((given, step) => run(call, step, [given]), arg(call, 0));
  }),
);

function bindCreators(creators: Cell): Cell {
  return present(creators).map((creator) =>
    model((call) => run(call, cellOf(dispatch), [run(call, cellOf(creator), call.args)])),
  );
}

/** zustand, jotai and Redux. */
export const STORES: Library[] = [
  {
    packages: "zustand",
    exports: {
      ...named("default create createStore createWithEqualityFn", createStore),
      ...named("persist devtools immer subscribeWithSelector useShallow", WRAPS),
      ...named("shallow createJSONStorage", VALUE),
      ...named(
        "useStore useStoreWithEqualityFn",
        model((call) => select(call, run(call, option(call, 0, "getState")), 1)),
      ),
    },
  },
  {
    packages: "jotai",
    exports: {
      ...named("atom atomWithReset", atom),
      ...named("createStore getDefaultStore useStore", atomStore),
      ...named("Provider RESET", VALUE),
      atomWithStorage: storedAtom,
      atomFamily: WRAPS,
      useAtomValue: getAtom,
      useSetAtom: model((call) => option(call, 0, "\0set")),
      useAtom: model((call) => tuple(option(call, 0, "\0value"), option(call, 0, "\0set"))),
    },
  },
  {
    packages: "@reduxjs/toolkit redux react-redux reselect",
    exports: {
      createAsyncThunk,
      configureStore,
      createApi,
      fetchBaseQuery,
      connect,
      compose,
      retry: WRAPS,
      useDispatch: typed(model(() => dispatch)),
      useSelector: typed(
        model((call) =>
          cellOf(
            redux(call.m).value.add(DATA),
            orElse(run(call, arg(call, 0), [DATA]), () => DATA),
          ),
        ),
      ),
      ...named("useStore createStore legacy_createStore", typed(model(() => reduxStore))),
      applyMiddleware: model((call) => void middleware(call.m).from(allArgs(call))),
      ...named(
        "createSlice createAction createReducer createSelector createEntityAdapter combineReducers combineSlices nanoid isAnyOf setupListeners skipToken shallowEqual Provider",
        VALUE,
      ),
    },
  },
];
