import Module from "node:module";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { causeOf, PawlError } from "../errors.ts";
import type { GateListing } from "../gate.ts";
import { emptyReport, type Outcome } from "../report/report.ts";
import type { Program } from "./actions.ts";
import { defineGate, definePawl } from "./commands.ts";
import { formatIn, withTwoDashes } from "./flags.ts";
import { EXIT_CODES, guardOutput, printOutcome } from "./terminal.ts";

/** A command of `pawl` that is no gate. It is loaded only when it is run. */
export interface Tool {
  name: string;
  summary: string;
  /** Whether `pawl TOOL GATE` is another way to say `pawl GATE`. */
  runs?(listing: GateListing): boolean;
  define(command: Command, program: Program): Promise<void>;
}

async function dispatch(
  program: Program,
  listing: GateListing | undefined,
  args: string[],
  tools: Tool[],
): Promise<void> {
  const root = new Command(program.name).version(manifest.version).enablePositionalOptions().exitOverride();
  root.configureOutput({ outputError: () => {} }).configureHelp({ subcommandTerm: (command) => command.name() });
  if (listing?.name === program.name) await defineGate(root, program, listing);
  else {
    definePawl(root, program);
    for (const each of program.listings) {
      const command = root.command(each.name).description(each.summary);
      command.helpGroup(each.isProbe ? "Probes, each also `pawl probe NAME`:" : "Gates:");
      if (each === listing) await defineGate(command, program, each);
    }
    for (const { name, summary, define } of tools) {
      const command = root.command(name).description(summary);
      if (args.slice(0, 2).includes(name)) await define(command, program);
    }
  }
  await root.parseAsync(withTwoDashes(args, root), { from: "user" });
}

function failure(listing: GateListing | undefined, error: unknown): Outcome {
  const usage = error instanceof CommanderError && new PawlError("usage", error.message.replace(/^error: /, ""));
  const cause = causeOf(usage || error);
  return listing
    ? emptyReport(listing.name, "not-measured", cause)
    : { status: "not-measured", error: cause, gates: [], notes: [] };
}

const LINGERING_MS = 4000;

/** A user's module can call `process.exit`, or wait for ever on nothing. Neither is a pass. */
function endedEarly(): void {
  process.exitCode = EXIT_CODES["not-measured"];
  process.stderr.write("pawl: not measured: the process ended before there was a verdict\n");
}

/** A user's module or a library may leave a timer or a socket open. Once all is printed, that holds nothing up. */
function endSoon(): void {
  const isPrinted = (): boolean => process.stdout.writableLength + process.stderr.writableLength === 0;
  setInterval(() => isPrinted() && process.exit(), LINGERING_MS).unref();
}

function withoutTool(args: string[], listings: GateListing[], tools: Tool[]): string[] {
  const at = args[0] === "help" ? 1 : 0;
  const listing = listings.find(({ name }) => name === args[at + 1]);
  return listing && tools.find(({ name }) => name === args[at])?.runs?.(listing) ? args.toSpliced(at, 1) : args;
}

/** Runs `pawl`, or one gate's own command, on this process's arguments. */
export async function main(name: string, listings: GateListing[], tools: Tool[] = []): Promise<void> {
  const args = withoutTool(process.argv.slice(2), listings, tools);
  const named = name === "pawl" ? args[args[0] === "help" ? 1 : 0] : name;
  const listing = listings.find((each) => each.name === named);
  guardOutput();
  // Node 22 and later can keep the compiled bundle between runs.
  (Module as { enableCompileCache?: () => void }).enableCompileCache?.();
  process.on("exit", endedEarly);
  try {
    await dispatch({ name, listings }, listing, args, tools);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (error instanceof CommanderError && error.code === "commander.help")
      process.exitCode = EXIT_CODES["not-measured"];
    else printOutcome(failure(listing, error), formatIn(args));
  } finally {
    process.off("exit", endedEarly);
    endSoon();
  }
}
