import { commentHit } from "../comment-hits.ts";
import { filler } from "../planting.ts";
import { defineRule } from "../rule.ts";

export const commentedCode = defineRule({
  name: "commented-code",
  enabled: "default",
  wants:
    "No comment block is code that was switched off. A block counts only if all of it parses, so prose and doc examples never do.",
  fix: "Delete it; git remembers. If it is an example, introduce it with a line of prose or put it in a doc comment.",
  create: () => ({
    sabotage: ({ path }) => ({ fault: "a commented-out call", append: `${filler(path)}// planted.call(1);\n` }),
    file: ({ facts }) =>
      facts.comments
        .filter(({ code }) => code)
        .map(({ line, text }) => ({
          ...commentHit(line, text, (subject) => `commented-out code: ${subject}`),
          value: text.filter(Boolean).length,
        })),
  }),
});
