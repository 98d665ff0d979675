import { model, named, WRAPS, writes } from "../flow/kit.ts";
import { unknown } from "../flow/model.ts";
import { CODEMIRROR } from "./codemirror.ts";
import { FORMS } from "./forms.ts";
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
  {
    packages:
      "clsx classnames tailwind-merge class-variance-authority dayjs date-fns date-fns-tz moment luxon uuid nanoid qs query-string dompurify marked highlight.js katex copy-to-clipboard file-saver html-to-image fuse.js nprogress dinero.js lucide-react react-icons @heroicons/* @tabler/icons-react @mui/icons-material @phosphor-icons/* react-helmet react-helmet-async i18next react-i18next next-intl react-intl next-themes tiny-invariant fast-deep-equal pluralize slugify prop-types next-i18next @lingui/* next-runtime-env dequal react-fast-compare colorjs.io color chroma-js tinycolor2 polished exifr numeral lodash.isequal validator js-yaml jwt-decode ms canvas-confetti shortid sanitize-html markdown-it prismjs shiki @fortawesome/* @ant-design/icons react-feather use-stick-to-bottom expo-clipboard expo-haptics",
    other: value,
  },
  {
    packages:
      "react-hot-toast react-toastify sonner notistack @radix-ui/* radix-ui @base-ui/* @base-ui-components/* @headlessui/* @floating-ui/* @mui/* @material-ui/* styled-components @emotion/* @chakra-ui/* @mantine/core react-bootstrap reactstrap cmdk vaul framer-motion motion react-select react-markdown recharts mermaid leaflet react-leaflet @dnd-kit/* unified unist-util-* mdast-util-* hast-util-* micromark* remark-* rehype-* @lezer/* antd-* semantic-ui-react primereact @fluentui/* @blueprintjs/* react-aria react-aria-components @react-aria/* @ariakit/* react-modal react-datepicker react-day-picker react-colorful react-color react-textarea-autosize react-contenteditable react-input-mask react-number-format react-resizable-panels react-beautiful-dnd @hello-pangea/dnd react-dnd @atlaskit/* react-window react-virtualized react-virtuoso @tanstack/react-virtual react-intersection-observer react-infinite-scroll-component react-transition-group @react-spring/* embla-carousel* swiper tippy.js @tippyjs/* react-tooltip sweetalert2 chart.js react-chartjs-2 papaparse jszip qrcode react-quill @tiptap/* react-native-actions-sheet react-native-reanimated react-native-gesture-handler react-native-safe-area-context",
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
