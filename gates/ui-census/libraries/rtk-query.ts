import { arg, exactText, model, named, option, present, record, run, VALUE, WRAPS, type Members } from "../flow/kit.ts";
import { ABSENT, Cell, cellOf, DATA, type Call, type Native, type Value } from "../flow/model.ts";
import { request, setting } from "./http.ts";
import type { Library } from "./library.ts";
import { INVALIDATE, query, triggered } from "./queries.ts";
import { dispatch, getState, SETTLED } from "./redux.ts";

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
      model((hook) => triggered(hook, cellOf(ABSENT), sends)),
    ),
    initiate: model((call) => model((sent) => (sends({ ...sent, args: call.args }), SETTLED))),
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
    usePrefetch: model((call) =>
      arg(call, 0).map((name) =>
        model((sent) => sendEndpoint(sent, base, present(m.get(definitions, exactText(name))))),
      ),
    ),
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

/** RTK Query. */
export const RTK_QUERY: Library = {
  packages: "@reduxjs/toolkit/query",
  exports: { createApi, fetchBaseQuery, retry: WRAPS, ...named("setupListeners skipToken ApiProvider", VALUE) },
};
