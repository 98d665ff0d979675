import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { allEnded } from "../../src/kernel/errors.ts";
import type { Adapter } from "./adapter.ts";
import type { Arm } from "./arm.ts";
import { readLedger, type LedgerEntry } from "./ledger.ts";
import { Processes } from "./processes.ts";
import type { Assignment, Source } from "./protocol.ts";
import { judgeArm, unmeasured, type ArmResult } from "./results.ts";
import { tear } from "./tear.ts";

/** How arms are run. */
export interface LabOptions {
  /** How many arms run at once. Default: one for each core. */
  jobs?: number | undefined;
  /** Leaves each arm's root and ledger in place. */
  keep?: boolean | undefined;
  /** The longest that one phase may take. Default: a minute. */
  timeoutMs?: number | undefined;
  progress?: ((done: number, total: number) => void) | undefined;
}

/** One run of an arm, with what it left. */
export interface Trial {
  result: ArmResult;
  ledger: LedgerEntry[];
  root: string;
}

/** A temporary folder and a set of processes, in which arms run. */
export interface Lab {
  /** The folder, if it will be left in place. */
  kept: string | undefined;
  /** Runs an arm in a clean root of that name. `sweep` applies to its first phase. */
  run(arm: Arm, name: string, sweep?: Assignment["sweep"]): Promise<Trial>;
  /** Does some work for each item, as many at once as there are jobs. */
  each<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]>;
}

type Setting = { source: Source; adapter: Adapter; processes: Processes };

async function runArm(
  { source, adapter, processes }: Setting,
  arm: Arm,
  folder: string,
  sweep: Assignment["sweep"],
): Promise<Trial> {
  const places = { root: join(folder, "root"), workspace: join(folder, "workspace") };
  const ledger = join(folder, "ledger.jsonl");
  for (const place of Object.values(places)) mkdirSync(place, { recursive: true });
  writeFileSync(ledger, "");
  const trial = (result: ArmResult): Trial => ({ result, ledger: readLedger(ledger), root: places.root });
  const judged = (failure: string | null): Trial => trial(judgeArm(arm, readLedger(ledger), failure, adapter));
  for (const [phase, { kind }] of arm.phases.entries()) {
    if (kind === "tear" && !tear(places.root))
      return trial(unmeasured(arm, "unsupported", "there is no .jsonl file to tear"));
    if (kind === "tear") continue;
    const ending = await processes.run({
      ...source,
      ...places,
      arm: arm.name,
      phase,
      ledger,
      ...(phase === 0 && { sweep }),
    });
    if (ending.type === "done") continue;
    const why = ending.why.replaceAll(folder, "…");
    if (ending.type === "unsupported") return trial(unmeasured(arm, "unsupported", why));
    if (ending.type === "failed" && kind === "judging") return judged(why);
    return trial(unmeasured(arm, "invalid", `phase ${phase + 1}: ${why}`));
  }
  return judged(null);
}

async function each<T, R>(items: T[], work: (item: T) => Promise<R>, options: LabOptions): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  let done = 0;
  const workers = Array.from({ length: Math.min(options.jobs ?? availableParallelism(), items.length) }, async () => {
    for (const [at, item] of queue) {
      results[at] = await work(item);
      options.progress?.(++done, items.length);
    }
  });
  await allEnded(workers);
  return results;
}

/** Does some work in a lab, of which nothing is left afterwards unless `keep` says so. */
export async function inLab<T>(
  source: Source,
  adapter: Adapter,
  options: LabOptions,
  work: (lab: Lab) => Promise<T>,
): Promise<T> {
  const { jobs = 1, keep = false, timeoutMs = 60_000 } = options;
  if (!(jobs >= 1)) throw new RangeError("jobs must be at least 1");
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pawl-probe-")));
  const processes = new Processes(timeoutMs);
  const folderOf = (name: string): string =>
    join(
      folder,
      name.replace(/[^\w-]/g, (odd) => `%${odd.charCodeAt(0)}`),
    );
  try {
    return await work({
      kept: keep ? folder : undefined,
      run: (arm, name, sweep) => runArm({ source, adapter, processes }, arm, folderOf(name), sweep),
      each: (items, task) => each(items, task, options),
    });
  } finally {
    if (!keep) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    processes.close();
  }
}
