import type { Probe } from "../harness/arm.ts";
import { langgraph } from "./adapters/langgraph.ts";
import { openaiAgents } from "./adapters/openai-agents.ts";
import { pi } from "./adapters/pi.ts";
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
import { scenario } from "./scenario.ts";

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

export default {
  adapter: kernel,
  adapters: [langgraph, pi, openaiAgents],
  arms: FAMILIES.flatMap((family) => family()),
  scenario: scenario(),
} satisfies Probe;
