import type * as t from "@babel/types";
import {
  allArgs,
  arg,
  byName,
  chain,
  exactText,
  flattened,
  functions,
  itemsIn,
  model,
  named,
  option,
  orElse,
  passive,
  present,
  react,
  record,
  run,
  VALUE,
  WRAPS,
} from "../flow/kit.ts";
import { propertiesOf } from "../flow/members.ts";
import {
  ABSENT,
  Activity,
  type Cell,
  cellOf,
  DATA,
  STORED,
  unknown,
  type Call,
  type Frame,
  type Machine,
  type Native,
  type Value,
} from "../flow/model.ts";
import { keyOf, marks, textOf } from "../flow/syntax.ts";
import { topicsOf, type Topics } from "../flow/topics.ts";
import type { Library } from "./library.ts";
import { fieldsRead } from "./selectors.ts";

const LISTENING = ["redux-observable", "redux-logic", "redux-loop"];

/** The app's actions, by their types. */
export const actionsOf = (call: Call): Topics => topicsOf(call, dispatch);
const reducers = (m: Machine): Cell => m.heap(dispatch, "reducers");
const extra = (m: Machine): Cell => m.heap(dispatch, "extra").add(ABSENT);

/** The type of an action or its creator, or the one that a predicate first compares with. */
function typeIn(m: Machine, value: Value): Cell | Value {
  let test = value.kind === "function" ? (value.node as t.Function).body : undefined;
  while (test?.type === "LogicalExpression" && test.operator === "&&") test = test.left;
  return test?.type === "BinaryExpression" && test.operator === "===" && /\btype$/.test(textOf(test.left))
    ? m.evaluate(test.right, m.general(marks(test).within))
    : m.member(value, "type");
}

/** The types of some actions, of their creators, or of lists of either. */
export function typesOf(m: Machine, cell: Cell): Cell {
  return flattened(m, cell).map((value) =>
    value.kind === "text" ? (value.text === "*" ? DATA : value) : typeIn(m, value),
  );
}

