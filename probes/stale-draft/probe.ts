import { defineProbe, type Probe } from "../harness/arm.ts";
import { deathArms } from "./deaths.ts";
import { movementArms } from "./movements.ts";
import { BOUND, type Relay } from "./scene.ts";
import { wayOnArms } from "./ways-on.ts";

function probeThrough(relay: Relay): Probe {
  const probe = defineProbe({ arms: [movementArms, wayOnArms, deathArms].flatMap((family) => family(relay)) });
  return { ...probe, adapter: { ...probe.adapter, name: "kernel" } };
}

/** For `pawl selfcheck`: one arm, with a kernel that goes on seeing the messages as they were drafted against. */
export function blinded(): Probe {
  const probe = probeThrough((forge) => ({
    ...forge,
    read: async (conversation) => ({ ...(await forge.read(conversation))!, messages: BOUND }),
  }));
  return { ...probe, arms: probe.arms.filter(({ name }) => name === "edits") };
}

export default probeThrough((forge) => forge);
