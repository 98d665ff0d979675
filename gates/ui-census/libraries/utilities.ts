import { arg, model, named, PURE, run, VALUE, WRAPS, type Members } from "../flow/kit.ts";
import { ABSENT, cellOf, unknown } from "../flow/model.ts";
import type { Library } from "./library.ts";
import { DEBOUNCE } from "./react.ts";

const KNOWN: Members = {
  ...named("debounce throttle", DEBOUNCE),
  ...named("invoke invokeMap result method", unknown("dynamic-call", "a method that is called by its name")),
  ...named("memoize once clone cloneDeep compact uniq", WRAPS),
  ...named(
    "pick omit",
    model((call) => cellOf(arg(call, 0), ABSENT)),
  ),
  ...named(
    "isEqual isEmpty isFunction isNil isString isNumber isObject isArray isUndefined noop has keys size includes range clamp round uniqueId capitalize camelCase kebabCase snakeCase startCase upperFirst truncate escapeRegExp",
    VALUE,
  ),
};

const DELAY_FIRST = named(
  "debounce throttle",
  model((call) => run(call, cellOf(DEBOUNCE), [arg(call, 1)])),
);

/** lodash and its like, whose functions may also be imported one by one. */
export const UTILITIES: Library[] = [
  ...Object.entries(KNOWN).map(([name, known]) => ({
    packages: `lodash/${name} lodash-es/${name} lodash.${name.toLowerCase()}`,
    exports: { default: known },
  })),
  {
    packages: "debounce throttleit p-debounce just-debounce-it debounce-promise",
    exports: named("default debounce", DEBOUNCE),
  },
  { packages: "throttle-debounce", exports: DELAY_FIRST },
  { packages: "radash", exports: { ...KNOWN, ...DELAY_FIRST }, other: PURE },
  {
    packages: "lodash lodash-es lodash.* underscore ramda remeda es-toolkit immer deepmerge",
    exports: KNOWN,
    other: PURE,
  },
];
