import { memoize } from "../../../src/groups.ts";
import { renderForeign } from "../flow/elements.ts";
import {
  allArgs,
  arg,
  byName,
  chain,
  functions,
  model,
  named,
  option,
  passive,
  record,
  run,
  runCallbacks,
  VALUE,
  write,
  writes,
} from "../flow/kit.ts";
import { cellOf, DATA, type Call, type Cell, type Native, type Value } from "../flow/model.ts";
import { stateOf } from "../flow/state.ts";
import { request, UNPROMPTED } from "./http.ts";
import type { Library } from "./library.ts";
import { mutation, query } from "./queries.ts";

const VERBS = ["get", "head", "post", "put", "patch", "delete"];

/** A member for each verb. */
function byVerb(spell: (verb: string) => string, sends: (call: Call, method: Cell) => Value): Record<string, Native> {
  return Object.fromEntries(
    VERBS.map((verb) => [spell(verb), model((call) => sends(call, cellOf(call.m.text(verb))))]),
  );
}

/** Hono's client, whose members spell a path until a verb ends it. */
function hono(path: string, depth = 0): Native {
  const verbs = byVerb(
    (verb) => `$${verb}`,
    (call, method) => request(call, method, cellOf(call.m.text(path))),
  );
  const below = memoize((key: string) => hono(`${path}/${key}`, depth + 1));
  const self: Native = byName((key) => {
    if (Object.hasOwn(verbs, key)) return verbs[key]!;
    if (key.startsWith("$")) return key === "$ws" ? writes("socket") : VALUE;
    return depth > 6 ? self : below(key);
  });
  return self;
}

const wretch = chain(byVerb(String, (call, method) => (request(call, method, cellOf(DATA)), chain({}))));

const openapiQuery = record({
  ...named(
    "useQuery useSuspenseQuery useInfiniteQuery",
    model((call) => record(query(call, (later) => void request(later, arg(call, 0), arg(call, 1)), arg(call, 0)))),
  ),
  useMutation: model((call) => mutation(call, arg(call, 2), (sent) => void request(sent, arg(call, 0), arg(call, 1)))),
  queryOptions: model((call) =>
    record({ queryKey: arg(call, 0), queryFn: model((later) => request(later, arg(call, 0), arg(call, 1))) }),
  ),
});

const visits = byVerb(String, (call, method) => (runCallbacks(call, DATA), request(call, method, arg(call, 0))));
const inertiaRouter = record(
  {
    ...visits,
    visit: model((call) => (runCallbacks(call, DATA), request(call, option(call, 1, "method"), arg(call, 0)))),
    on: UNPROMPTED,
  },
  VALUE,
);
const inertiaForm = model((hook) => {
  const state = stateOf(hook.m, hook.site);
  const change = model((call) => (state.set(call), void run(call, functions(allArgs(call)))));
  return record(
    {
      ...visits,
      submit: model((call) => (runCallbacks(call, DATA), request(call, arg(call, 0), arg(call, 1)))),
      ...named("setData reset clearErrors resetAndClearErrors setError setDefaults transform cancel", change),
    },
    state.value.add(DATA),
  );
});

/** A link or a form that sends what its `method` says to the URL in one of its props. */
export const SENDERS = new Map<Value, string>();

function sender(url: string): Native {
  const self: Native = passive({ kind: "native", render: (call) => renderForeign(call, VALUE) });
  SENDERS.set(self, url);
  return self;
}

const useWebSocket = model((call) => {
  UNPROMPTED.call!(call);
  const send = model((sent) => write(sent, "socket"));
  return record({ ...named("sendMessage sendJsonMessage", send), getWebSocket: model(() => record({ send })) });
});

/** Clients that are built on a typed API or on a server's pages. */
export const CLIENTS: Library[] = [
  { packages: "hono/client", exports: { hc: model(() => hono("")), parseResponse: VALUE } },
  { packages: "wretch", exports: { default: wretch } },
  { packages: "openapi-react-query", exports: { default: model(() => openapiQuery) } },
  { packages: "react-use-websocket", exports: { default: useWebSocket, ReadyState: DATA } },
  {
    packages: "@inertiajs/react",
    exports: {
      router: inertiaRouter,
      useForm: inertiaForm,
      Link: sender("href"),
      Form: sender("action"),
      usePage: model(() => DATA),
      Head: VALUE,
    },
  },
];
