import { model, named, WRAPS, writes } from "../flow/kit.ts";
import { unknown } from "../flow/model.ts";
import { CODEMIRROR } from "./codemirror.ts";
import { FORMS } from "./forms.ts";
import { INERTS, VALUES } from "./harmless.ts";
import { HTTP } from "./http.ts";
import type { Library } from "./library.ts";
import { QUERIES } from "./queries.ts";
import { debounced, REACT } from "./react.ts";
import { ROUTERS } from "./routers.ts";
import { REDUX } from "./redux.ts";
import { RTK_QUERY } from "./rtk-query.ts";
import { SAGAS } from "./sagas.ts";
import { SCHEMAS } from "./schemas.ts";
import { SERVICES } from "./services.ts";
import { WIDGETS } from "./widgets.ts";
import { XSTATE } from "./xstate.ts";
import { RPC } from "./rpc.ts";
import { STORES } from "./stores.ts";
import { VOCABULARY } from "./vocabulary.ts";

const { value, inert, pure, storage, telemetry } = VOCABULARY;
const delays = model(debounced);

/** Every modelled package. The first that matches is used. */
export const LIBRARIES: Library[] = [
  ...REACT,
  ...HTTP,
  ...QUERIES,
  ...RPC,
  ...STORES,
  RTK_QUERY,
  ...REDUX,
  ...SAGAS,
  XSTATE,
  ...SCHEMAS,
  ...SERVICES,
  ...WIDGETS,
  ...FORMS,
  ...ROUTERS,
  CODEMIRROR,
  {
    packages:
      "lodash/debounce lodash/throttle lodash-es/debounce lodash-es/throttle lodash.debounce lodash.throttle debounce",
    exports: named("default debounce", delays),
  },
  {
    packages: "lodash lodash-es lodash.* underscore ramda remeda es-toolkit immer deepmerge",
    exports: {
      ...named("debounce throttle", delays),
      ...named("invoke invokeMap result method", unknown("dynamic-call", "a method that is called by its name")),
      ...named("memoize once", WRAPS),
      ...named("isEqual isEmpty isFunction isNil noop", value),
    },
    other: pure,
  },
  { packages: VALUES, other: value },
  { packages: INERTS, other: inert },
  { packages: "js-cookie idb idb-keyval localforage @react-native-async-storage/*", other: storage },
  {
    packages:
      "@sentry/* posthog-js mixpanel-browser @amplitude/* @segment/* react-ga react-ga4 @vercel/analytics @datadog/*",
    other: telemetry,
  },
  { packages: "electron @tauri-apps/*", other: writes("bridge") },
];
