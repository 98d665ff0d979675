import * as z from "zod";
import { patternText } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { lineHits } from "../comment-hits.ts";
import { filler } from "../planting.ts";
import { defineRule } from "../rule.ts";

const DIARY = [
  String.raw`\b(?:phase|sprint|milestone) #?\d+\b`,
  String.raw`\b(?:as|per) (?:requested|discussed)(?:$|[,.)]| in\b)|\b(?:per|after|addresse[sd]) (?:the )?(?:code )?review\b`,
  String.raw`\b(?:this|it|we|that) (?:used to|previously|originally|formerly)\b|\bused to be\b`,
  String.raw`^(?:previously|originally|formerly)(?:,| (?:this|we|it)\b)`,
  String.raw`^(?:changed|switched|migrated|renamed|moved|extracted|refactored) (?:here )?from\b|^(?:updated|refactored|rewritten) to\b`,
  String.raw`^(?:new|added|updated|changed|fixed|removed):`,
  String.raw`\b(?:in this (?:pr|commit|refactor)|(?:before|after) the refactor(?:ing)?)\b`,
];

export const narrative = defineRule({
  name: "narrative",
  enabled: "opt-in",
  wants: 'A comment describes the code as it is. Its history, such as "phase 2" or "this used to", belongs to git.',
  fix: "Say what holds now and why, and put the story in the commit message.",
  options: () => ({
    patterns: z.array(patternText()).default([]).describe("Further regular expressions, matched in any letter case."),
  }),
  proofs: { patterns: tighterWhen.more },
  create({ patterns }) {
    const diary = [DIARY.join("|"), ...patterns].map((source) => new RegExp(source, "i"));
    const isDiary = (text: string): boolean => diary.some((pattern) => pattern.test(text));
    return {
      sabotage: ({ path }) => ({ fault: "a diary comment", append: `${filler(path)}// Phase 2 of the rewrite.\n` }),
      file: ({ facts }) =>
        lineHits(facts.comments, isDiary, (subject) => `a comment tells the code's history: ${subject}`),
    };
  },
});
