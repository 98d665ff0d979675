import type { GateContext } from "../../src/gate.ts";
import { changedFiles, changedLines } from "../../src/repo/changes.ts";
import { Git } from "../../src/repo/git.ts";
import type { Span } from "../../src/source/facts.ts";

/** The changed lines of each changed file, in order. A file that only lost lines has none. */
export type Changes = Map<string, Span[]>;

/** What changed since the base. Without one it is what is not committed, which still tells what to list first. */
export async function changesOf({ root, base, view }: GateContext): Promise<Changes> {
  const git = new Git(root);
  // A planted fault is in a copy of the tree, of which the base knows nothing.
  const own = view === "trial" ? undefined : base;
  const since = own?.commit ?? git.line(["rev-parse", "--quiet", "--verify", "HEAD"]);
  if (since === undefined) return new Map();
  const files = await changedFiles(git, undefined, since);
  const lines = files.length === 0 ? [] : await (own ? own.changedLines() : changedLines(git, since));
  return new Map([...files.map((file): [string, Span[]] => [file, []]), ...lines]);
}
