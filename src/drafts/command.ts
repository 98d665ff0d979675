import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { CommanderError, type Command } from "commander";
import type { Program } from "../cli/actions.ts";
import { formatIn, formatOf, withCommonFlags, type Flags } from "../cli/flags.ts";
import { printAnswer } from "../cli/terminal.ts";
import { causeOf, messageOf, PawlError } from "../errors.ts";
import type { OwnWords } from "../kernel/drafts/send.ts";
import { exactText } from "../kernel/drafts/words.ts";
import { KernelError } from "../kernel/errors.ts";
import { inert, logLine } from "../report/text.ts";
import { draftAction, orderOf, replyAction, settleAction, showAction, type Result } from "./actions.ts";
import { marked, plainData, unsentLines } from "./answer.ts";
import { FORGE_TIMEOUT } from "./config.ts";
import { filesForge } from "./forges/files.ts";
import { githubForge } from "./forges/github.ts";
import { serveRequest } from "./forges/protocol.ts";
import { offerKeys } from "./keys.ts";
import { openOffice, type Office } from "./open.ts";

interface DraftFlags extends Flags {
  dryRun?: boolean;
  recipe?: string;
  supersedes?: string;
  text?: string;
  file?: string;
  seen?: string;
}

function warn(lines: string[]): void {
  process.stderr.write(lines.map((line) => `${logLine(inert(line))}\n`).join(""));
}

/** A refusal is an answer, with exit 1. Any other failure keeps the shape of one in JSON. */
function printFailure(error: unknown, isJson: boolean): void {
  const says = error instanceof KernelError ? error.message : causeOf(error);
  const isRefusal = error instanceof KernelError && error.code === "draft.refused";
  process.exitCode = isRefusal ? 1 : 2;
  if (isRefusal || isJson)
    return printAnswer({ data: plainData(false, says), lines: [says] }, isJson ? "json" : "text");
  const [first, ...rest] = says.split("\n");
  warn([`pawl: ${first}`, ...rest.flatMap((line) => marked("|", line))]);
}

/** Wrong usage is a failure like any other. It then ends as help does, so that nothing more is printed. */
function onExit(error: CommanderError): never {
  if (error.exitCode === 0 || error.code === "commander.help") throw error;
  printFailure(new PawlError("usage", error.message.replace(/^error: /, "")), formatIn(process.argv) === "json");
  throw new CommanderError(0, error.code, error.message);
}

function print({ code, ...answer }: Result, flags: DraftFlags): void {
  process.exitCode = code;
  printAnswer(answer, formatOf(flags));
}

async function inOffice(program: Program, flags: DraftFlags, work: (office: Office) => Promise<void>): Promise<void> {
  const format = formatOf(flags);
  try {
    // A format that cannot be printed must be refused before anything is posted.
    if (format !== "text" && format !== "json")
      throw new PawlError("usage", `this command prints text or json, not ${format}`);
    await work(openOffice(program, flags.root));
  } catch (error) {
    printFailure(error, format === "json");
  }
}

async function ownWordsOf({ text, file, seen }: DraftFlags): Promise<OwnWords | undefined> {
  if (text !== undefined && file !== undefined) throw new PawlError("usage", "--text and --file cannot go together");
  if (text !== undefined) return { text, seen };
  if (file === undefined && seen !== undefined)
    throw new PawlError("usage", "--seen goes with your own words, in --text or --file; it cannot send a stale draft");
  if (file === undefined) return undefined;
  if (file === "-" && process.stdin.isTTY)
    process.stderr.write("Type your words. Ctrl-D sends them, and Ctrl-C leaves.\n");
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    throw new PawlError("usage", `cannot read your words from ${file}: ${messageOf(error)}`);
  });
  return { text: exactText(bytes, file === "-" ? "standard input" : file), seen };
}

async function reply(office: Office, id: string, flags: DraftFlags): Promise<void> {
  // This refuses a wrong id before any words are typed.
  const unsentPath = office.desk.unsentPath(id);
  const own = await ownWordsOf(flags);
  try {
    const { sending, ...result } = await replyAction(office, id, { own, dryRun: flags.dryRun });
    print(result, flags);
    const isAttended = process.stdin.isTTY && process.stdout.isTTY && formatOf(flags) === "text" && flags.file !== "-";
    if (isAttended && sending.outcome === "refused" && sending.state === "stale" && !flags.dryRun)
      process.exitCode = await offerKeys(office, sending);
  } catch (error) {
    printFailure(error, formatOf(flags) === "json");
    warn(unsentLines(unsentPath));
  }
}

async function serve(name: string, folder: string | undefined): Promise<void> {
  try {
    if (name !== (folder === undefined ? "github" : "files"))
      throw new PawlError("usage", "the shipped forges are `files FOLDER` and `github`");
    const forge = folder === undefined ? githubForge(process.cwd(), FORGE_TIMEOUT) : filesForge(resolve(folder));
    process.stdout.write(
      `${JSON.stringify(await serveRequest(forge, exactText(await buffer(process.stdin), "the request")))}\n`,
    );
  } catch (error) {
    printFailure(error, false);
  }
}

/** `pawl draft`. */
export function defineDraft(command: Command, program: Program): void {
  command.exitOverride(onExit);
  const define = (usage: string, summary: string): Command =>
    withCommonFlags(command.command(usage)).description(summary).option("--dry-run", "write and post nothing");
  const answer = (flags: DraftFlags, work: (office: Office) => Promise<Result>): Promise<void> =>
    inOffice(program, flags, async (office) => print(await work(office), flags));
  define("new [conversation]", "have the model draft a reply")
    .option("--recipe <name>", "the recipe to use (default: the only one, or that of the superseded draft)")
    .option("--supersedes <id>", "draft again in place of this draft, and tell the model what moved")
    .action((conversation: string | undefined, flags: DraftFlags) =>
      answer(flags, (office) => draftAction(office, orderOf(office, conversation, flags), flags.dryRun)),
    );
  define("show [id]", "show a draft against what moved, or list the drafts").action(
    (id: string | undefined, flags: DraftFlags) => answer(flags, (office) => showAction(office, id, flags.dryRun)),
  );
  define("reply <id>", "send a draft if it is fresh, or send your own words")
    .option("--text <words>", "send these words, and keep the draft")
    .option("--file <path>", "send the words in this file, or on standard input for -, and keep the draft")
    .option("--seen <review>", "the review that your own words answer (default: the last one shown)")
    .action((id: string, flags: DraftFlags) => inOffice(program, flags, (office) => reply(office, id, flags)));
  define("settle <id> <sent|not-sent>", "say what became of a send whose outcome is unknown").action(
    (id: string, outcome: string, flags: DraftFlags) =>
      answer(flags, (office) => settleAction(office, id, outcome, flags.dryRun)),
  );
  command
    .command("forge <files|github> [folder]")
    .description("be a shipped forge: answer one request of the protocol, from standard input")
    .action(serve);
}
