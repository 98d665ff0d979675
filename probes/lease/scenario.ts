import { appendFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { defineTool, scriptedProvider, type Tool } from "../../src/kernel/index.ts";
import { Clock } from "../figures/clock.ts";
import { differs, valueOf, type Reading, type Readings } from "../figures/figure.ts";
import { logsNamed } from "../figures/logs.ts";
import type { Rig } from "../figures/rig.ts";
import { holdsIn, readingOf } from "./accounts.ts";

/** One turn each, from `at`. The model calls the tool once for each of `calls`, which is how long that call takes. */
const TURNS = [
  { name: "first", at: 0, thinks: 100, tool: "write", calls: [100, 100] },
  { name: "brief-wait", at: 110, thinks: 100, tool: "write", calls: [1100, 100] },
  { name: "long-wait", at: 520, thinks: 100, tool: "write", calls: [100] },
  { name: "reader", at: 700, thinks: 100, tool: "look", calls: [100] },
  { name: "no-length", at: 3000, thinks: 0, tool: "write", calls: [0] },
];

async function runArm(rig: Rig, arm: string, isShared: boolean): Promise<Reading> {
  const clock = new Clock();
  let [writing, most] = [0, 0];
  const turns = TURNS.map(async ({ name, at, thinks, tool, calls }) => {
    const provider = scriptedProvider(async ({ messages }) => {
      await clock.sleep(thinks);
      const ms = calls[messages.length >> 1];
      return ms === undefined ? "Done." : { calls: [{ name: tool, input: { ms } }] };
    });
    async function run({ ms }: { ms: number }): Promise<void> {
      if (tool === "write") most = Math.max(most, ++writing);
      await clock.sleep(ms);
      if (tool === "write") writing--;
    }
    const tools: Tool[] = [
      defineTool({
        name: tool,
        description: tool,
        input: z.object({ ms: z.number() }),
        readOnly: tool === "look",
        run,
      }),
    ];
    const place = isShared && { workspace: rig.path("workspace") };
    const session = rig.open(join(arm, name), { provider, tools, now: clock.now, sleep: clock.sleep, ...place });
    await clock.sleep(at);
    await session.send("Go on.");
    await session.close();
  });
  await clock.drive(Promise.all(turns));
  const reading = readingOf(arm, logsNamed([rig.path(arm)], "lease.jsonl").map(holdsIn));
  const writers = TURNS.filter(({ tool }) => tool === "write").length;
  const contracts = [
    {
      claim: "each turn that writes leaves one account, and no other does",
      holds: valueOf(reading, "holds") === writers,
    },
    { claim: "whole logs are not taken for truncated", holds: reading.floor === undefined },
    ...(isShared ? [{ claim: "two sessions never write one workspace at once", holds: most === 1 }] : []),
  ];
  return { ...reading, contracts };
}

/** The logs of an arm, once one of them ends in part of a further account. */
function truncated(rig: Rig, whole: Reading): Reading {
  const file = rig.path(whole.arm, "long-wait", "lease.jsonl");
  appendFileSync(file, '{"crc":1,"record":{"contended":tr');
  const sessions = logsNamed([rig.path(whole.arm)], "lease.jsonl").map(holdsIn);
  const { figures, floor, arm } = readingOf("truncated", sessions);
  const reading = { arm, figures: figures.map((figure) => ({ ...figure, rule: undefined })) };
  const holds = floor !== undefined && valueOf(reading, "holds") === valueOf(whole, "holds");
  const contracts = [{ claim: "a truncated log keeps its whole accounts, and makes floors", holds }];
  return { ...reading, floor: floor && "the probe left a torn record in one log", contracts };
}

/** Five sessions in one workspace, and then each in its own. */
export async function runWriters(rig: Rig): Promise<Readings> {
  const shared = await runArm(rig, "shared", true);
  const apart = await runArm(rig, "apart", false);
  return { arms: [shared, apart, truncated(rig, shared)], controls: [differs("contended", shared, apart)] };
}
