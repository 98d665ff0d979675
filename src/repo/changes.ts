import { addTo } from "../groups.ts";
import type { Git } from "./git.ts";
import { STAGED } from "./tree.ts";

/** Lines by file, as inclusive ranges. */
export type LineRanges = Map<string, [line: number, endLine: number][]>;

const DIFF = ["diff", "--relative", "--no-ext-diff", "--no-textconv", "--no-color"];

function untracked(git: Git): Promise<string[]> {
  return git.records(["ls-files", "-z", "--others", "--exclude-standard"]);
}

/** The files that a tree changed since a commit: by default the last one, or for a commit its parent. */
export async function changedFiles(
  git: Git,
  revision: string | undefined,
  since: string | undefined,
): Promise<string[]> {
  const names = (...args: string[]): Promise<string[]> =>
    git.records([...DIFF, "-z", "--name-only", "--no-renames", ...args, "--"]);
  const staged = (): Promise<string[]> => names("--cached", ...(since ? [since] : []));
  if (revision === STAGED) return staged();
  if (revision !== undefined) return names(since ?? `${revision}^`, revision);
  return [...new Set((await Promise.all([staged(), names(), untracked(git)])).flat())];
}

/** The lines of the working tree that are new or edited since a commit. An untracked file has one endless range. */
export async function changedLines(git: Git, since: string): Promise<LineRanges> {
  const ranges: LineRanges = new Map((await untracked(git)).map((path) => [path, [[1, Infinity]]]));
  const common = [...DIFF, "--find-renames", "--diff-filter=AMR", "--ignore-submodules", since];
  // Names come from a list of their own, in the order of the patch, since a patch quotes them.
  const paths = await git.records([...common, "-z", "--name-only", "--"]);
  const patches = git
    .bytes([...common, "--unified=0", "--inter-hunk-context=0", "--"])
    .toString("latin1")
    .split(/(?:^|\n)diff --git /);
  for (const [at, path] of paths.entries()) {
    for (const [, start, count = "1"] of (patches[at + 1] ?? "").matchAll(/\n@@ -\S+ \+(\d+)(?:,(\d+))? @@/g)) {
      if (count !== "0") addTo(ranges, path, [Number(start), Number(start) + Number(count) - 1]);
    }
  }
  return ranges;
}
