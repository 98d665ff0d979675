import { isUtf8 } from "node:buffer";
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KernelError } from "../errors.ts";

/** Bytes as text. Read leniently, "€100" and "£100" in another encoding would be the same words. */
export function exactText(bytes: Uint8Array, name: string): string {
  if (!isUtf8(bytes)) throw new KernelError("draft.invalid", `${name} is not UTF-8`);
  return new TextDecoder().decode(bytes);
}

/** Words as they are sent: with plain line ends, and without blank lines around them. */
export function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^\ufeff?(?:[ \t]*\n)*/, "")
    .trimEnd();
}

/** The words in a file, if it is there, to compare and never to send. */
export function wordsIn(path: string): string | undefined {
  return existsSync(path) ? tidy(readFileSync(path, "utf8")) : undefined;
}

/** Writes words for a person to open. */
export function writeWords(path: string, words: string): void {
  writeFileSync(`${path}.new`, words && `${words}\n`, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Where a draft's words are kept for reading. The log has the words that count. */
export const draftPath = (folder: string, id: string): string => join(folder, `${id}.md`);

/** Where the owner's own words wait until the forge accepts them. */
export const unsentPath = (folder: string): string => join(folder, "unsent.md");

/** Only whole paragraphs are compared, since "accept" is no copy of "I do not accept". */
const fenced = (words: string): string => `\n\n${words}\n\n`;

/** Keeps the owner's words, after any that are waiting already. */
export function keepUnsent(folder: string, words: string): void {
  const path = unsentPath(folder);
  const kept = wordsIn(path) ?? "";
  if (fenced(kept).includes(fenced(words))) return;
  const gap = kept && (readFileSync(path, "utf8").endsWith("\n") ? "\n" : "\n\n");
  appendFileSync(path, `${gap}${words}\n`, { mode: 0o600 });
}

/** Lets go of the waiting words that were sent. */
export function dropUnsent(folder: string, sent: string): void {
  const path = unsentPath(folder);
  const kept = fenced(wordsIn(path) ?? "");
  if (!kept.includes(fenced(sent)) || !isUtf8(readFileSync(path))) return;
  const rest = tidy(kept.replace(fenced(sent), "\n\n"));
  if (rest === "") rmSync(path);
  else writeWords(path, rest);
}
