import type * as z from "zod";
import type { JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proofs } from "../../src/ratchet/settings.ts";
import { fewerExceptions, reachOf, type ContractOptions } from "./contracts.ts";
import { customOptions, type LintRule } from "./rule.ts";
import { NAMED_RULES, RULES } from "./rules.ts";

/** A rule's options with their defaults filled in. */
export interface RuleOptions extends ContractOptions {
  slack?: number;
}

/** A team's own rule: its module, a hash of that module's source once prepared, and its options. */
export interface CustomSettings extends RuleOptions {
  module: string;
  hash?: string;
}

/** repolint's section of `pawl.json`. `rules` holds only those that are on. */
export interface Config {
  include?: string[];
  exclude?: string[];
  rules: Record<string, RuleOptions>;
  custom?: Record<string, CustomSettings>;
  /** The custom rules that may be run. */
  loaded?: Map<string, LintRule>;
  /** For recalled settings, the commands and outside files that the current config names. No others are touched. */
  trusted?: Set<string>;
}

/** A rule that is on. */
export interface ActiveRule {
  rule: LintRule;
  options: RuleOptions;
}

/** The custom rules that are named but may not be run. */
export function unanswered({ custom = {}, loaded }: Config): string[] {
  return Object.keys(custom).filter((name) => !loaded?.has(name));
}

/** The rules that a config turns on. An unanswered one finds nothing. */
export function activeRules({ rules, custom = {}, loaded }: Config): ActiveRule[] {
  const own = Object.entries(custom).map(([name, { module: _, hash: __, ...given }]): ActiveRule => {
    const rule = loaded?.get(name);
    // An edit of the module shows in its hash, so its version stays.
    return rule
      ? { rule: { ...rule, version: 1 }, options: customOptions(rule, given) }
      : { rule: { name, wants: "", fix: "", create: () => ({ file: () => [] }) }, options: {} };
  });
  // Pawl itself imports the custom rules.
  const entry = [...((rules.orphan?.entry ?? []) as string[]), ...Object.values(custom).map(({ module }) => module)];
  const chosen: Config["rules"] = { ...rules, ...(rules.orphan && { orphan: { ...rules.orphan, entry } }) };
  return [...RULES.flatMap((rule) => (chosen[rule.name] ? [{ rule, options: chosen[rule.name]! }] : [])), ...own];
}

/** What the baseline records of a config. */
export function settingsOf({ loaded: _, trusted: __, ...settings }: Config): JsonObject {
  return settings;
}

/** The config behind recorded settings. A rule that they do not name was off, and a custom one runs only if `current` has the same. */
export function recallConfig(
  settings: JsonObject,
  current: Config | undefined,
  schema: z.ZodType<Config>,
): Config | undefined {
  const off = Object.fromEntries(RULES.map(({ name }) => [name, "off"]));
  const parsed = schema.safeParse({ ...settings, rules: { ...off, ...(settings.rules as JsonObject) } }).data;
  const config = parsed && { ...parsed, trusted: reachOf(current?.rules ?? {}) };
  if (!config?.custom || !current) return config;
  const same = Object.entries(config.custom).filter(
    ([name, { hash }]) => current.loaded?.has(name) && current.custom?.[name]?.hash === hash,
  );
  return { ...config, custom: Object.fromEntries(same), loaded: current.loaded! };
}

/** Which changes of the section are tighter. */
export function configProofs(): Proofs {
  const ofRules = NAMED_RULES.flatMap(({ name, proofs = {} }) =>
    Object.entries(proofs).map(([option, proof]) => [`rules.${name}.${option}`, proof]),
  );
  return {
    include: (from, to) => to === undefined || (from !== undefined && tighterWhen.more(from, to)),
    exclude: tighterWhen.fewer,
    custom: tighterWhen.added,
    "custom.*": tighterWhen.added,
    // The hash says whether the rule changed, wherever it lives.
    "custom.*.module": () => true,
    "custom.*.exclude": tighterWhen.fewer,
    "rules.*": tighterWhen.added,
    "rules.*.exclude": tighterWhen.fewer,
    "rules.*.except": fewerExceptions,
    ...Object.fromEntries(ofRules),
  };
}
