import { spawn, spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { ArmResult } from "../harness/results.ts";
import { VERDICTS } from "../harness/verdicts.ts";

const COMMAND = resolve(import.meta.dirname, "../../dist/runtime-resume.cjs");
// It keeps a core busy for as long as its input stays open, so it cannot outlive this script.
const BURNER = "process.stdin.on('close', process.exit).resume(); (function spin() { setImmediate(spin); })();";

let first: string | undefined;

function round(label: string): void {
  const started = performance.now();
  const { status, stdout } = spawnSync(process.execPath, [COMMAND, "--json"], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const { error, details } = JSON.parse(stdout) as { error: string | null; details: { arms?: ArmResult[] } };
  const { arms = [] } = details;
  const unsound = arms.filter(({ rows }) => rows.some(({ verdict }) => VERDICTS[verdict] !== "sound"));
  if (status !== 0 || unsound.length > 0) {
    throw new Error(`${label}: exit ${status}. ${error ?? ""} Not sound: ${JSON.stringify(unsound)}`);
  }
  if (stdout !== (first ??= stdout)) throw new Error(`${label}: the report differs from the first one`);
  console.log(`${label}: ${arms.length} arms, all sound, in ${((performance.now() - started) / 1000).toFixed(1)} s`);
}

const rounds = Number(process.argv[2]);
if (!(rounds >= 1)) throw new Error("give the number of rounds");
for (let at = 1; at <= rounds; at++) round(`at rest ${at}`);
const burners = Array.from({ length: availableParallelism() }, () => spawn(process.execPath, ["-e", BURNER]));
try {
  for (let at = 1; at <= rounds; at++) round(`under load ${at}`);
} finally {
  for (const burner of burners) burner.kill();
}
console.log(`All ${rounds * 2} reports were the same bytes.`);
