import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isAbsent } from "../errors.ts";
import type { Git } from "./git.ts";
import { stepsTo } from "./snapshot.ts";

const MAX_LINKS = 40;

/** The link on the way to a path from the top level, in a commit or else the index. */
function linkOnTheWay(git: Git, commit: string, path: string): { link: string; id: string } | undefined {
  const steps = stepsTo(path);
  const args = commit
    ? ["--literal-pathspecs", "ls-tree", "-z", "--full-tree", commit, "--", ...steps]
    : ["ls-files", "-z", "--stage", "--full-name", "--", `:(top,literal)${steps[0]}`];
  for (const record of git.bytes(args).toString().split("\0")) {
    const [, id, link] = /^120000 (?:blob )?(\w+)[^\t]*\t(.*)$/s.exec(record) ?? [];
    if (link !== undefined && steps.includes(link)) return { link, id: id! };
  }
  return undefined;
}

function readOutside(git: Git, path: string): Buffer | undefined {
  try {
    return readFileSync(resolve(git.line(["rev-parse", "--show-toplevel"])!, path));
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/**
 * The JSON file at a path from the top level, through any links, given the object that git has at that very path.
 * An empty `commit` is the index. A file outside the repository has no revisions, so it is read from the disk.
 */
export function throughLinks(git: Git, commit: string, path: string, object: Buffer | undefined): Buffer | undefined {
  let [place, content] = [path, object];
  // A link's object is the path of its target, so one with a line break needs no further look.
  for (let left = MAX_LINKS; left > 0 && !content?.includes("\n"); left--) {
    const found = linkOnTheWay(git, commit, place);
    if (!found) break;
    const target = git.objects([found.id])[0]!.toString();
    place = posix.join(
      posix.isAbsolute(target) ? "" : posix.dirname(found.link),
      target,
      place.slice(found.link.length),
    );
    if (/^(?:\.\.)?\//.test(place)) return readOutside(git, place);
    [content] = git.objects([`${commit}:${place}`]);
  }
  return content;
}
