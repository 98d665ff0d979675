import * as z from "zod";
import { globList, patternText } from "../../../src/config/globs.ts";
import type { Json, JsonObject } from "../../../src/json.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { defineContract, type OptionsOf } from "../contract.ts";

/** What can be forbidden. */
export const BAN_KINDS = ["call", "member", "import", "text", "regex"] as const;

function options() {
  const name = z.string().min(1).optional();
  const error = "a pattern needs a `message` that says what to do instead";
  const ban = z
    .strictObject({
      call: name.describe("A name that may not be called or passed on."),
      member: name.describe("A name that may not be used, nor anything below it."),
      import: name.describe("A specifier that may not be imported, nor anything below it."),
      text: name.describe("A text that may not appear."),
      regex: patternText().min(1).optional().describe("A regular expression that may not match."),
      within: z
        .enum(["code", "strings", "comments", "anywhere"])
        .optional()
        .describe("Where `text` or `regex` is looked for. By default outside comments."),
      example: name.describe("What `pawl selfcheck` plants, if it cannot make something up."),
      in: globList().min(1).optional().describe("The files to search. By default all."),
      outside: globList().optional().describe("Files in which it is allowed."),
      message: z.string({ error }).min(1, { error }).describe("What to do instead."),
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

export type ForbidOptions = OptionsOf<typeof options>;

const withoutWording = (list: Json | undefined): Json =>
  ((list ?? []) as JsonObject[]).map(({ message: _, example: __, ...rest }) => rest);

export const forbid = defineContract({
  name: "forbid",
  wants:
    "A call, member, import or text does not appear in some paths. Import aliases are followed, and code is told from strings and comments.",
  fix: "Do what the pattern's message says.",
  options,
  needsOneOf: ["patterns", "words"],
  proofs: {
    patterns: (from, to) => tighterWhen.more(withoutWording(from), withoutWording(to)),
    words: tighterWhen.added,
  },
  load: async () => (await import("../contracts/forbid.ts")).forbid,
});
