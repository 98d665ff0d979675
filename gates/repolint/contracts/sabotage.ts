import { matchGlobs } from "../../../src/config/globs.ts";
import type { GateContext, Sabotage } from "../../../src/gate.ts";
import type { Config } from "../config.ts";
import { activeContracts } from "../contracts.ts";
import { staleException } from "../rules/stale-exception.ts";
import { withBench } from "./run.ts";
import { Sources } from "./sources.ts";

/** Each contract rule's faults. `hosts` are the judged source files. */
export function contractSabotages(config: Config, context: GateContext, hosts: string[]): Promise<Sabotage<Config>[]> {
  return withBench(config, context, async (bench) => {
    const found: Sabotage<Config>[] = [];
    for (const { rule, options } of activeContracts(config.rules)) {
      const excluded = matchGlobs(options.exclude ?? []);
      const usable = hosts.filter((path) => !excluded(path));
      const faults = await (await rule.load()).faults(options, new Sources(bench), usable);
      found.push(...faults.map((fault) => ({ ...fault, rule: rule.name })));
    }
    for (const [name, options] of Object.entries(config.rules).filter(([, { except }]) => except)) {
      const except = [...options.except!, { match: "planted-exception", reason: "planted" }];
      const planted = { ...config, rules: { ...config.rules, [name]: { ...options, except } } };
      found.push({ rule: staleException.name, fault: `an idle exception of ${name}`, files: {}, config: planted });
    }
    return found;
  });
}
