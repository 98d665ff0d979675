import * as z from "zod";
import { estimateTokens, scriptedProvider, type ModelRequest, type Tool } from "../../src/kernel/index.ts";
import type { Figure, Readings } from "../figures/figure.ts";
import type { Rig } from "../figures/rig.ts";
import {
  controlOf,
  keptOf,
  largestOf,
  readingOf,
  textOf,
  withItem,
  type Place,
  type Prefix,
  type Surface,
} from "./surface.ts";

const SYSTEM = "You work on the code of one project. Read before you write, and run the tests before you finish.";

function tool(name: string, description: string, ...inputs: string[]): Tool {
  const input = z.object(Object.fromEntries(inputs.map((each) => [each, z.string()])));
  return { name, description, input, run: () => {} };
}

const TOOLS = [
  tool("read", "Read a file.", "path"),
  tool("search", "Find the lines that match a pattern, in the files under a folder.", "pattern", "folder"),
  tool("edit", "Replace one piece of a file's text with another.", "path", "from", "to"),
  tool("shell", "Run a command in the workspace.", "command"),
];

/** The prefix that a provider is sent in the first turn of a project's session. */
async function sent(rig: Rig, project: string, tools: Tool[]): Promise<Prefix> {
  let request!: ModelRequest;
  const provider = scriptedProvider((each) => ((request = each), "Done."));
  const session = rig.open(project, { provider, system: SYSTEM, tools });
  await session.send(`Look round ${project}.`);
  await session.close();
  return { tools: request.tools, system: request.system };
}

/** The kernel's own tools, and four of a project's, among which one named `extra` is added. */
export async function kernelSurface(rig: Rig, extra: string): Promise<Surface> {
  const at = (place: Place): Promise<Prefix> => sent(rig, place, withItem(TOOLS, tool(extra, "One more."), place));
  const added = { head: await at("head"), middle: await at("middle"), tail: await at("tail") };
  return { name: "kernel", prefix: await sent(rig, "shop", TOOLS), added };
}

/** Measures the kernel's requests. */
export async function runRequests(rig: Rig): Promise<Readings> {
  const surface = await kernelSurface(rig, "added");
  const { prefix, added } = surface;
  const other = await sent(rig, "another-project", TOOLS);
  const named = (project: string): Promise<Prefix> => sent(rig, project, [...TOOLS, tool("where", `Name ${project}.`)]);
  const leaky = [await named("north"), await named("south")] as const;
  const contextual = await sent(rig, "contextual", [{ ...tool("added", "One more."), admit: () => true }, ...TOOLS]);
  const lost = (before: Prefix, after: Prefix): number => estimateTokens(textOf(before)) - keptOf(before, after);
  const reading = readingOf(surface);
  // What is kept shrinks when a schema does, which is no fault. What is lost does not.
  const losses = Object.entries(added).map(([place, after]): Figure => {
    return { name: `lost, ${place}`, value: lost(prefix, after), rule: "cost" };
  });
  const contracts = [
    { claim: "two projects send the same prefix", holds: textOf(prefix) === textOf(other) },
    {
      claim: "a contextual tool goes to the tail, wherever it is given",
      holds: textOf(contextual) === textOf(added.tail),
    },
  ];
  return {
    arms: [{ ...reading, figures: [...reading.figures, ...losses], contracts }],
    controls: [
      controlOf(surface),
      {
        of: "the prefix lost between projects",
        between: ["a tool that names its project", "none"],
        values: [lost(...leaky), lost(prefix, other)],
      },
    ],
    tables: [largestOf(surface)],
  };
}
