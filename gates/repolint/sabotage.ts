import { matchGlobs } from "../../src/config/globs.ts";
import type { GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { dialectOf } from "../../src/source/dialect.ts";
import { folderOf } from "../../src/source/resolve/paths.ts";
import { isTest } from "../../src/source/roles.ts";
import { activeRules, type ActiveRule, type Config } from "./config.ts";

// A rule may rightly pass over one place, as `orphan` does an entry point, so it is tried in several.
const MOST_SITES = 6;

/** The files in an order that visits far-apart places first, with tests last. */
function spread(files: string[]): string[] {
  const sorted = files.filter((path) => dialectOf(path) !== "dts").toSorted();
  const stride = Math.ceil(sorted.length / MOST_SITES);
  const place = (at: number): number => (isTest(sorted[at]!) ? stride : 0) + ((at + (stride >> 1)) % stride);
  return [...sorted.keys()].toSorted((a, b) => place(a) - place(b)).map((at) => sorted[at]!);
}

function sabotagesOf({ rule, options }: ActiveRule, files: string[], snapshot: Snapshot): Sabotage<Config>[] {
  const check = rule.create(options);
  const excluded = matchGlobs(options.exclude ?? []);
  const found: Sabotage<Config>[] = [];
  for (const host of files) {
    if (found.length >= MOST_SITES * 2) break;
    const folder = folderOf(host) && `${folderOf(host)}/`;
    const neighbour = `${folder}planted-${host.slice(folder.length)}`;
    // A new file has no slack to hide in. An existing one is surely among those that the config includes.
    for (const path of [neighbour, host].filter((each) => !excluded(each))) {
      const planted = check.sabotage?.({ path, files });
      if (!planted) continue;
      const text = (path === host ? `${readText(snapshot, host)}\n` : "") + planted.append;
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
  return activeRules(config).flatMap((active) => sabotagesOf(active, hosts, snapshot));
}
