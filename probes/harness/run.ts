import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Arm } from "./arm.ts";
import { readLedger } from "./ledger.ts";
import { loadProbe } from "./load.ts";
import { Processes, type Ending } from "./processes.ts";
import { judgeArm, unmeasured, type ArmResult } from "./results.ts";
import { armsNamed } from "./selection.ts";
import { tear } from "./tear.ts";

/** How to run a probe. */
export interface RunOptions {
  /** Default: all of them. */
  arms?: string[] | undefined;
  /** How many arms run at once. Default: one for each core. */
  jobs?: number | undefined;
  /** Leaves each arm's root and ledger in place. */
  keep?: boolean | undefined;
  /** The longest that one phase may take. Default: a minute. */
  timeoutMs?: number | undefined;
  progress?: ((done: number, total: number) => void) | undefined;
}

/** What a run found, in the probe's order. */
export interface ProbeResult {
  adapter: string;
  arms: ArmResult[];
  /** The folder that `keep` left. */
  kept?: string | undefined;
}

async function runArm(arm: Arm, module: string, folder: string, processes: Processes): Promise<ArmResult> {
  const places = { root: join(folder, "root"), workspace: join(folder, "workspace") };
  const ledger = join(folder, "ledger.jsonl");
  for (const place of Object.values(places)) mkdirSync(place, { recursive: true });
  writeFileSync(ledger, "");
  for (const [phase, { kind }] of arm.phases.entries()) {
    if (kind === "tear" && !tear(places.root)) return unmeasured(arm, "unsupported", "there is no .jsonl file to tear");
    if (kind === "tear") continue;
    const ending: Ending = await processes.run({ module, arm: arm.name, phase, ledger, ...places });
    if (ending.type === "done") continue;
    const why = ending.why.replaceAll(folder, "…");
    if (ending.type === "unsupported") return unmeasured(arm, "unsupported", why);
    if (ending.type === "failed" && kind === "judging") return judgeArm(arm, readLedger(ledger), why);
    return unmeasured(arm, "invalid", `phase ${phase + 1}: ${why}`);
  }
  return judgeArm(arm, readLedger(ledger), null);
}

/** Runs the probe that a module exports. Each arm gets a clean root, and each phase a process. */
export async function runProbe(path: string, options: RunOptions = {}): Promise<ProbeResult> {
  const { jobs = availableParallelism(), keep = false, timeoutMs = 60_000, progress } = options;
  if (!(jobs >= 1)) throw new RangeError("jobs must be at least 1");
  const module = resolve(path);
  const { adapter, arms: all } = await loadProbe(module);
  const chosen = armsNamed(all, options.arms);
  const processes = new Processes(timeoutMs);
  const arms: ArmResult[] = [];
  const queue = chosen.entries();
  let folder: string | undefined;
  let done = 0;
  const work = async (base: string): Promise<void> => {
    for (const [at, arm] of queue) {
      arms[at] =
        (arm.only ?? adapter.name) === adapter.name
          ? await runArm(
              arm,
              module,
              join(
                base,
                arm.name.replace(/[^\w-]/g, (c) => `%${c.charCodeAt(0)}`),
              ),
              processes,
            )
          : unmeasured(arm, "unsupported", `it applies only to ${arm.only}`);
      progress?.(++done, chosen.length);
    }
  };
  try {
    const base = (folder = realpathSync(mkdtempSync(join(tmpdir(), "pawl-probe-"))));
    const workers = Array.from({ length: Math.min(jobs, chosen.length) }, () => work(base));
    await Promise.allSettled(workers);
    await Promise.all(workers);
    return { adapter: adapter.name, arms, kept: keep ? folder : undefined };
  } finally {
    if (folder && !keep) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    processes.close();
  }
}
