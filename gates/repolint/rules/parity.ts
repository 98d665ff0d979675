import * as z from "zod";
import { globList, patternText } from "../../../src/config/globs.ts";
import { tighterWhen } from "../../../src/ratchet/settings.ts";
import { commandShape } from "../../../src/repo/command.ts";
import { defineContract, type OptionsOf } from "../contract.ts";

const KINDS = ["symbol", "cases", "calls", "regex", "files", "command"] as const;

/** A name in a file. */
export function symbolText() {
  return z.string().regex(/^[^#]+#.+$|\.jsonc?$/i, 'expected "file#Name", or a JSON file');
}

function sideSchema() {
  const { command, timeout } = commandShape();
  const side = z
    .strictObject({
      symbol: symbolText()
        .optional()
        .describe("A type, value or JSON file, as `file#Name`. A side that is a string means this."),
      take: z
        .enum(["keys", "paths", "names", "values"])
        .optional()
        .describe("Which part of a `symbol` or of `cases` makes the members."),
      cases: symbolText().optional().describe("A function, as `file#name`, whose `case` labels are the members."),
      calls: z
        .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
        .optional()
        .describe("The names whose calls give a member each."),
      argument: z.int().min(1).optional().describe("Which argument of `calls` is the member. By default the first."),
      regex: patternText().optional().describe("A regular expression whose first group is a member."),
      in: globList().min(1).optional().describe("The files that `calls` and `regex` search."),
      files: globList().min(1).optional().describe("Files whose names are the members."),
      command: command.optional().describe("A program and its arguments, whose lines of output are the members."),
      timeout,
      match: patternText().optional().describe("Keeps the members that it matches, cut down to its first group."),
      replace: z
        .array(z.tuple([patternText(), z.string()]))
        .optional()
        .describe("Pairs of pattern and replacement that rewrite each member."),
    })
    .superRefine((given, context) => {
      if (KINDS.filter((kind) => given[kind] !== undefined).length !== 1)
        context.addIssue(`a side has exactly one of ${KINDS.join(", ")}`);
      if (((given.calls ?? given.regex) === undefined) !== (given.in === undefined))
        context.addIssue("`in` goes with `calls` and `regex`, which need it");
      if (given.take && !(given.symbol ?? given.cases)) context.addIssue("`take` goes with `symbol` and `cases`");
      if (given.argument && !given.calls) context.addIssue("`argument` goes with `calls`");
    });
  return z.preprocess((value) => (typeof value === "string" ? { symbol: value } : value), side);
}

function options() {
  const set = z.strictObject({
    name: z
      .string()
      .regex(/^[^:]+$/, "a set needs a name with no colon")
      .describe("What findings and exceptions call the set."),
    left: sideSchema().describe("One side."),
    right: sideSchema().describe("The other side."),
    relation: z.enum(["equal", "subset", "superset"]).default("equal").describe("What the left must be of the right."),
    ignoreCase: z.boolean().optional().describe("Compare members in any letter case."),
  });
  const sets = z
    .array(set)
    .min(1)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "two sets have the same name");
  return { sets: sets.describe("Each has a `name`, a `left` and a `right` side, and may have a `relation`.") };
}

export type ParityOptions = OptionsOf<typeof options>;
export type Side = z.output<ReturnType<typeof sideSchema>>;

export const parity = defineContract({
  name: "parity",
  wants:
    "Two sets read from source are equal, or the left is a `subset` or a `superset` of the right. A side that is missing, empty or not understood is exit 2.",
  fix: "Add the member to the side that lacks it, or remove it from the side that has it.",
  options,
  proofs: { sets: tighterWhen.more },
  everywhere: true,
  reaches: ({ sets }) =>
    sets.flatMap(({ left, right }) => [left, right].flatMap(({ command }) => (command ? [command] : []))),
  load: async () => (await import("../contracts/parity.ts")).parity,
});
