import { isSource } from "./sources.ts";

/** Whether a word, taken as a path, holds a source file of the repository. */
export type Known = (word: string) => boolean;

interface Word {
  path: string;
  /** It is in backticks, in quotes or a link. */
  marked: boolean;
}

const PIECE = new RegExp(
  [
    /(?<aside>\((?:[^()]|\([^()]*\))*\)(?!\/))/,
    /(?<reason>[—–:#]|-+>?(?=\s))/,
    /\[(?<label>[^\]]{1,999})\]\((?<target>[^)#\s]{0,999})(?:[#\s][^)]{0,999})?\)/,
    /[*_]{0,2}(?:`(?<code>[^`]+)`|["'“‘](?<quoted>[^"'”’]{1,999})["'”’])[*_]{0,2}/,
    /(?<bare>(?:\{[^{}\s]*\}|:(?=\S)|[^\s,;:`—–])+)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const JOINER = /^(?:and|or|and\/or|[&+|/.])$/i;

function looksLikePath(word: string): boolean {
  return (/[/*]/.test(word) && !word.includes("://")) || isSource(word);
}

/** A word without its full stop, its bold and the `@` by which agents' files refer to a path. */
function undressed(bare: string, known: Known): string {
  const word = bare.replace(/(?<=[^.])\.$/, "").replace(/^\*\*([^/*].*)\*\*$/, "$1");
  return word.startsWith("@") && known(word.slice(1)) ? word.slice(1) : word;
}

/** The words up to the dash or colon that starts a reason, without joiners and asides in brackets. */
function wordsOf(text: string, known: Known): Word[] {
  const words: Word[] = [];
  for (const { groups } of text.matchAll(PIECE)) {
    const { aside, reason, label, target, code, quoted, bare } = groups!;
    if (reason && words.length > 0) break;
    if (aside || reason || JOINER.test(bare ?? "")) continue;
    const shown = label?.replaceAll("`", "");
    const linked = shown && (looksLikePath(shown) ? shown : target);
    const spelt = linked ?? code ?? quoted ?? undressed(bare!, known);
    const path = spelt
      .trim()
      .replace(/\\(?=_)|(?<=[/*])\\(?=\*)/g, "")
      .replaceAll("\\", "/");
    words.push({ path, marked: bare === undefined });
  }
  return words;
}

/** The paths that open a bullet, even misspelt ones. Where it opens with prose, those in it that the repository has. */
export function pathsIn(text: string, known: Known): string[] {
  const words = wordsOf(text, known);
  const isList = words.length === 1 || words.every(({ path, marked }) => marked || looksLikePath(path));
  const end = isList ? words.length : words.findIndex(({ path }) => !looksLikePath(path) && !known(path));
  const named = ({ path, marked }: Word): boolean => (marked || looksLikePath(path)) && known(path);
  return (end === 0 ? words.filter(named) : words.slice(0, end < 0 ? undefined : end)).map(({ path }) => path);
}
