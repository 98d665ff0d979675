import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { matchGlobs } from "../../../src/config/globs.ts";
import { isAbsent } from "../../../src/errors.ts";
import type { Contract, ContractHit } from "../contract.ts";
import type { StaleOptions } from "../rules/stale-build.ts";
import type { Sources } from "./sources.ts";

type Build = StaleOptions["builds"][number];

/** When a file was written, or the newest file of a folder, since a build may leave unchanged files alone. */
function writtenAt(path: string): number {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return stats.mtimeMs;
    const entries = readdirSync(path, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
    return entries.reduce((newest, { name }) => Math.max(newest, writtenAt(join(path, name))), -Infinity);
  } catch (error) {
    if (isAbsent(error)) return -Infinity;
    throw error;
  }
}

function inputsOf({ output, sources: globs }: Build, sources: Sources): string[] {
  const isOutput = matchGlobs([output]);
  return sources.matching(globs, "stale-build", (path) => !isOutput(path));
}

async function hitsOf(build: Build, sources: Sources): Promise<ContractHit[]> {
  const { output, message: remedy = "build it again" } = build;
  const built = writtenAt(join(sources.root, output));
  const inputs = inputsOf(build, sources);
  if (built === -Infinity)
    return [{ file: "pawl.json", line: 1, subject: output, message: `${output} is missing; ${remedy}` }];
  const newer: string[] = [];
  for (const path of inputs)
    if ((await sources.isPlanted(path)) || writtenAt(join(sources.root, path)) > built) newer.push(path);
  const others = newer.length > 1 ? ` and ${newer.length - 1} more` : "";
  return newer.slice(0, 1).map((file) => ({
    file,
    line: 1,
    subject: output,
    message: `${output} is older than ${file}${others}; ${remedy}`,
  }));
}

export const staleBuild: Contract<StaleOptions> = {
  async check({ builds }, sources) {
    const reachable = builds.filter(({ output }) => sources.mayReach(output));
    const hits = (await Promise.all(reachable.map((build) => hitsOf(build, sources)))).flat();
    const skipped = builds.filter((build) => !reachable.includes(build)).map(({ output }) => output);
    return { hits, skipped, examined: { builds: reachable.length } };
  },
  faults: async ({ builds }, sources) =>
    builds.map((build) => {
      const path = inputsOf(build, sources)[0]!;
      return { fault: `an edit of ${path} with no build`, files: { [path]: `${sources.text(path)}\n` } };
    }),
};
