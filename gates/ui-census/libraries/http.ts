import {
  arg,
  exactText,
  functions,
  model,
  named,
  option,
  orElse,
  passive,
  react,
  record,
  run,
  runCallbacks,
  textsOf,
  VALUE,
  write,
  type Members,
} from "../flow/kit.ts";
import { ABSENT, cellOf, DATA, unknown, type Call, type Cell, type Native, type Value } from "../flow/model.ts";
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

/** Code that a client runs around every request. It is listed apart, not charged to each input. */
const INTERCEPTS: Native = model((call) => void runCallbacks(react(call, []), DATA));

function verbs(query: (call: Call) => Cell): Members {
  const send = (verb: string): Native =>
    model((call) => {
      run(call, functions(call.m.get(cellOf(arg(call, 1), arg(call, 2)), "onUploadProgress")));
      return request(call, cellOf(call.m.text(verb)), arg(call, 0), query(call));
    });
  const plain = ["get", "head", "options", "post", "put", "patch", "delete"].map((verb) => [verb, send(verb)]);
  return Object.fromEntries([
    ...plain,
    ...["post", "put", "patch"].map((verb) => [`${verb}Form`, send(verb)]),
  ]) as Members;
}

function client(defaults: Cell, query: (call: Call) => Cell): Native {
  const send = (call: Call): Value => {
    const fallback = (): Cell => orElse(setting(call, arg(call, 0), "method"), () => call.m.get(defaults, "method"));
    const url = cellOf(arg(call, 0), setting(call, arg(call, 0), "url"));
    // A lone argument that is plain data may be a whole config, as when an interceptor retries.
    const whole =
      call.args.length === 1 ? arg(call, 0).map((value) => (value.kind === "data" ? value : undefined)) : cellOf();
    return request(call, cellOf(whole, orElse(option(call, 1, "method"), fallback)), url);
  };
  const hooks = record({ use: INTERCEPTS }, VALUE);
  const members = {
    ...verbs(query),
    ...named(
      "create extend",
      model((call) => client(cellOf(defaults, arg(call, 0)), query)),
    ),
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
    ...named("on once onAny", INTERCEPTS),
    ...named("off connect disconnect removeAllListeners", VALUE),
  };
  return record(socket);
});

const axios = client(cellOf(ABSENT), (call) => option(call, 1, "query"));
const ky = client(cellOf(ABSENT), (call) => call.m.get(option(call, 1, "json"), "query"));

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
  { packages: "socket.io-client reconnecting-websocket", exports: named("default io connect", SOCKET) },
];
