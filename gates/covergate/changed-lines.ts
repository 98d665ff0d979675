import type { Finding } from "../../src/ratchet/model.ts";
import { readText } from "../../src/repo/snapshot.ts";
import type { Changes } from "./changes.ts";
import { changedTally, gapsOf, type Part } from "./gaps.ts";
import { fellByMore } from "./rules.ts";
import { isTestFile } from "./sources.ts";
import type { Survey } from "./survey.ts";
import { percent, sum, type Tally } from "./tally.ts";
import { Shapes, Units, WHOLE_LINE } from "./units.ts";

/** No report says which lines of such a file can run, so each that holds a word, outside a comment, counts as missed. */
function unreportedUnits(text: string): Units {
  const units = new Units(new Shapes());
  for (const [at, line] of text.split("\n").entries())
    if (/\w/.test(line) && !/^\s*(?:\/[/*]|[*#])/.test(line)) units.add(at + 1, WHOLE_LINE, false);
  return units;
}

/** Counts the changed lines that can run, and gives a finding if too few did. */
export function judgeChangedLines(
  { files, omissions, snapshot }: Survey,
  changes: Changes,
  minimum: number,
): { tally: Tally; findings: Finding[] } {
  const omitted = new Set(omissions.filter(({ exemption }) => !exemption).map(({ path }) => path));
  const parts = [...changes.keys()].toSorted().flatMap((path): Part[] => {
    const units = omitted.has(path) ? unreportedUnits(readText(snapshot, path) ?? "") : files.get(path)?.lines;
    return units && !isTestFile(path) ? [[path, units]] : [];
  });
  const tally = sum(parts.map(([path, units]) => changedTally(units, changes.get(path)!)));
  if (!fellByMore({ covered: 1, total: 1 }, tally, 100 - minimum)) return { tally, findings: [] };
  const related = parts
    .flatMap((part) => gapsOf(part, "lines", changes.get(part[0])))
    .flatMap(({ changed, ...place }) => (changed ? [place] : []));
  const { file, line } = related[0]!;
  const message = `${tally.covered} of ${tally.total} changed lines are covered (${percent(tally)}); the minimum is ${minimum}%`;
  const key = { rule: "changed-lines", file, subject: "changed lines" };
  return { tally, findings: [{ ...key, line, value: tally, limit: minimum, message, related }] };
}
