import { parseSync, rawTransferSupported, type Node, type ParseResult, type ParserOptions } from "oxc-parser";
import { commentFacts } from "../comments.ts";
import { markNamesakes, noLinks, type Facts, type Span } from "../facts.ts";
import { Lines } from "../lines.ts";
import { hasGeneratedHeader, looksMinified } from "../origin.ts";
import { scanImports, unparsedFacts } from "../scan.ts";
import { bindingCollector, type BindingState } from "./bindings.ts";
import { isCommentedCode } from "./code-comment.ts";
import { errorTextCollector, errorTextState, type ErrorTextState } from "./error-texts.ts";
import { functionCollector, type FunctionState } from "./functions.ts";
import { runsNothing } from "./inert.ts";
import { loadCollector, type LoadState } from "./loads.ts";
import { ModuleStatements } from "./statements.ts";
import { compileWalk, each, type Collector } from "./walk.ts";

type Lang = NonNullable<ParserOptions["lang"]>;

interface State extends FunctionState, BindingState, LoadState, ErrorTextState {
  declarations: Set<number>;
}

const DIRECTIVE =
  /^(?:\/(?:usr\/|bin\/)|\/ *<(?:reference|amd-)|[#@] ?source(?:Mapping)?URL=|[\s*]*(?:(?:es|ox|ts|style)lint(?:-[a-z-]+|:|\s+[\w@/-]+:)|(?:biome|prettier|oxfmt|deno-(?:lint|fmt)|dprint)-ignore|(?:istanbul|c8|v8) ignore|@ts-(?:ignore|expect-error|nocheck|check)|@jsx\w*\s|@flow|@vite(?:st)?-|@jest-|#(?:end)?region|[#@]__\w+__|webpack[A-Z]\w+:|globals? [\w$]+(?:[,:]|\s*$)))/;

// Loading the raw-transfer decoder costs about as much as parsing this many characters the plain way.
const RAW_TRANSFER_AFTER = 150_000;

function declarationCollector(): Collector<State> {
  const types = [
    ...(["FunctionDeclaration", "ClassDeclaration", "VariableDeclaration", "TSDeclareFunction", "Decorator"] as const),
    ...(["ExportNamedDeclaration", "ExportDefaultDeclaration", "MethodDefinition", "PropertyDefinition"] as const),
    ...(["TSInterfaceDeclaration", "TSTypeAliasDeclaration", "TSEnumDeclaration", "TSModuleDeclaration"] as const),
    ...(["TSPropertySignature", "TSMethodSignature", "TSEnumMember", "AccessorProperty", "Property"] as const),
    ...(["TSAbstractMethodDefinition", "TSAbstractPropertyDefinition"] as const),
  ];
  return { enter: each(types, ({ start }, state: State) => state.declarations.add(start)) };
}

/** Reads JavaScript and TypeScript into facts. */
export class JsReader {
  readonly #walk = compileWalk<State>([
    functionCollector(),
    bindingCollector(),
    loadCollector(),
    declarationCollector(),
    errorTextCollector(),
  ]);
  #parsed = 0;
  #rawWorks = true;

  /** `instead` makes other facts of the tree than the usual ones. */
  read(text: string, lang: Lang, instead?: (parsed: ParseResult, lines: Lines) => Facts): Facts {
    const lines = new Lines(text);
    const factsOf = (parsed: ParseResult): Facts =>
      instead?.(parsed, lines) ?? this.#collect(text, lang, parsed, lines);
    const asModule = this.#parse(text, { lang, sourceType: "module" });
    const [error] = errorsOf(asModule);
    // Under `skipLibCheck` TypeScript lets a declaration file break rules that still leave it a whole tree.
    if (!error || (lang === "dts" && asModule.program.body.length > 0)) return factsOf(asModule);
    const asScript = this.#parse(text, { lang, sourceType: "commonjs" });
    if (errorsOf(asScript).length === 0) return factsOf(asScript);
    return unparsedFacts(
      text,
      lines.at(error.labels[0]?.start ?? 0),
      error.message.replace(/\s+/g, " ").replace(/\.$/, ""),
    );
  }

  #parse(text: string, options: ParserOptions): ParseResult {
    this.#parsed += text.length;
    if (this.#rawWorks && this.#parsed > RAW_TRANSFER_AFTER && rawTransferSupported()) {
      try {
        return parseSync("source", text, { ...options, preserveParens: false, rawTransfer: true });
      } catch (error) {
        if (isStackOverflow(error)) throw error;
        // Raw transfer reserves gigabytes of address space, which a capped process is refused.
        this.#rawWorks = false;
      }
    }
    return parseSync("source", text, { ...options, preserveParens: false });
  }

  #collect(text: string, lang: Lang, { program, comments }: ParseResult, lines: Lines): Facts {
    const statements = new ModuleStatements(program);
    const links = noLinks();
    const sites: Span[] = [];
    const site = (node: Node): number => sites.push(lines.span(node)) - 1;
    const { usage } = statements;
    const state: State = {
      ...errorTextState({ text, lines }),
      frames: [],
      functions: [],
      usage,
      links,
      site,
      mentions: new Set(),
      declarations: new Set(),
    };
    this.#walk(program, state);
    statements.write(state, lang !== "jsx");
    links.mentions = [...state.mentions].toSorted();
    if (lang === "dts") for (const fact of links.imports) fact.timing = "type";
    // In JavaScript a doc comment is the only place where a type can be imported.
    const docs = lang === "jsx" ? comments.filter(({ value }) => /^\*[^]*(?:@import |\bimport\()/.test(value)) : [];
    for (const doc of docs) links.imports.push(...scanImports(doc.value));

    const codeStart = program.body.find((node) => !("directive" in node && node.directive))?.start ?? text.length;
    const syntax = { directive: DIRECTIVE, isCode: isCommentedCode, codeStart, declarations: state.declarations };
    const functions = markNamesakes(state.functions);
    const facts: Facts = {
      lines: lines.kinds(comments),
      functions,
      comments: commentFacts(comments, lines, syntax),
      links,
      sites,
    };
    if (state.errorTexts.length > 0) facts.errorTexts = state.errorTexts;
    if (runsNothing(program)) facts.inert = true;
    if (hasGeneratedHeader(text)) facts.origin = "generated";
    else if (looksMinified(text, facts.lines.length)) facts.origin = "minified";
    return facts;
  }
}

function errorsOf(result: ParseResult): ParseResult["errors"] {
  return result.errors.filter(({ severity }) => (severity as string) === "Error");
}

/** Whether an error says that the JavaScript stack ran out. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}
