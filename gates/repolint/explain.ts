import * as z from "zod";
import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
import type { Answer, SubcommandContext } from "../../src/gate.ts";
import type { Json } from "../../src/json.ts";
import type { Config } from "./config.ts";
import { importRule } from "./custom.ts";
import { optionsSchema, summaryOf, type RuleInfo } from "./rule.ts";
import { DERIVED_RULES, NAMED_RULES } from "./rules.ts";

const STATES = {
  default: "on by default",
  "opt-in": "off until it is named in pawl.json",
  derived: "turned on by another rule's options",
  custom: "this repository's own",
};

type Explanation = ReturnType<typeof explanationOf>;

function explanationOf({ name, wants = "", fix = "" }: RuleInfo, enabled: keyof typeof STATES, schema?: z.ZodObject) {
  const { properties = {} } = schema ? z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) : {};
  const options = Object.entries(properties as Record<string, z.core.JSONSchema.BaseSchema>).map(([option, own]) => ({
    name: option,
    default: (own.default ?? null) as Json,
    description: own.description ?? "",
  }));
  return { rule: name, enabled, wants, fix, options };
}

async function customRules({ configured }: SubcommandContext): Promise<Explanation[]> {
  const { root, config } = await configured();
  const named = Object.entries((config as Config).custom ?? {});
  const rules = await Promise.all(named.map(([name, { module }]) => importRule(name, module, root)));
  return rules.map((rule) => explanationOf(rule, "custom", optionsSchema(rule)));
}

function inFull({ rule, enabled, wants, fix, options }: Explanation): string[] {
  const rows = options.map(
    ({ name, default: usual, description }) =>
      `  ${name}${usual === null ? "" : ` (default ${JSON.stringify(usual)})`}${description && `: ${description}`}`,
  );
  const head = [`${rule} (${STATES[enabled]})`, "", wants, "", `To fix a finding: ${fix}`, ""];
  return [...head, rows.length > 0 ? "Options:" : "It has no options.", ...rows];
}

/** `repolint explain`: one rule in full, or a line for each. A built-in rule is explained even if the config is broken. */
export async function explain([name]: string[], context: SubcommandContext): Promise<Answer> {
  const builtIn = [
    ...NAMED_RULES.map((rule) => explanationOf(rule, rule.enabled ?? "opt-in", optionsSchema(rule))),
    ...DERIVED_RULES.map((rule) => explanationOf(rule, "derived")),
  ];
  const rules = builtIn.some(({ rule }) => rule === name) ? builtIn : [...builtIn, ...(await customRules(context))];
  if (name === undefined) {
    const lines = rules.map((each) => `${each.rule.padEnd(16)} ${each.enabled.padEnd(8)} ${summaryOf(each)}`);
    return { data: { rules }, lines };
  }
  const data = rules.find(({ rule }) => rule === name);
  if (data) return { data, lines: inFull(data) };
  const known = rules.map(({ rule }) => rule);
  throw new PawlError("usage", `unknown rule "${name}"; ${suggest(name, known)}`);
}
