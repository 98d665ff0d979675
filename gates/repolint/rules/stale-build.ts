import * as z from "zod";
import { globList } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract, type OptionsOf } from "../contract.ts";

const options = () => ({
  builds: z
    .array(
      z.strictObject({
        output: z.string().min(1).describe("The file or folder that the build writes."),
        sources: globList().min(1).describe("The files that it is built from."),
        message: z.string().optional().describe("How to build it again."),
      }),
    )
    .min(1)
    .describe("Each has an `output` file or folder, its `sources`, and may have a `message`."),
});

export type StaleOptions = OptionsOf<typeof options>;

export const staleBuild = defineContract({
  name: "stale-build",
  kind: "absolute",
  wants:
    "A declared output exists and is no older than its sources. It is never baselined, since it describes one disk.",
  fix: "Build it again.",
  options,
  proofs: { builds: tighterWhen.more },
  everywhere: true,
  reaches: ({ builds }) => builds.map(({ output }) => output),
  load: async () => (await import("../contracts/stale-build.ts")).staleBuild,
});
