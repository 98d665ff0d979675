import {
  allArgs,
  arg,
  exactText,
  functions,
  INERT,
  model,
  named,
  option,
  orElse,
  react,
  record,
  run,
  tuple,
  VALUE,
  WRAPS,
  type Members,
} from "../flow/kit.ts";
import { setter, stateOf } from "../flow/state.ts";
import { ABSENT, cellOf, DATA, STORED, unknown, type Call, type Cell, type Native, type Value } from "../flow/model.ts";
import { textOf } from "../flow/syntax.ts";
import { topicsOf } from "../flow/topics.ts";
import type { Library } from "./library.ts";

const STATUS = "status error isError isSuccess isFetching isRefetching isValidating isLoading loading dataUpdatedAt";
const CALLBACKS = ["onMutate", "onSuccess", "onError", "onSettled", "onCompleted", "update"];

/** Runs the callbacks among the options of a query or a mutation. */
export function notify(call: Call, options: Cell, variables: Cell | Value = DATA): void {
  for (const name of CALLBACKS)
    run(call, call.m.get(options, name), name === "onMutate" ? [variables] : [DATA, variables]);
}

/** The first part of the key that a call is given, on its own or among options. */
function keyIn({ m }: Call, given: Cell): Cell {
  const key = given.map((value) => (value.kind === "object" ? m.member(value, "queryKey") : value));
  return key.map((value) => (value.kind === "array" ? m.member(value, "0") : value));
}

/** Reruns the queries whose keys begin alike. */
export function invalidates(keyOf: (call: Call) => Cell): Native {
  return model((call) => {
    topicsOf(call, invalidates).send(call, keyOf(call));
    run(call, functions(allArgs(call)), [], STORED);
  });
}

/** Reruns every query. */
export const INVALIDATE: Native = invalidates(() => cellOf(DATA));
const INVALIDATE_KEY = invalidates((call) => keyIn(call, arg(call, 0)));

/** A query that runs on mount and when its arguments change. Gives the members of its result. */
export function query(call: Call, fetches: (reaction: Call) => Cell | void, key = cellOf(DATA)): Members {
  const refetches = topicsOf(call, query);
  const invalidations = topicsOf(call, invalidates).watch(call.m, key);
  const cache = cellOf(STORED, invalidations);
  const own = stateOf(call.m, call.site);
  const reaction = react(call, [...call.args, cache]);
  const fetched = fetches(reaction);
  if (fetched && call.frame.depth === 0) own.value.from(fetched);
  const again = model((later) => {
    later.from.link(reaction.from, later.site);
    own.set(later);
    // Other uses of the same key see the new data too.
    later.from.whenReached(() => key.each((name) => exactText(name) && refetches.send(later, cellOf(name))));
  });
  const changes = [invalidations, refetches.watch(call.m, key)];
  const status = stateOf(call.m, call.site, "status");
  own.changes.link(status.changes, call.site, "relays");
  return {
    data: cellOf(own.value, STORED, ...changes),
    ...named(STATUS, cellOf(DATA, status.value, ...changes)),
    ...named("refetch fetchNextPage fetchPreviousPage fetchMore setSize", again),
  };
}

/** The result of a mutation hook, whose `mutate` does `sends`. */
export function mutation(hook: Call, options: Cell, sends: (call: Call) => Cell | void): Value {
  const status = stateOf(hook.m, hook.site);
  hook.result.pinnedBy = [status.value];
  const mutate = model((call) => {
    status.set(call);
    notify(call, cellOf(options, arg(call, 1)), arg(call, 0));
    return sends(call);
  });
  return record({ ...named("mutate mutateAsync trigger", mutate), reset: VALUE }, status.value.add(DATA));
}

/** The function of a query or mutation, from the options or from the place that older versions give it. */
function worker(call: Call, key: string): Cell {
  const given = allArgs(call);
  const options = given.map((value) =>
    value.kind === "text" || value.kind === "array" || value.kind === "function" ? undefined : value,
  );
  return cellOf(functions(given), call.m.get(options, key));
}

