import {
  arg,
  exactText,
  functions,
  model,
  named,
  option,
  orElse,
  passive,
  reachable,
  react,
  chain,
  INERT,
  record,
  run,
  runCallbacks,
  textsOf,
  VALUE,
  write,
  type Members,
} from "../flow/kit.ts";
import { excerpt } from "../flow/syntax.ts";
import {
  ABSENT,
  Activity,
  cellOf,
  DATA,
  unknown,
  type Call,
  type Cell,
  type Native,
  type Value,
} from "../flow/model.ts";
import type { Library } from "./library.ts";

const SAFE = new Set(["GET", "HEAD", "OPTIONS"]);

function isQuery(value: Value): boolean {
  return (
    value.kind === "text" &&
    /^(?:\s|#.*\n)*(?:query\b[^{]*)?\{\s*[\w.]/.test(value.text) &&
    !/\bmutation\b/.test(value.text)
  );
}

/** A request. It is a read if its method is safe, or if every document in `query` is a GraphQL query. */
export function request(call: Call, method: Cell, url: Cell, query: Cell = cellOf(ABSENT)): Value {
  call.from.whenReached(() =>
    method.each((value) => {
      const verb = value.kind === "absent" ? "GET" : exactText(value)?.toUpperCase();
      if (verb === undefined)
        return call.from.open({ kind: "dynamic-method", detail: "the request's method is not constant" }, call.site);
      if (SAFE.has(verb)) return;
      url.wake();
      query.wake();
      const isRead = (): boolean => query.values.length > 0 && query.values.every(isQuery);
      call.from.sinks.push({
        class: "request",
        site: call.site,
        endpoints: () => (isRead() ? [] : textsOf(url).map((each) => `${verb} ${each}`)),
      });
    }),
  );
  return DATA;
}

/** A member of the objects in a cell. A string or plain data in that place is a URL, which has none. */
export function setting({ m }: Call, cell: Cell, key: string): Cell {
  return cell.map((value) =>
    value.kind === "text" || value.kind === "data" || value === VALUE ? ABSENT : m.member(value, key),
  );
}

/** `fetch`, and whatever takes the same arguments. */
export const FETCH: Native = model((call) => {
  const method = orElse(option(call, 1, "method"), () => setting(call, arg(call, 0), "method"));
  const url = cellOf(arg(call, 0), setting(call, arg(call, 0), "url"));
  return request(call, method, url, cellOf(call.m.get(option(call, 1, "body"), "query")));
});

/** Takes code that runs when the server speaks, not when a person does. */
export const UNPROMPTED: Native = model((call) => (runCallbacks(react(call, []), DATA), VALUE));

/** Gives a call that runs a client's interceptors. What runs only on a failure is `isRecovery`. */
export function intercepting(call: Call, owner: object, isRecovery = false): Call {
  const own = react(call, []);
  const doubt = isRecovery ? ({ kind: "dynamic-call", detail: "what handles a failed request" } as const) : undefined;
  if (call.frame.depth === 0) interceptorsOf(call, owner).link(own.from, call.site, "relays", doubt);
  return own;
}

function interceptorsOf({ m }: Call, owner: object): Activity {
  return m.once(owner, intercepting, () => new Activity());
}

/** Notes that a request goes through a client's interceptors. */
export function intercepted(call: Call, owner: object): void {
  call.from.link(interceptorsOf(call, owner), call.site, "intercepts");
}

function verbs(owner: object, query: (call: Call) => Cell): Members {
  const send = (verb: string): Native =>
    model((call) => {
      intercepted(call, owner);
      run(call, functions(call.m.get(cellOf(arg(call, 1), arg(call, 2)), "onUploadProgress")));
      return request(call, cellOf(call.m.text(verb)), arg(call, 0), query(call));
    });
  const plain = ["get", "head", "options", "post", "put", "patch", "delete"].map((verb) => [verb, send(verb)]);
  return Object.fromEntries([
    ...plain,
    ...["post", "put", "patch"].map((verb) => [`${verb}Form`, send(verb)]),
  ]) as Members;
}

function client(owner: object, defaults: Cell, query: (call: Call) => Cell): Native {
  const send = (call: Call): Value => {
    intercepted(call, owner);
    const fallback = (): Cell => orElse(setting(call, arg(call, 0), "method"), () => call.m.get(defaults, "method"));
    const url = cellOf(arg(call, 0), setting(call, arg(call, 0), "url"));
    // A lone argument that is plain data may be a whole config, as when an interceptor retries.
    const whole =
      call.args.length === 1 ? arg(call, 0).map((value) => (value.kind === "data" ? value : undefined)) : cellOf();
    return request(call, cellOf(whole, orElse(option(call, 1, "method"), fallback)), url);
  };
  const use = model((call) => {
    run(intercepting(call, owner), functions(arg(call, 0)));
    run(intercepting(call, owner, true), functions(arg(call, 1)));
  });
  const hooks = record({ use }, VALUE);
  const create = model((call) => {
    for (const name of ["beforeRequest", "afterResponse", "beforeRetry", "beforeError"]) {
      const given = reachable(call.m, call.m.get(option(call, 0, "hooks"), name), 1);
      run(intercepting(call, call.site, name === "beforeRetry" || name === "beforeError"), given);
    }
    // Only `extend` keeps the hooks of the client that it is called on.
    if (excerpt(call.site).endsWith("extend"))
      interceptorsOf(call, call.site).link(interceptorsOf(call, owner), call.site, "relays");
    return client(call.site, cellOf(defaults, arg(call, 0)), query);
  });
  const members = {
    ...verbs(owner, query),
    ...named("create extend", create),
    ...named("defaults isAxiosError isCancel CancelToken getUri all", VALUE),
    request: model(send),
    interceptors: record({ request: hooks, response: hooks }),
  };
  return passive(model(send, members, unknown("package", "a member of an HTTP client")));
}

/** `XMLHttpRequest`, whose `open` names the request. */
export const XHR: Native = model(() =>
  record({
    open: model((call) => request(call, arg(call, 0), arg(call, 1))),
    ...named("send setRequestHeader getResponseHeader getAllResponseHeaders overrideMimeType", VALUE),
  }),
);

/** A socket. Its listeners run when the server speaks, not when a person does. */
export const SOCKET: Native = model(() => {
  const socket: Members = {
    ...named(
      "send emit emitWithAck",
      model((call) => write(call, "socket")),
    ),
    ...named("on once onAny", UNPROMPTED),
    ...named("off connect disconnect removeAllListeners", VALUE),
  };
  return record(socket);
});

const axios = client({}, cellOf(ABSENT), (call) => option(call, 1, "query"));
const ky = client({}, cellOf(ABSENT), (call) => call.m.get(option(call, 1, "json"), "query"));

/** A client whose methods are named for their verbs, and whose requests are built up in a chain. */
function fluent(spell: (verb: string) => string): Members {
  const sends = (verb: string): Native =>
    model((call) => (request(call, cellOf(call.m.text(verb)), arg(call, 0)), runCallbacks(call, DATA), chain({})));
  const all = ["get", "head", "post", "put", "patch", "delete"].map((verb) => [spell(verb), sends(verb)]);
  return { ...Object.fromEntries(all), del: sends("delete") };
}

const superagent = model(
  (call) => (request(call, call.args[1] ? arg(call, 0) : cellOf(ABSENT), arg(call, 1)), INERT),
  fluent(String),
);
const openapi = model(() =>
  record(
    fluent((verb) => verb.toUpperCase()),
    unknown("package", "openapi-fetch"),
  ),
);

/** HTTP and socket clients. */
export const HTTP: Library[] = [
  {
    packages: "axios redaxios",
    exports: {
      default: axios,
      ...named("isAxiosError isCancel AxiosError AxiosHeaders HttpStatusCode CanceledError", VALUE),
    },
  },
  { packages: "ky ky-universal", exports: { default: ky, ...named("HTTPError TimeoutError", VALUE) } },
  {
    packages: "cross-fetch node-fetch isomorphic-fetch isomorphic-unfetch unfetch ofetch",
    exports: named("default fetch ofetch $fetch", FETCH),
  },
  {
    packages: "@microsoft/fetch-event-source",
    exports: { fetchEventSource: model((call) => (FETCH.call!(call), void runCallbacks(call, DATA))) },
    other: VALUE,
  },
  { packages: "superagent", exports: { default: superagent } },
  { packages: "superagent-promise axios-retry", exports: { default: model((call) => arg(call, 0)) } },
  { packages: "openapi-fetch", exports: { default: openapi } },
  { packages: "socket.io-client reconnecting-websocket", exports: named("default io connect", SOCKET) },
];
