// Reads links from text alone, for files that are not parsed. It errs towards finding too many.
import { NOT_UTF8 } from "../repo/snapshot.ts";
import { EVERYTHING, linkFacts, noLinks, type Facts, type ImportFact, type Links } from "./facts.ts";
import { LINE_BREAK, Lines } from "./lines.ts";
import { hasGeneratedHeader } from "./origin.ts";

const STATIC =
  /\b(?:import|export)\s+(type\s+)?([\w$*,\s]{0,200}(?:\{[^{}]{0,9999}\})?)\s*from\s*["']([^"'\n]{1,300})["']/g;
const CALLED = /\b(?:import|require)\s*\(?\s*["'`]([^"'`\n]{1,300})["'`]/g;
const GLOBBED = /\.glob(?:Eager)?(?:<[^>\n]{0,200}>)?\(\s*\[?\s*["'`]([^"'`\n]{1,300})["'`]/g;
const COMMENT = /^[ \t]*\/\/.*|^[ \t]*\/\*[^]*?(?:\*\/|$(?![^]))|<!--[^]*?(?:-->|$(?![^]))/gm;
const PATH = /^(?:\.{1,2}\/|[\w@~$#/-]|\.\w)[\w@~$./#()[\]*-]*$/;
const SOURCE_FILE = /\.[cm]?[jt]sx?(?:#\w+)?$/;

/** Whether a string may be the path of a source file. */
export function mayNameSource(text: string): boolean {
  return text.length > 3 && text.length < 200 && (text.includes("/") || SOURCE_FILE.test(text)) && PATH.test(text);
}

/** The glob of what `import(`./a/${b}.js`)` may load, given the parts around the holes. */
export function globOfTemplate(parts: string[]): string | undefined {
  const [first = ""] = parts;
  if (!first.includes("/") || first.includes(":")) return undefined;
  return `${first.slice(0, first.lastIndexOf("/"))}/**`;
}

function namesIn(clause: string): string[] {
  if (clause.includes("*")) return [EVERYTHING];
  const [outside = "", inside = ""] = clause.replace(/\/\/.*/g, "").split(/[{}]/);
  const named = inside.split(",").flatMap((item) => /^\s*(?:type\s+)?([\w$]+)/.exec(item)?.[1] ?? []);
  return /[\w$]/.test(outside) ? ["default", ...named] : named;
}

/** The imports that a text seems to make. None is known to run at load time. */
export function scanImports(text: string): ImportFact[] {
  const found = (specifier: string, names: string[]): ImportFact => ({ specifier, timing: "lazy", names, site: -1 });
  return [
    ...[...text.matchAll(STATIC)].map((match) => found(match[3]!, namesIn(match[2]!))),
    ...[...text.matchAll(CALLED)].map((match) => found(match[1]!, [EVERYTHING])),
  ];
}

function scanMentions(text: string): string[] {
  return [
    ...new Set(text.split(/[\s"'`=,:;<>{}|&\\?]+/).filter((word) => SOURCE_FILE.test(word) && mayNameSource(word))),
  ];
}

/** A text without what looks like a comment. Its lines stay. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT, (comment) => comment.replace(/.+/g, ""));
}

/** The links of a component file, or of a source file that did not parse. */
export function scanModule(text: string): Links {
  const code = withoutComments(text);
  const imports = scanImports(code);
  const computed = imports.flatMap(
    ({ specifier }) => (specifier.includes("${") && globOfTemplate(specifier.split("${"))) || [],
  );
  const globs = [...computed, ...[...code.matchAll(GLOBBED)].map((match) => match[1]!)];
  return { ...noLinks(), imports, globs, mentions: scanMentions(code.replace(STATIC, "")) };
}

/** The links of a config file or a script, which can only name files. */
export function scanReference(text: string): Links {
  // A function's handler is written as `path/file.export`.
  const handlers = [...text.matchAll(/\bhandler\W{1,5}([\w./-]+)\.(\w+)/gi)].map((match) => `${match[1]}#${match[2]}`);
  return { ...noLinks(), mentions: [...scanMentions(text), ...handlers] };
}

/** The size and imports of a file that a tool wrote. */
export function skimmedFacts(text: string): Facts {
  return {
    ...linkFacts({ ...noLinks(), imports: scanImports(text) }),
    lines: new Lines(text).kinds([]),
    origin: "generated",
  };
}

/** What can be made out of a text in another encoding, so that what it imports is not taken for unused. */
export function legible(text: string): string {
  return text.replaceAll("\0", "").replaceAll("\ufffd", "");
}

/** Says why a text did not parse. Bytes that are not UTF-8 come before what the parser made of them. */
export function failureAt(text: string, line: number, cause: string): NonNullable<Facts["failure"]> {
  const lines = text.trimEnd().split(LINE_BREAK);
  const isMisread = text.includes("\0") || lines[line - 1]?.includes("\ufffd");
  return { line, cause: isMisread ? NOT_UTF8 : cause, lines: lines.length };
}

/** The facts of a source file that could not be parsed. */
export function unparsedFacts(text: string, line: number, cause: string): Facts {
  const facts: Facts = {
    ...linkFacts({ ...scanModule(legible(text)), guessed: true }),
    failure: failureAt(text, line, cause),
  };
  if (hasGeneratedHeader(text)) facts.origin = "generated";
  return facts;
}
