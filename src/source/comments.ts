import type { CommentFact } from "./facts.ts";
import { LINE_BREAK, type Lines, type Range } from "./lines.ts";

/** A comment as a parser reports it. `value` is the text between its delimiters. */
export interface RawComment extends Range {
  type: "Line" | "Block";
  value: string;
}

/** What a language says of its comments. */
export interface CommentSyntax {
  /** Matches a comment that speaks to a tool. */
  directive: RegExp;
  isCode(lines: string[]): boolean;
  /** The offset of the first code in the file. */
  codeStart: number;
  /** The offsets at which declarations start. */
  declarations: Set<number>;
}

interface Run extends Range {
  line: number;
  text: string[];
  style: "lines" | "trailing" | "block" | "doc";
}

function runOf(comment: RawComment, lines: Lines): Run {
  const { start, end, value } = comment;
  const line = lines.at(start);
  if (comment.type === "Line")
    return { start, end, line, text: [value], style: lines.opensLine(start) ? "lines" : "trailing" };
  const text = value.split(LINE_BREAK).map((each) => each.replace(/^\s*\*(?!\*)/, ""));
  return { start, end, line, text, style: /^(?:\*|\s*\n\s*\* )/.test(value) ? "doc" : "block" };
}

function runsOf(comments: RawComment[], lines: Lines, directive: RegExp): Run[] {
  const runs: Run[] = [];
  for (const comment of comments) {
    const last = runs.at(-1);
    const run = runOf(comment, lines);
    const follows = last && lines.skipSpace(last.end) === run.start && lines.at(last.end) + 1 === run.line;
    if (directive.test(comment.value)) {
      // What a comment is attached to lies beyond the directives under it.
      if (follows) last.end = run.end;
    } else if (
      follows &&
      last.style === "lines" &&
      run.style === "lines" &&
      last.line + last.text.length === run.line
    ) {
      last.text.push(comment.value);
      last.end = run.end;
    } else runs.push(run);
  }
  return runs;
}

function placeOf(run: Run, lines: Lines, syntax: CommentSyntax): CommentFact["place"] {
  const next = lines.skipSpace(run.end);
  const attached = syntax.declarations.has(next) && lines.at(next) <= lines.at(run.end) + 1;
  if (run.start < syntax.codeStart && !(attached && run.style === "doc")) return "header";
  return attached && run.style !== "trailing" ? "declaration" : "other";
}

/** Whether one comment ends in a colon just above another, which is then its example. */
function introduces(above: Run | undefined, run: Run, lines: Lines): boolean {
  return above !== undefined && lines.skipSpace(above.end) === run.start && /\w:\s*$/.test(above.text.at(-1)!);
}

/** Joins runs of line comments into blocks and says where each block stands. */
export function commentFacts(comments: RawComment[], lines: Lines, syntax: CommentSyntax): CommentFact[] {
  return runsOf(comments, lines, syntax.directive).map((run, at, runs) => {
    const text = run.text.map((each) => each.trim());
    const fact: CommentFact = { line: run.line, text, place: placeOf(run, lines, syntax) };
    // A remark after code often shows a value or a call, so there only a whole statement counts.
    const mayBeCode = run.style === "trailing" ? text[0]!.endsWith(";") : run.style !== "doc";
    if (mayBeCode && !introduces(runs[at - 1], run, lines) && syntax.isCode(text)) fact.code = true;
    return fact;
  });
}