/** The types that a reducer switches on, if it does nothing else with an action. */
function casesOf(m: Machine, { body, params }: t.Function): Cell | Value {
  const [only, ...others] = body.type === "BlockStatement" ? body.body : [];
  if (only?.type !== "SwitchStatement" || others.length > 0 || !params[1] || !/\btype$/.test(textOf(only.discriminant)))
    return DATA;
  const frame = m.general(marks(only).within);
  return cellOf(
    ...only.cases.map((each) =>
      each.test
        ? m.evaluate(each.test, frame)
        : each.consequent.some((step) => /[({]/.test(textOf(step).slice(1)))
          ? DATA
          : cellOf(),
    ),
  );
}

/** The types of the actions that some reducers answer. */
function answered(m: Machine, cell: Cell): Cell {
  return cell.map((value) =>
    m.once(value, answered, () => {
      if (value.kind === "object") return answered(m, itemsIn(m, cellOf(value)));
      if (value.kind === "function") return casesOf(m, value.node as t.Function);
      return value.kind === "native" ? m.member(value, "\0types") : DATA;
    }),
  );
}

/** A cell with no values, that changes with the part of the state that some selectors read. */
function watch(call: Call, selectors: Cell): Cell {
  const { m } = call;
  const parts = fieldsRead(m, selectors).map((field) =>
    reducers(m).map((root) => (root.kind === "object" ? m.member(root, exactText(field)) : root)),
  );
  return actionsOf(call).watch(m, answered(m, parts));
}

/** What sees every action: the app's own middleware, and packages that act on actions unseen. */
function middleware(m: Machine): Cell {
  return m.once(dispatch, middleware, () => {
    const imported = [...m.modules.values()].flatMap(({ specifiers }) =>
      LISTENING.filter((name) => specifiers.has(name)),
    );
    return cellOf(...[...new Set(imported)].map((name) => unknown("package", name)));
  });
}

const isThunk = (value: Value): boolean =>
  value.kind === "function" || (value.kind === "native" && Boolean(value.call));

/** Sends an action, or runs a thunk. */
export const dispatch: Native = model((call) => {
  const { m } = call;
  const types = present(arg(call, 0)).map((value) =>
    isThunk(value) && value !== VALUE ? m.text("thunk") : m.member(value, "type"),
  );
  actionsOf(call).send(call, types, { kind: "dynamic-call", detail: "an action whose type is not constant" });
  const thunks = arg(call, 0).map((value) => (isThunk(value) || value.kind === "unknown" ? value : undefined));
  if (call.hops < 3) run(call, run(call, run(call, middleware(m), [STORE]), [VALUE]), [arg(call, 0)]);
  return cellOf(DATA, run(call, thunks, [dispatch, getState, givenExtra(m)]));
});

function givenExtra(m: Machine): Cell {
  return m.once(dispatch, givenExtra, () => {
    const given = present(extra(m));
    m.fallbacks.push([given.wake(), unknown("parameter", "a thunk's extra argument")]);
    return given;
  });
}

/** What a store's state is read with. */
export const getState: Native = model(() => STORED);
const STORE = record({
  dispatch,
  getState,
  replaceReducer: model((call) => void reducers(call.m).add(DATA)),
  subscribe: model((call) => void run(react(call, [actionsOf(call).watch(call.m, cellOf(DATA))]), arg(call, 0))),
});
/** What dispatching an asynchronous thunk gives. */
export const SETTLED: Native = record({ unwrap: model(() => DATA), ...named("unsubscribe abort reset", VALUE) });

function creator(type: Cell | Value): Native {
  return model(() => record({ type }), { type, match: VALUE, toString: model(() => type) });
}

const createAsyncThunk = model((made) => {
  const type = arg(made, 0);
  const tools = record({
    dispatch,
    getState,
    extra: givenExtra(made.m),
    ...named("rejectWithValue fulfillWithValue", VALUE),
  });
  const thunk = (given: Cell): Native =>
    model((sent) => {
      actionsOf(sent).send(sent, type);
      run(sent, arg(made, 1), [given, tools]);
      return SETTLED;
    });
  return model((call) => thunk(arg(call, 0)), named("pending fulfilled rejected settled", creator(type)), VALUE);
});

/** The types that a function adds cases for, when it is given a builder. */
function built(call: Call, builds: Cell): Cell {
  const types = cellOf(
    builds.map((value) => (value.kind === "function" || value.kind === "absent" ? undefined : DATA)),
  );
  const addCase = model((added) => (types.from(typesOf(call.m, arg(added, 0))), builder));
  const builder: Native = record(
    { addCase },
    model(() => (types.add(DATA), builder)),
  );
  run(call, functions(builds), [builder]);
  return types;
}

const createSlice = model((call) => {
  const { m } = call;
  const typeOf = (key: string | undefined): Cell =>
    option(call, 0, "name").map((name) =>
      key !== undefined && exactText(name) ? m.text(`${exactText(name)}/${key}`) : DATA,
    );
  const cases = option(call, 0, "reducers");
  const own = present(cases).map((each) =>
    each.kind === "object" ? cellOf(...propertiesOf(each.node).map(keyOf).map(typeOf)) : DATA,
  );
  const reducer = record({ "\0types": cellOf(own, built(call, option(call, 0, "extraReducers"))) });
  // Reducers that a function makes may be thunks.
  const opaque = cases.map((each) =>
    each.kind === "function" ? unknown("package", "a slice whose reducers a function makes") : undefined,
  );
  return record({ reducer, actions: byName((key) => cellOf(creator(typeOf(key)), opaque)) }, VALUE);
});

/** A reducer that is made of a table, whose keys are types or action creators. */
const handleActions = model((call) => {
  const { m } = call;
  const typeOf = (entry: t.Node, frame: Frame): Cell | Value => {
    if (!("key" in entry)) return DATA;
    return keyOf(entry) === undefined ? typesOf(m, m.evaluate(entry.key, frame)) : m.text(keyOf(entry)!);
  };
  const types = arg(call, 0).map((table) =>
    table.kind === "object" ? cellOf(...propertiesOf(table.node).map((each) => typeOf(each, table.frame))) : DATA,
  );
  return record({ "\0types": types });
});

const createSelector = model(({ m, args, ...call }) => {
  const inputs = flattened(
    m,
    cellOf(...(args.length > 1 ? args.slice(0, -1) : args), ...(call.rest ? [call.rest] : [])),
  );
  return passive(model(() => STORED, { "\0fields": fieldsRead(m, inputs) }));
});

const configureStore = model((call) => {
  const { m } = call;
  const added = middleware(m);
  const list: Native = record(
    named(
      "concat prepend",
      model((more) => (added.from(flattened(m, allArgs(more))), list)),
    ),
  );
  const defaults = model((options) => (extra(m).from(m.get(option(options, 0, "thunk"), "extraArgument")), list));
  const given = option(call, 0, "middleware");
  added.from(
    m.get(
      cellOf(given, run(call, given, [defaults])).map((value) => (value.kind === "array" ? value : undefined)),
      undefined,
    ),
  );
  reducers(m).from(option(call, 0, "reducer"));
  return STORE;
});

const startListening: Native = model(
  (call) => {
    const heard = new Activity();
    const types = orElse(cellOf(option(call, 0, "actionCreator")), () => option(call, 0, "type"));
    run({ ...call, from: heard }, option(call, 0, "effect"), [
      DATA,
      record({ dispatch, getState, extra: givenExtra(call.m) }, VALUE),
    ]);
    actionsOf(call).hear(call, typesOf(call.m, types), heard);
  },
  { withTypes: model(() => startListening) },
);

const typed = (hook: Native): Native => ({
  ...hook,
  get: (key, m) => (key === "withTypes" ? model(() => hook) : hook.get!(key, m)),
});

const connect = model((made) =>
  model((call): Value => {
    const { m } = call;
    const creators = arg(made, 1).map((value) => (isThunk(value) ? undefined : value));
    // A module of creators has only the props that it exports.
    const isLacking = (value: Value): boolean =>
      value.kind === "unknown" && value.cause.detail.includes("has no export");
    const bound = (key: string | undefined): Cell =>
      bindCreators(m.get(creators, key).map((value) => (isLacking(value) ? undefined : value)));
    const given = cellOf(
      run(call, arg(made, 0), [STORED]),
      run(call, functions(arg(made, 1)), [dispatch]),
      record({ dispatch }, ABSENT),
    );
    const mapped = cellOf(given, run(call, functions(arg(made, 2)), [], cellOf(given, byName(bound))));
    const changes = arg(made, 0).map((each) => (each.kind === "absent" ? undefined : watch(call, cellOf(each))));
    const propsOf = (own: Cell): Value => ({
      kind: "native",
      get: (key) => cellOf(m.get(own, key), present(m.get(mapped, key)), bound(key), changes),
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
  return present(creators).map((each) =>
    model((call) => run(call, cellOf(dispatch), [run(call, cellOf(each), call.args)])),
  );
}

const bindActionCreators = model((call) =>
  arg(call, 0).map((given) =>
    isThunk(given) ? bindCreators(cellOf(given)) : byName((key, m) => bindCreators(cellOf(m.member(given, key)))),
  ),
);

/** What Redux, its toolkit and its React bindings export. */
export const REDUX: Library[] = [
  {
    packages: "@reduxjs/toolkit redux react-redux reselect",
    exports: {
      createAsyncThunk: typed(createAsyncThunk),
      createSlice,
      configureStore,
      connect,
      compose,
      bindActionCreators,
      ...named("createSelector createDraftSafeSelector", typed(createSelector)),
      combineReducers: WRAPS,
      createAction: model((call) => creator(arg(call, 0))),
      createReducer: model((call) => record({ "\0types": built(call, arg(call, 1)) })),
      createListenerMiddleware: model(() => record({ startListening }, VALUE)),
      useDispatch: typed(model(() => dispatch)),
      useSelector: typed(model((call) => cellOf(STORED, watch(call, arg(call, 0)), run(call, arg(call, 0), [STORED])))),
      useStore: typed(model(() => STORE)),
      ...named(
        "createStore legacy_createStore",
        model((call) => (reducers(call.m).from(arg(call, 0)), STORE)),
      ),
      applyMiddleware: model((call) => void middleware(call.m).from(allArgs(call))),
      batch: chain({}),
      ...named(
        "createEntityAdapter combineSlices createStructuredSelector nanoid isAnyOf isRejectedWithValue unwrapResult current shallowEqual Provider",
        VALUE,
      ),
    },
  },
  {
    packages: "redux-actions",
    exports: { createAction: model((call) => creator(arg(call, 0))), handleActions },
  },
  {
    packages: "redux-thunk",
    other: chain({ withExtraArgument: model((call) => (extra(call.m).from(arg(call, 0)), VALUE)) }, () => {}),
  },
  {
    packages:
      "redux-logger react-router-redux connected-react-router redux-devtools-extension @redux-devtools/* redux-persist redux-orm",
    other: VALUE,
  },
];
