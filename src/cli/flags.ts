import { Option, type Command } from "commander";
import { PawlError } from "../errors.ts";
import { FORMATS, type Format } from "../report/formats.ts";

/** The flags of a gate's run, as commander gives them. */
export interface Flags {
  /** The words of the gate's own flags that chose what is judged. */
  selected?: string[];
  root?: string;
  update?: boolean;
  allowWiden?: boolean;
  allowDrop?: boolean;
  reason?: string;
  strict?: boolean;
  frozen?: boolean;
  only?: string[];
  rule?: string[];
  changed?: boolean;
  skip?: string[];
  /** False under `--no-base`. */
  base?: string | false;
  fetchBase?: boolean;
  /** False under `--no-widen`. */
  widen?: boolean;
  rev?: string;
  staged?: boolean;
  last?: string;
  driverOnly?: boolean;
  format?: Format;
  json?: boolean;
}

/** Collects a flag that takes a comma-separated list and may be repeated. Commas inside braces belong to a glob. */
export function commaList(value: string, earlier: string[] = []): string[] {
  const items = value.split(/,(?![^{}]*\})/).map((item) => item.trim());
  if (items.every((item) => item === ""))
    throw new PawlError("usage", "a flag that takes a list was given an empty one");
  return [...earlier, ...items.filter((item) => item !== "")];
}

/** The flags of every command. */
export function withCommonFlags(command: Command): Command {
  return command
    .option("--root <dir>", "the folder to judge (default: the nearest with pawl.json, else the git top level)")
    .addOption(new Option("--format <format>", "how to print the result").choices(Object.keys(FORMATS)))
    .option("--json", "the same as --format json");
}

/** The flags that choose what is judged, and against what. */
export function withJudgingFlags(command: Command): Command {
  return withCommonFlags(command)
    .option(
      "--base <ref>",
      "also hold baselines and settings to the merge base with this (found by itself in a pull request)",
    )
    .option("--no-base", "do not look for a pull request's base")
    .option("--fetch-base", "fetch the base if this clone lacks it")
    .option("--rev <rev>", "judge this commit instead of the working tree")
    .option("--staged", "judge what is staged instead of the working tree")
    .option("--only <paths>", "only these files, folders or globs", commaList)
    .option("--rule <rules>", "only these rules", commaList)
    .option("--changed", "only modified, staged and untracked files, and cross-file findings");
}

/** The flags that make a check harsher. */
export function withCheckFlags(command: Command): Command {
  return command
    .option("--no-widen", "fail on anything looser than the base, even with a reason")
    .option("--strict", "ignore accepted debt")
    .option("--frozen", "also fail when an update would change the baseline");
}

/** The flags that accept what got worse. */
export function withWideningFlags(command: Command): Command {
  return command
    .option("--allow-widen", "accept what got worse, for the given reason")
    .option("--allow-drop", "the same as --allow-widen")
    .option("--reason <text>", "why; it is recorded in the baseline", (text) => text.trim().replace(/\s+/g, " "));
}

/** Refuses flags that make no sense together. */
export function checkFlags(flags: Flags): void {
  const widens = flags.allowWiden || flags.allowDrop;
  const stored = Number(flags.rev !== undefined) + Number(flags.staged === true);
  const problems: [boolean | undefined, string][] = [
    [widens && !flags.update, "--allow-widen goes with --update"],
    [widens && !flags.reason, '--allow-widen needs --reason "…", which is recorded in the baseline'],
    [!widens && flags.reason !== undefined, "--reason goes with --update --allow-widen"],
    [
      flags.update && (flags.strict || flags.frozen || flags.widen === false),
      "--update cannot go with --strict, --frozen or --no-widen",
    ],
    [flags.update && stored > 0, "--update writes to the working tree, so it cannot go with --rev or --staged"],
    [flags.base === "" || flags.rev === "", "--base and --rev need a ref, and were given an empty one"],
    [stored > 1, "--rev and --staged cannot go together"],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new PawlError("usage", problem[1]);
}

/** The format that flags ask for. */
export function formatOf(flags: Flags): Format {
  return flags.json ? "json" : (flags.format ?? "text");
}

/** The format that arguments ask for, for reporting that they could not be parsed. */
export function formatIn(args: string[]): Format {
  const named = /(?:^| )--?(?:format[ =](\w+)|(json))(?: |$)/.exec(args.join(" "));
  const format = named?.[1] ?? named?.[2] ?? "";
  return Object.hasOwn(FORMATS, format) ? (format as Format) : "text";
}

function valuedFlags(command: Command): string[] {
  const own = command.options.filter(({ required }) => required).map(({ long }) => long!);
  return [...own, ...command.commands.flatMap(valuedFlags)];
}

/** Rewrites `-update` to `--update`. A flag's value, and anything after `--`, stays as it is. */
export function withTwoDashes(args: string[], program: Command): string[] {
  const valued = new Set(valuedFlags(program));
  const result: string[] = [];
  let isValue = false;
  for (const [at, arg] of args.entries()) {
    if (arg === "--" && !isValue) return [...result, ...args.slice(at)];
    const word: string = !isValue && /^-[a-z][a-z-]+(?:=|$)/.test(arg) ? `-${arg}` : arg;
    isValue = !isValue && valued.has(word);
    result.push(word);
  }
  return result;
}
