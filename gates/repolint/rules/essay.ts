import * as z from "zod";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { commentHit, isLicence } from "../comment-hits.ts";
import { filler } from "../planting.ts";
import { defineRule } from "../rule.ts";

const WHERE = { declaration: "on a declaration", other: "here", header: "for a file header" };

/** The lines of prose: those before the first JSDoc tag, without blanks. */
function proseOf(text: string[]): string[] {
  const firstTag = text.findIndex((line) =>
    /^@(?!(?:file|fileoverview|description|desc|remarks|summary)\b)\w/.test(line),
  );
  return (firstTag < 0 ? text : text.slice(0, firstTag)).filter((line) => /[^\s*]/.test(line));
}

export const essay = defineRule({
  name: "essay",
  enabled: "opt-in",
  wants:
    "A comment gives a reason or a constraint in a few lines. Licences, directives, JSDoc tags and blank lines are not counted.",
  fix: "Keep the reason and cut the rest, or move the explanation to the docs.",
  options: () => ({
    declaration: z.int().min(1).default(5).describe("Lines allowed directly above a declaration."),
    other: z.int().min(1).default(3).describe("Lines allowed elsewhere."),
    header: z.int().min(1).default(8).describe("Lines allowed before a file's first code."),
  }),
  proofs: { declaration: tighterWhen.lower, other: tighterWhen.lower, header: tighterWhen.lower },
  create: (limits) => ({
    sabotage: ({ path }) => ({
      fault: "a long comment",
      append: filler(path) + "// A line of prose.\n".repeat(limits.other + 1),
    }),
    file: ({ facts }) =>
      facts.comments.flatMap((comment) => {
        const limit = limits[comment.place];
        const value = comment.text.length > limit ? proseOf(comment.text).length : 0;
        if (value <= limit || isLicence(comment)) return [];
        const message = (): string => `a comment has ${value} lines; the limit ${WHERE[comment.place]} is ${limit}`;
        return [{ ...commentHit(comment.line, comment.text, message), value, limit }];
      }),
  }),
});
