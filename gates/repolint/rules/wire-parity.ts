import * as z from "zod";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract, type OptionsOf } from "../contract.ts";
import { symbolText } from "./parity.ts";

const options = () => ({
  pairs: z
    .array(z.tuple([symbolText(), symbolText()]))
    .min(1)
    .describe('Types that describe the same JSON, as `["api/user.go#User", "web/user.ts#User"]`.'),
});

export type WireOptions = OptionsOf<typeof options>;

export const wireParity = defineContract({
  name: "wire-parity",
  wants:
    "Two types that meet as JSON have the same fields. Neither requires a field that the other may omit. The fields' types are not compared.",
  fix: "Add, rename or remove the field on one side, or make `omitempty` and `?` agree.",
  options,
  proofs: { pairs: tighterWhen.more },
  everywhere: true,
  load: async () => (await import("../contracts/parity.ts")).wireParity,
});
