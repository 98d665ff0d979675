import type { Git } from "../repo/git.ts";

/** One commit's change to one file. */
export interface Edit {
  commit: string;
  author: string;
  /** When it was written and when it was committed, in ISO 8601. */
  written: string;
  committed: string;
  hasParents: boolean;
  /** The file's blob afterwards, unless it was deleted. */
  blob: string | undefined;
  /** Its blob in each parent that has it. */
  earlier: string[];
}

const ABSENT = /^0+$/;

/** A header's five fields, then a raw diff's modes, ids and status, then its path. */
const RECORD = /([\da-f]+)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0[\0\n]*:([^\0]+)\0[^\0]+\0/g;

function edits(git: Git, walk: string[], revisions: string[], path: string): Edit[] {
  const format = ["-z", "--raw", "--no-abbrev", "--root", "--format=%H%x00%P%x00%aN%x00%aI%x00%cI"];
  const plain = ["--no-renames", "--no-follow", "--no-show-signature", "--no-color", "--encoding=UTF-8"];
  const log = git.bytes(["log", ...format, ...plain, ...walk, ...revisions, "--", path]).toString();
  return [...log.matchAll(RECORD)].toReversed().map(([, commit, parents, author, written, committed, raw]) => {
    const blobs = raw!.match(/[\da-f]{40,}/g)!.map((id) => (ABSENT.test(id) ? undefined : id));
    const earlier = blobs.slice(0, -1).filter((id) => id !== undefined);
    const who = { commit: commit!, author: author!, written: written!, committed: committed! };
    return { ...who, hasParents: parents !== "", blob: blobs.at(-1), earlier };
  });
}

/** The newest versions of a file on a commit's own line, oldest first. A merged branch is one step. */
export function versionsOf(git: Git, head: string, path: string, most: number): Edit[] {
  return edits(git, ["--first-parent", "--diff-merges=first-parent", `--max-count=${most}`], [head], path);
}

/** Every commit that wrote something into a file, on merged branches too, so that each is put down to its real author. */
export function editsOf(git: Git, head: string, after: string | undefined, path: string): Edit[] {
  const revisions = after === undefined ? [head] : [head, `^${after}`];
  return edits(git, ["--full-history", "--topo-order", "--diff-merges=combined"], revisions, path);
}
