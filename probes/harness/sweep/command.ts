import type { Subcommand } from "../../../src/gate.ts";
import { shellWord } from "../../../src/text.ts";
import { ADAPTER, adapterOf, JOBS, KEEP, labOptionsOf, type ProbeFlags } from "../flags.ts";
import { sweepReport } from "./report.ts";
import { runSweep } from "./sweep.ts";

/** `PROBE sweep`. */
export function sweepCommand(name: string, module: string): Subcommand {
  return {
    usage: "sweep",
    summary: "kill a scenario before, half way through and after each of its writes",
    flags: [
      ADAPTER,
      {
        usage: "--at <points>",
        summary: "only these points, as in 12:torn, or all of a write or of a moment",
        isList: true,
      },
      KEEP,
      JOBS,
    ],
    async run(_, context) {
      const flags: ProbeFlags = context.flags;
      const { root, config } = await context.configured();
      const chosen = adapterOf(flags, root, (config as { adapter?: string }).adapter);
      const result = await runSweep(module, { ...labOptionsOf(flags, "points"), ...chosen, at: flags.at });
      const repeated = (["root", "adapter"] as const).map((flag) =>
        flags[flag] ? ` --${flag} ${shellWord(flags[flag])}` : "",
      );
      return sweepReport(`${name} sweep`, result, `${context.command} sweep${repeated.join("")}`);
    },
  };
}
