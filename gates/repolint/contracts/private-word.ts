import { readFileSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { PawlError } from "../../../src/errors.ts";
import { digest, type Cache } from "../../../src/repo/cache.ts";
import { decode } from "../../../src/text.ts";
import type { Contract, ContractHit, ContractVerdict } from "../contract.ts";
import { plantIn } from "./faults.ts";
import { publishedBy } from "./outgoing.ts";
import type { Sources } from "./sources.ts";
import { matchesIn, sampleOf } from "./text.ts";

const QUOTING_CACHES = ["facts", "repolint", "notes", "contracts", "stamps"];

interface WordList {
  /** Its path from the root. */
  path: string;
  patterns: { line: number; regex: RegExp }[];
}

function readList(words: string, sources: Sources): WordList {
  const refuse = (cause: string): PawlError => new PawlError("config", `the private word list ${words} ${cause}`);
  let text: string;
  try {
    text = decode(readFileSync(resolve(sources.root, words)));
  } catch (error) {
    throw refuse(`cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  const path = relative(sources.root, realpathSync(resolve(sources.root, words))).replaceAll(sep, "/");
  if (sources.tracked([path])?.length) throw refuse("is tracked by git, which publishes it; untrack it and ignore it");
  if (text.includes("\0")) throw refuse("is not UTF-8 text");
  const patterns = text.split(/\r\n?|\n/).flatMap((written, at) => {
    const source = written.trim();
    try {
      return source === "" || source.startsWith("#") ? [] : [{ line: at + 1, regex: new RegExp(source, "gim") }];
    } catch {
      // The engine's own message would quote the pattern.
      throw refuse(`has an invalid regular expression on line ${at + 1}`);
    }
  });
  if (patterns.length === 0) throw refuse("holds no pattern");
  return { path, patterns };
}

const PLACES = { message: "its message", name: "the name of a file that it adds", line: "a line that it adds" };

/** A word that a later commit takes out still leaves with the earlier one. */
function inHistory({ patterns }: WordList, sources: Sources, present: ContractHit[]): ContractHit[] {
  const known = new Set(present.map(({ file, subject }) => `${file}\0${subject}`));
  const hits: ContractHit[] = [];
  for (const { commit, file, line, what, text } of sources.outgoing
    ? publishedBy(sources.outgoing, sources.root)
    : []) {
    for (const { line: entry, regex } of patterns) {
      if (text.search(regex) < 0 || known.has(`${file}\0entry ${entry}`)) continue;
      const message = `rewrite the commit ${commit}: ${PLACES[what]} matches line ${entry} of the private word list`;
      for (const match of matchesIn(text, regex).slice(0, 1))
        hits.push({ file, line: line + match.line - 1, subject: `entry ${entry} in ${commit}`, message });
    }
  }
  return hits;
}

/** What was cached before a list came into force may quote its words. */
function forgetUnscreened(cache: Cache, list: string): void {
  if (cache.within("screened").readText(list) !== undefined) return;
  for (const folder of QUOTING_CACHES) cache.within(folder).keepNewest(0);
  cache.within("screened").writeText(list, "");
}

function isUtf16([first, second]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
}

function unsearched(file: string): ContractHit {
  return { file, line: 1, subject: "UTF-16", message: "the file is UTF-16, so it was not searched; save it as UTF-8" };
}

export const privateWord: Contract<{ words: string }> = {
  async check({ words }, sources): Promise<ContractVerdict> {
    if (!sources.mayConsult(words)) return { hits: [], examined: {}, skipped: [""] };
    const list = readList(words, sources);
    const { path: own, patterns } = list;
    const hitsIn = (text: string, file: string, what: string): ContractHit[] =>
      patterns.flatMap(({ line: entry, regex }) =>
        [...new Set(matchesIn(text, regex).map(({ line }) => line))].map((line) => {
          const subject = `entry ${entry}`;
          return { file, line, subject, message: `${what} matches line ${entry} of the private word list` };
        }),
      );
    const files = sources.list((path) => path !== own && !/(?:^|\/)node_modules\//.test(path));
    const name = digest(patterns.map(({ line, regex }) => line + regex.source).join("\n"));
    forgetUnscreened(sources.cache, name);
    const inside = await sources.scan(files, {
      name,
      answer: ({ path, text, bytes }) => (isUtf16(bytes) ? [unsearched(path)] : hitsIn(text, path, "this line")),
    });
    const present = [...files.flatMap((path) => hitsIn(path, path, "the file's name")), ...inside];
    const hits = [...present, ...inHistory(list, sources, present)];
    const redact = (text: string): string =>
      patterns.reduce((now, { regex }) => now.replace(regex, (found) => found && "***"), text);
    return { hits, examined: { patterns: patterns.length, files: files.length }, redact };
  },
  async faults({ words }, sources, hosts) {
    const { patterns } = readList(words, sources);
    const samples = patterns.map(({ regex }) => sampleOf(regex.source));
    return plantIn(hosts, sources, "a private word", () => `/*\n${samples.join("\n")}\n*/\n`);
  },
};
