import {
  allArgs,
  arg,
  chain,
  functions,
  INERT,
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
} from "../flow/kit.ts";
import { fires, listen } from "../flow/methods.ts";
import { Activity, cellOf, DATA, STORED, unknown, type Call, type Native } from "../flow/model.ts";
import { stateOf } from "../flow/state.ts";
import type { Library } from "./library.ts";
import { debounced, EFFECT, USE_STATE } from "./react.ts";

const READER =
  /^(?:get|is|can|has)[A-Z](?!\w*Handler$)|^(?:can|options|original|state|column|columnDef|row|cell|table|headers|rows)$/;

/**
 * What makes a widget, such as an editor or a table. Calling a member of it, other than a getter, runs the options
 * named in `changes`. Its other callbacks answer the person or the page, so they run apart.
 */
function widget(changes: string): Native {
  return passive(
    model(
      (made) => {
        const { m, site } = made;
        const options = allArgs(made).map((value) => (value.kind === "object" ? value : undefined));
        const state = stateOf(m, site);
        const changed = functions(cellOf(...changes.split(" ").map((name) => m.get(options, name))));
        const part = (does: (call: Call) => void): Native =>
          passive({
            kind: "native",
            get: (key = "") =>
              key === "meta" ? m.get(options, key) : key === "original" ? STORED : READER.test(key) ? reader : writer,
            call: (call) => (does(call), void call.result.add(reader)),
          });
        const reader: Native = part((call) => runCallbacks(call, reader));
        const writer: Native = part((call) => {
          runCallbacks(call, reader);
          state.set(call);
          if (call.hops < 3) run(call, changed, [], reader);
        });
        if (made.frame.depth > 0) return state.value;
        state.value.add(reader);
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
const delays = model(debounced);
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

/** Packages of hooks, and of widgets that call back when they change. */
export const WIDGETS: Library[] = [
  {
    packages: "@tiptap/react",
    exports: named("useEditor Editor", widget("onUpdate onTransaction onSelectionUpdate")),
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
  { packages: "react-dropzone", exports: { useDropzone: widget("onDrop onDropAccepted"), default: INERT } },
  {
    packages: "antd",
    exports: { Form: chain({ useForm: model(() => tuple(antForm)), useFormInstance: model(() => antForm) }) },
    other: INERT,
  },
  { packages: "react-hotkeys-hook", exports: { useHotkeys: listens("keydown") }, other: VALUE },
  { packages: "@chakra-ui/react @heroui/* @nextui-org/*", exports: { useDisclosure: flag }, other: INERT },
  {
    packages: "usehooks-ts react-use ahooks @uidotdev/usehooks @mantine/hooks",
    exports: {
      ...named("useDebounceCallback useDebouncedCallback useThrottledCallback", delays),
      ...named("useLocalStorage useSessionStorage", stored),
      ...named("useToggle useBoolean useDisclosure", flag),
      ...named("useUpdateEffect useDidUpdate useIsomorphicLayoutEffect useDeepCompareEffect", EFFECT),
      ...named(
        "useMount useUnmount useEffectOnce useInterval useTimeout",
        model((call) => void run(react(call, call.args.slice(1)), functions(arg(call, 0)))),
      ),
      ...named("useMemoizedFn useEventCallback usePrevious", WRAPS),
      ...named(
        "useDebounceValue useDebouncedValue",
        model((call) => cellOf(tuple(arg(call, 0)), run(call, cellOf(USE_STATE), [arg(call, 0)]))),
      ),
      ...named("useOnClickOutside useClickAway", listens("mousedown")),
      useEventListener: model((call) => listen(call, arg(call, 0), arg(call, 1))),
      ...named(
        "useCopyToClipboard useClipboard useMediaQuery useMedia useWindowSize useViewportSize useIsClient useIsMounted useHover useMeasure useElementSize",
        VALUE,
      ),
    },
  },
  { packages: "react-native", exports: { NativeModules: unknown("package", "a native module") }, other: INERT },
];
