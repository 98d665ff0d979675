import {
  arg,
  exactText,
  INERT,
  model,
  flattened,
  named,
  option,
  passive,
  record,
  run,
  tuple,
  VALUE,
  WRAPS,
  write,
} from "../flow/kit.ts";
import { setter, stateOf } from "../flow/state.ts";
import { cellOf, DATA, STORED, unknown, type Call, type Cell, type Native, type Value } from "../flow/model.ts";
import { excerpt } from "../flow/syntax.ts";
import { readsOf } from "./descriptor.ts";
import type { Library } from "./library.ts";
import { intercepted, intercepting, request } from "./http.ts";
import { INVALIDATE, invalidates, mutation, notify, query, triggered } from "./queries.ts";

function operate(call: Call, document: Cell): void {
  const name = (): string[] =>
    document.values.flatMap((value) => (value.kind === "text" ? (/\bmutation\s+\w+/.exec(value.text) ?? []) : []));
  document.wake();
  call.from.sinks.push({
    class: "request",
    site: call.site,
    endpoints: () => (name().length > 0 ? name() : [`mutation ${excerpt(call.site)}`]),
  });
}

function reading(key: (call: Call) => Value): Native {
  return model((call) => {
    const result = query(call, (reaction) => notify(reaction, arg(call, 1)), cellOf(key(call)));
    return record({
      ...result,
      client: apollo,
      ...named("subscribeToMore startPolling stopPolling updateQuery", VALUE),
    });
  });
}

const reads = reading(() => DATA);
const makeVar = model((made) => {
  const state = stateOf(made.m, made.site);
  state.value.from(arg(made, 0));
  return model((call) => (call.args[0] && setter(state).call!(call), state.value), { "\0value": state.value });
});
const loadable = model(() => tuple(VALUE, DATA, record({}, VALUE)));

/** Sends the document among a call's arguments. It is a read if that is a query. */
function sendsDocument(at: number): Native {
  return model((call) => {
    const document = arg(call, at).map((value) => (value.kind === "object" ? call.m.member(value, "document") : value));
    return request(call, cellOf(call.m.text("POST")), cellOf(call.m.text("graphql")), document);
  });
}

const apollo: Native = record({
  mutate: model((call) => operate(call, option(call, 0, "mutation"))),
  ...named("query watchQuery subscribe", VALUE),
  cache: record(named("modify evict writeQuery writeFragment updateQuery updateFragment reset", INVALIDATE), VALUE),
  ...named(
    "readQuery readFragment",
    model(() => STORED),
  ),
  ...named("writeQuery writeFragment refetchQueries resetStore clearStore", INVALIDATE),
});
const urql = record(
  { mutation: model((call) => (operate(call, arg(call, 0)), VALUE)), ...named("query readQuery subscription", INERT) },
  unknown("package", "a member of an urql client"),
);
const gql = model((call) => arg(call, 0));

/** A tRPC router: any path, ending in a verb that says whether it writes. */
function procedure(path: string[]): Native & Required<Pick<Native, "get">> {
  const sends = (call: Call): void => write(call, "request", `trpc ${path.join(".")}`);
  const router = ({ m }: Call): Value => (path[0] ? m.text(path[0]) : DATA);
  const verbs = {
    ...named("useQuery useInfiniteQuery useSuspenseQuery useSubscription", reading(router)),
    ...named(
      "query fetch prefetch ensureData getData getInfiniteData cancel queryKey queryFilter pathFilter Provider",
      VALUE,
    ),
    ...named(
      "invalidate refetch setData setInfiniteData reset",
      invalidates((call) => cellOf(router(call))),
    ),
    ...named(
      "queryOptions infiniteQueryOptions",
      model((call) => arg(call, 1)),
    ),
    ...named(
      "useUtils useContext createClient useTRPC useTRPCClient",
      model(() => procedure([])),
    ),
    mutate: model(sends),
    useMutation: model((call) => mutation(call, arg(call, 0), sends)),
    mutationOptions: model((call): Value => ({
      kind: "native",
      get: (key, m) => (key === "mutationFn" ? model(sends) : m.get(arg(call, 0), key)),
    })),
  };
  const self: ReturnType<typeof procedure> = {
    kind: "native",
    get(key = "*") {
      const inner = path.length < 6 ? procedure([...path, key]) : self;
      // A procedure may have a verb's name, as in `order.cancel.useMutation()`.
      return Object.hasOwn(verbs, key) ? { ...(verbs[key as keyof typeof verbs] as Native), get: inner.get } : inner;
    },
  };
  return self;
}

