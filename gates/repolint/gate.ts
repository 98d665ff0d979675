import * as z from "zod";
import type { Gate } from "../../src/gate.ts";
import type { Rule } from "../../src/ratchet/model.ts";
import { isSource } from "../../src/source/dialect.ts";
import { activeRules, configProofs, recallConfig, settingsOf, type Config } from "./config.ts";
import { activeContracts, hasExceptions } from "./contracts.ts";
import { listInputs } from "./inputs.ts";
import { measure } from "./measure.ts";
import type { LintRule, RuleInfo } from "./rule.ts";
import { staleException } from "./rules/stale-exception.ts";
import { configSchema } from "./schema.ts";

const FIRST_SECTION = `{
  "rules": {
    "file-size": { "limit": 800, "slack": 20 },
    "function-size": { "limit": 120, "slack": 5 },
    "complexity": { "limit": 30 }
  }
}`;

function ratchetRule(
  rule: RuleInfo & Pick<LintRule, "measures" | "crossFile">,
  slack: number,
  value: z.ZodNumber,
): Rule<number> {
  return {
    name: rule.name,
    kind: rule.kind ?? "debt",
    version: rule.version ?? 1,
    value,
    compare: (before, after) => after - before,
    tolerates: (before, after) => after - before <= slack,
    severity: (now, limit) => (typeof limit === "number" ? now / limit : 0),
    ...(rule.measures === "size" && { excess: (now, limit) => Math.max(0, now - Number(limit)) }),
    crossFile: rule.crossFile,
    edge: rule.measures === "edge",
  };
}

function rulesOf(config: Config, value: z.ZodNumber): Rule<number>[] {
  const contracts = activeContracts(config.rules);
  const derived = hasExceptions(config.rules) ? [staleException] : [];
  return [
    ...activeRules(config).map(({ rule, options }) => ratchetRule(rule, options.slack ?? 0, value)),
    ...[...contracts.map(({ rule }) => rule), ...derived].map((rule) =>
      ratchetRule({ ...rule, crossFile: true }, 0, value),
    ),
  ];
}

/** The gate on a repository's source. */
export function repolint(): Gate<Config> {
  const schema = configSchema();
  const value = z.number();
  return {
    name: "repolint",
    reads: "source",
    schema,
    rules: (config) => rulesOf(config, value),
    prepare: async (config, context) =>
      config.custom ? (await import("./custom.ts")).prepareCustom(config, context) : config,
    settings: settingsOf,
    proofs: configProofs(),
    recall: (settings, current) => recallConfig(settings, current, schema),
    measure,
    sabotages: async (...given) => (await import("./sabotage.ts")).sabotages(...given),
    offer: { section: {}, needs: "JavaScript, TypeScript or Go" },
    async detect(context) {
      const { modules } = listInputs(await context.snapshot());
      return modules.some((path) => isSource(path)) ? FIRST_SECTION : undefined;
    },
    subcommands: [
      {
        usage: "explain [rule]",
        summary: "say what a rule wants and how to fix a finding",
        run: async (...given) => (await import("./explain.ts")).explain(...given),
      },
    ],
  };
}
