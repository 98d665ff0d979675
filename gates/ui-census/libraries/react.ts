import type { AssignmentExpression } from "@babel/types";
import { attach, renderEach } from "../flow/elements.ts";
import {
  arg,
  bag,
  forward,
  functions,
  INERT,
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
import { fieldState, hookState, setter, stateOf } from "../flow/state.ts";
import { COMPONENT } from "../flow/members.ts";
import { merge } from "../flow/methods.ts";
import { ABSENT, Activity, cellOf, DATA, type Call, type Cell, type Native, type Value } from "../flow/model.ts";
import { isEventProp, keyOf, marks, refSetBy } from "../flow/syntax.ts";
import type { Library } from "./library.ts";

/** A value, or what a function in its place returns. */
function initial(call: Call, cell: Cell): Cell {
  const isLazy = "arguments" in call.site && call.site.arguments.some((each) => "params" in each);
  return cellOf(
    cell.map((value) => (value.kind === "function" ? undefined : value)),
    run(isLazy ? react(call, []) : call, functions(cell)),
  );
}

/** `useState`, and whatever takes the same arguments. */
export const USE_STATE: Native = model((call) => {
  const state = hookState(call);
  if (call.frame.depth === 0) state.value.from(initial(call, arg(call, 0)));
  return call.m.once(state, tuple, () => tuple(state.value, setter(state)));
});

const useReducer = model((call) => {
  const state = hookState(call);
  state.value.from(call.args[2] ? run(call, call.args[2], [arg(call, 1)]) : arg(call, 1));
  return tuple(
    state.value,
    model((sent) => state.set(sent, run(sent, arg(call, 0), [state.value, arg(sent, 0)]))),
  );
});

const useActionState = model((call) => {
  const state = stateOf(call.m, call.site);
  state.value.from(arg(call, 1));
  return tuple(
    state.value,
    model((sent) => state.set(sent, run(sent, arg(call, 0), [state.value, arg(sent, 0)]))),
    DATA,
  );
});

/** An effect, with its clean-up. */
export function effectOf(onMount: boolean): Native {
  return model((call) => {
    const effect = react(call, call.args[1] ? [call.args[1]] : "render", onMount);
    run(effect, functions(run(effect, arg(call, 0))));
  });
}

/** `useEffect`, and whatever takes the same arguments. */
export const EFFECT: Native = effectOf(true);

/** What the function that holds a ref assigns to it. That differs by use, as in a hook that keeps the latest callback. */
function ownValues({ m, site, frame }: Call): Cell[] {
  const { up } = marks(site);
  const reads = (up.type === "VariableDeclarator" && marks(up.id).variable?.reads) || [];
  const stores = reads.map((read) => marks(marks(read).up).up).filter((each) => refSetBy(each) === site);
  return stores.map((each) => m.evaluate((each as AssignmentExpression).right, frame));
}

const useRef = model((call): Value => {
  const { m, site } = call;
  const current = (): Cell => cellOf(ABSENT, arg(call, 0), ...ownValues(call), fieldState(m, site, "current").value);
  return {
    kind: "native",
    node: site,
    isRef: true,
    get: (key) => (key === "current" || key === undefined ? current() : ABSENT),
  };
});

const createContext = model((call) => {
  const value = call.m.heap(call.site, "provided").from(arg(call, 0));
  const provide = (element: Call): void => void value.from(option(element, 0, "value"));
  const consume = (element: Call): void => void run(element, option(element, 0, "children"), [value]);
  const members = {
    "\0value": value,
    Provider: { ...VALUE, render: provide },
    Consumer: { ...VALUE, render: consume },
  };
  return { ...record(members), render: provide };
});

const useContext = model((call) => option(call, 0, "\0value"));

/** `lazy`, and whatever else takes a function that loads a component. */
export const LAZY: Native = model((call) => {
  const loaded = run(call, arg(call, 0));
  return loaded.map((value) =>
    value.kind === "function" || (value.kind === "native" && value.render) ? value : call.m.member(value, "default"),
  );
});

const useSyncExternalStore = model((call) => {
  const state = stateOf(call.m, call.site);
  run(call, arg(call, 0), [model((changed) => state.set(changed))]);
  return cellOf(state.value, run(call, arg(call, 1)));
});

/** A hook whose result changes only with its list of dependencies, or never. */
function pinned(hook: Native, dependencies?: number): Native {
  return {
    ...hook,
    call(call) {
      hook.call!(call);
      const given = dependencies === undefined ? [] : call.args.slice(dependencies);
      if (dependencies === undefined || given.length > 0) call.result.pinnedBy = given;
    },
  };
}

/** Each handler that is written in the props is a root, as it is in JSX. */
const createElement = model((call) => {
  renderEach(call, arg(call, 0), arg(call, 1));
  const props = call.site.type === "CallExpression" && call.site.arguments[1];
  if (call.frame.depth > 0 || !props || props.type !== "ObjectExpression") return;
  for (const name of props.properties.flatMap((each) => keyOf(each) ?? []).filter(isEventProp))
    call.m.listeners.push({
      call,
      type: cellOf(call.m.text(name.slice(2).toLowerCase())),
      handler: option(call, 1, name),
    });
});

const calls = model((call) => run(call, arg(call, 0)));
const useMemo = model((call) => run(react(call, call.args[1] ? [call.args[1]] : "render"), arg(call, 0)));
const eachChild = model((call) => bag(call, run(call, arg(call, 1), [arg(call, 0)])));

/** Makes a function that calls another later, with `flush` and `cancel`. */
export const DEBOUNCE: Native = model((call) => {
  const flush = model((later) => forward(later, arg(call, 0)));
  return { ...flush, ...record({ flush }, VALUE) };
});

/** React and its DOM renderer. */
export const REACT: Library[] = [
  {
    packages: "react preact",
    exports: {
      useState: pinned(USE_STATE),
      useReducer: pinned(useReducer),
      useActionState,
      useOptimistic: USE_STATE,
      useSyncExternalStore,
      createContext,
      useContext,
      use: model((call) => cellOf(option(call, 0, "\0value"), arg(call, 0))),
      lazy: LAZY,
      cloneElement: model(merge),
      createElement,
      useTransition: model(() => tuple(DATA, calls)),
      useImperativeHandle: model((call) =>
        attach(call, arg(call, 0), run({ ...call, from: new Activity() }, arg(call, 1))),
      ),
      Children: record({
        map: eachChild,
        forEach: eachChild,
        only: WRAPS,
        count: VALUE,
        toArray: model((call) => bag(call, arg(call, 0))),
      }),
      ...named("useRef createRef", pinned(useRef)),
      ...named("useEffect useLayoutEffect useInsertionEffect", EFFECT),
      useMemo: pinned(useMemo, 1),
      useCallback: pinned(WRAPS, 1),
      useEffectEvent: pinned(WRAPS),
      startTransition: calls,
      ...named("useDeferredValue memo forwardRef cache", WRAPS),
      ...named("Component PureComponent", COMPONENT),
      ...named("Fragment Suspense StrictMode Profiler Activity useId useDebugValue isValidElement version", VALUE),
    },
  },
  { packages: "react-dom", exports: { flushSync: calls, useFormState: useActionState }, other: VALUE },
  {
    packages: "use-debounce",
    exports: {
      ...named("useDebouncedCallback useThrottledCallback", DEBOUNCE),
      useDebounce: model((call) => tuple(arg(call, 0))),
    },
  },
  {
    packages: "use-context-selector",
    exports: {
      createContext,
      useContext,
      useContextSelector: model((call) => run(call, arg(call, 1), [option(call, 0, "\0value")])),
    },
  },
  { packages: "use-immer", exports: { useImmer: pinned(USE_STATE), useImmerReducer: pinned(useReducer) } },
  { packages: "react-error-boundary", exports: { withErrorBoundary: WRAPS }, other: INERT },
];
