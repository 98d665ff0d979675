import { groupBy } from "../groups.ts";
import type { Outline, Spot } from "./outline.ts";

/** A first and a last line, both 1-based. */
export type Span = [line: number, endLine: number];

/** A function, or a piece of code that runs like one. */
export interface FunctionFact {
  /** The qualified name. It depends on what is around the function, never on its position. */
  name: string;
  span: Span;
  complexity: number;
  /** A class field's initializer or a static block, which has a complexity but no size. */
  implicit?: true;
  /** Another function in the file has the same name. */
  ambiguous?: true;
}

/** One block comment, or a run of line comments. Directives are left out. */
export interface CommentFact {
  line: number;
  /** One string for each line, without the comment's delimiters. */
  text: string[];
  place: "header" | "declaration" | "other";
  /** It parses as code and does not read as prose. */
  code?: true;
}

/** The name that stands for a whole module. */
export const EVERYTHING = "*";

/** The specifier under which a Go file lists what it uses of its own package. */
export const OWN_PACKAGE = ".";

/** One dependency on another module. */
export interface ImportFact {
  specifier: string;
  /** `load` runs when the importer loads, `lazy` some time later, and `type` never. */
  timing: "load" | "lazy" | "type";
  names: string[];
  /** The names are only passed on, so this import is no use of them. */
  forwards?: true;
  /** For a Go import with no alias, the package name under which `names` were found. */
  assumed?: string | undefined;
  /** An index into the file's `sites`. */
  site: number;
}

/** One exported name. */
export interface ExportFact {
  name: string;
  /** Where a re-export comes from. */
  from?: { specifier: string; name: string };
  typeOnly?: true;
  usedLocally?: true;
  site: number;
}

/** How a file is tied to others. It holds no line numbers, so most edits leave it as it is. */
export interface Links {
  imports: ImportFact[];
  exports: ExportFact[];
  /** The specifiers of `export * from`. */
  stars: string[];
  /** Strings that may name a source file, such as a worker's path. */
  mentions: string[];
  /** Globs of modules that it loads, from computed imports and `import.meta.glob`. */
  globs: string[];
  /** The names of folders that it builds paths into or lists. */
  folders: string[];
  /** It loads a module by a name that the source does not show. */
  opaque?: true;
  /** It did not parse, so its imports are a guess from its text. */
  guessed?: true;
  /** A Go file's package. */
  package?: string;
  /** It holds Go's `func main`. A `script` is kept out of builds by `//go:build ignore`. */
  program?: "command" | "script";
}

/** What a line holds: code, nothing, only comment, or nothing inside a comment. */
export const LINE = { code: "x", blank: " ", comment: "c", blankComment: "b" } as const;

/** Everything that rules know of one file's content. */
export interface Facts {
  /** One `LINE` character for each physical line. */
  lines: string;
  origin?: "generated" | "minified";
  /** It holds only types, imports and re-exports. */
  inert?: true;
  /** Why it did not parse, and how many `lines` that leaves unjudged. */
  failure?: { line: number; cause: string; lines: number };
  functions: FunctionFact[];
  comments: CommentFact[];
  /** The places that decide by an error's message. */
  errorTexts?: Spot[];
  links: Links;
  /** Where the imports and exports are. */
  sites: Span[];
  /** The topic that was asked for, in place of all of the above. */
  outline?: Partial<Outline>;
}

/** Links to nothing, to be filled in. */
export function noLinks(): Links {
  return { imports: [], exports: [], stars: [], mentions: [], globs: [], folders: [] };
}

/** The facts of a file that is read only for what it refers to. */
export function linkFacts(links: Links): Facts {
  return { lines: "", functions: [], comments: [], links, sites: [] };
}

/** The answer to a request for one topic. */
export function outlineFacts(outline: Partial<Outline>): Facts {
  return { ...linkFacts(noLinks()), outline };
}

/** Marks the functions that share a name. */
export function markNamesakes(functions: FunctionFact[]): FunctionFact[] {
  for (const namesakes of groupBy(functions, ({ name }) => name).values()) {
    if (namesakes.length > 1) for (const fact of namesakes) fact.ambiguous = true;
  }
  return functions;
}
