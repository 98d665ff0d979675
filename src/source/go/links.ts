// Links come from Go's tokens, which are exact without a tree, so a file that does not parse still counts as a caller.
import { memoize } from "../../groups.ts";
import { noLinks, OWN_PACKAGE, type Facts, type Links, type Span } from "../facts.ts";
import type { Lines } from "../lines.ts";

const NAME = String.raw`[\w\u0080-\uffff]+`;
const COMMENT = String.raw`//[^\n]*|/\*[^]*?(?:\*/|$)`;
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|\x60[^\x60]*\x60`;
const HEAD_TOKEN = new RegExp(`${COMMENT}|${STRING}|${NAME}|[^\\s();]`, "g");
const BODY_TOKEN = new RegExp(
  String.raw`${COMMENT}|${STRING}|'(?:[^'\\\n]|\\.)*'|(func\s+|\.\s*|\)[ \t]*)?(${NAME})(?:\.\s*(${NAME}))?`,
  "g",
);
const DECLARATION = /^(?:func|type|var|const)$/;
const CALLED_FROM_OUTSIDE = /^\/\/(?:export|go:linkname) +(\S+)/gm;
const IGNORED = /^\/\/(?:go:build| ?\+build) +ignore\b/m;
// A plugin often has such a `main`, only so that `go build ./...` accepts it.
const STUB_MAIN = new RegExp(String.raw`^func main\(\) *\{\s*panic\((?:${STRING})\)\s*\}`, "m");

// A label, a literal's key or a field's declaration. None of them can be a function.
const NO_VALUE = /:|[ \t]+[\w*[]/y;

/** One import as it is written. */
export interface GoImport {
  path: string;
  alias: string | undefined;
  offset: number;
}

/** Whether a name is visible outside its package. */
export function isExported(name: string): boolean {
  const first = name.charCodeAt(0);
  return first < 128 ? first >= 65 && first <= 90 : /^\p{Lu}/u.test(name);
}

/** The names that a package at this path is likely to have, likeliest first. */
export function likelyNames(path: string): string[] {
  const [last = "", before] = path.split("/").toReversed();
  const names = before && /^v\d+$/.test(last) ? [before, last] : [last];
  return names.map((name) => name.replace(/^go-|[-.]go$|\.v\d+$/g, "").replaceAll("-", ""));
}

/** The package clause and the imports, with the offset at which the rest starts. */
export function readHead(text: string): { name: string; imports: GoImport[]; start: number; end: number } {
  const head = { name: "", imports: [] as GoImport[], start: 0, end: text.length };
  let [previous, alias] = ["", undefined as string | undefined];
  for (const { 0: token, index } of text.matchAll(HEAD_TOKEN)) {
    if (token.startsWith("/")) continue;
    if (DECLARATION.test(token)) return { ...head, end: index };
    if (token === "package") head.start = index;
    if (previous === "package") head.name = token;
    const isPath = /^["`]/.test(token);
    if (isPath) head.imports.push({ path: token.slice(1, -1), alias, offset: index });
    alias = isPath || token === "import" ? undefined : token;
    previous = token;
  }
  return head;
}

interface Body {
  /** The exported names that follow each qualifier. Unqualified ones are under the empty string. */
  selected: Map<string, Set<string>>;
  functions: Map<string, number>;
}

function readBody(text: string, start: number): Body {
  const body: Body = { selected: new Map(), functions: new Map() };
  const after = memoize((qualifier: string) => body.selected.set(qualifier, new Set()).get(qualifier)!);
  let inside = "";
  BODY_TOKEN.lastIndex = start;
  for (let match = BODY_TOKEN.exec(text); match; match = BODY_TOKEN.exec(text)) {
    const { 1: lead, 2: name, 3: member } = match;
    if (name === undefined) continue;
    if (DECLARATION.test(name) && text[match.index - 1] === "\n") inside = "";
    if (lead?.startsWith("f")) body.functions.set((inside = name), match.index);
    else if (member === undefined) {
      NO_VALUE.lastIndex = BODY_TOKEN.lastIndex;
      if (!lead && isExported(name) && name !== inside && !NO_VALUE.test(text)) after("").add(name);
    } else if (isExported(member)) after(name).add(member);
  }
  return body;
}

function addImports(links: Links, imports: GoImport[], { selected }: Body): void {
  const qualifiers = imports.map(({ path, alias }) => alias ?? likelyNames(path).find((name) => selected.has(name)));
  const namesAfter = (qualifier: string): string[] => [...(selected.get(qualifier === "." ? "" : qualifier) ?? [])];
  for (const [site, { path, alias }] of imports.entries()) {
    const qualifier = qualifiers[site];
    // A package that is not named after its path goes by one of the qualifiers that are left over.
    const candidates = qualifier ? [qualifier] : [...selected.keys()].filter((it) => it && !qualifiers.includes(it));
    const names = path === "C" ? [] : [...new Set(candidates.flatMap(namesAfter))].toSorted();
    links.imports.push({ specifier: path, timing: "load", names, site, ...(!alias && { assumed: qualifier }) });
  }
}

/** A Go file's package, imports and exported functions. `spans` gives the lines of the functions, where known. */
export function goLinks(text: string, lines: Lines, spans?: Map<string, Span>): Pick<Facts, "links" | "sites"> {
  const head = readHead(text);
  const body = readBody(text, head.end);
  const lineAt = (offset: number): Span => [lines.at(offset), lines.at(offset)];
  const sites = head.imports.map(({ offset }) => lineAt(offset));
  const links: Links = { ...noLinks(), package: head.name };
  addImports(links, head.imports, body);
  const own = [...(body.selected.get("") ?? []), ...[...text.matchAll(CALLED_FROM_OUTSIDE)].map((match) => match[1]!)];
  links.imports.push({ specifier: OWN_PACKAGE, timing: "load", names: own.toSorted(), site: -1 });
  for (const [name, offset] of body.functions) {
    if (!isExported(name) || text.startsWith("//go:wasmexport", text.lastIndexOf("\n", offset - 2) + 1)) continue;
    links.exports.push({ name, site: sites.push(spans?.get(name) ?? lineAt(offset)) - 1 });
  }
  if (head.name === "main" && body.functions.has("main") && !STUB_MAIN.test(text))
    links.program = IGNORED.test(text.slice(0, head.start)) ? "script" : "command";
  return { links, sites };
}
