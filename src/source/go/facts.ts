import type { Node } from "web-tree-sitter";
import { commentFacts, type RawComment } from "../comments.ts";
import { linkFacts, markNamesakes, outlineFacts, type Facts, type FunctionFact } from "../facts.ts";
import { Lines } from "../lines.ts";
import { hasGeneratedHeader } from "../origin.ts";
import type { Topic } from "../outline.ts";
import { failureAt, legible } from "../scan.ts";
import { isCommentedGo } from "./code-comment.ts";
import { goErrorTexts } from "./error-texts.ts";
import { firstError, loadGrammar, type ParseGo } from "./grammar.ts";
import { goLinks, readHead } from "./links.ts";
import { goOutline } from "./outline.ts";
import { fieldText, functionName, spanOf, textOf, type GoFile } from "./syntax.ts";

const DIRECTIVE =
  /^(?:(?!todo|fixme|hack|https?:)[a-z\d]+:[a-z\d]|(?:line|export|extern|sys(?:nb)?)\s| ?(?:\+[a-z]|nolint\b|#nosec\b|revive:|swagger:))/;
const BRANCHES = new Set([
  "if_statement",
  "for_statement",
  "expression_case",
  "type_case",
  "communication_case",
  "&&",
  "||",
]);
const FUNCTIONS = new Set(["function_declaration", "method_declaration", "func_literal"]);
const DECLARATIONS = [
  "type_declaration",
  "const_declaration",
  "var_declaration",
  "type_spec",
  "type_alias",
  "const_spec",
  "var_spec",
  "field_declaration",
  "method_elem",
];
const WANTED = ["comment", ...BRANCHES, ...FUNCTIONS, ...DECLARATIONS];

/** A literal outside any function goes by its variable and the keys that lead to it, as in `rootCmd.RunE`. */
function literalName(node: Node, file: GoFile): string {
  const names: string[] = [];
  for (let holder = node.parent; holder; holder = holder.parent) {
    if (holder.type === "keyed_element") names.unshift(fieldText(holder, "key", file).replaceAll('"', ""));
    if (holder.type === "var_spec") names.unshift(fieldText(holder, "name", file));
  }
  return names.join(".").slice(-160) || "<anonymous>";
}

function rawComment(node: Node, file: GoFile): RawComment {
  const source = textOf(node, file);
  const range = { start: node.startIndex, end: node.startIndex + source.trimEnd().length };
  return source.startsWith("//")
    ? { ...range, type: "Line", value: source.slice(2) }
    : { ...range, type: "Block", value: source.slice(2, -2) };
}

/** As in gocyclo, the branches of a function literal belong to the function around it. */
function collect(file: GoFile) {
  const found = { functions: [] as FunctionFact[], comments: [] as RawComment[], declarations: new Set<number>() };
  let end = 0;
  for (const node of file.root.descendantsOfType(WANTED)) {
    const { type, startIndex } = node;
    if (type === "comment") found.comments.push(rawComment(node, file));
    else if (BRANCHES.has(type)) {
      if (startIndex < end) found.functions.at(-1)!.complexity++;
    } else if (!FUNCTIONS.has(type)) found.declarations.add(startIndex);
    else if (startIndex >= end) {
      end = node.endIndex;
      found.declarations.add(startIndex);
      const name = type === "func_literal" ? literalName(node, file) : functionName(node, file);
      found.functions.push({ name, span: spanOf(node, file), complexity: 1 });
    }
  }
  return found;
}

/** The comments directly above `import "C"` are C source. */
function withoutPreambles(comments: RawComment[], { text, lines }: GoFile, cgo: number[]): RawComment[] {
  const preambles = new Set<RawComment>();
  for (const offset of cgo) {
    const opening = /import[\s(]*$/.exec(text.slice(Math.max(0, offset - 40), offset))?.[0].length ?? 0;
    let line = lines.at(offset - opening);
    for (const comment of comments.filter(({ end }) => end < offset).toReversed()) {
      if (lines.at(comment.end - 1) < line - 1) break;
      preambles.add(comment);
      line = lines.at(comment.start);
    }
  }
  return comments.filter((comment) => !preambles.has(comment));
}

function factsOf(file: GoFile, parse: ParseGo): Facts {
  const { text, lines } = file;
  const { functions, declarations, comments: all } = collect(file);
  const { imports, start: codeStart } = readHead(text);
  const cgo = imports.flatMap(({ path, offset }) => (path === "C" ? [offset] : []));
  const comments = withoutPreambles(all, file, cgo);
  const isCode = (comment: string[]): boolean => isCommentedGo(comment, parse);
  return {
    lines: lines.kinds(comments),
    functions: markNamesakes(functions),
    comments: commentFacts(comments, lines, { directive: DIRECTIVE, isCode, codeStart, declarations }),
    errorTexts: goErrorTexts(file),
    ...goLinks(text, lines, new Map(functions.map(({ name, span }) => [name, span]))),
  };
}

/** Go's own mark may stand anywhere before the package clause. */
function isGenerated(text: string): boolean {
  return (
    hasGeneratedHeader(text) || /^\/\/ Code generated .* DO NOT EDIT\.$/m.test(text.slice(0, readHead(text).start))
  );
}

function failureOf({ root, text, lines }: GoFile): Facts["failure"] {
  if (text.includes("\r") && !text.includes("\n"))
    return failureAt(text, 1, "Go does not take a lone CR for the end of a line");
  const error = firstError(root);
  if (!error) return readHead(text).name ? undefined : failureAt(text, 1, "it has no package clause");
  const cause = error.isMissing ? `Expected \`${error.type}\`` : "Go's syntax does not allow what starts here";
  return failureAt(text, lines.at(error.startIndex), cause);
}

/** Reads Go into the facts that JavaScript has. */
export interface GoReader {
  read(text: string, topic: Topic | undefined): Facts;
  /** The size and links of a file that a tool wrote. */
  skim(text: string): Facts;
}

/** Loads the grammar. */
export async function openGoReader(): Promise<GoReader> {
  const parse = await loadGrammar();
  const fromTokens = (text: string, lines = new Lines(text)): Facts => {
    const { links, sites } = goLinks(text, lines);
    return { ...linkFacts(links), sites };
  };
  const read = (file: GoFile, topic: Topic | undefined): Facts => {
    const failure = failureOf(file);
    if (!failure) return topic ? outlineFacts(goOutline(file, topic)) : factsOf(file, parse);
    const facts = fromTokens(legible(file.text).replace(/\r(?!\n)/g, "\n"));
    return { ...facts, failure, links: { ...facts.links, guessed: true } };
  };
  return {
    read(text, topic) {
      const facts = parse(text, (root) => read({ root, text, lines: new Lines(text) }, topic));
      return isGenerated(text) ? { ...facts, origin: "generated" } : facts;
    },
    skim(text) {
      const lines = new Lines(text);
      return { ...fromTokens(text, lines), lines: lines.kinds([]), origin: "generated" };
    },
  };
}