function fetchWith(call: Call, given: Call): Cell {
  notify(call, allArgs(given));
  const own = worker(given, "queryFn");
  return run(
    call,
    own.map((value) => (value.kind === "absent" ? call.m.heap(INVALIDATE, "queryFn") : value)),
  );
}

const DEFAULT_MUTATION = unknown("dynamic-call", "a mutation with no mutationFn of its own");

const useQuery = model((call) =>
  record(query(call, (reaction) => fetchWith(reaction, call), keyIn(call, arg(call, 0)))),
);
const useMutation = model((call) =>
  mutation(call, allArgs(call), (sent) =>
    run(
      sent,
      call.args.length > 1 ? worker(call, "mutationFn") : orElse(worker(call, "mutationFn"), () => DEFAULT_MUTATION),
      [arg(sent, 0)],
    ),
  ),
);

const useQueries = model((call) => {
  const each = {
    ...call,
    args: [
      call.m.get(
        cellOf(
          option(call, 0, "queries"),
          arg(call, 0).map((value) => (value.kind === "object" ? undefined : value)),
        ),
        undefined,
      ),
    ],
  };
  const results: Value = {
    kind: "bag",
    node: call.site,
    items: cellOf(record(query(call, (reaction) => fetchWith(reaction, each)))),
  };
  return cellOf(results, run(call, option(call, 0, "combine"), [results]));
});

const queryClient = record(
  {
    ...named(
      "fetchQuery prefetchQuery ensureQueryData fetchInfiniteQuery prefetchInfiniteQuery ensureInfiniteQueryData",
      model((call) => void fetchWith(call, call)),
    ),
    ...named("invalidateQueries refetchQueries resetQueries removeQueries setQueryData setQueriesData", INVALIDATE_KEY),
    // It empties the cache, and tells no query that is shown.
    clear: VALUE,
    ...named(
      "getQueryData getQueriesData getQueryState cancelQueries isFetching isMutating",
      model(() => STORED),
    ),
    getQueryCache: INERT,
  },
  DATA,
);

const QueryClient = model((call) => {
  const { m } = call;
  m.heap(INVALIDATE, "queryFn").from(m.get(m.get(option(call, 0, "defaultOptions"), "queries"), "queryFn"));
  return queryClient;
});

const configureAuth = model((call) => {
  const sender = (key: string): Native =>
    model((hook) => mutation(hook, arg(hook, 0), (sent) => run(sent, option(call, 0, key), [arg(sent, 0)])));
  const useUser = model((hook) => record(query(hook, (reaction) => run(reaction, option(call, 0, "userFn")))));
  return record({
    useUser,
    useLogin: sender("loginFn"),
    useRegister: sender("registerFn"),
    useLogout: sender("logoutFn"),
    AuthLoader: VALUE,
  });
});

/** SWR's first version spreads a list over the fetcher's arguments. A helper's list counts only if it spells out options. */
function secondOf({ m, frame }: Call, key: Value): Cell | Value {
  if (key.kind !== "array" || key.node.type !== "ArrayExpression") return ABSENT;
  const isSeen = key.frame.body === frame.body || key.node.elements[1]?.type === "ObjectExpression";
  return isSeen ? m.member(key, "1") : ABSENT;
}

const useSWR = model((call) => {
  const own = cellOf(
    functions(arg(call, 1)),
    call.m.get(cellOf(arg(call, 1), arg(call, 2)), "fetcher"),
    call.m.heap(INVALIDATE, "fetcher"),
  );
  const key = cellOf(arg(call, 0), run(call, functions(arg(call, 0))));
  const head = keyIn(call, key).map((value) =>
    value.kind === "absent" || value.kind === "function" ? undefined : value,
  );
  const result = query(
    call,
    (reaction) => {
      notify(reaction, cellOf(arg(call, 1), arg(call, 2)));
      return run(reaction, own, [key, key.map((value) => secondOf(call, value))]);
    },
    head,
  );
  return record({ ...result, mutate: invalidates(() => head) });
});

