import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** One tool doing one job. Its commands run one after another and their times add up. */
export interface Contender {
  name: string;
  commands: string[][];
  /** The exit codes of a run that did the job. Findings are no failure. */
  succeeds: number[];
  /** Untimed, before each run. */
  prepare?: (() => void) | undefined;
}

interface Sample {
  ms: number;
  peakMb: number;
}

const SAMPLE_EVERY_MS = 20;

/** A path in this repository. */
export function own(path: string): string {
  return resolve(import.meta.dirname, "..", path);
}

/** A peer's executable. */
export function peer(name: string): string {
  return own(`bench/peers/node_modules/.bin/${name}`);
}

/** A folder that is removed when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "pawl-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A scratch checkout of a repository's tracked files. */
export function scratchCopy(source: string | undefined): string {
  if (!source) throw new Error("give the path of a git checkout");
  const folder = scratchFolder();
  const deleted = new Set(execFileSync("git", ["ls-files", "-z", "--deleted"], { cwd: source }).toString().split("\0"));
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: source, maxBuffer: Infinity }).toString().split("\0");
  const input = tracked.filter((path) => path && !deleted.has(path)).join("\0");
  execFileSync("git", ["checkout-index", "-z", "--stdin", `--prefix=${folder}/`], { cwd: source, input });
  for (const args of [
    ["init", "-q"],
    ["add", "-Af"],
    ["commit", "-qm", "copy"],
  ])
    git(folder, args);
  return folder;
}

/** Runs git in a scratch checkout. */
export function git(cwd: string, args: string[]): string {
  const settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  return execFileSync("git", [...settings, ...args], { cwd, encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" });
}

/** The resident memory of a process and its descendants. Linux only; elsewhere it is 0. */
function treeKb(pid: number | string): number {
  try {
    const resident = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return children.reduce((sum, child) => sum + treeKb(child), resident);
  } catch {
    return 0;
  }
}

async function runOnce(contender: Contender, cwd: string, watchMemory: boolean): Promise<Sample> {
  contender.prepare?.();
  const started = performance.now();
  let peakKb = 0;
  for (const [program, ...args] of contender.commands) {
    const child = spawn(program!, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
    let stderr = "";
    child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    const watch = watchMemory
      ? setInterval(() => (peakKb = Math.max(peakKb, treeKb(child.pid!))), SAMPLE_EVERY_MS)
      : undefined;
    const code = await new Promise<number | null>((done, fail) => child.on("close", done).on("error", fail));
    clearInterval(watch);
    if (code === null || !contender.succeeds.includes(code))
      throw new Error(`${contender.name} ended with ${code}: ${stderr}`);
  }
  return { ms: performance.now() - started, peakMb: peakKb / 1024 };
}

/** The milliseconds that some work takes in this process. */
export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** Runs the contenders in turn, `rounds` times over, and gives each one's median time and its peak memory. */
export async function sampled(contenders: Contender[], cwd: string, rounds: number): Promise<Sample[]> {
  // Watching memory takes time, so it is done in a round that is not timed.
  const peaks: number[] = [];
  for (const contender of contenders) peaks.push((await runOnce(contender, cwd, true)).peakMb);
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, contender] of contenders.entries()) times[at]!.push((await runOnce(contender, cwd, false)).ms);
  }
  return times.map((each, at) => ({ ms: median(each), peakMb: peaks[at]! }));
}

/** Prints each contender's median against the first's. */
export async function race(title: string, contenders: Contender[], cwd: string, rounds: number): Promise<void> {
  const samples = await sampled(contenders, cwd, rounds);
  console.log(`\n${title} (median of ${rounds})\n\n| Tool | Time | Ratio | Peak memory |\n|---|---|---|---|`);
  for (const [at, { ms, peakMb }] of samples.entries()) {
    const ratio = (ms / samples[0]!.ms).toFixed(1);
    console.log(`| ${contenders[at]!.name} | ${ms.toFixed(0)} ms | ${ratio}× | ${peakMb.toFixed(0)} MB |`);
  }
}

/** The machine, for the head of a report. */
export function machine(): string {
  return `${cpus().length} cores (${cpus()[0]?.model}), ${process.platform}, Node ${process.version}`;
}
