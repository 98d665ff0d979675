import * as z from "zod";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract } from "../contract.ts";

export const docProse = defineContract({
  name: "doc-prose",
  wants: "A paragraph or list item in Markdown is short enough to read at once. Code, tables and HTML are not counted.",
  fix: "Cut it, or split it where its subject changes.",
  options: () => ({ limit: z.int().min(1).default(120).describe("The most words that are no finding.") }),
  proofs: { limit: tighterWhen.lower },
  load: async () => (await import("../contracts/doc-prose.ts")).docProse,
});
