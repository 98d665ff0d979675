import type { Git } from "../repo/git.ts";

/** One commit's change to one file. */
export interface Edit {
  commit: string;
  author: string;
  /** When it was written and when it was committed, in ISO 8601. */
  written: string;
  committed: string;
  parents: number;
  /** From the top level. */
  path: string;
  /** The file's blob afterwards, unless it was deleted. */
  blob: string | undefined;
  /** Its blob in each parent that has it. */
  earlier: string[];
}

const ABSENT = /^0+$/;

/** A header's five fields, then for each file a raw diff's modes, ids and status, and its path. */
const RECORD = /([\da-f]+)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0[\0\n]*((?::[^\0]+\0[^\0]+\0)+)/g;

function edits(git: Git, walk: string[], paths: string[]): Edit[] {
  const format = ["-z", "--raw", "--no-abbrev", "--root", "--format=%H%x00%P%x00%aN%x00%aI%x00%cI"];
  const plain = [
    "--no-renames",
    "--no-follow",
    "--no-relative",
    "--no-show-signature",
    "--no-color",
    "--encoding=UTF-8",
  ];
  const specs = paths.map((path) => `:(top,literal)${path}`);
  const log = git.bytes(["log", ...format, ...plain, ...walk, "--", ...specs]).toString();
  return [...log.matchAll(RECORD)].toReversed().flatMap(([, commit, parents, author, written, committed, files]) => {
    const who = { commit: commit!, author: author!, written: written!, committed: committed! };
    return [...files!.matchAll(/([^\0]+)\0([^\0]+)\0/g)].map(([, raw, path]) => {
      const blobs = raw!.match(/[\da-f]{40,}/g)!.map((id) => (ABSENT.test(id) ? undefined : id));
      const earlier = blobs.slice(0, -1).filter((id) => id !== undefined);
      return { ...who, parents: parents!.match(/\S+/g)?.length ?? 0, path: path!, blob: blobs.at(-1), earlier };
    });
  });
}

/** Where a new baseline came from: the most alike of those that the commit deleted, among those of its name. */
function formerPath(git: Git, { commit, parents, path, earlier }: Edit): string | undefined {
  if (parents === 0 || earlier.length > 0) return undefined;
  // A root that moves without its files changes every entry, so any likeness is enough.
  const renames = ["-r", "-z", "--name-status", "--find-renames=1%", "--diff-filter=R"];
  const namesakes = `:(top,glob)**/${path.split("/").slice(-2).join("/")}`;
  const fields = git
    .bytes(["diff-tree", ...renames, `${commit}^`, commit, "--", namesakes])
    .toString()
    .split("\0");
  return fields.find((_, at) => at % 3 === 1 && fields[at + 1] === path);
}

/** The versions of each file on a commit's own line, oldest first and across moves. A merged branch is one step. */
export function stepsOf(git: Git, head: string, paths: string[]): Edit[][] {
  const all = edits(git, ["--first-parent", "--diff-merges=first-parent", head], paths);
  return paths.map((path) => {
    const own = all.filter((edit) => edit.path === path);
    const former = own[0] && formerPath(git, own[0]);
    return former === undefined ? own : [...stepsOf(git, `${own[0]!.commit}^`, [former]).flat(), ...own];
  });
}

/**
 * Every commit since `after` that wrote into those steps, on merged branches too, so that each is put down to its
 * real author.
 */
export function editsOf(git: Git, head: string, after: string | undefined, steps: Edit[]): Edit[] {
  const walk = ["--full-history", "--topo-order", "--diff-merges=combined", head, ...(after ? [`^${after}`] : [])];
  // Once a file has left a path, what comes there belongs to another root.
  const foreign = new Set(
    steps.slice(1).flatMap(({ commit, path }, at) => {
      const left = steps[at]!.path;
      const later = left === path ? "" : git.bytes(["rev-list", "--ancestry-path", `${commit}..${head}`]).toString();
      return later.match(/\S+/g)?.map((each) => each + left) ?? [];
    }),
  );
  const paths = [...new Set(steps.map(({ path }) => path))];
  return edits(git, walk, paths).filter(({ commit, path }) => !foreign.has(commit + path));
}
