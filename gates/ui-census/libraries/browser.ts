import { memoize } from "../../../src/groups.ts";
import { elementOf } from "../flow/elements.ts";
import {
  allArgs,
  arg,
  bag,
  chain,
  exactText,
  INERT,
  model,
  named,
  option,
  orElse,
  passive,
  react,
  record,
  run,
  textsOf,
  VALUE,
  writes,
  type Members,
} from "../flow/kit.ts";
import { entriesOf } from "../flow/members.ts";
import { fires, listen, merge } from "../flow/methods.ts";
import { ABSENT, cellOf, DATA, unknown, type Call, type Cell, type Native, type Value } from "../flow/model.ts";
import { FETCH, setting, SOCKET, XHR } from "./http.ts";

const itemsOf = (call: Call): Cell => call.m.get(arg(call, 0), undefined);
const same = model((call) => arg(call, 0));
const collects = model((call) => bag(call, itemsOf(call)));
const keyed = model((call) => bag(call, call.m.get(itemsOf(call), "1")));
const later = model((call) => void run(call, arg(call, 0), call.args.slice(2)));
const computes = passive(model(() => DATA));
const stores = writes("storage");
const storage = record({ ...named("setItem removeItem clear", stores), ...named("getItem key", computes) });
const event = model((call) => record({ type: arg(call, 0), detail: option(call, 1, "detail") }));
const message = model((call) =>
  call.from.open({ kind: "dom", detail: "a message to another window or worker" }, call.site),
);

const listens = model((call) => listen(call, arg(call, 0), arg(call, 1)));

const promise = model(
  (call) => {
    const value = call.m.heap(call.site, "resolved").add(ABSENT);
    run(call, arg(call, 0), [model((resolve) => void value.from(arg(resolve, 0))), computes]);
    return value;
  },
  {
    resolve: same,
    reject: computes,
    all: same,
    ...named("race any", model(itemsOf)),
    allSettled: model((call) => bag(call, cellOf(record({ value: itemsOf(call) })))),
    withResolvers: model(() => record(named("resolve reject", computes))),
  },
);

const beacon = model((call) => {
  const url = arg(call, 0).wake();
  call.from.sinks.push({
    class: "beacon",
    site: call.site,
    endpoints: () => textsOf(url).map((each) => `beacon ${each}`),
  });
});

const arrayFrom = model((call) =>
  bag(call, call.args[1] ? run(call, call.args[1], [cellOf(itemsOf(call), DATA)]) : itemsOf(call)),
);

