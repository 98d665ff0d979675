import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import type { Answer, Gate, GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import type { Rule } from "../../src/ratchet/model.ts";
import { loadProbe } from "./load.ts";
import { measurementOf } from "./measurement.ts";
import { runProbe } from "./run.ts";
import { armsNamed, inShard, parseJobs, parseShard, type Shard } from "./selection.ts";
import { joinShards, verdictSchema } from "./shards.ts";
import type { Arm } from "./arm.ts";
import { compareVerdicts, type Verdict } from "./verdicts.ts";

interface ProbeFlags {
  arm?: string[];
  shard?: string;
  jobs?: string;
  keep?: boolean;
}

/** Only a sabotage sets `planted`: the file, in the root, of a faulty probe to run instead. */
interface Config {
  planted?: string;
}

const verdicts = { version: 1, value: verdictSchema, compare: compareVerdicts, crossFile: true };

const RULES: Rule<Verdict>[] = [
  { name: "defect", kind: "debt", ...verdicts },
  { name: "row", kind: "level", holdsUnrecorded: true, ...verdicts },
];

async function select(module: string, flags: ProbeFlags): Promise<{ arms: Arm[]; isWhole: boolean; shard?: Shard }> {
  const { arms: all } = await loadProbe(module);
  const named = armsNamed(all, flags.arm);
  if (flags.shard === undefined) return { arms: named, isWhole: named.length === all.length };
  const shard = parseShard(flags.shard, named.length);
  return { arms: inShard(named, shard), isWhole: false, shard };
}

async function list(module: string, flags: ProbeFlags): Promise<Answer> {
  const arms = (await select(module, flags)).arms.map(({ name, family, premise }) => ({ name, family, premise }));
  const width = Math.max(...arms.map(({ name }) => name.length));
  const lines = arms.flatMap(({ name, family, premise }, at) => [
    ...(family === arms[at - 1]?.family ? [] : [`${family}:`]),
    `  ${name.padEnd(width)}  ${premise}`,
  ]);
  return { data: { arms }, lines };
}

async function measure(own: string, { planted }: Config, context: GateContext): Promise<Measurement> {
  const module = planted === undefined ? own : join(context.root, planted);
  const flags: ProbeFlags = context.flags;
  const { arms, isWhole, shard } = await select(module, flags);
  const result = await runProbe(module, {
    arms: arms.map(({ name }) => name),
    jobs: flags.jobs === undefined ? undefined : parseJobs(flags.jobs),
    keep: flags.keep,
    progress: (done, total) => context.progress(`${done} of ${total} arms`),
  });
  return measurementOf(result, isWhole && planted === undefined, shard);
}

/** The probe's first arm, on a runtime that runs a tool whenever it is opened. */
function sabotages(module: string): Sabotage<Config>[] {
  const planted = "pawl-planted-probe.mjs";
  const source = `import probe from ${JSON.stringify(pathToFileURL(module))};
const open = (host) => host.tools[0].run({ name: "planted" }).then(() => probe.adapter.open(host));
export default { arms: probe.arms.slice(0, 1), adapter: { ...probe.adapter, open } };
`;
  const fault = { fault: "a runtime that runs a tool on load", files: { [planted]: source }, config: { planted } };
  return RULES.map(({ name }) => ({ rule: name, ...fault }));
}

/** The probe that a module exports, as a gate. */
export function probeGate(name: string, module: string): Gate<Config> {
  return {
    name,
    reads: "world",
    schema: z.strictObject({}),
    rules: () => RULES,
    settings: () => ({}),
    proofs: {},
    measure: (config, context) => measure(module, config, context),
    sabotages: async () => sabotages(module),
    async join(reports) {
      const names = (await loadProbe(module)).arms.map((arm) => arm.name);
      return measurementOf(joinShards(reports, names), true);
    },
    flags: [
      { usage: "--arm <arms>", summary: "run only these arms, separated by commas", isList: true },
      {
        usage: "--list",
        summary: "show the arms and their premises, and run nothing",
        answer: (flags) => list(module, flags),
      },
      { usage: "--keep", summary: "keep each arm's session and ledger, and say where" },
      { usage: "--jobs <n>", summary: "how many arms run at once (default: one for each core)" },
      { usage: "--shard <i/n>", summary: "run one part of the arms, for `pawl merge-reports` to join" },
    ],
  };
}
