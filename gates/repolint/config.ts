import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import { once } from "../../src/groups.ts";
import { isObject, type JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proofs } from "../../src/ratchet/settings.ts";
import { joinPath } from "../../src/source/resolve/paths.ts";
import type { ContractRule } from "./contract.ts";
import { fewerExceptions, reachOf, type ContractOptions } from "./contracts.ts";
import { customOptions, optionsSchema, summaryOf, type LintRule } from "./rule.ts";
import { DERIVED_RULES, NAMED_RULES, RULES } from "./rules.ts";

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

const switchSchema = once(() => z.enum(["on", "off"]));

/** The options of a rule that is off are never built. */
function ruleSchema(rule: LintRule | ContractRule): z.ZodType {
  const error = 'expected "on", "off" or an object of options';
  const isOn = rule.enabled === "default";
  return z
    .union([switchSchema(), z.lazy(() => optionsSchema(rule))], { error })
    .prefault(isOn ? {} : "off")
    .register(z.globalRegistry, { description: summaryOf(rule), default: isOn ? "on" : "off" });
}

function rulesSchema(): z.ZodType {
  const mapped = (rules: object, change: (value: unknown) => unknown[]): object =>
    Object.fromEntries(Object.entries(rules).flatMap(([name, value]) => change(value).map((each) => [name, each])));
  return z
    .preprocess(
      (given) => (isObject(given) ? mapped(given, (value) => [value === "on" ? {} : value]) : given),
      z.strictObject(Object.fromEntries(NAMED_RULES.map((rule) => [rule.name, ruleSchema(rule)]))),
    )
    .prefault({})
    .transform((rules) => mapped(rules, (options) => (options === "off" ? [] : [options])));
}

function customSchema(): z.ZodType {
  const module = z
    .string()
    .transform((path) => joinPath("", path))
    .describe("The path of the rule's module. The other keys are its options.");
  const error = "expected the path of a module, or an object with `module` and options";
  return z.union([module.transform((path) => ({ module: path })), z.looseObject({ module })], { error });
}

function checkCustomNames(custom: object, context: z.RefinementCtx): void {
  const taken = [...[...NAMED_RULES, ...DERIVED_RULES].map(({ name }) => name), "settings"];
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
    include: globList().min(1).optional().describe("The source files to judge. By default all."),
    exclude: globList().optional().describe("Files that no rule judges. They still count as callers."),
    custom: z
      .record(z.string(), z.lazy(customSchema))
      .superRefine(checkCustomNames)
      .optional()
      .describe("The repository's own rules by name, each a module's path or an object."),
    rules: rulesSchema().describe('Each rule is "on", "off" or an object of options.'),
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
