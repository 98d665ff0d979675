import { parse, postprocess, preprocess } from "micromark";
import { gfm } from "micromark-extension-gfm";
import type { Span } from "../../../src/source/facts.ts";

const FRONT_MATTER = /^(---|\+\+\+)\r?\n[^]*?\n\1(?=\r?\n|$)/;
// Only blocks matter here, and these inline constructs are the ones whose cost can grow faster than the text.
const INLINE = ["attention", "labelStartLink", "labelStartImage", "labelEnd", "strikethrough", "htmlText", "codeText"];
const KINDS: Record<string, Block["kind"]> = {
  paragraph: "paragraph",
  atxHeadingText: "heading",
  setextHeadingText: "heading",
};

/** A paragraph or a heading. */
export interface Block {
  kind: "paragraph" | "heading";
  text: string;
  span: Span;
}

/** Whether a file is Markdown. */
export function isMarkdown(path: string): boolean {
  return /\.(?:mdx?|markdown)$/i.test(path);
}

/** A document's paragraphs and headings, inside lists and quotes too. */
export function blocksOf(source: string): Block[] {
  const text = source.replace(FRONT_MATTER, (matter) => matter.replace(/./g, ""));
  const parser = parse({ extensions: [gfm(), { disable: { null: INLINE } }] });
  const events = postprocess(parser.document().write(preprocess()(text, undefined, true)));
  return events.flatMap(([side, { type, start, end }]): Block[] => {
    const kind = side === "enter" ? KINDS[type] : undefined;
    return kind ? [{ kind, text: text.slice(start.offset, end.offset), span: [start.line, end.line] }] : [];
  });
}
