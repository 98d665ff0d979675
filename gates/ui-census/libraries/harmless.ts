/** Packages that send nothing, and call nothing that they are given. */
export const VALUES = `
clsx classnames tailwind-merge class-variance-authority dayjs date-fns date-fns-tz moment luxon uuid nanoid qs
query-string dompurify marked highlight.js katex copy-to-clipboard file-saver html-to-image fuse.js nprogress
dinero.js lucide-react react-icons @heroicons/* @tabler/icons-react @mui/icons-material @phosphor-icons/*
react-helmet react-helmet-async i18next react-i18next next-intl react-intl tiny-invariant fast-deep-equal
pluralize slugify prop-types next-i18next @lingui/* next-runtime-env dequal react-fast-compare colorjs.io color
chroma-js tinycolor2 polished exifr numeral lodash.isequal validator js-yaml jwt-decode ms canvas-confetti shortid
sanitize-html markdown-it prismjs shiki @fortawesome/* @ant-design/icons react-feather use-stick-to-bottom
expo-clipboard expo-haptics decimal.js decimal.js-light big.js bignumber.js currency.js mathjs semver pure-rand
seedrandom @paralleldrive/cuid2 cuid ulid crypto-js js-sha256 md5 js-base64 buffer path path-browserify url url-join
path-to-regexp mime mime-types he html-entities entities escape-html lodash.get pretty-bytes filesize pretty-ms
humanize-duration timeago.js javascript-time-ago moment-timezone @date-fns/* @internationalized/* chrono-node rrule
cronstrue libphonenumber-js ua-parser-js bowser is-hotkey react-device-detect change-case camelcase diff fast-equals
deep-equal shallowequal fast-json-stable-stringify json5 yaml superjson serialize-error lz-string pako match-sorter
fuzzysort minisearch colord culori turndown showdown linkifyjs emoji-regex zxcvbn html2canvas dom-to-image jspdf xlsx
tailwind-variants invariant warning react-is @iconify/* @remixicon/* @primer/octicons-react @hugeicons/* geist
@sindresorhus/slugify @formatjs/* intl-messageformat @tolgee/* @braintree/sanitize-url xss striptags remove-markdown
string-strip-html pretty-format object-hash hash-sum murmurhash blueimp-md5 spark-md5 js-md5 tweetnacl base64-js
short-uuid uniqid randomcolor color-convert color-hash tldts psl normalize-url is-url url-parse email-validator
date-fns-jalali dateformat spacetime cron-parser cron-validator parse-duration bytes numbro accounting d3-time-format
country-flag-icons i18n-iso-countries countries-list emoji-datasource node-emoji twemoji natural-compare leven
fast-levenshtein json-stable-stringify flat fast-sort array-move is-plain-object dot-prop jsonpath-plus ajv ansi-to-html
anser strip-ansi clipboard-copy downloadjs js-file-download modern-screenshot blurhash react-blurhash react-nice-avatar
boring-avatars @dicebear/* jdenticon @mdi/* react-bootstrap-icons iconoir-react phosphor-react lucide-react-native
@expo/vector-icons tailwindcss next-seo react-timeago react-use-clipboard use-clipboard-copy ts-key-enum
scroll-into-view-if-needed smooth-scroll-into-view-if-needed compute-scroll-into-view tabbable sqlstring sql-formatter
timestamp-nano toml fuzzy nativewind tinycon @diplodoc/transform react-time-ago react-content-loader lossless-json
json-schema-faker @faker-js/faker react-innertext escape-string-regexp compare-versions capital-case front-matter
fractional-indexing fractional-indexing-jittered fuzzy-search command-score style-to-object gray-matter react-moment
moment-duration-format i18next-browser-languagedetector i18next-icu @tanstack/react-query-devtools
@tanstack/react-router-devtools @tanstack/router-devtools @github/relative-time-element smoothscroll-polyfill humps camelcase-keys
snakecase-keys ipaddr.js @peculiar/x509 @csstools/* @uiw/codemirror-* generate-password-browser`;

