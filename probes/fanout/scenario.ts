import { scriptedProvider, type FleetSpec } from "../../src/kernel/index.ts";
import { Clock } from "../figures/clock.ts";
import { differs, sum, valueOf, type Reading, type Readings } from "../figures/figure.ts";
import type { Rig } from "../figures/rig.ts";
import { readFanout } from "./journal.ts";

/** The notes come first in the list and hold nothing up, so a scheduler that goes by that order is slower. */
const ITEMS = [
  { id: "note-1", ms: 100, readOnly: true },
  { id: "note-2", ms: 100, readOnly: true },
  { id: "note-3", ms: 100, readOnly: true },
  { id: "survey", ms: 300, readOnly: true },
  { id: "api", ms: 400, writes: ["api"], dependsOn: ["survey"] },
  { id: "ui", ms: 300, writes: ["ui"], dependsOn: ["survey"] },
  { id: "docs", ms: 200, writes: ["docs"], dependsOn: ["survey"] },
  { id: "verify", ms: 200, readOnly: true, dependsOn: ["api", "ui", "docs"] },
];

/** Preflight keeps a fleet's writers apart, so it takes a second run to wait for a claim. */
const LATE = { id: "typo", ms: 100, at: 750, writes: ["docs"] };
const ALL = [...ITEMS, LATE];

const answerOf = (id: string): string => `<what ${id} found>`;

async function runArm(rig: Rig, arm: string, slots: number, context: boolean): Promise<Reading> {
  const clock = new Clock();
  let [running, most, seen] = [0, 0, 0];
  const provider = scriptedProvider(async ({ messages }) => {
    const { text } = messages[0]!;
    const { id, ms } = ALL.find((item) => text.startsWith(item.id))!;
    seen += ALL.filter((item) => text.includes(answerOf(item.id))).length;
    most = Math.max(most, ++running);
    await clock.sleep(ms);
    running--;
    return answerOf(id);
  });
  const session = rig.open(arm, { provider, slots, writers: 2, now: clock.now });
  const items: FleetSpec["items"] = ITEMS.map(({ ms: _, ...item }) => ({ ...item, prompt: item.id, context }));
  const late = clock.sleep(LATE.at).then(() => session.delegate({ prompt: LATE.id, writes: LATE.writes }).result);
  await clock.drive(Promise.all([session.delegate({ items }).result, late]));
  await session.close();
  const reading = readFanout(arm, rig.path(arm, "journal.jsonl"));
  const contracts = [
    {
      claim: "the journal's work is what the children took",
      holds: valueOf(reading, "work") === sum(ALL.map(({ ms }) => ms)),
    },
    { claim: "no more children run than there are slots", holds: most <= slots },
    {
      claim: "the answers in the journal reach the children's requests",
      holds: valueOf(reading, "delivered") === seen,
    },
    { claim: "all work settles", holds: reading.floor === undefined },
  ];
  return { ...reading, contracts };
}

/** One fleet, with three slots, with one, and with dependencies that pass no answer on. */
export async function runFleets(rig: Rig): Promise<Readings> {
  const fleet = await runArm(rig, "fleet", 3, true);
  const serial = await runArm(rig, "ceiling-1", 1, true);
  const ordered = await runArm(rig, "ordering-only", 3, false);
  return {
    arms: [fleet, serial, ordered],
    controls: [differs("wall", fleet, serial), differs("delivered", fleet, ordered)],
  };
}
