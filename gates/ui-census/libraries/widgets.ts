import { once } from "../../../src/groups.ts";
import {
  allArgs,
  arg,
  bag,
  chain,
  option,
  orElse,
  write,
  exactText,
  forward,
  functions,
  INERT,
  itemsIn,
  model,
  named,
  passive,
  reachable,
  react,
  record,
  run,
  runCallbacks,
  tuple,
  VALUE,
  WRAPS,
  type Members,
} from "../flow/kit.ts";
import { renderForeign } from "../flow/elements.ts";
import { store } from "../flow/members.ts";
import { fires, listen } from "../flow/methods.ts";
import {
  Activity,
  cellOf,
  DATA,
  STORED,
  unknown,
  type Call,
  type Cell,
  type Native,
  type Value,
} from "../flow/model.ts";
import { setter, stateOf } from "../flow/state.ts";
import { topicsOf } from "../flow/topics.ts";
import type { Library } from "./library.ts";
import { ASYNC_HOOKS } from "./queries.ts";
import { DEBOUNCE, EFFECT, effectOf, USE_STATE } from "./react.ts";
import { ANT_UPLOAD } from "./uploads.ts";

const READER =
  /^(?:get|is|can|has)[A-Z]|^(?:options|column|columnDef|row|cell|table|headers|rows|map|flatMap|filter|find|some|every|forEach|slice|\d+)$/;

/**
 * What makes a widget, such as an editor or a table. Calling a member of it, other than a getter, runs the options
 * named in `changes`. Its other callbacks answer the person or the page, so they run apart. With an `event`, the
 * person changes it directly, so it is a root.
 */
function widget(changes: string, event?: string): Native {
  return passive(
    model(
      (made) => {
        const { m, site } = made;
        const options = allArgs(made).map((value) => (value.kind === "object" ? value : undefined));
        const state = stateOf(m, site);
        const changed = functions(cellOf(...changes.split(" ").map((name) => m.get(options, name))));
        const own: Members = {
          on: model((call) => void (call.frame.depth === 0 && changed.from(functions(allArgs(call))))),
          off: VALUE,
          original: STORED,
          // An editor's document changes only through its commands and its view's `dispatch`.
          ...named("state schema can dom nodeDOM domAtPos posAtDOM posAtCoords coordsAtPos", INERT),
        };
        const memberOf = (key = "rows"): Cell | Value => {
          if (key === "meta") return m.get(options, key);
          if (Object.hasOwn(own, key)) return own[key]!;
          return /^get\w+Handler$/.test(key) ? handlerOf : READER.test(key) ? reader : writer;
        };
        const handlerOf = model(() => model((later) => writer.call!(later)));
        const part = (does: (call: Call) => void): Native =>
          passive({ kind: "native", get: memberOf, call: (call) => (does(call), void call.result.add(reader)) });
        const reader: Native = part((call) => runCallbacks(call, reader));
        const writer: Native = part((call) => {
          runCallbacks(call, reader);
          state.set(call);
          if (call.hops < 3) run(call, changed, [], reader);
        });
        if (made.frame.depth > 0) return state.value;
        state.value.add(reader);
        if (event) {
          const handler = cellOf(model((call) => run(call, changed, [], reader)));
          const add = once(() => listen(made, cellOf(m.text(event)), handler));
          changed.each(() => add());
        }
        run({ ...made, from: new Activity() }, reachable(m, options, 3), [], reader);
        return state.value;
      },
      {},
      INERT,
    ),
  );
}

const listens = (event: string): Native =>
  model((call) => listen(call, cellOf(call.m.text(event)), functions(allArgs(call))));
/** A hook that runs a function as it mounts or later, and again through the controls that it gives. */
const timed = model((call) => {
  const { from } = react(call, call.args.slice(1));
  run({ ...call, from }, functions(arg(call, 0)));
  return record(
    named(
      "start toggle 2",
      model((later) => later.from.link(from, later.site)),
    ),
    VALUE,
  );
});
const stored = model((call) => run(call, cellOf(USE_STATE), [arg(call, 1)]));
const flag = model((call) => {
  const state = stateOf(call.m, call.site);
  const set = model(
    (sent) => (
      state.set(sent),
      void run(
        sent,
        functions(
          call.m.get(
            allArgs(call).map((each) => (each.kind === "object" ? each : undefined)),
            undefined,
          ),
        ),
      )
    ),
  );
  const value = state.value.add(DATA);
  const actions = named(
    "toggle set open close on off setTrue setFalse setValue onOpen onClose onToggle onOpenChange",
    set,
  );
  return record({ ...actions, 0: value, 1: { ...set, get: () => set } }, value);
});

