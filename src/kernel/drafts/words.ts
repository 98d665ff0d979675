import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Words as they are sent: with plain line ends, and without blank lines around them. */
export function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^\ufeff?(?:[ \t]*\n)*/, "")
    .trimEnd();
}

/** The words in a file, if it is there. */
export function wordsIn(path: string): string | undefined {
  return existsSync(path) ? tidy(readFileSync(path, "utf8")) : undefined;
}

/** Writes words for a person to open. */
export function writeWords(path: string, words: string): void {
  writeFileSync(path, words && `${words}\n`, { mode: 0o600 });
}

/** Where a draft's words are kept for reading. The log has the words that count. */
export const draftPath = (folder: string, id: string): string => join(folder, `${id}.md`);

/** Where the owner's own words wait until the forge accepts them. */
export const unsentPath = (folder: string): string => join(folder, "unsent.md");

/** Keeps the owner's words, after any that are waiting already. */
export function keepUnsent(folder: string, words: string): void {
  const kept = wordsIn(unsentPath(folder));
  if (!kept?.includes(words)) writeWords(unsentPath(folder), kept ? `${kept}\n\n${words}` : words);
}

/** Lets go of the waiting words, if they are the ones that were sent. */
export function dropUnsent(folder: string, sent: string): void {
  const kept = wordsIn(unsentPath(folder));
  if (kept === sent) rmSync(unsentPath(folder));
  else if (kept?.endsWith(`\n\n${sent}`)) writeWords(unsentPath(folder), tidy(kept.slice(0, -sent.length)));
}
