import { memoize } from "../../src/groups.ts";
import type { Resolver } from "../../src/source/resolve/resolver.ts";
import type { Config } from "./config.ts";
import { VALUE } from "./flow/kit.ts";
import type { World } from "./flow/machine.ts";
import { cellOf, unknown, type Cell, type Native, type Value } from "./flow/model.ts";
import { nameOf, type Module } from "./flow/syntax.ts";
import { browserGlobals } from "./libraries/browser.ts";
import type { Library } from "./libraries/library.ts";
import { LIBRARIES } from "./libraries/packages.ts";
import { VOCABULARY } from "./libraries/vocabulary.ts";

const ASSET = /\.(?:css|s[ac]ss|less|json|svg|png|jpe?g|gif|webp|avif|woff2?|mp[34]|md|txt|graphql|gql)(?:\?|$)/;

function covers(pattern: string, specifier: string): boolean {
  if (pattern.endsWith("*")) return specifier.startsWith(pattern.slice(0, -1));
  return specifier.startsWith(pattern) && /^(?:\/|\.js$|$)/.test(specifier.slice(pattern.length));
}

const patternsOf = memoize(({ packages }: Library) => packages.trim().split(/\s+/));

function modelled(specifier: string, missing: Value): Value {
  const library = LIBRARIES.find((each) => patternsOf(each).some((pattern) => covers(pattern, specifier)));
  if (!library) return missing;
  const { exports = {}, other } = library;
  if (other && !library.exports) return other;
  const self: Native = {
    ...(other?.kind === "native" && other),
    kind: "native",
    get(key = "*") {
      if (Object.hasOwn(exports, key)) return exports[key]!;
      return key === "default" ? self : (other ?? unknown("package", `${specifier}#${key}`));
    },
  };
  return self;
}

/** The config's behaviours, laid over the built-in models. It notes the keys that were met. */
class Declarations {
  readonly used = new Set<string>();
  readonly #behaviours: Config["behaviours"];

  constructor(behaviours: Config["behaviours"]) {
    this.#behaviours = behaviours;
  }

  exact(path: string): Value | undefined {
    if (!Object.hasOwn(this.#behaviours, path)) return undefined;
    this.used.add(path);
    return VOCABULARY[this.#behaviours[path]!];
  }

  /** A value with the declarations below its path applied. A call does not lengthen the path. */
  over(path: string, separator: string, known: Cell | Value): Cell | Value {
    const base = this.exact(path) ?? known;
    if (!Object.keys(this.#behaviours).some((key) => key.startsWith(path + separator))) return base;
    const self: Native = {
      kind: "native",
      get: (key, m) => this.over(`${path}${separator}${key ?? "*"}`, ".", m.get(cellOf(base), key)),
      call: (call) => void call.result.add(self),
    };
    return self;
  }
}

/** What lies outside the app: packages, the browser and the config's declarations. */
export function worldOf(
  modules: Map<string, Module>,
  resolver: Resolver,
  config: Config,
): World & { used: Set<string> } {
  const declarations = new Declarations(config.behaviours);
  const declaresFunctions = Object.keys(config.behaviours).some((key) => modules.has(key.split("#")[0]!));
  const outside = memoize((specifier: string): Value => {
    const isPackage = /^(?:@\w|[a-z])/.test(specifier);
    const missing = isPackage
      ? unknown("package", specifier)
      : unknown("import", `${specifier} is not among the files read`);
    return declarations.over(
      specifier,
      "#",
      ASSET.test(specifier) && !specifier.endsWith(".js") ? VALUE : modelled(specifier, missing),
    ) as Value;
  });
  const browser = browserGlobals((name, known) => declarations.over(`window.${name}`, ".", known) as Value);
  return {
    used: declarations.used,
    global: browser,
    load(specifier, importer) {
      const { file } = resolver.resolve(specifier, importer.path);
      return (file === undefined ? undefined : modules.get(file)) ?? outside(specifier);
    },
    declared: (body) =>
      declaresFunctions ? declarations.exact(`${body.module.path}#${nameOf(body.node)}`) : undefined,
  };
}
