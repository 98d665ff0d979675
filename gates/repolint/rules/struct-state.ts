import * as z from "zod";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract } from "../contract.ts";

export const structState = defineContract({
  name: "struct-state",
  sparesTests: true,
  wants:
    "A Go struct that holds a lock has few scalar fields, and a class has few mutable primitive ones. Many loose flags and counters allow states that nobody meant.",
  fix: "Group the fields that change together into a type of their own, or replace flags with one named state.",
  options: () => ({ limit: z.int().min(0).default(12).describe("The most fields that are no finding.") }),
  proofs: { limit: tighterWhen.lower },
  load: async () => (await import("../contracts/struct-state.ts")).structState,
});
