import { model, named, WRAPS, writes } from "../flow/kit.ts";
import { unknown } from "../flow/model.ts";
import { CODEMIRROR } from "./codemirror.ts";
import { FORMS } from "./forms.ts";
import { HTTP } from "./http.ts";
import type { Library } from "./library.ts";
import { QUERIES } from "./queries.ts";
import { debounced, REACT } from "./react.ts";
import { ROUTERS } from "./routers.ts";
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
  {
    packages:
      "clsx classnames tailwind-merge class-variance-authority dayjs date-fns date-fns-tz moment luxon uuid nanoid qs query-string dompurify marked highlight.js katex copy-to-clipboard file-saver html-to-image fuse.js nprogress dinero.js lucide-react react-icons @heroicons/* @tabler/icons-react @mui/icons-material @phosphor-icons/* react-helmet react-helmet-async i18next react-i18next next-intl react-intl next-themes tiny-invariant fast-deep-equal pluralize slugify @hookform/resolvers prop-types",
    other: value,
  },
  {
    packages:
      "zod yup valibot react-hot-toast react-toastify sonner notistack @radix-ui/* radix-ui @base-ui/* @base-ui-components/* @headlessui/* @floating-ui/* @mui/* @material-ui/* styled-components @emotion/* @chakra-ui/* @mantine/core react-bootstrap reactstrap cmdk vaul framer-motion motion react-select react-markdown recharts mermaid leaflet react-leaflet @dnd-kit/* unified unist-util-* mdast-util-* hast-util-* micromark* remark-* rehype-* @lezer/*",
    other: inert,
  },
  { packages: "js-cookie idb idb-keyval localforage @react-native-async-storage/*", other: storage },
  {
    packages:
      "@sentry/* posthog-js mixpanel-browser @amplitude/* @segment/* react-ga react-ga4 @vercel/analytics @datadog/*",
    other: telemetry,
  },
  { packages: "electron @tauri-apps/*", other: writes("bridge") },
];
