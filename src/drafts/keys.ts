import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { printAnswer } from "../cli/terminal.ts";
import { named } from "../kernel/drafts/quote.ts";
import type { Standing } from "../kernel/drafts/standing.ts";
import { exactText, tidy, wordsIn, writeWords } from "../kernel/drafts/words.ts";
import { shellWord } from "../text.ts";
import { draftAction, replyAction } from "./actions.ts";
import { marked, nearPath } from "./answer.ts";
import type { Office } from "./open.ts";

const LEAVING = ["q", "\u0003", "\u0004", "\u001b"];

const say = (...lines: string[]): void => printAnswer({ data: null, lines: ["", ...lines] }, "text");

/** Shows some lines, and waits for one of these keys. Any way of leaving is `q`, and pasted text is no key. */
function keyAfter(lines: string[], keys: string[]): Promise<string> {
  const { stdin } = process;
  stdin.setRawMode(true);
  say(...lines);
  return new Promise((resolve) => {
    const leave = (): void => finish("q");
    const hear = (chunk: Buffer): void => {
      const key = chunk.toString().toLowerCase();
      if (keys.includes(key)) finish(key);
      else if (LEAVING.includes(key)) leave();
    };
    const finish = (key: string): void => {
      stdin.off("data", hear).off("end", leave).setRawMode(false).pause();
      resolve(key);
    };
    stdin.on("data", hear).on("end", leave).resume();
  });
}

function choose({ redraft, target, unsentPath }: Standing): Promise<string> {
  const writing = wordsIn(unsentPath)
    ? ["[w] reopen your unsent words"]
    : ["[w] write your own", "[e] write from the draft's words"];
  const offers = [...(redraft === null ? [] : ["[d] draft again"]), ...(target === null ? [] : writing)];
  if (offers.length === 0) return Promise.resolve("q");
  const keys = [...(redraft === null ? [] : ["d"]), ...(target === null ? [] : ["w", "e"])];
  return keyAfter([[...offers, "[q] leave it"].join("  ")], keys);
}

/** Whether the editor ended well. Its setting is a shell's words, as git takes it. */
async function edit(path: string): Promise<boolean> {
  const isWindows = process.platform === "win32";
  const editor = process.env.EDITOR || process.env.VISUAL || (isWindows ? "notepad" : "vi");
  // Ctrl-C is the editor's to answer. Were Pawl to die of it, an editor that goes on would be left on the terminal.
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  const command = isWindows ? `${editor} "${path}"` : `trap : INT; ${editor} ${shellWord(path)}`;
  const ended = once(spawn(command, { shell: true, stdio: "inherit" }), "exit");
  return (await ended.finally(() => process.off("SIGINT", ignore)))[0] === 0;
}

/** The words that the owner wrote and confirmed. Any others stay in their file, which is reopened next time. */
async function compose({ unsentPath: path, target }: Standing, start: string): Promise<string | undefined> {
  const isReopened = Boolean(wordsIn(path));
  if (!isReopened) writeWords(path, start);
  const isDone = await edit(path);
  const words = existsSync(path) ? tidy(exactText(readFileSync(path), nearPath(path))) : "";
  if (isDone && words !== "") {
    const question = [...marked("|", words), `Send these words to ${named(target!)}? [y/N]`];
    if ((await keyAfter(question, ["y", "n", "\r", "\n"])) === "y") return words;
  }
  const isWorthKeeping = words !== "" && (isReopened || words !== start);
  if (!isWorthKeeping) rmSync(path, { force: true });
  const kept = isWorthKeeping ? `. Your words are kept in ${nearPath(path)}` : "";
  say(`${isDone ? "Nothing was sent" : "The editor failed, so nothing was sent"}${kept}`);
  return undefined;
}

/** Offers the two ways on from a stale draft as keys, and gives the exit code. It is 0 only if words were sent. */
export async function offerKeys(office: Office, stale: Standing): Promise<number> {
  const { id, text } = stale.draft;
  for (let standing = stale; ;) {
    const key = await choose(standing);
    if (key === "q") return 1;
    if (key === "d") {
      say(...(await draftAction(office, { supersedes: id })).lines);
      return 1;
    }
    const words = await compose(standing, key === "e" ? text : "");
    if (words === undefined) return 1;
    const own = { text: words, seen: standing.seen!, confirmed: true };
    const { code, lines, sending } = await replyAction(office, id, { own });
    say(...lines);
    if (sending.outcome !== "refused" || sending.state !== "stale") return code;
    standing = sending;
  }
}
