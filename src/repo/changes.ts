// `git diff` rewrites the index whenever it looks at the working tree, so other commands do that here.
import { addTo } from "../groups.ts";
import { UNTRACKED, type Git } from "./git.ts";
import { STAGED } from "./tree.ts";

/** Lines by file, as inclusive ranges. */
export type LineRanges = Map<string, [line: number, endLine: number][]>;

const PLAIN = ["--relative", "--no-ext-diff", "--no-textconv", "--no-color"];
const PATCH = ["--unified=0", "--inter-hunk-context=0", "--find-renames", "--diff-filter=AMR", "--ignore-submodules"];
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** The files that a tree changed since a commit: by default the last one, or for a commit its parent. */
export async function changedFiles(
  git: Git,
  revision: string | undefined,
  since: string | undefined,
): Promise<string[]> {
  const names = (...args: string[]): Promise<string[]> =>
    git.records(["diff", ...PLAIN, "-z", "--name-only", "--no-renames", ...args, "--"]);
  const staged = (): Promise<string[]> => names("--cached", ...(since ? [since] : []));
  if (revision === STAGED) return staged();
  if (revision !== undefined) return names(since ?? `${revision}^`, revision);
  const unstaged = git.records(["ls-files", "-z", "--modified", ...UNTRACKED]);
  return [...new Set((await Promise.all([staged(), unstaged])).flat())];
}

/** The file that a patch, read as Latin-1, leads to. Git quotes an unusual name as C does. */
function targetOf(patch: string): string {
  const [, quoted, plain] = /\n\+\+\+ (?:"b\/(.*)"|b\/([^\t\n]*))/.exec(patch)!;
  const bytes = quoted?.replace(/\\(?:(\d{3})|(.))/g, (_, octal: string | undefined, letter: string) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
  );
  return Buffer.from(bytes ?? plain!, "latin1").toString();
}

/** The lines of the working tree that are new or edited since a commit. An untracked file has one endless range. */
export async function changedLines(git: Git, since: string): Promise<LineRanges> {
  const untracked = await git.records(["ls-files", "-z", ...UNTRACKED]);
  const ranges: LineRanges = new Map(untracked.map((path) => [path, [[1, Infinity]]]));
  const patches = git.bytes(["diff-index", ...PLAIN, ...PATCH, since, "--"]).toString("latin1");
  for (const patch of patches.split("\ndiff --git ")) {
    for (const [, start, count = "1"] of patch.matchAll(/\n@@ -\S+ \+(\d+)(?:,(\d+))? @@/g)) {
      if (count !== "0") addTo(ranges, targetOf(patch), [Number(start), Number(start) + Number(count) - 1]);
    }
  }
  return ranges;
}
