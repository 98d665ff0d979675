import * as z from "zod";
import { globList, patternText } from "../../../src/config/globs.ts";
import type { Json, JsonObject } from "../../../src/json.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract, type OptionsOf } from "../contract.ts";

/** What can be forbidden. */
export const BAN_KINDS = ["call", "member", "import", "text", "regex"] as const;

function shape() {
  const name = z.string().min(1).optional();
  const error = "a pattern needs a `message` that says what to do instead";
  const ban = z
    .strictObject({
      call: name,
      member: name,
      import: name,
      text: name,
      regex: patternText().min(1).optional(),
      within: z.enum(["code", "strings", "comments", "anywhere"]).optional(),
      example: name,
      in: globList().min(1).optional(),
      outside: globList().optional(),
      message: z.string({ error }).min(1, { error }),
    })
    .superRefine((given, context) => {
      if (BAN_KINDS.filter((kind) => given[kind] !== undefined).length !== 1)
        context.addIssue(`a pattern has exactly one of ${BAN_KINDS.join(", ")}`);
      if (given.within && !(given.text ?? given.regex)) context.addIssue("`within` goes with `text` and `regex`");
    });
  return {
    patterns: z
      .array(ban)
      .min(1)
      .optional()
      .describe(
        "Each has a `call`, `member`, `import`, `text` or `regex`, a `message`, and may have `in` and `outside`.",
      ),
    words: name.describe("An untracked file of private patterns, one a line. Their matches are only located."),
  };
}

export type ForbidOptions = OptionsOf<typeof shape>;

const withoutWording = (list: Json | undefined): Json =>
  ((list ?? []) as JsonObject[]).map(({ message: _, example: __, ...rest }) => rest);

export const forbid = defineContract({
  name: "forbid",
  wants:
    "A call, member, import or text does not appear in some paths. Import aliases are followed, and code is told from strings and comments.",
  fix: "Do what the pattern's message says.",
  shape,
  needsOneOf: ["patterns", "words"],
  proofs: {
    patterns: (from, to) => tighterWhen.more(withoutWording(from), withoutWording(to)),
    words: tighterWhen.added,
  },
  load: async () => (await import("../contracts/forbid.ts")).forbid,
});
