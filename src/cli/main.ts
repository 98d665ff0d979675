import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { causeOf, PawlError } from "../errors.ts";
import type { GateListing } from "../gate.ts";
import { emptyReport, type Outcome } from "../report/report.ts";
import type { Program } from "./actions.ts";
import {
  commaList,
  formatIn,
  formatOf,
  withCheckFlags,
  withCommonFlags,
  withNarrowingFlags,
  withTwoDashes,
  withWideningFlags,
  type Flags,
} from "./flags.ts";
import { EXIT_CODES, guardOutput, printAnswer, printOutcome } from "./terminal.ts";

// Help and usage errors should not pay for the schemas and the ratchet.
const actions = () => import("./actions.ts");

function withJudgingFlags(command: Command): Command {
  return withCommonFlags(withNarrowingFlags(command));
}

async function defineGate(command: Command, program: Program, listing: GateListing): Promise<void> {
  const gate = await listing.load();
  command.option("--update", "record improvements and moves; refuse anything worse");
  withJudgingFlags(withCheckFlags(withWideningFlags(command)))
    .description(listing.summary)
    .action(async (flags: Flags) => (await actions()).gateAction(program, listing, flags));
  for (const { usage, summary } of gate.flags ?? []) command.option(usage, summary);
  for (const { usage, summary, flags: own = [], run } of gate.subcommands ?? []) {
    const subcommand = withCommonFlags(command.command(usage).description(summary));
    for (const flag of own) subcommand.option(flag.usage, flag.summary);
    subcommand.action(async () => {
      const flags = subcommand.optsWithGlobals();
      const measure = async () => (await actions()).measureAction(program, gate, flags);
      printAnswer(await run(subcommand.args, { flags, measure }), formatOf(flags));
    });
  }
  if (command.commands.some((subcommand) => subcommand.name() === "list")) return;
  const list = withJudgingFlags(
    command.command("list").description("show what is accepted, at today's lines, worst first"),
  );
  list.action(async () => (await actions()).listAction(program, gate, list.optsWithGlobals()));
}

function definePawl(root: Command, program: Program): void {
  root.description("Gates that hold a repository to baselines which only tighten.");
  withCommonFlags(root.command("init"))
    .description("write pawl.json if it is absent, and record first baselines")
    .action(async (flags: Flags) => (await actions()).initAction(program, flags));
  withJudgingFlags(withCheckFlags(root.command("check [gates...]")))
    .description("run the configured gates, or the named ones")
    .option("--skip <gates>", "leave these gates out, and say so", commaList)
    .action(async (names: string[], flags: Flags) => (await actions()).configuredAction(program, names, flags));
  withJudgingFlags(withWideningFlags(root.command("update [gates...]")))
    .description("record improvements and moves; refuse anything worse")
    .option("--skip <gates>", "leave these gates out, and say so", commaList)
    .action(async (names: string[], flags: Flags) =>
      (await actions()).configuredAction(program, names, { ...flags, update: true }),
    );
}

async function dispatch(program: Program, listing: GateListing | undefined, args: string[]): Promise<void> {
  const root = new Command(program.name).version(manifest.version).enablePositionalOptions().exitOverride();
  root.configureOutput({ outputError: () => {} });
  if (listing?.name === program.name) await defineGate(root, program, listing);
  else {
    definePawl(root, program);
    for (const each of program.listings) {
      const command = root.command(each.name).description(each.summary);
      if (each === listing) await defineGate(command, program, each);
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

/** Runs `pawl`, or one gate's own command, on this process's arguments. */
export async function main(name: string, listings: GateListing[]): Promise<void> {
  const args = process.argv.slice(2);
  const named = name === "pawl" ? args[args[0] === "help" ? 1 : 0] : name;
  const listing = listings.find((each) => each.name === named);
  guardOutput();
  try {
    await dispatch({ name, listings }, listing, args);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (error instanceof CommanderError && error.code === "commander.help")
      process.exitCode = EXIT_CODES["not-measured"];
    else printOutcome(failure(listing, error), formatIn(args));
  }
}
