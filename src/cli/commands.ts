import { Option, type Command } from "commander";
import type { Gate, GateFlag, GateListing } from "../gate.ts";
import type { Program } from "./actions.ts";
import {
  commaList,
  formatOf,
  withCheckFlags,
  withCommonFlags,
  withJudgingFlags,
  withWideningFlags,
  type Flags,
} from "./flags.ts";
import { programWords } from "./invocation.ts";
import { printAnswer, printOutcome } from "./terminal.ts";

// Help and usage errors should not pay for the schemas and the ratchet, nor a check for the other commands.
const actions = () => import("./actions.ts");
const chores = () => import("./chores.ts");

const UPDATE = "record improvements and moves; refuse anything worse";

/** Gives a command flags of its own. */
export function addFlags(command: Command, flags: GateFlag[]): Command {
  for (const { usage, summary, isList } of flags) {
    if (isList) command.option(usage, summary, commaList);
    else command.option(usage, summary);
  }
  return command;
}

function selectedWords(command: Command, { flags = [] }: Gate): string[] {
  const options = command.options.flatMap((option) => {
    const value: unknown = command.getOptionValue(option.attributeName());
    const selects = flags.some((flag) => flag.selects && flag.usage === option.flags);
    if (!selects || value === undefined) return [];
    return value === true ? [option.long!] : [option.long!, String(value)];
  });
  return [...command.args, ...options];
}

/** Makes a command run one gate, with that gate's own flags and subcommands. */
export async function defineGate(command: Command, program: Program, listing: GateListing): Promise<void> {
  const gate = await listing.load();
  withJudgingFlags(withCheckFlags(withWideningFlags(command.option("--update", UPDATE))))
    .description(listing.summary)
    .action(async () => {
      const flags: Flags & Record<string, unknown> = { ...command.opts(), operands: command.args };
      const asked = gate.flags?.find(({ usage, answer }) => answer && flags[new Option(usage).attributeName()]);
      if (asked?.answer) printAnswer(await asked.answer(flags), formatOf(flags));
      else await (await actions()).gateAction(program, listing, { ...flags, selected: selectedWords(command, gate) });
    });
  if (gate.operands) command.argument(gate.operands.usage, gate.operands.summary);
  addFlags(command, gate.flags ?? []);
  for (const { usage, summary, flags: own = [], run } of gate.subcommands ?? []) {
    const subcommand = withCommonFlags(command.command(usage).description(summary));
    addFlags(subcommand, own);
    subcommand.action(async () => {
      const flags = subcommand.optsWithGlobals();
      const measure = async () => (await actions()).measureAction(program, gate, flags);
      const configured = async () =>
        (await actions()).inSession(program, { base: false, ...flags }, async (session) => ({
          root: session.repo.root,
          config: session.config().section(gate.name, gate.schema),
        }));
      const words = programWords(program.name) + (program.name === gate.name ? "" : ` ${gate.name}`);
      const result = await run(subcommand.args, { flags, command: words, measure, configured });
      if ("status" in result) printOutcome(result, formatOf(flags));
      else printAnswer(result, formatOf(flags));
    });
  }
  if (command.commands.some((subcommand) => subcommand.name() === "list")) return;
  const list = withJudgingFlags(command.command("list")).description(
    "show what is accepted, at today's lines, worst first",
  );
  list.action(async () => (await chores()).listAction(program, gate, list.optsWithGlobals()));
}

function defineGitCommands(root: Command, program: Program): void {
  const hook = root.command("hook").description("install or run the pre-push hook");
  withCommonFlags(hook.command("install"))
    .description("install the pre-push hook and the merge driver")
    .option("--driver-only", "only the merge driver, where another tool manages the hooks")
    .action(async (flags: Flags) => (await chores()).installAction(program, flags));
  withCommonFlags(hook.command("run [remote] [url]"))
    .description("judge the commits that git names on standard input")
    .action(async (_remote, _url, flags: Flags) => (await actions()).pushAction(program, flags));
  withCommonFlags(root.command("merge-driver <base> <ours> <theirs> [ignored...]"))
    .description("merge a baseline three ways; git runs this")
    .action(async (base: string, ours: string, theirs: string, _ignored, flags: Flags) =>
      (await chores()).mergeAction(program, { base, ours, theirs }, flags),
    );
  withCommonFlags(root.command("resolve"))
    .description("mend conflicted baselines from the index, and stage them")
    .action(async (flags: Flags) => (await chores()).resolveAction(program, flags));
}

/** Gives `pawl` the commands that belong to no one gate. */
export function definePawl(root: Command, program: Program): void {
  root.description("Gates that hold a repository to baselines which only tighten.");
  withCommonFlags(root.command("init"))
    .description("write pawl.json if it is absent, and record first baselines")
    .action(async (flags: Flags) => (await chores()).initAction(program, flags));
  withJudgingFlags(withCheckFlags(root.command("check [gates...]")))
    .description("run the configured gates, or the named ones")
    .option("--skip <gates>", "leave these gates out, and say so", commaList)
    .action(async (names: string[], flags: Flags) => (await actions()).configuredAction(program, names, flags));
  withJudgingFlags(withWideningFlags(root.command("update [gates...]")))
    .description(UPDATE)
    .option("--skip <gates>", "leave these gates out, and say so", commaList)
    .action(async (names: string[], flags: Flags) =>
      (await actions()).configuredAction(program, names, { ...flags, update: true }),
    );
  withCommonFlags(root.command("history [gates...]"))
    .description("show debt and coverage over time, and who accepted what")
    .option("--last <n>", "how many versions of each baseline to read (default: 500)")
    .option("--rev <rev>", "end at this commit (default: HEAD)")
    .action(async (names: string[], flags: Flags) =>
      (await import("./history.ts")).historyAction(program, names, flags),
    );
  withCommonFlags(root.command("selfcheck [gates...]"))
    .description("prove that each rule can fail, by planting a fault for it")
    .action(async (names: string[], flags: Flags) => (await chores()).selfcheckAction(program, names, flags));
  withJudgingFlags(withCheckFlags(withWideningFlags(root.command("merge-reports <reports...>"))))
    .description("join the JSON reports of a gate's shards, given as files or folders, and judge them once")
    .option("--update", UPDATE)
    .action(async (paths: string[], flags: Flags) =>
      (await import("./merge-reports.ts")).mergeReportsAction(program, paths, flags),
    );
  withCommonFlags(root.command("schema"))
    .description("print the JSON Schema of pawl.json")
    .action(async (flags: Flags) =>
      printAnswer(await (await import("./schema.ts")).configJsonSchema(program.listings), formatOf(flags)),
    );
  defineGitCommands(root, program);
}
