import { basename } from "node:path";
import type { Command } from "commander";
import type { Program } from "../../src/cli/actions.ts";
import { addFlags } from "../../src/cli/commands.ts";
import { formatOf, withCommonFlags, type Flags } from "../../src/cli/flags.ts";
import { programWords } from "../../src/cli/invocation.ts";
import { printAnswer, printOutcome } from "../../src/cli/terminal.ts";
import { shellWord } from "../../src/text.ts";
import { ADAPTER, adapterOf, ARM, JOBS, KEEP, labOptionsOf, type ProbeFlags } from "./flags.ts";
import { measurementOf } from "./measurement.ts";
import { reportOf } from "./one-off.ts";
import { runProbe } from "./run.ts";
import { scaffold } from "./scaffold.ts";

async function runOneOff(file: string, flags: Flags & ProbeFlags): Promise<void> {
  const options = {
    ...labOptionsOf(flags, "arms"),
    ...adapterOf(flags, flags.root ?? ".", undefined),
    arms: flags.arm,
  };
  const measurement = measurementOf(await runProbe(file, options), { isWhole: true });
  printOutcome(reportOf(basename(file), measurement), formatOf(flags));
}

/** `pawl probe`. */
export function defineProbeCommand(command: Command, { name: program, listings }: Program): void {
  const adapter = { ...ADAPTER, summary: "the path of an adapter to use in place of the probe's own" };
  addFlags(withCommonFlags(command), [adapter, ARM, KEEP, JOBS])
    .argument("<file>", "a module whose default export is made by defineProbe")
    .action(runOneOff);
  withCommonFlags(command.command("new <name>"))
    .description("write NAME.ts, a probe that runs as it is")
    .action((name: string, flags: Flags) => {
      const file = scaffold(name);
      const lines = [`Wrote ${file}. To run it:`, `  ${programWords(program)} probe ${shellWord(file)}`];
      printAnswer({ data: { file }, lines }, formatOf(flags));
    });
  withCommonFlags(command.command("list"))
    .description("show the built-in probes")
    .action((flags: Flags) => {
      const probes = listings.filter(({ isProbe }) => isProbe).map(({ name, summary }) => ({ name, summary }));
      const width = Math.max(...probes.map(({ name }) => name.length));
      printAnswer(
        { data: { probes }, lines: probes.map(({ name, summary }) => `${name.padEnd(width)}  ${summary}`) },
        formatOf(flags),
      );
    });
}
