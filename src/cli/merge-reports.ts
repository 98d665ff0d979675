import { readFileSync, statSync } from "node:fs";
import { globby } from "globby";
import * as z from "zod";
import { messageOf, PawlError } from "../errors.ts";
import type { GateListing } from "../gate.ts";
import { parseJson } from "../json-text.ts";
import type { JsonObject } from "../json.ts";
import { decode } from "../text.ts";
import { gateAction, type Program } from "./actions.ts";
import type { Flags } from "./flags.ts";

const reportSchema = z.object({
  gate: z.string(),
  error: z.string().nullable(),
  details: z.record(z.string(), z.json()),
});

async function filesAt(path: string): Promise<string[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return (await globby("**/*.json", { cwd: path })).toSorted().map((file) => `${path}/${file}`);
}

function readReport(file: string): z.infer<typeof reportSchema> {
  let data: unknown;
  try {
    data = parseJson(decode(readFileSync(file)));
  } catch (error) {
    throw new PawlError("usage", `cannot read ${file}: ${messageOf(error)}`);
  }
  const { data: report } = reportSchema.safeParse(data);
  if (!report) throw new PawlError("usage", `${file} is not what one gate prints with --json`);
  if (report.error !== null) throw new PawlError("nothing-measured", `${file} was not measured: ${report.error}`);
  return report;
}

/** The gate that wrote these reports, with its measuring replaced by their joined results. */
async function mergedListing(paths: string[], listings: GateListing[]): Promise<GateListing> {
  const files = (await Promise.all(paths.map(filesAt))).flat();
  const reports = files.map((file) => ({ file, ...readReport(file) }));
  const [name, other] = new Set(reports.map(({ gate }) => gate));
  if (name === undefined) throw new PawlError("nothing-measured", `there is no report in ${paths.join(", ")}`);
  if (other !== undefined) throw new PawlError("usage", `these are reports of both ${name} and ${other}`);
  const listing = listings.find((each) => each.name === name);
  const gate = await listing?.load();
  if (!listing || !gate?.join) throw new PawlError("usage", `${name} does not run in shards`);
  const joined = await gate.join(new Map(reports.map(({ file, details }): [string, JsonObject] => [file, details])));
  return { ...listing, load: async () => ({ ...gate, measure: async () => joined }) };
}

/** `pawl merge-reports`. */
export async function mergeReportsAction(program: Program, paths: string[], flags: Flags): Promise<void> {
  await gateAction(program, await mergedListing(paths, program.listings), flags);
}