const GLOBALS: Members = {
  undefined: ABSENT,
  ...named(
    "NaN Infinity innerWidth innerHeight outerWidth outerHeight scrollX scrollY pageXOffset pageYOffset devicePixelRatio screen visualViewport isSecureContext origin",
    DATA,
  ),
  ...named(
    "String Number Boolean BigInt Symbol Date RegExp parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent encodeURI decodeURI escape unescape atob btoa",
    passive(model(() => DATA, {}, computes)),
  ),
  ...named(
    "console Math Intl Error TypeError RangeError DOMException URL URLSearchParams Headers Response FormData Blob File FileReader Image Audio AudioContext OffscreenCanvas Path2D DOMParser XMLSerializer DOMRect DOMMatrix TextEncoder TextDecoder ArrayBuffer DataView Uint8Array Uint8ClampedArray Uint16Array Uint32Array Int32Array Float32Array Float64Array ClipboardItem DataTransfer CSS Node Element HTMLElement Buffer Notification NodeFilter Range FontFace ImageData SyntaxError Int8Array Int16Array speechSynthesis SpeechSynthesisUtterance MediaMetadata EyeDropper showOpenFilePicker showSaveFilePicker showDirectoryPicker MediaStream BigInt64Array CompressionStream DecompressionStream TextDecoderStream AggregateError URIError crypto performance location history process alert confirm prompt print open close focus scroll scrollTo scrollBy getComputedStyle getSelection createImageBitmap clearTimeout clearInterval cancelAnimationFrame cancelIdleCallback removeEventListener",
    VALUE,
  ),
  ...named("matchMedia AbortController EventTarget", computes),
  AbortSignal: record({}, computes),
  ...named("ResizeObserver IntersectionObserver MutationObserver", INERT),
  ...named("setTimeout requestAnimationFrame requestIdleCallback queueMicrotask setImmediate", later),
  setInterval: model((call) => {
    later.call!(call);
    run(react(call, "tick", false), arg(call, 0));
  }),
  ...named("localStorage sessionStorage", storage),
  ...named("indexedDB caches cookieStore", stores),
  ...named("gtag dataLayer plausible umami _paq fbq", writes("telemetry")),
  ...named("electron electronAPI ipcRenderer __TAURI__ __TAURI_INTERNALS__ ReactNativeWebView", writes("bridge")),
  ...named("Event CustomEvent KeyboardEvent MouseEvent PointerEvent StorageEvent", event),
  ...named("Set WeakSet", collects),
  ...named("Map WeakMap", keyed),
  ...named(
    "Worker BroadcastChannel",
    model(() => record({ postMessage: message, terminate: computes })),
  ),
  postMessage: message,
  ...named(
    "top parent opener",
    record(
      { postMessage: message, ...named("location focus close", VALUE) },
      unknown("global", "a member of another window"),
    ),
  ),
  structuredClone: same,
  MediaRecorder: model(
    () => record({ stop: model(fires("stop", "dataavailable")), ...named("start resume requestData", computes) }),
    {},
    computes,
  ),
  fetch: FETCH,
  XMLHttpRequest: XHR,
  WebSocket: SOCKET,
  EventSource: computes,
  Promise: promise,
  Request: model((call) => {
    const self: Native = record({
      clone: model(() => self),
      url: arg(call, 0),
      method: orElse(option(call, 1, "method"), () => setting(call, arg(call, 0), "method")),
    });
    return self;
  }),
  // The text keeps its members, so that a request can see the GraphQL document in its body.
  JSON: record({ parse: computes, stringify: model((call) => record({ query: option(call, 0, "query") })) }),
  Array: model((call) => bag(call, allArgs(call)), {
    ...named("from fromAsync", arrayFrom),
    of: model((call) => bag(call, allArgs(call))),
    isArray: computes,
  }),
  Object: record({
    ...named("freeze seal", same),
    ...named("keys is hasOwn getOwnPropertyNames getOwnPropertySymbols isFrozen getPrototypeOf", computes),
    groupBy: model((call) => (run(call, arg(call, 1), [itemsOf(call)]), bag(call, cellOf(bag(call, itemsOf(call)))))),
    prototype: VALUE,
    assign: model(merge),
    values: collects,
    entries: model((call) => entriesOf(call, itemsOf(call))),
    fromEntries: keyed,
    create: model((call) => bag(call, itemsOf(call))),
  }),
  navigator: record({
    sendBeacon: beacon,
    ...named(
      "clipboard mediaDevices mediaSession share canShare vibrate permissions storage wakeLock setAppBadge clearAppBadge",
      VALUE,
    ),
    ...named("geolocation locks", INERT),
    serviceWorker: chain({ postMessage: message, addEventListener: listens }),
  }),
  document: record({
    createElement: model((call) =>
      arg(call, 0).map((tag) => (exactText(tag) === "form" ? DATA : elementOf(call.m, call.site))),
    ),
    fonts: VALUE,
    startViewTransition: INERT,
  }),
  addEventListener: listens,
  dispatchEvent: DATA,
};

const SELF = new Set(["window", "globalThis", "self", "global"]);

/** The browser's globals, each passed through `declare`. Any other is open. */
export function browserGlobals(declare: (name: string, known: Value) => Value): (name: string) => Value {
  const window: Native = { kind: "native", get: (key) => lookUp(key ?? "a computed name") };
  const lookUp = memoize((name: string): Value => {
    if (SELF.has(name)) return window;
    return declare(name, Object.hasOwn(GLOBALS, name) ? (GLOBALS[name] as Value) : unknown("global", name));
  });
  return lookUp;
}