const useSWRMutation = model((call) =>
  mutation(call, arg(call, 2), (sent) => run(sent, arg(call, 1), [arg(call, 0), record({ arg: arg(sent, 0) })])),
);
/** A hook that runs an async function when asked, and with `isEager` also as an effect. */
function asyncHook(isEager: boolean): Native {
  return model((hook) => {
    const state = stateOf(hook.m, hook.site);
    const execute = model((call) => {
      state.set(call, run(call, arg(hook, 0), call.args));
      notify(call, arg(hook, isEager ? 2 : 1));
    });
    if (isEager) run(react(hook, hook.args.slice(1, 2)), cellOf(execute));
    hook.result.pinnedBy = [state.value];
    const value = state.value.add(DATA);
    return record({ ...named("execute retry 1", execute), ...named("set merge reset", setter(state)) }, value);
  });
}

/** The `useRequest` of ahooks, which runs as it mounts unless it is `manual`. */
const useRequest = model((hook) => {
  const { m } = hook;
  const state = stateOf(m, hook.site);
  const execute = model((call) => {
    state.set(call, run(call, arg(hook, 0), call.args));
    run(call, functions(cellOf(...["onBefore", "onFinally"].map((name) => option(hook, 1, name)))));
    notify(call, arg(hook, 1));
  });
  const options = "arguments" in hook.site && hook.site.arguments[1];
  if (!options || !/\bmanual: *true\b/.test(textOf(options)))
    run(react(hook, [option(hook, 1, "refreshDeps"), option(hook, 1, "ready")]), cellOf(execute));
  hook.result.pinnedBy = [state.value];
  const controls = { ...named("run runAsync refresh refreshAsync", execute), mutate: setter(state), cancel: VALUE };
  return record(controls, state.value.add(DATA));
});

/** `useAsync` and its like, in the packages of hooks. */
export const ASYNC_HOOKS: Members = {
  ...named("useAsync useAsyncRetry useAsyncAbortable", asyncHook(true)),
  ...named("useAsyncCallback useAsyncFn", asyncHook(false)),
  useRequest,
};

const SWRConfig: Native = {
  ...VALUE,
  render: (call) => void call.m.heap(INVALIDATE, "fetcher").from(call.m.get(option(call, 0, "value"), "fetcher")),
};

/** TanStack Query, react-query-auth and SWR. */
export const QUERIES: Library[] = [
  {
    packages: "@tanstack/react-query @tanstack/query-core react-query",
    exports: {
      ...named("useQuery useInfiniteQuery useSuspenseQuery useSuspenseInfiniteQuery usePrefetchQuery", useQuery),
      ...named("useQueries useSuspenseQueries", useQueries),
      ...named("queryOptions infiniteQueryOptions mutationOptions", WRAPS),
      ...named(
        "QueryClientProvider HydrationBoundary dehydrate keepPreviousData skipToken useIsFetching useIsMutating useMutationState QueryErrorResetBoundary useQueryErrorResetBoundary onlineManager focusManager",
        VALUE,
      ),
      useMutation,
      QueryClient,
      useQueryClient: model(() => queryClient),
    },
  },
  { packages: "react-query-auth", exports: { configureAuth } },
  { packages: "react-async-hook", exports: ASYNC_HOOKS },
  { packages: "swr/mutation", exports: { default: useSWRMutation } },
  {
    packages: "swr",
    exports: {
      default: useSWR,
      SWRConfig,
      mutate: INVALIDATE_KEY,
      unstable_serialize: VALUE,
      useSWRConfig: model(() => record({ mutate: INVALIDATE_KEY })),
      preload: model((call) => run(call, arg(call, 1), [arg(call, 0)])),
    },
  },
];

/** The pair that Apollo's and RTK Query's hooks give: a trigger and its state. */
export function triggered(hook: Call, options: Cell, sends: (call: Call) => void): Value {
  const status = stateOf(hook.m, hook.site);
  const trigger = model((call) => {
    sends(call);
    status.set(call);
    notify(call, cellOf(options, arg(call, 0)));
    return record({ unwrap: model(() => DATA) });
  });
  return tuple(trigger, record({ reset: VALUE, ...named("refetch fetchMore", trigger) }, status.value.add(STORED)));
}
