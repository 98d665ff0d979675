import picomatch from "picomatch";
import * as z from "zod";

/** Tests a POSIX path from the root. */
export type PathTest = (path: string) => boolean;

function tidy(glob: string): string {
  return glob.replace(/^\.?\/+|\/+$/g, "") || ".";
}

/** Matches the paths that any glob names, and everything below them. A path also names itself, brackets and all. */
export function matchGlobs(globs: string[]): PathTest {
  if (globs.length === 0) return () => false;
  const tidied = globs.map(tidy);
  if (tidied.includes(".")) return () => true;
  const sources = tidied.flatMap((glob) =>
    [glob, `${glob}/**`].map((form) => picomatch.makeRe(form, { dot: true, windows: false }).source),
  );
  const pattern = new RegExp(sources.join("|"), "s");
  const literals = tidied.filter((glob) => /[([{]/.test(glob));
  return (path) => pattern.test(path) || literals.some((literal) => `${path}/`.startsWith(`${literal}/`));
}

/** A list of globs in the config. */
export function globList() {
  const glob = z
    .string()
    .min(1)
    .refine((text) => !text.startsWith("!"), "a glob cannot start with `!`; list it under `exclude`")
    .refine((text) => !/\\[\w*]/.test(text), "write paths with `/`, on Windows too");
  return z.array(glob);
}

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
