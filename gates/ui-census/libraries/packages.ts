import { writes } from "../flow/kit.ts";
import { CLIENTS } from "./clients.ts";
import { CODEMIRROR } from "./codemirror.ts";
import { FORMS } from "./forms.ts";
import { INERTS, VALUES } from "./harmless.ts";
import { HTTP } from "./http.ts";
import type { Library } from "./library.ts";
import { MODALS } from "./modals.ts";
import { QUERIES } from "./queries.ts";
import { REACT } from "./react.ts";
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
import { UPLOADS } from "./uploads.ts";
import { UTILITIES } from "./utilities.ts";
import { VOCABULARY } from "./vocabulary.ts";

const { value, inert, storage, telemetry } = VOCABULARY;

/** Every modelled package. The first that matches is used. */
export const LIBRARIES: Library[] = [
  ...REACT,
  ...HTTP,
  ...QUERIES,
  ...RPC,
  ...CLIENTS,
  ...STORES,
  RTK_QUERY,
  ...REDUX,
  ...SAGAS,
  XSTATE,
  ...SCHEMAS,
  ...SERVICES,
  ...UPLOADS,
  ...WIDGETS,
  ...MODALS,
  ...FORMS,
  ...ROUTERS,
  CODEMIRROR,
  ...UTILITIES,
  { packages: VALUES, other: value },
  { packages: INERTS, other: inert },
  {
    packages:
      "js-cookie cookies-next nookies universal-cookie tiny-cookie secure-ls store2 idb idb-keyval localforage @react-native-async-storage/*",
    other: storage,
  },
  {
    packages:
      "@sentry/* posthog-js mixpanel-browser @amplitude/* @segment/* react-ga react-ga4 @vercel/analytics @datadog/* next-axiom @vercel/speed-insights @next/third-parties next-plausible logrocket @bugsnag/* react-gtm-module @hotjar/browser @microsoft/clarity @microsoft/applicationinsights-* @datapunt/matomo-tracker-react @posthog/react firebase/analytics web-vitals",
    other: telemetry,
  },
  { packages: "electron @tauri-apps/*", other: writes("bridge") },
];
