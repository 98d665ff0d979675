import { PawlError } from "../../../src/errors.ts";
import type { Contract } from "../contract.ts";
import { plantIn } from "./faults.ts";
import { blocksOf, isMarkdown } from "./markdown.ts";

const SUBJECT_WORDS = 8;
const NOT_PROSE = /!\[[^\]\n]{0,300}\]|(?<=\])\([^)\n]{0,2000}\)|<[^<>\n]{1,500}>/g;

/** Images, tags and the targets of links are no words. */
function wordsOf(text: string): string[] {
  return text
    .replace(NOT_PROSE, "")
    .split(/\s+/)
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
}

export const docProse: Contract<{ limit: number }> = {
  async check({ limit }, sources) {
    const files = sources.own(isMarkdown);
    if (files.length === 0) throw new PawlError("nothing-measured", "doc-prose is on, but there is no Markdown file");
    const hits = await sources.scan(files, {
      name: "paragraphs",
      wants: (text) => text.split(/\n\s*\n/).some((run) => wordsOf(run).length > limit),
      answer: ({ path, text }) =>
        blocksOf(text).flatMap(({ kind, text: prose, span }) => {
          const words = wordsOf(prose);
          if (kind !== "paragraph" || words.length <= limit) return [];
          const subject = `${words.slice(0, SUBJECT_WORDS).join(" ").slice(0, 72)}…`;
          const message = `a paragraph has ${words.length} words; the limit is ${limit}`;
          return [{ file: path, line: span[0], content: span, subject, value: words.length, limit, message }];
        }),
    });
    return { hits, examined: { files: files.length } };
  },
  async faults({ limit }, sources) {
    const docs = sources.own(isMarkdown).toSorted((a, b) => a.split("/").length - b.split("/").length);
    return plantIn(docs, sources, "a long paragraph", () => `\n${"planted ".repeat(limit + 1)}\n`);
  },
};
