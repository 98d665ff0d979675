import { posix } from "node:path";
import { suggest } from "../../../src/config/explain.ts";
import { PawlError } from "../../../src/errors.ts";
import type { Contract } from "../contract.ts";
import { plantIn } from "./faults.ts";
import { blocksOf, isMarkdown } from "./markdown.ts";
import { matchesIn } from "./text.ts";

const ID = String.raw`[A-Za-z][\w-]*(?:\.\w+(?:-\w+)*)+`;
const CITATION = new RegExp(String.raw`§[ \u00a0]?(${ID})`, "g");
const OPENING_ID = new RegExp(String.raw`^[\s*_\x60[]*(${ID})`);
const OPENING_NUMBER = /^[\s*_§]*(\d+(?:\.\d+)*)/;

/** A heading declares the sections that it cites or opens with. Under a number, the file's name is the ID. */
function declaredBy(heading: string, path: string): string[] {
  const number = OPENING_NUMBER.exec(heading)?.[1];
  const stem = posix.parse(path).name;
  return [
    ...[...heading.matchAll(CITATION)].map((match) => match[1]!),
    ...(OPENING_ID.exec(heading)?.slice(1) ?? []),
    ...(number ? [`${stem}.${number}`, `${stem.toUpperCase()}.${number}`] : []),
  ];
}

export const citation: Contract<{ specs: string[] }> = {
  async check({ specs }, sources) {
    const sections = await sources.scan(sources.matching(specs, "citation", isMarkdown), {
      name: "headings",
      answer: ({ path, text }) =>
        blocksOf(text).flatMap((block) => (block.kind === "heading" ? declaredBy(block.text, path) : [])),
    });
    if (sections.length === 0)
      throw new PawlError("nothing-measured", `no heading in ${specs.join(", ")} declares a section`);
    const citations = await sources.scan(
      sources.own(() => true),
      {
        name: "citations",
        wants: (text) => text.includes("§"),
        answer: ({ path, text }) =>
          matchesIn(text, CITATION).map(({ match, line }) => ({ file: path, line, id: match[1]! })),
      },
    );
    const known = new Set(sections);
    const hits = citations
      .filter(({ id }) => !known.has(id))
      .map(({ id, ...place }) => ({
        ...place,
        subject: `§${id}`,
        names: [id],
        message: `no spec declares §${id}; ${suggest(id, sections)}`,
      }));
    return { hits, examined: { sections: known.size, citations: citations.length } };
  },
  faults: async (_, sources, hosts) => plantIn(hosts, sources, "a citation of nothing", () => "// See §PLANTED.1.\n"),
};
