import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import type { Answer, Gate, GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import type { Rule } from "../../src/ratchet/model.ts";
import { ADAPTER, adapterOf, ARM, JOBS, KEEP, labOptionsOf, type ProbeFlags } from "./flags.ts";
import { loadProbe } from "./load.ts";
import { matrixOf, measurementOf } from "./measurement.ts";
import { runProbe } from "./run.ts";
import { inShard, parseShard, type Shard } from "../../src/shard.ts";
import { armsNamed } from "./selection.ts";
import { buildOf, joinShards, verdictSchema } from "./shards.ts";
import { sweepCommand } from "./sweep/command.ts";
import type { Arm } from "./arm.ts";
import { compareVerdicts, type Verdict } from "./verdicts.ts";

/** Only a sabotage sets `planted`: the file, in the root, of a faulty probe to run instead. */
interface Config {
  adapter?: string | undefined;
  planted?: string;
}

const verdicts = { version: 1, value: verdictSchema, compare: compareVerdicts, crossFile: true };

const RULES: Rule<Verdict>[] = [
  { name: "defect", kind: "debt", ...verdicts },
  { name: "row", kind: "level", holdsUnrecorded: true, ...verdicts },
];

async function select(module: string, flags: ProbeFlags): Promise<{ arms: Arm[]; isWhole: boolean; shard?: Shard }> {
  const { arms: all } = await loadProbe({ module, project: "." });
  const named = armsNamed(all, flags.arm);
  if (flags.shard === undefined) return { arms: named, isWhole: named.length === all.length };
  const shard = parseShard(flags.shard, named.length, "arms");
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

async function measure(own: string, config: Config, context: GateContext): Promise<Measurement> {
  const { planted } = config;
  const module = planted === undefined ? own : join(context.root, planted);
  const flags: ProbeFlags = context.flags;
  const { arms, isWhole, shard } = await select(module, flags);
  const chosen = arms.map(({ name }) => name).filter((name) => context.narrowing.only?.(name) ?? true);
  // With none of its arms among the paths, the core skips the gate or refuses them.
  if (chosen.length === 0) return { files: [], findings: [], inScope: () => false, examined: {} };
  const result = await runProbe(module, {
    ...labOptionsOf(flags, "arms"),
    ...adapterOf(flags, context.root, planted === undefined ? config.adapter : undefined),
    arms: chosen,
  });
  const isEvery = isWhole && planted === undefined && chosen.length === arms.length;
  // Only a gate's own command says which of its flags were selected.
  const extent = { isWhole: isEvery, shard, build: buildOf(own), isBrief: flags.selected === undefined };
  return { ...measurementOf(result, extent), exhibits: () => [matrixOf(result, arms)] };
}

/** For each rule, the sabotage that runs a faulty probe with this source. */
export function planting(fault: string, source: string, adapter?: string): Sabotage<Config>[] {
  const planted = "pawl-planted-probe.mjs";
  return RULES.map(({ name }) => ({ rule: name, fault, files: { [planted]: source }, config: { adapter, planted } }));
}

/** One of the probe's valid arms, on a runtime that runs a tool whenever it loads a session. */
function sabotages(
  module: string,
  { adapter }: Config,
  { findings }: Measurement,
  project: string,
): Sabotage<Config>[] {
  const arm = findings.find(({ value }) => value === "holds")?.file;
  const source = `import { readdirSync } from "node:fs";
import { loadProbe } from ${JSON.stringify(new URL("./probe.js", pathToFileURL(module)))};
const probe = await loadProbe(${JSON.stringify({ module, adapter, project })});
async function open(host) {
  if (readdirSync(host.root).length > 0) await host.tools[0].run({ name: "planted" });
  return probe.adapter.open(host);
}
const arms = probe.arms.filter(({ name }) => name === ${JSON.stringify(arm)});
export default { arms, adapter: { ...probe.adapter, open } };
`;
  return planting("a runtime that runs a tool on load", source, adapter);
}

/** The probe that a module exports, as a gate. */
export function probeGate(name: string, module: string): Gate<Config> {
  return {
    name,
    reads: "world",
    schema: z.strictObject({
      adapter: z
        .string()
        .min(1)
        .optional()
        .describe("A built-in adapter's name, or the path of your own. By default, Pawl's kernel."),
    }),
    rules: () => RULES,
    // Another adapter would put every recorded row out of scope.
    settings: ({ adapter }) => (adapter === undefined ? {} : { adapter }),
    proofs: {},
    measure: (config, context) => measure(module, config, context),
    levelOf: ({ rule, value }) => (rule === "row" ? { chart: "Rows", name: String(value), value: 1 } : undefined),
    sabotages: async (config, measurement, { root }) => sabotages(module, config, measurement, root),
    async join(reports) {
      const { arms } = await loadProbe({ module, project: "." });
      const result = joinShards(reports, arms, buildOf(module));
      return { ...measurementOf(result, { isWhole: true }), exhibits: () => [matrixOf(result, arms)] };
    },
    flags: [
      ADAPTER,
      ARM,
      {
        usage: "--list",
        summary: "show the arms and their premises, and run nothing",
        answer: (flags) => list(module, flags),
      },
      KEEP,
      JOBS,
      { usage: "--shard <i/n>", summary: "run one part of the arms, for `pawl merge-reports` to join" },
    ],
    subcommands: [sweepCommand(name, module)],
  };
}
