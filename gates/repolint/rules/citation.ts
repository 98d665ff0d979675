import { globList } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract } from "../contract.ts";

export const citation = defineContract({
  name: "citation",
  wants: "Each `§ID.section` in code or docs is declared by a heading in a spec.",
  fix: "Cite the section under its present name, or give the spec that heading.",
  options: () => ({ specs: globList().min(1).describe("The Markdown files whose headings declare sections.") }),
  proofs: { specs: tighterWhen.fewer },
  load: async () => (await import("../contracts/citation.ts")).citation,
});