const serviceDesc = model((call) => {
  const index = call.site.type === "CallExpression" && call.site.arguments[1];
  const at = index && index.type === "NumericLiteral" ? index.value : -1;
  return arg(call, 0).map((file) => {
    const service = readsOf(exactText(file) ?? "", at);
    const idempotent = record({ idempotency: READS });
    return record({
      typeName: call.m.text(service.name),
      methods: record(Object.fromEntries(service.reads.map((name) => [name, idempotent]))),
    });
  });
});

const READS = record({});

const createTransport = model((call) => {
  const around = intercepting(call, call.site);
  run(around, run(around, flattened(call.m, option(call, 0, "interceptors")), [VALUE]));
  return { kind: "native", node: call.site };
});

/** Every Connect call is a POST, so it is a write unless its service says that it has no side effects. */
const createClient = model((made): Value => ({
  kind: "native",
  get: (key = "*", m) =>
    model((call) => {
      arg(made, 1).each(
        (transport) => transport.kind === "native" && transport.node && intercepted(call, transport.node),
      );
      const level = m.get(m.get(option(made, 0, "methods"), key), "idempotency").wake();
      const service = option(made, 0, "typeName").wake();
      const isRead = (): boolean => level.values.length > 0 && level.values.every((value) => value === READS);
      const endpoints = (): string[] => (isRead() ? [] : [`rpc ${service.values.map(exactText)[0] ?? "*"}/${key}`]);
      call.from.sinks.push({ class: "request", site: call.site, endpoints });
    }),
}));

/** GraphQL clients, tRPC and Connect. */
export const RPC: Library[] = [
  {
    packages: "@apollo/client @apollo/react-hooks graphql-tag",
    exports: {
      ...named("gql default", gql),
      ...named(
        "useQuery useSuspenseQuery useSubscription useFragment useSuspenseFragment useReadQuery useQueryRefHandlers",
        reads,
      ),
      ...named("useLoadableQuery useBackgroundQuery", loadable),
      makeVar,
      cloneDeep: WRAPS,
      useReactiveVar: model((call) => option(call, 0, "\0value")),
      ...named(
        "ApolloClient useApolloClient",
        model(() => apollo),
      ),
      ...named(
        "ApolloProvider InMemoryCache HttpLink createHttpLink ApolloError NetworkStatus skipToken createQueryPreloader isApolloError getMainDefinition",
        VALUE,
      ),
      useLazyQuery: model((call) => triggered(call, arg(call, 1), () => {})),
      useMutation: model((call) => triggered(call, arg(call, 1), (sent) => operate(sent, arg(call, 0)))),
    },
  },
  {
    packages: "urql @urql/core",
    exports: {
      gql,
      useQuery: model((call) => tuple(record(query(call, () => {})), INVALIDATE)),
      useMutation: model((call) =>
        tuple(
          DATA,
          model((sent) => operate(sent, arg(call, 0))),
        ),
      ),
      useSubscription: model((call) => tuple(record(query(call, () => {})), VALUE)),
      ...named(
        "Client createClient useClient",
        model(() => urql),
      ),
      ...named("Provider CombinedError cacheExchange fetchExchange", VALUE),
    },
  },
  {
    packages: "graphql-request",
    exports: {
      gql,
      ...named("default request", sendsDocument(1)),
      GraphQLClient: model(() => record({ request: sendsDocument(0) }, VALUE)),
    },
  },
  {
    packages: "@trpc/*",
    exports: named(
      "createTRPCReact createTRPCNext createTRPCClient createTRPCProxyClient createTRPCContext createTRPCOptionsProxy",
      model(() => procedure([])),
    ),
    other: VALUE,
  },
  {
    packages: "@connectrpc/connect @connectrpc/connect-web @bufbuild/connect",
    exports: {
      ...named("createClient createPromiseClient createCallbackClient", createClient),
      ...named("createConnectTransport createGrpcWebTransport", createTransport),
      ...named("Code ConnectError", VALUE),
    },
  },
  {
    packages: "@bufbuild/protobuf",
    exports: {
      fileDesc: gql,
      serviceDesc,
      MethodIdempotency: record({ NoSideEffects: READS }),
      create: passive(model(() => cellOf(DATA))),
    },
    other: VALUE,
  },
];
