import { isAbsolute, relative } from "node:path";
import type { Answer } from "../gate.ts";
import type { JsonObject } from "../json.ts";
import { named } from "../kernel/drafts/quote.ts";
import type { Movement } from "../kernel/drafts/review.ts";
import type { Standing } from "../kernel/drafts/standing.ts";
import { wordsIn } from "../kernel/drafts/words.ts";
import { plural } from "../text.ts";
import type { Office } from "./open.ts";

/** A path as short as it can be from the working folder. */
export function nearPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") || isAbsolute(near) ? path : near;
}

/** Each line of someone's words starts with a mark, so that none can pass for a line of Pawl's. */
export function marked(mark: string, text: string): string[] {
  return text.split(/\r?\n/).map((line) => `  ${mark} ${line}`);
}

/** An edit, without the lines at either end that it left alone. */
function editLines(before: string, after: string): string[] {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const same = (count: number): string[] => (count > 0 ? [`    (${plural(count, "line")} unchanged)`] : []);
  const changed = (mark: string, lines: string[]): string[] =>
    lines.slice(head, lines.length - tail).flatMap((line) => marked(mark, line.replace(/\r$/, "")));
  return [...same(head), ...changed("-", old), ...changed("+", now), ...same(tail)];
}

function movementLines({ change, message, author, at, text, before }: Movement): string[] {
  const who = [author!, ...(at ? [at] : [])];
  const heading =
    message === null ? "  yours: accepted, not shown yet" : `  [${message}] ${change}: ${who.map(named).join(", ")}`;
  if (before !== undefined) return [heading, ...editLines(before, text)];
  return [heading, ...marked(change === "no-longer-shown" ? "-" : "+", text)];
}

function commandsOf({ ok, state, draft: { id }, redraft, seen }: Standing, { command }: Office) {
  const settle = { sent: command("settle", id, "sent"), not_sent: command("settle", id, "not-sent") };
  const isOpen = state === "stale" || (state === "fresh" && !ok);
  return {
    redraft: redraft === null ? null : { recipe: redraft, command: command("new", "--supersedes", id) },
    own_words: isOpen && seen !== null ? { seen, command: command("reply", id, "--seen", seen, "--file", "-") } : null,
    settle: state === "unknown" ? settle : null,
  };
}

function waysOn(standing: Standing, office: Office): string[] {
  const { state, draft, inDoubt, redraftRefused } = standing;
  const { redraft, own_words: own, settle } = commandsOf(standing, office);
  if (settle) {
    const ask = "It is never sent again by itself. Look at the conversation, then say which is so:";
    return ["The words in doubt:", ...marked("|", inDoubt!), ask, `  ${settle.sent}`, `  ${settle.not_sent}`];
  }
  if (state !== "stale" && !own) return [];
  return [
    ...(redraft ? [`Draft again, through the recipe ${named(redraft.recipe)}:`, `  ${redraft.command}`] : []),
    ...(redraftRefused ? ["It cannot be drafted again:", `  ${redraftRefused}`] : []),
    ...(own ? ["Send your own words, from standard input:", `  ${own.command}`] : []),
    `The draft is kept in ${nearPath(draft.path)}`,
  ];
}

/** The members that every answer in JSON has. */
export function plainData(ok: boolean, says: string): JsonObject {
  return { ok, says, since: [], redraft: null, redraft_refused: null };
}

/** A standing for a program. */
export function dataOf(standing: Standing, office: Office): JsonObject {
  const { ok, says, since, redraftRefused, state, draft, target, unsentPath } = standing;
  const more = { since, redraft_refused: redraftRefused, state, draft, target };
  const unsent = wordsIn(unsentPath) ? unsentPath : null;
  return { ...plainData(ok, says), ...more, ...commandsOf(standing, office), unsent };
}

/** The draft's words, under a heading. */
export function draftLines({ draft, target }: Standing): string[] {
  return [`The draft, to ${named(target ?? draft.conversation)}:`, ...marked("|", draft.text)];
}

/** Where the owner's words wait, if there are any. */
export function unsentLines(path: string): string[] {
  return wordsIn(path) ? [`Your unsent words are kept in ${nearPath(path)}`] : [];
}

/** A standing in full: the reason, the draft, what moved, and the ways on. */
export function answerOf(standing: Standing, office: Office): Answer {
  const { ok, state, says, since, draft, unsentPath } = standing;
  const parts = [
    [says],
    draftLines(standing),
    since.length > 0 ? ["Since the draft:", ...since.flatMap(movementLines)] : [],
    ok && state === "fresh" ? ["Send it:", `  ${office.command("reply", draft.id)}`] : waysOn(standing, office),
    unsentLines(unsentPath),
  ];
  const lines = parts.filter((part) => part.length > 0).flatMap((part, at) => (at === 0 ? part : ["", ...part]));
  return { data: dataOf(standing, office), lines };
}
