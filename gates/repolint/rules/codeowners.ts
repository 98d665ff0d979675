import * as z from "zod";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract } from "../contract.ts";

export const codeowners = defineContract({
  name: "codeowners",
  wants: "Each pattern in CODEOWNERS matches a file and has enough owners.",
  fix: "Mend or delete the pattern, or add an owner.",
  options: () => ({ minOwners: z.int().min(0).default(1).describe("The fewest owners that a pattern may have.") }),
  proofs: { minOwners: tighterWhen.higher },
  everywhere: true,
  load: async () => (await import("../contracts/codeowners.ts")).codeowners,
});
