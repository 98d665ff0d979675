import { randomBytes } from "node:crypto";
import * as z from "zod";
import { PawlError } from "../../src/errors.ts";
import type { Gate, GateContext, Measurement, Sabotage } from "../../src/gate.ts";
import type { ToolSpec } from "../../src/kernel/index.ts";
import { tighterWhen } from "../../src/ratchet/settings.ts";
import type { Readings } from "../figures/figure.ts";
import {
  checkUnheld,
  explained,
  figureGate,
  measurementOf,
  operandsOf,
  RULES,
  type FigureProbe,
  type Planted,
} from "../figures/gate.ts";
import { onRig } from "../figures/rig.ts";
import { endpointOf, runLive, type LiveFlags } from "./live.ts";
import { readLists } from "./mcp.ts";
import { kernelSurface, runRequests } from "./scenario.ts";
import { controlOf, largestOf, readingOf, textOf, type Surface } from "./surface.ts";

interface Config extends Planted {
  lists?: string[] | undefined;
}

const toolNamed = (name: string): ToolSpec => ({
  name,
  description: "One more.",
  parameters: { type: "object", properties: {} },
});
/** No valid name starts so, and a tool of the user's therefore shares nothing with it. */
const EXTRA = toolNamed("+added");

function readingsOf(surfaces: Surface[]): Readings {
  return { arms: surfaces.map(readingOf), controls: surfaces.map(controlOf), tables: surfaces.map(largestOf) };
}

const PROBE: FigureProbe = {
  name: "tool-surface",
  title: "Tool schemas, and the prefix that survives one more tool (tokens are estimated, at four bytes each)",
  run: runRequests,
  faults: [
    {
      rule: "cost",
      fault: "descriptions that have grown",
      tamper: ({ tools = [] }) => ({
        tools: tools.map((tool) => ({ ...tool, description: tool.description.repeat(9) })),
      }),
    },
    {
      rule: "contract",
      fault: "a system prompt that names the workspace",
      tamper: ({ system, workspace }) => ({ system: `${system} You are in ${workspace}.` }),
    },
  ],
  operands: {
    usage: "[lists...]",
    summary: "JSON files of MCP tools/list results, in place of the kernel's request",
    read: (files) => readingsOf(readLists(files, ".", EXTRA)),
  },
};

async function measureLive({ lists }: Config, context: GateContext): Promise<Measurement> {
  checkUnheld(context, "what --live reads");
  const endpoint = endpointOf(context.flags as LiveFlags);
  // With the same name in each run, the cache would serve an earlier run's requests whole.
  const extra = `added_${randomBytes(4).toString("hex")}`;
  const named = operandsOf(context);
  const [files, root] = named.length > 0 ? [named, "."] : [lists, context.root];
  const [surface, second] = files
    ? readLists(files, root, toolNamed(extra))
    : [await onRig(undefined, (rig) => kernelSurface(rig, extra))];
  if (second) throw new PawlError("usage", "--live measures one list at a time; name it on the command line");
  const title = `${surface!.name}, as the endpoint counts it`;
  return measurementOf(title, await runLive(endpoint, surface!), false, context);
}

function measureLists(lists: string[], context: GateContext): Measurement {
  const surfaces = readLists(lists, context.root, EXTRA);
  const partial = surfaces.find(({ floor }) => floor !== undefined);
  if (partial) throw new PawlError("nothing-measured", partial.floor!);
  return measurementOf(PROBE.title, readingsOf(surfaces), true, context);
}

/** The last page of all becomes one tool that is larger than its whole list was. */
function outgrown(lists: string[], root: string): Sabotage<Config> {
  const description = textOf(readLists(lists, root, EXTRA).at(-1)!.prefix).repeat(2);
  const page = JSON.stringify({ tools: [{ name: "pawl-planted", description, inputSchema: {} }] });
  return { rule: "cost", fault: "a tool with a long description", files: { [lists.at(-1)!]: page } };
}

/** The probe of what tool schemas cost in each request, and of how well they cache. */
export function toolSurface(): Gate<Config> {
  const gate = figureGate(PROBE);
  // A sabotage writes over a list in a copy of the root, which a path that leaves the root would escape.
  const file = z
    .string()
    .min(1)
    .refine((path) => !/^(?:[\\/]|\w:)|(?:^|[\\/])\.\.[\\/]/.test(path), "a list is a path inside the root");
  return {
    ...gate,
    schema: z.strictObject({
      lists: z
        .array(file)
        .min(1)
        .optional()
        .describe("Files of MCP `tools/list` results to hold, in place of the kernel's request."),
    }),
    rules: (config) => (config.lists ? [RULES.cost] : gate.rules(config)),
    settings: ({ lists }) => (lists ? { lists } : {}),
    proofs: { lists: (from, to) => from !== undefined && tighterWhen.more(from, to) },
    async measure(config, context) {
      const { live, model } = context.flags as LiveFlags;
      if (live !== undefined) return explained(() => measureLive(config, context));
      if (model !== undefined) throw new PawlError("usage", "--model goes with --live");
      return config.lists && operandsOf(context).length === 0
        ? measureLists(config.lists, context)
        : gate.measure(config, context);
    },
    sabotages: async (config, measurement, context) =>
      config.lists ? [outgrown(config.lists, context.root)] : gate.sabotages(config, measurement, context),
    flags: [
      {
        usage: "--live <url>",
        summary:
          "read cached tokens from this OpenAI-compatible endpoint, with five requests; its key is in PAWL_API_KEY",
      },
      { usage: "--model <name>", summary: "the model that --live asks" },
    ],
  };
}