const submits = model((call) =>
  call.from.open({ kind: "dom", detail: "a submit of a form that is not known" }, call.site),
);
const antForm = chain({ submit: submits });

/** An instance of Ant Design's form, whose `submit` runs the `onFinish` of the `Form` that is given it. */
const useAntForm = model(({ m, site }) => {
  const finish = m.heap(site, "onFinish");
  const submit = model((call) => {
    call.from.whenReached(() => m.fallbacks.push([finish, submits]));
    run(call, finish);
  });
  const state = stateOf(m, site);
  const members = {
    submit,
    "\0value": state.value.add(DATA),
    ...named(
      "setFieldsValue setFieldValue setFields resetFields",
      model((call) => state.set(call)),
    ),
  };
  return m.once(site, useAntForm, () => tuple({ ...chain(members), node: site }));
});

const AntForm: Native = {
  ...chain({
    useForm: useAntForm,
    useWatch: model((call) => option(call, 1, "\0value")),
    useFormInstance: model(() => antForm),
  }),
  render(call) {
    renderForeign(call, VALUE);
    store(call.m, option(call, 0, "form"), "onFinish", functions(option(call, 0, "onFinish")));
  },
};

/** A hook that gives some state, and an object of ways to change it. */
const collection = model((call) => {
  const state = stateOf(call.m, call.site);
  state.value.from(arg(call, 0)).add(DATA);
  const change = model((sent) => {
    const given = allArgs(sent).map((value) => (value.kind === "function" ? undefined : value));
    const items = cellOf(given, run(sent, functions(allArgs(sent)), [call.m.get(state.value, undefined)]));
    state.set(sent, cellOf(given, bag(sent, items)));
  });
  return tuple(state.value, { ...change, get: () => change });
});

/** State that a component keeps unless its props do. Setting it calls the prop that is its `trigger`. */
const useControllableValue = model((call) => {
  const { m } = call;
  const prop = (setting: string, usual: string): Cell =>
    orElse(option(call, 1, setting), () => m.text(usual)).map((name) => m.get(arg(call, 0), exactText(name)));
  const state = stateOf(m, call.site);
  const set = model((sent) => (state.set(sent), void run(sent, prop("trigger", "onChange"))));
  return tuple(cellOf(state.value.add(DATA), prop("valuePropName", "value")), set);
});

const useCookies: Native = model(({ m }) => {
  const state = stateOf(m, useCookies);
  const change = model((call) => (write(call, "storage"), state.set(call)));
  return tuple(state.value.add(DATA), change, change, change);
});

const useGetState = model((call) => {
  const pair = run(call, cellOf(USE_STATE), [arg(call, 0)]);
  const value = call.m.get(pair, "0");
  return tuple(
    value,
    call.m.get(pair, "1"),
    model(() => value),
  );
});

const useFlowState = model((call) => {
  const pair = run(call, cellOf(USE_STATE), [arg(call, 0)]);
  return tuple(call.m.get(pair, "0"), call.m.get(pair, "1"), call.m.get(pair, "1"));
});

const useTheme: Native = model(({ m }) => {
  const state = stateOf(m, useTheme);
  return record({ setTheme: setter(state) }, state.value.add(DATA));
});

/** The methods of an event emitter. Its events are told apart by name, and by where the emitter is made. */
function emitting(owner: object): Members {
  const subscribe = model((call) => {
    const heard = new Activity();
    run({ ...call, from: heard }, functions(allArgs(call)), [], STORED);
    topicsOf(call, owner).hear(
      call,
      arg(call, 0).map((name) => (exactText(name) === "*" ? DATA : name)),
      heard,
    );
    return VALUE;
  });
  return {
    emit: model((call) => topicsOf(call, owner).send(call, arg(call, 0))),
    ...named("on once addListener prependListener", subscribe),
    ...named("off removeListener removeAllListeners setMaxListeners", VALUE),
  };
}

const emitter = model((call) => record(emitting(call.site)), emitting({}));

/** A hook of react-dnd, whose callbacks run during a drag. */
const dragging = (event: string): Native =>
  model((call) => {
    const spec = cellOf(arg(call, 0), run(call, functions(arg(call, 0))));
    const callbacks = functions(itemsIn(call.m, spec));
    listen(call, cellOf(call.m.text(event)), cellOf(model((later) => run(later, callbacks, [DATA], VALUE))));
    return VALUE;
  });

