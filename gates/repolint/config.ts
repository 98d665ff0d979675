import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import type { JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proofs } from "../../src/ratchet/settings.ts";
import { optionsSchema, type LintRule } from "./rule.ts";
import { RULES } from "./rules.ts";

/** A rule's options with their defaults filled in. */
export interface RuleOptions extends JsonObject {
  exclude?: string[];
  slack?: number;
}

/** repolint's section of `pawl.json`. It is also its settings, so `rules` holds only those that are on. */
export interface Config extends JsonObject {
  include?: string[];
  exclude?: string[];
  rules: Record<string, RuleOptions>;
}

/** A rule that is on. */
export interface ActiveRule {
  rule: LintRule;
  options: RuleOptions;
}

function ruleSchema(rule: LintRule): z.ZodType {
  const choice = z.union([z.literal("off"), optionsSchema(rule)], {
    error: 'expected "on", "off" or an object of options',
  });
  const fallback = rule.enabled === "default" ? "on" : "off";
  return z.preprocess((value) => (value === "on" ? {} : value), choice).prefault(fallback);
}

/** The schema of the section. */
export function configSchema(): z.ZodType<Config> {
  return z.strictObject({
    include: globList().min(1).optional(),
    exclude: globList().optional(),
    rules: z
      .strictObject(Object.fromEntries(RULES.map((rule) => [rule.name, ruleSchema(rule)])))
      .prefault({})
      .transform((rules) => Object.fromEntries(Object.entries(rules).filter(([, options]) => options !== "off"))),
  }) as z.ZodType<Config>;
}

/** The rules that a config turns on. */
export function activeRules({ rules }: Config): ActiveRule[] {
  return RULES.flatMap((rule) => (rules[rule.name] ? [{ rule, options: rules[rule.name]! }] : []));
}

/** The config behind recorded settings, where a rule that is not named was off. */
export function recallConfig(settings: JsonObject, schema: z.ZodType<Config>): Config | undefined {
  const off = Object.fromEntries(RULES.map(({ name }) => [name, "off"]));
  return schema.safeParse({ ...settings, rules: { ...off, ...(settings.rules as JsonObject) } }).data;
}

/** Which changes of the section are tighter. */
export function configProofs(): Proofs {
  const ofRules = RULES.flatMap(({ name, proofs = {} }) =>
    Object.entries(proofs).map(([option, proof]) => [`rules.${name}.${option}`, proof]),
  );
  return {
    include: (from, to) => to === undefined || (from !== undefined && tighterWhen.more(from, to)),
    exclude: tighterWhen.fewer,
    "rules.*": tighterWhen.added,
    "rules.*.exclude": tighterWhen.fewer,
    ...Object.fromEntries(ofRules),
  };
}
