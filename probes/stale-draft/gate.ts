import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Gate } from "../../src/gate.ts";
import { ADAPTER } from "../harness/flags.ts";
import { planting, probeGate } from "../harness/gate.ts";

/** The probe of what reaches a forge when a conversation moves under a draft. */
export function staleDraft(): Gate {
  const module = new URL("./stale-draft-probe.js", import.meta.url);
  const gate = probeGate("stale-draft", fileURLToPath(module));
  const source = `import { blinded } from ${JSON.stringify(module)};\nexport default blinded();\n`;
  // Its arms use the kernel's own API, so it has no adapter to choose and no scenario to sweep.
  return {
    ...gate,
    schema: z.strictObject({}),
    flags: gate.flags?.filter((flag) => flag !== ADAPTER),
    subcommands: [],
    sabotages: async () => planting("a send that does not see the conversation move", source),
  };
}
