import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Command } from "commander";
import type { Program } from "../../src/cli/actions.ts";
import { addFlags } from "../../src/cli/commands.ts";
import { formatOf, withCommonFlags, type Flags } from "../../src/cli/flags.ts";
import { programWords } from "../../src/cli/invocation.ts";
import { printAnswer, printOutcome } from "../../src/cli/terminal.ts";
import { suggest } from "../../src/config/explain.ts";
import { PawlError } from "../../src/errors.ts";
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

/** `pawl probe`. A built-in probe's name right after it never gets here: that is the gate's own command. */
export function defineProbeCommand(command: Command, { name: program, listings }: Program): void {
  const probes = listings.filter(({ isProbe }) => isProbe).map(({ name, summary }) => ({ name, summary }));
  const width = Math.max(...probes.map(({ name }) => name.length));
  const listed = probes.map(({ name, summary }) => `${name.padEnd(width)}  ${summary}`);
  const adapter = { ...ADAPTER, summary: "the path of an adapter to use in place of the probe's own" };
  addFlags(withCommonFlags(command), [adapter, ARM, KEEP, JOBS])
    .argument("<probe>", "a built-in probe's name, or a module whose default export is made by defineProbe")
    .addHelpText(
      "after",
      `\nBuilt-in probes, whose flags \`${program} probe NAME --help\` shows:\n  ${listed.join("\n  ")}`,
    )
    .action((file: string, flags: Flags & ProbeFlags) => {
      const names = probes.map(({ name }) => name);
      if (names.includes(file)) throw new PawlError("usage", `flags go after the name: ${program} probe ${file} FLAGS`);
      if (/^[\w-]+$/.test(file) && !existsSync(file))
        throw new PawlError("usage", `"${file}" is neither a file nor a built-in probe; ${suggest(file, names)}`);
      return runOneOff(file, flags);
    });
  withCommonFlags(command.command("new <name>"))
    .description("write NAME.ts, here or in --root: a probe that runs as it is")
    .action((name: string, _own, self: Command) => {
      const flags: Flags = self.optsWithGlobals();
      const file = scaffold(name, flags.root);
      const lines = [`Wrote ${file}. To run it:`, `  ${programWords(program)} probe ${shellWord(file)}`];
      printAnswer({ data: { file }, lines }, formatOf(flags));
    });
  withCommonFlags(command.command("list"))
    .description("show the built-in probes")
    .action((_own, self: Command) =>
      printAnswer({ data: { probes }, lines: listed }, formatOf(self.optsWithGlobals())),
    );
}
