import * as z from "zod";
import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
import type { Answer } from "../../src/gate.ts";
import type { Json } from "../../src/json.ts";
import { optionsSchema, type LintRule } from "./rule.ts";
import { RULES } from "./rules.ts";

function describe(rule: LintRule) {
  const properties = z.toJSONSchema(optionsSchema(rule), { io: "input" }).properties as Record<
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
    const lines = RULES.map(
      (rule) => `${rule.name.padEnd(16)}${(rule.enabled ?? "opt-in").padEnd(9)}${rule.wants.split(/(?<=\.) /)[0]}`,
    );
    return { data: { rules: RULES.map(describe) }, lines };
  }
  const rule = RULES.find((each) => each.name === name);
  if (!rule)
    throw new PawlError(
      "usage",
      `unknown rule "${name}"; ${suggest(
        name,
        RULES.map((each) => each.name),
      )}`,
    );
  const data = describe(rule);
  const options = data.options.map(
    (option) =>
      `  ${option.name}${option.default === null ? "" : ` (default ${JSON.stringify(option.default)})`}: ${option.description}`,
  );
  const state = rule.enabled === "default" ? "on by default" : "off until it is named in pawl.json";
  return {
    data,
    lines: [`${name} (${state})`, "", rule.wants, "", `To fix a finding: ${rule.fix}`, "", "Options:", ...options],
  };
}
