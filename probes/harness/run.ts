import { resolve } from "node:path";
import type { About } from "./adapter.ts";
import type { Probe } from "./arm.ts";
import { aboutOf } from "./contract.ts";
import { inLab, type LabOptions } from "./lab.ts";
import { loadProbe } from "./load.ts";
import type { Source } from "./protocol.ts";
import { unmeasured, type ArmResult } from "./results.ts";
import { armsNamed } from "./selection.ts";

/** How to run a probe. */
export interface RunOptions extends LabOptions {
  /** Default: all of them. */
  arms?: string[] | undefined;
  /** The name of one of the probe's adapters, or the path of a module. Default: the probe's own. */
  adapter?: string | undefined;
  /** Where the runtime is installed, and where the adapter's path starts. Default: the working folder. */
  project?: string | undefined;
  /** Runs the loading of the probe and its adapter in this process. */
  loading?: <T>(load: () => Promise<T>) => Promise<T>;
}

/** What a run found, in the probe's order. */
export interface ProbeResult {
  adapter: string;
  runtime: About;
  arms: ArmResult[];
  /** The folder that `keep` left. */
  kept?: string | undefined;
}

/** Loads the probe that a run asks for, and asks its adapter about the runtime. */
export async function prepare(
  path: string,
  options: RunOptions,
): Promise<{ source: Source; probe: Probe; runtime: About }> {
  const source = { module: resolve(path), adapter: options.adapter, project: resolve(options.project ?? ".") };
  const { loading = (load) => load() } = options;
  return loading(async () => {
    const probe = await loadProbe(source);
    return { source, probe, runtime: await aboutOf(probe.adapter, source.project) };
  });
}

/** Runs the probe that a module exports. Each arm gets a clean root, and each phase a process. */
export async function runProbe(path: string, options: RunOptions = {}): Promise<ProbeResult> {
  const { source, probe, runtime } = await prepare(path, options);
  const { adapter } = probe;
  const chosen = armsNamed(probe.arms, options.arms);
  return inLab(source, adapter, options, async (lab) => {
    const arms = await lab.each(chosen, async (arm) =>
      (arm.only ?? adapter.name) === adapter.name
        ? (await lab.run(arm, arm.name)).result
        : unmeasured(arm, "unsupported", `it applies only to ${arm.only}`),
    );
    return { adapter: adapter.name, runtime, arms, kept: lab.kept };
  });
}
