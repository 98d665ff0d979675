import * as z from "zod";
import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
import type { Answer } from "../../src/gate.ts";
import type { Json } from "../../src/json.ts";
import { CONTRACTS } from "./contracts.ts";
import { optionsSchema, type RuleInfo } from "./rule.ts";
import { DERIVED_RULES, RULES } from "./rules.ts";

const NAMED = [...RULES, ...CONTRACTS];
const ALL = [...NAMED, ...DERIVED_RULES];

function describe(rule: RuleInfo) {
  const named = NAMED.find((each) => each === rule);
  const properties = (named ? z.toJSONSchema(optionsSchema(named), { io: "input" }).properties : {}) as Record<
    string,
    z.core.JSONSchema.BaseSchema
  >;
  const options = Object.entries(properties).map(([name, schema]) => ({
    name,
    default: (schema.default ?? null) as Json,
    description: schema.description ?? "",
  }));
  return { rule: rule.name, enabled: rule.enabled ?? "opt-in", wants: rule.wants, fix: rule.fix, options };
}

/** `repolint explain`: one rule in full, or a line for each. */
export function explain([name]: string[]): Answer {
  if (name === undefined) {
    const lines = ALL.map(
      (rule) => `${rule.name.padEnd(17)}${(rule.enabled ?? "opt-in").padEnd(9)}${rule.wants.split(/(?<=\.) /)[0]}`,
    );
    return { data: { rules: ALL.map(describe) }, lines };
  }
  const rule = ALL.find((each) => each.name === name);
  if (!rule)
    throw new PawlError(
      "usage",
      `unknown rule "${name}"; ${suggest(
        name,
        ALL.map((each) => each.name),
      )}`,
    );
  const data = describe(rule);
  const options = data.options.map(
    (option) =>
      `  ${option.name}${option.default === null ? "" : ` (default ${JSON.stringify(option.default)})`}: ${option.description}`,
  );
  const off = DERIVED_RULES.includes(rule)
    ? "turned on by another rule's options"
    : "off until it is named in pawl.json";
  const state = rule.enabled === "default" ? "on by default" : off;
  return {
    data,
    lines: [
      `${name} (${state})`,
      "",
      rule.wants,
      "",
      `To fix a finding: ${rule.fix}`,
      "",
      options.length > 0 ? "Options:" : "It has no options.",
      ...options,
    ],
  };
}
