/** Packages that send nothing, and call nothing that they are given. */
export const VALUES = `
clsx classnames tailwind-merge class-variance-authority dayjs date-fns date-fns-tz moment luxon uuid nanoid qs
query-string dompurify marked highlight.js katex copy-to-clipboard file-saver html-to-image fuse.js nprogress
dinero.js lucide-react react-icons @heroicons/* @tabler/icons-react @mui/icons-material @phosphor-icons/*
react-helmet react-helmet-async i18next react-i18next next-intl react-intl next-themes tiny-invariant fast-deep-equal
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
tailwind-variants invariant warning react-is @iconify/* @remixicon/* @primer/octicons-react @hugeicons/* geist`;

/** Packages that send no write, but may call the functions that they are given. */
export const INERTS = `
react-hot-toast react-toastify sonner notistack @radix-ui/* radix-ui @base-ui/* @base-ui-components/* @headlessui/*
@floating-ui/* @mui/* @material-ui/* styled-components @emotion/* @chakra-ui/* @mantine/core react-bootstrap
reactstrap cmdk vaul framer-motion motion react-select react-markdown recharts mermaid leaflet react-leaflet
@dnd-kit/* unified unist-util-* mdast-util-* hast-util-* micromark* remark-* rehype-* @lezer/* antd-*
semantic-ui-react primereact @fluentui/* @blueprintjs/* react-aria react-aria-components @react-aria/* @ariakit/*
react-modal react-datepicker react-day-picker react-colorful react-color react-textarea-autosize
react-contenteditable react-input-mask react-number-format react-resizable-panels react-beautiful-dnd
@hello-pangea/dnd react-dnd @atlaskit/* react-window react-virtualized react-virtuoso @tanstack/react-virtual
react-intersection-observer react-infinite-scroll-component react-transition-group @react-spring/* embla-carousel*
swiper tippy.js @tippyjs/* react-tooltip sweetalert2 chart.js react-chartjs-2 papaparse jszip qrcode react-quill
@tiptap/* react-native-actions-sheet react-native-reanimated react-native-gesture-handler
react-native-safe-area-context @ark-ui/* flowbite-react @tremor/* @shopify/polaris @primer/react @carbon/react
grommet rsuite evergreen-ui rc-* input-otp react-otp-input downshift react-popper @popperjs/* react-tabs
react-paginate react-slick react-responsive react-use-measure react-draggable react-rnd re-resizable
react-grid-layout react-sortablejs sortablejs react-easy-crop react-image-crop react-cropper react-zoom-pan-pinch
react-medium-image-zoom yet-another-react-lightbox photoswipe react-photoswipe-gallery react-player rrweb-player
video.js hls.js plyr wavesurfer.js howler lottie-web lottie-react gsap animejs @formkit/auto-animate @use-gesture/*
react-swipeable html5-qrcode jsqr qrcode.react react-qr-code react-syntax-highlighter react-pdf pdfjs-dist emoji-mart
@emoji-mart/* emoji-picker-react react-big-calendar react-calendar flatpickr echarts echarts-for-react apexcharts
react-apexcharts @nivo/* @visx/* victory d3-array d3-scale d3-shape d3-format d3-selection d3-geo react-simple-maps
mapbox-gl maplibre-gl react-map-gl three react-spinners react-loading-skeleton react-confetti react-copy-to-clipboard
react-focus-lock focus-trap focus-trap-react body-scroll-lock screenfull browser-image-compression fflate
@umami/react-zen`;
