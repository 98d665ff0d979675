import * as z from "zod";
import { globList, matchGlobs } from "../../src/config/globs.ts";
import { once } from "../../src/groups.ts";
import { sameJson } from "../../src/json.ts";
import { tighterWhen, type Proof, type Proofs } from "../../src/ratchet/settings.ts";
import { LINE, type Span } from "../../src/source/facts.ts";

interface Limits {
  limit: number;
  overrides?: { files: string[]; limit: number }[] | undefined;
}

interface Counting {
  skipComments: boolean;
  skipBlankLines: boolean;
}

const slackOption = once(() =>
  z.int().min(0).default(0).describe("How far a baselined value may rise and still pass."),
);

const overridesOption = once(() =>
  z
    .array(
      z.lazy(() =>
        z.strictObject({
          files: globList().min(1).describe("The files that have this limit."),
          limit: z.int().min(1).describe("Their limit."),
        }),
      ),
    )
    .optional()
    .describe("Other limits for some files, as `{ files, limit }`. The last match wins."),
);

/** The options of a rule with a limit. */
export function limitOptions(limit: number) {
  return {
    limit: z.int().min(1).default(limit).describe("The highest value that is no finding."),
    slack: slackOption(),
    overrides: overridesOption(),
  };
}

/** The options of a rule that counts lines. */
export const countingOptions = once(() => ({
  skipComments: z.boolean().default(false).describe("Leave out lines that hold only a comment."),
  skipBlankLines: z.boolean().default(false).describe("Leave out blank lines."),
}));

/** No file's limit rose if each override kept its place and did not rise, was added below all, or left from above all. */
const overridesTighter: Proof = (_from, _to, holders) => {
  const before = holders.from as unknown as Limits;
  const after = holders.to as unknown as Limits;
  const old = [...(before.overrides ?? [])];
  const lowestBefore = Math.min(before.limit, ...old.map(({ limit }) => limit));
  const highestAfter = Math.max(after.limit, ...(after.overrides ?? []).map(({ limit }) => limit));
  const dropped: typeof old = [];
  const nonRising = (after.overrides ?? []).every(({ files, limit }) => {
    const at = old.findIndex((override) => sameJson(override.files, files));
    if (at < 0) return limit <= lowestBefore;
    dropped.push(...old.splice(0, at));
    return limit <= old.shift()!.limit;
  });
  return nonRising && [...dropped, ...old].every(({ limit }) => limit >= highestAfter);
};

const LIMIT_PROOFS: Proofs = {
  limit: tighterWhen.lower,
  slack: tighterWhen.lower,
  overrides: overridesTighter,
  skipComments: tighterWhen.off,
  skipBlankLines: tighterWhen.off,
};

/** What the three rules on size have in common. */
export const SIZE_RULE = {
  enabled: "default",
  measures: "size",
  sparesTests: true,
  proofs: LIMIT_PROOFS,
  globs: ({ overrides = [] }: Limits): string[] => overrides.flatMap(({ files }) => files),
} as const;

/** The limit of each file. */
export function limitFor({ limit, overrides = [] }: Limits): (path: string) => number {
  const tests = overrides.map((override) => ({ limit: override.limit, matches: matchGlobs(override.files) }));
  return (path) => tests.findLast(({ matches }) => matches(path))?.limit ?? limit;
}

/** How many lines of a span count. */
export function countLines(kinds: string, [line, endLine]: Span, { skipComments, skipBlankLines }: Counting): number {
  if (!skipComments && !skipBlankLines) return endLine - line + 1;
  let count = 0;
  for (const kind of kinds.slice(line - 1, endLine)) {
    if (kind === LINE.code || (kind === LINE.comment && !skipComments) || (kind === LINE.blank && !skipBlankLines))
      count++;
  }
  return count;
}