/** Packages that send no write, but may call the functions that they are given. */
export const INERTS = `
react-hot-toast react-toastify sonner notistack @radix-ui/* radix-ui @base-ui/* @base-ui-components/* @headlessui/*
@floating-ui/* @mui/* @material-ui/* styled-components @emotion/* @chakra-ui/* @mantine/core react-bootstrap
reactstrap cmdk vaul framer-motion motion react-select react-markdown recharts mermaid leaflet react-leaflet
@dnd-kit/* unified unist-util-* mdast-util-* hast-util-* micromark* remark-* rehype-* @lezer/* antd-*
semantic-ui-react primereact @fluentui/* @blueprintjs/* react-aria react-aria-components @react-aria/* @ariakit/*
react-modal react-datepicker react-day-picker react-colorful react-color react-textarea-autosize
react-contenteditable react-input-mask react-number-format react-resizable-panels react-beautiful-dnd
@hello-pangea/dnd @atlaskit/* react-window react-virtualized react-virtuoso @tanstack/react-virtual
react-intersection-observer react-infinite-scroll-component react-transition-group @react-spring/* embla-carousel*
swiper tippy.js @tippyjs/* react-tooltip sweetalert2 chart.js react-chartjs-2 papaparse jszip qrcode react-quill
@tiptap/* react-native-actions-sheet react-native-reanimated react-native-gesture-handler
react-native-safe-area-context @ark-ui/* flowbite-react @tremor/* @shopify/polaris @primer/react @carbon/react
grommet evergreen-ui rc-* input-otp react-otp-input downshift react-popper @popperjs/* react-tabs
react-paginate react-slick react-responsive react-use-measure react-draggable react-rnd re-resizable
react-grid-layout react-sortablejs sortablejs react-easy-crop react-image-crop react-cropper react-zoom-pan-pinch
react-medium-image-zoom yet-another-react-lightbox photoswipe react-photoswipe-gallery react-player rrweb-player
video.js hls.js plyr wavesurfer.js howler lottie-web lottie-react gsap animejs @formkit/auto-animate @use-gesture/*
react-swipeable html5-qrcode jsqr qrcode.react react-qr-code react-syntax-highlighter react-pdf pdfjs-dist emoji-mart
@emoji-mart/* emoji-picker-react react-big-calendar react-calendar flatpickr echarts echarts-for-react apexcharts
react-apexcharts @nivo/* @visx/* victory d3-array d3-scale d3-shape d3-format d3-selection d3-geo react-simple-maps
mapbox-gl maplibre-gl react-map-gl three react-spinners react-loading-skeleton react-confetti react-copy-to-clipboard
react-focus-lock focus-trap focus-trap-react body-scroll-lock screenfull browser-image-compression fflate
@umami/react-zen react-toast-notifications react-spring react-popper-tooltip react-multi-select-component remark rehype
strip-markdown hastscript react-animate-height react-collapse react-collapsible react-switch react-toggle react-range
react-slider react-rating react-tagsinput react-autosuggest react-mentions react-phone-number-input react-imask
react-date-range react-datetime react-time-picker react-datetime-picker react-joyride driver.js intro.js
react-contexify react-complex-tree react-arborist react-split react-split-pane allotment react-masonry-css masonic
react-photo-gallery react-photo-album react-lazyload react-lazy-load-image-component react-waypoint react-scroll
react-custom-scrollbars-2 react-perfect-scrollbar simplebar-react overlayscrollbars* react-resize-detector
resize-observer-polyfill use-resize-observer react-virtualized-auto-sizer virtua react-remove-scroll react-portal
react-outside-click-handler react-onclickoutside react-countup @number-flow/react react-top-loading-bar nextjs-toploader
react-json-view react-json-tree react-diff-viewer-continued prism-react-renderer react-highlight-words
react-simple-code-editor html-react-parser markdown-to-jsx react-linkify linkify-react streamdown react-to-print
react-avatar-editor cropperjs compressorjs react-signature-canvas react-webcam react-dnd-html5-backend
react-dnd-touch-backend @mantine/notifications @mantine/dates
@mantine/charts @mantine/spotlight @nextui-org/theme baseui theme-ui goober @stitches/* @vanilla-extract/* react-jss
tss-react lightweight-charts uplot highcharts highcharts-react-official plotly.js react-plotly.js d3-time d3-color
d3-interpolate d3-hierarchy d3-force d3-zoom dagre konva react-konva @shopify/flash-list @rn-primitives/*
@gorhom/bottom-sheet sonner-native react-native-svg react-native-paper p-limit p-queue p-retry p-map async-mutex
react-image-file-resizer typescript-parsec @juggle/resize-observer @react-hook/resize-observer @gravity-ui/uikit @gravity-ui/markdown-editor
@szhsin/react-menu @hookform/error-message @mantine/dropzone @mantine/carousel @mantine/nprogress @mantine/code-highlight
@mantine/tiptap react-ace ace-builds @monaco-editor/react react-monaco-editor @uiw/react-codemirror @uiw/react-md-editor
react-simplemde-editor react-quill-new react-debounce-input react-infinite-scroller react-frame-component
react-querybuilder @react-querybuilder/* @fullcalendar/* react-router-bootstrap react-router-hash-link next13-progressbar
next-nprogress-bar @tanem/react-nprogress react-leaflet-cluster react-youtube react-share next-share interweave
react-remark react-merge-refs react-dom-confetti react-activity-calendar bootstrap react-data-table-component
react-loader-spinner react-responsive-carousel react-multi-carousel react-confirm-alert sweetalert react-daisyui
@material-tailwind/react @coreui/react @patternfly/react-core @cloudscape-design/components react-csv
react-phone-input-2 react-star-ratings react-tiny-popover reactjs-popup react-click-away-listener react-awesome-reveal`;