/** Packages of hooks, and of widgets that call back when they change. */
export const WIDGETS: Library[] = [
  {
    packages: "@tiptap/react",
    exports: named("useEditor Editor", widget("onUpdate onTransaction onSelectionUpdate", "input")),
    other: INERT,
  },
  {
    packages: "@tanstack/react-table",
    exports: {
      useReactTable: widget(
        "onSortingChange onPaginationChange onColumnFiltersChange onGlobalFilterChange onRowSelectionChange onColumnVisibilityChange onExpandedChange onStateChange",
      ),
    },
    other: INERT,
  },
  {
    packages: "quill",
    other: chain(
      named(
        "format formatText formatLine removeFormat insertText insertEmbed deleteText setText setContents updateContents dangerouslyPasteHTML undo redo",
        model(fires("text-change", "editor-change")),
      ),
    ),
  },
  { packages: "react-dropzone", exports: { useDropzone: widget("onDrop onDropAccepted", "drop"), default: INERT } },
  {
    packages: "antd",
    exports: {
      Form: AntForm,
      Upload: ANT_UPLOAD,
    },
    other: INERT,
  },
  { packages: "react-dnd", exports: { useDrop: dragging("drop"), useDrag: dragging("dragend") }, other: INERT },
  { packages: "react-cookie", exports: { useCookies, CookiesProvider: VALUE } },
  { packages: "@xyflow/react reactflow", exports: named("useNodesState useEdgesState", useFlowState), other: INERT },
  { packages: "next-themes", exports: { useTheme }, other: VALUE },
  {
    packages: "events eventemitter3 mitt nanoevents tiny-emitter",
    exports: named("default EventEmitter createNanoEvents", emitter),
  },
  { packages: "mousetrap", exports: { default: record(named("bind bindGlobal", listens("keydown")), VALUE) } },
  { packages: "react-hotkeys-hook", exports: { useHotkeys: listens("keydown") }, other: VALUE },
  { packages: "@chakra-ui/react @heroui/* @nextui-org/*", exports: { useDisclosure: flag }, other: INERT },
  {
    packages: "usehooks-ts react-use ahooks @uidotdev/usehooks @mantine/hooks",
    exports: {
      ...named("useDebounceCallback useDebouncedCallback useThrottledCallback", DEBOUNCE),
      ...named("useLocalStorage useSessionStorage", stored),
      ...named("useToggle useBoolean useDisclosure", flag),
      ...named("useIsomorphicLayoutEffect useDeepCompareEffect", EFFECT),
      ...named("useUpdateEffect useDidUpdate", effectOf(false)),
      ...named("useMount useUnmount useEffectOnce useTimeout useTimeoutFn", timed),
      useInterval: model((call) => {
        run(react(call, "tick", false), functions(arg(call, 0)));
        return forward(call, cellOf(timed));
      }),
      ...named("useMemoizedFn useEventCallback usePrevious", WRAPS),
      ...named(
        "useDebounceValue useDebouncedValue",
        model((call) => cellOf(tuple(arg(call, 0)), run(call, cellOf(USE_STATE), [arg(call, 0)]))),
      ),
      ...named("useOnClickOutside useClickAway useClickOutside", listens("mousedown")),
      ...named(
        "useEventListener useWindowEvent",
        model((call) => listen(call, arg(call, 0), arg(call, 1))),
      ),
      ...named("useSetState useDebouncedState useThrottledState useInputState useSafeState useRafState", USE_STATE),
      ...named("useList useListState useCounter", collection),
      useControllableValue,
      useGetState,
      ...ASYNC_HOOKS,
      useHotkeys: model((call) => listen(call, cellOf(call.m.text("keydown")), reachable(call.m, arg(call, 0), 2))),
      getHotkeyHandler: model((call) => reachable(call.m, arg(call, 0), 2)),
      ...named(
        "useCopyToClipboard useClipboard useMediaQuery useMedia useWindowSize useViewportSize useIsClient useIsMounted useHover useScroll useWindowScroll useMeasure useElementSize useDocumentTitle useTitle useFavicon useOs useColorScheme useReducedMotion useId useIsomorphicId useMouse useIdle useNetwork useNetworkState useResizeObserver useIntersection useInViewport useScrollIntoView useFocusTrap useScrollLock useLockBodyScroll useFullscreen useDocumentVisibility useMountedState useIsFirstRender useFirstMountState useHeadroom upperFirst lowerFirst randomId range clamp",
        VALUE,
      ),
    },
  },
  { packages: "react-native", exports: { NativeModules: unknown("package", "a native module") }, other: INERT },
];
