import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import type { Listing } from "../../src/report/exhibits.ts";
import { plural } from "../../src/text.ts";
import type { Changes } from "./changes.ts";
import type { Floor } from "./floors.ts";
import { gapsOf, rankParts, type Part } from "./gaps.ts";
import type { Metric } from "./tally.ts";

const CONTEXT = 2;
const MOST_LINES = 20_000;
const LONGEST_LINE = 240;

function linesOf(part: Part, metric: Metric, snapshot: Snapshot): Listing["files"][number]["lines"] {
  const source = (readText(snapshot, part[0]) ?? "").replace(/\r?\n$/, "").split(/\r?\n/);
  const gaps = gapsOf(part, metric);
  let next = 0;
  return source.flatMap((text, at) => {
    const number = at + 1;
    while (next < gaps.length && gaps[next]!.endLine < number) next++;
    const distance = Math.min((gaps[next]?.line ?? Infinity) - number, number - (gaps[next - 1]?.endLine ?? -Infinity));
    const shown = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
    return distance > CONTEXT ? [] : [[number, shown.replaceAll("\t", "    "), distance <= 0]];
  });
}

function listingOf(metric: Metric, floors: Floor[], changes: Changes, snapshot: Snapshot): Listing[] {
  const units = new Map(floors.flatMap(({ parts, unit }) => parts.map(([file]) => [file, unit] as const)));
  const short = rankParts([...new Map(floors.flatMap(({ parts }) => parts))], changes);
  const files: Listing["files"] = [];
  let room = MOST_LINES;
  for (const part of short) {
    if (room <= 0) break;
    const { covered, total } = part[1].tally();
    const lines = linesOf(part, metric, snapshot).slice(0, MOST_LINES);
    files.push({ file: part[0], summary: `${total - covered} of ${total} ${units.get(part[0])} uncovered`, lines });
    room -= lines.length;
  }
  const cut = files.length < short.length ? `, in the first ${files.length} of ${plural(short.length, "file")}` : "";
  return files.length > 0 ? [{ kind: "listing", title: `Uncovered ${metric}${cut}`, files }] : [];
}

/** What each metric leaves uncovered, in its source, with the changed files first. */
export function listingsOf(metrics: Metric[], floors: Floor[], changes: Changes, snapshot: Snapshot): Listing[] {
  return metrics.flatMap((metric) =>
    listingOf(
      metric,
      floors.filter((floor) => floor.metric === metric),
      changes,
      snapshot,
    ),
  );
}
