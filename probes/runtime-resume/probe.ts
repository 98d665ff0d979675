import type { Probe } from "../harness/arm.ts";
import { clientArms } from "./arms/client.ts";
import { delegationArms } from "./arms/delegation.ts";
import { effectArms } from "./arms/effects.ts";
import { endingArms } from "./arms/endings.ts";
import { ephemeralArms } from "./arms/ephemeral.ts";
import { foldArms } from "./arms/fold.ts";
import { graphArms } from "./arms/graph.ts";
import { questionArms } from "./arms/question.ts";
import { stopArms } from "./arms/stop.ts";
import { taskArms } from "./arms/tasks.ts";
import { waitArms } from "./arms/waits.ts";
import { kernel } from "./kernel-adapter.ts";

const FAMILIES = [
  foldArms,
  taskArms,
  questionArms,
  graphArms,
  clientArms,
  waitArms,
  endingArms,
  delegationArms,
  ephemeralArms,
  stopArms,
  effectArms,
];

export default { adapter: kernel, arms: FAMILIES.flatMap((family) => family()) } satisfies Probe;
