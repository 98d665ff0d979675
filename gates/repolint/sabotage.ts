import { matchGlobs } from "../../src/config/globs.ts";
import type { GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { dialectOf, isSource } from "../../src/source/dialect.ts";
import { GoModules } from "../../src/source/resolve/go-modules.ts";
import { isTest } from "../../src/source/roles.ts";
import { activeRules, type ActiveRule, type Config } from "./config.ts";
import { needsContracts } from "./contracts.ts";
import { listInputs } from "./inputs.ts";
import { neighbourOf, withCode } from "./planting.ts";

// A rule may rightly pass over one place, as `orphan` does an entry point, so it is tried in several.
const MOST_SITES = 6;

/** The files in an order that visits far-apart places first, with tests last. */
function spread(files: string[]): string[] {
  const sorted = files.filter((path) => isSource(path) && dialectOf(path) !== "dts").toSorted();
  const stride = Math.ceil(sorted.length / MOST_SITES);
  const place = (at: number): number => (isTest(sorted[at]!) ? stride : 0) + ((at + (stride >> 1)) % stride);
  return [...sorted.keys()].toSorted((a, b) => place(a) - place(b)).map((at) => sorted[at]!);
}

function sabotagesOf(
  { rule, options }: ActiveRule,
  files: string[],
  snapshot: Snapshot,
  go: GoModules,
): Sabotage<Config>[] {
  const check = rule.create(options);
  const excluded = matchGlobs(options.exclude ?? []);
  const found: Sabotage<Config>[] = [];
  for (const host of files) {
    if (found.length >= MOST_SITES * 2) break;
    // A new file has no slack to hide in. An existing one is surely among those that the config includes.
    for (const path of [neighbourOf(host), host].filter((each) => !excluded(each))) {
      const planted = check.sabotage?.({ path, files, go });
      if (!planted) continue;
      const text = withCode(path, host, readText(snapshot, host) ?? "", planted.append);
      found.push({ rule: rule.name, fault: `${planted.fault} in ${path}`, files: { ...planted.files, [path]: text } });
    }
  }
  return found;
}

/** Each rule's fault, planted in a few places where the config applies. */
export async function sabotages(
  config: Config,
  { files }: Measurement,
  context: GateContext,
): Promise<Sabotage<Config>[]> {
  const snapshot = await context.snapshot();
  const hosts = spread(files);
  const go = new GoModules(snapshot, [], listInputs(snapshot).manifests);
  const own = activeRules(config).flatMap((active) => sabotagesOf(active, hosts, snapshot, go));
  if (!needsContracts(config.rules)) return own;
  return [...own, ...(await (await import("./contracts/sabotage.ts")).contractSabotages(config, context, hosts))];
}
