import picomatch from "picomatch";
import * as z from "zod";
import { PawlError } from "../errors.ts";
import { once } from "../groups.ts";

/** Tests a POSIX path from the root. */
export type PathTest = (path: string) => boolean;

const MAX_LENGTH = 4096;
const MAX_EXPANSIONS = 10_000;
const MAX_WILDCARDS = 10;

const TOKEN = /\\.|\{(-?\d+|[^{}])\.\.(-?\d+|[^{}])(?:\.\.-?\d+)?\}|\*+|[{,}]/g;

/** How many patterns some braces stand for, and the most wildcards in one of them. */
type Size = { expansions: number; wildcards: number };

/** The size of a glob, without expanding it. */
function sizeOf(glob: string): Size {
  const ordinal = (end: string): number => (/\d/.test(end) ? Number(end) : end.charCodeAt(0));
  // The alternatives so far of each brace that is open, within the glob itself.
  const open: Size[][] = [[{ expansions: 1, wildcards: 0 }]];
  const append = (expansions: number, wildcards: number): void => {
    const size = open.at(-1)!.at(-1)!;
    size.expansions *= expansions;
    size.wildcards += wildcards;
  };
  const close = (): void => {
    const choices = open.pop()!;
    const expansions = choices.reduce((sum, each) => sum + each.expansions, 0);
    append(expansions, Math.max(...choices.map(({ wildcards }) => wildcards)));
  };
  for (const [token, from, to] of glob.matchAll(TOKEN)) {
    if (from) append(Math.abs(ordinal(to!) - ordinal(from)) + 1, 0);
    else if (token.startsWith("*")) append(1, 1);
    else if (token === "{") open.push([{ expansions: 1, wildcards: 0 }]);
    else if (token === "," && open.length > 1) open.at(-1)!.push({ expansions: 1, wildcards: 0 });
    else if (token === "}" && open.length > 1) close();
  }
  while (open.length > 1) close();
  return open[0]![0]!;
}

/** The limit that a glob is past, if any. Expanding or matching such a one can take hours. */
export function globFault(glob: string): string | undefined {
  if (glob.length > MAX_LENGTH) return `a glob may be at most ${MAX_LENGTH} characters long`;
  const { expansions, wildcards } = sizeOf(glob);
  if (!(expansions <= MAX_EXPANSIONS)) return `a glob's braces may stand for at most ${MAX_EXPANSIONS} patterns`;
  return wildcards > MAX_WILDCARDS ? `a glob may have at most ${MAX_WILDCARDS} wildcards` : undefined;
}

/** Left to itself, picomatch reads `{1..12}` as `[1-12]`. */
function expandRange(from: string, to: string): string {
  if (!/^\d+ \d+$/.test(`${from} ${to}`)) return `[${[from, to].toSorted().join("-")}]`;
  const width = /^0\d/.test(from) ? from.length : 0;
  const [first, count] = [Math.min(Number(from), Number(to)), Math.abs(Number(to) - Number(from)) + 1];
  return `(?:${Array.from({ length: count }, (_, at) => String(first + at).padStart(width, "0")).join("|")})`;
}

function tidy(glob: string): string {
  const fault = globFault(glob);
  if (fault) throw new PawlError("config", `${glob.slice(0, 80)}: ${fault}`);
  return glob.normalize().replace(/^\.?\/+|\/+$/g, "") || ".";
}

/**
 * Matches the paths that any glob names, and everything below them. A path also names itself, brackets and all.
 * An accent matches whether it is composed or not.
 */
export function matchGlobs(globs: string[]): PathTest {
  if (globs.length === 0) return () => false;
  const tidied = globs.map(tidy);
  if (tidied.includes(".")) return () => true;
  const sources = tidied.flatMap((glob) =>
    [glob, `${glob}/**`].map((form) => picomatch.makeRe(form, { dot: true, windows: false, expandRange }).source),
  );
  const pattern = new RegExp(sources.join("|"), "s");
  const literals = tidied.filter((glob) => /[([{]/.test(glob));
  const matches: PathTest = (path) =>
    pattern.test(path) || literals.some((literal) => `${path}/`.startsWith(`${literal}/`));
  return tidied.some((glob) => /[^ -~]/.test(glob)) ? (path) => matches(path.normalize()) : matches;
}

/** A list of globs in the config. */
export const globList = once(() => {
  const glob = z
    .string()
    .min(1)
    .refine((text) => !text.startsWith("!"), "a glob cannot start with `!`; list it under `exclude`")
    .refine((text) => !/\\[\p{L}\d_*]/u.test(text), "write paths with `/`, on Windows too")
    .refine((text) => !globFault(text), { error: ({ input }) => globFault(input as string) });
  return z.array(glob);
});

/** A regular expression in the config. */
export function patternText() {
  return z.string().superRefine((source, context) => {
    try {
      RegExp(source);
    } catch (error) {
      context.addIssue((error as Error).message);
    }
  });
}
