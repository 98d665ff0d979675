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
      symbol: symbolText().optional(),
      take: z.enum(["keys", "paths", "names", "values"]).optional(),
      cases: symbolText().optional(),
      calls: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]).optional(),
      argument: z.int().min(1).optional(),
      regex: patternText().optional(),
      in: globList().min(1).optional(),
      files: globList().min(1).optional(),
      command: command.optional(),
      timeout,
      match: patternText().optional(),
      replace: z.array(z.tuple([patternText(), z.string()])).optional(),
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

function shape() {
  const set = z.strictObject({
    name: z.string().regex(/^[^:]+$/, "a set needs a name with no colon"),
    left: sideSchema(),
    right: sideSchema(),
    relation: z.enum(["equal", "subset", "superset"]).default("equal"),
    ignoreCase: z.boolean().optional(),
  });
  const sets = z
    .array(set)
    .min(1)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "two sets have the same name");
  return { sets: sets.describe("Each has a `name`, a `left` and a `right` side, and may have a `relation`.") };
}

export type ParityOptions = OptionsOf<typeof shape>;
export type Side = z.output<ReturnType<typeof sideSchema>>;

export const parity = defineContract({
  name: "parity",
  wants:
    "Two sets read from source are equal, or the left is a `subset` or a `superset` of the right. A side that is missing, empty or not understood is exit 2.",
  fix: "Add the member to the side that lacks it, or remove it from the side that has it.",
  shape,
  proofs: { sets: tighterWhen.more },
  everywhere: true,
  reaches: ({ sets }) =>
    sets.flatMap(({ left, right }) => [left, right].flatMap(({ command }) => (command ? [command] : []))),
  load: async () => (await import("../contracts/parity.ts")).parity,
});
