import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { PawlError } from "../../src/errors.ts";
import { sameJson, type JsonObject } from "../../src/json.ts";
import type { Arm } from "./arm.ts";
import { rowNames } from "./results.ts";
import { aboutSchema } from "./contract.ts";
import type { ProbeResult } from "./run.ts";
import { inShard } from "../../src/shard.ts";
import { VERDICTS, type Verdict } from "./verdicts.ts";

export const verdictSchema = z.enum(Object.keys(VERDICTS) as Verdict[]);

const rowSchema = z.object({
  name: z.string(),
  before: z.json(),
  after: z.json(),
  verdict: verdictSchema,
  expected: z.json().optional(),
});

const detailsSchema = z.object({
  adapter: z.string(),
  runtime: aboutSchema,
  build: z.string().optional(),
  shard: z.object({ index: z.int().min(1), of: z.int().min(1) }).default({ index: 1, of: 1 }),
  arms: z.array(
    z.object({
      name: z.string(),
      status: z.enum(["valid", "invalid", "unsupported"]),
      reason: z.string().optional(),
      rows: z.array(rowSchema).min(1),
    }),
  ),
});

function refuse(why: string): never {
  throw new PawlError("nothing-measured", why);
}

/** Tells one build of a probe from another, by the modules that lie beside it. */
export function buildOf(module: string): string {
  const files = readdirSync(dirname(module)).filter((file) => file.endsWith(".js"));
  return hash(
    "sha1",
    files
      .toSorted()
      .map((file) => readFileSync(join(dirname(module), file), "utf8"))
      .join("\0"),
  ).slice(0, 12);
}

/** Joins the `details` of shards, by file name, into one run of all these arms. Anything less is refused. */
export function joinShards(reports: Map<string, JsonObject>, all: Arm[], build: string): ProbeResult {
  const names = all.map(({ name }) => name);
  const parts = [...reports].map(([file, details]) => ({
    file,
    ...(detailsSchema.safeParse(details).data ?? refuse(`${file} holds no arms`)),
  }));
  const first = parts[0]!;
  const { of } = first.shard;
  for (const { file, adapter, runtime, shard, arms } of parts) {
    if (adapter !== first.adapter || !sameJson(runtime, first.runtime) || shard.of !== of)
      refuse(`${file} and ${first.file} are parts of different runs`);
    const twin = parts.find((other) => other.shard.index === shard.index)!;
    if (twin.file !== file) refuse(`${file} and ${twin.file} are both shard ${shard.index}/${of}`);
    const held = arms.map(({ name }) => name);
    if (!sameJson(held, inShard(names, shard))) {
      refuse(`${file} does not hold the arms of shard ${shard.index}/${of}; run it with this version, and no --arm`);
    }
  }
  const stale = parts.find((part) => part.build !== build);
  if (stale) refuse(`${stale.file} was made by another build of the probe`);
  for (const { name, rows } of parts.flatMap((part) => part.arms)) {
    const held = rows.map((row) => row.name);
    if (!sameJson(held, rowNames(all[names.indexOf(name)]!))) refuse(`arm ${name} does not hold all of its rows`);
  }
  const indexes = Array.from({ length: Math.min(of, names.length) }, (_, at) => at + 1);
  const missing = indexes.filter((index) => !parts.some(({ shard }) => shard.index === index));
  if (missing.length > 0)
    refuse(`the set is incomplete: it lacks shard ${missing.map((at) => `${at}/${of}`).join(", ")}`);
  const arms = parts.flatMap((part) => part.arms).toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  return { adapter: first.adapter, runtime: first.runtime, arms };
}
