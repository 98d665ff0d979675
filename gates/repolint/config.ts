import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import type { JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proofs } from "../../src/ratchet/settings.ts";
import { joinPath } from "../../src/source/resolve/paths.ts";
import type { ContractRule } from "./contract.ts";
import { CONTRACTS, fewerExceptions, reachOf, type ContractOptions } from "./contracts.ts";
import { customOptions, optionsSchema, type LintRule } from "./rule.ts";
import { DERIVED_RULES, RULES } from "./rules.ts";

const NAMED = [...RULES, ...CONTRACTS];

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

function ruleSchema(rule: LintRule | ContractRule): z.ZodType {
  const options = "shape" in rule ? z.lazy(() => optionsSchema(rule)) : optionsSchema(rule);
  const choice = z.union([z.enum(["on", "off"]), options], {
    error: 'expected "on", "off" or an object of options',
  });
  const fallback = rule.enabled === "default" ? "on" : "off";
  return z.preprocess((value) => (value === "on" ? {} : value), choice).prefault(fallback);
}

function customSchema(): z.ZodType {
  const module = z.string().transform((path) => joinPath("", path));
  const error = "expected the path of a module, or an object with `module` and options";
  return z.union([module.transform((path) => ({ module: path })), z.looseObject({ module })], { error });
}

function checkCustomNames(custom: object, context: z.RefinementCtx): void {
  const taken = [...[...NAMED, ...DERIVED_RULES].map(({ name }) => name), "settings"];
  for (const name of Object.keys(custom)) {
    const message = taken.includes(name)
      ? "that name is a built-in rule's"
      : "a rule's name has letters, digits, - and / only";
    if (taken.includes(name) || !/^[a-z][a-z\d/-]*$/i.test(name))
      context.addIssue({ code: "custom", path: [name], message });
  }
}

/** The schema of the section. */
export function configSchema(): z.ZodType<Config> {
  return z.strictObject({
    include: globList().min(1).optional(),
    exclude: globList().optional(),
    custom: z.record(z.string(), customSchema()).superRefine(checkCustomNames).optional(),
    rules: z
      .strictObject(Object.fromEntries(NAMED.map((rule) => [rule.name, ruleSchema(rule)])))
      .prefault({})
      .transform((rules) => Object.fromEntries(Object.entries(rules).filter(([, options]) => options !== "off"))),
  }) as z.ZodType<Config>;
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
  const ofRules = NAMED.flatMap(({ name, proofs = {} }) =>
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
