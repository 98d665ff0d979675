import * as z from "zod";
import { globList } from "../../src/config/globs.ts";
import { once } from "../../src/groups.ts";
import { isObject } from "../../src/json.ts";
import { joinPath } from "../../src/source/resolve/paths.ts";
import type { Config } from "./config.ts";
import type { ContractRule } from "./contract.ts";
import { optionsSchema, summaryOf, type LintRule } from "./rule.ts";
import { DERIVED_RULES, NAMED_RULES } from "./rules.ts";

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
