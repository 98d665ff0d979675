import { PawlError } from "../errors.ts";
import { shellWord } from "../text.ts";
import type { Git } from "./git.ts";
import type { WantedBase } from "./pull-request.ts";
import { commitOf } from "./tree.ts";

/** Where a base comes from, and what it is called here once fetched. */
interface Source {
  remotes: string[];
  refspec: string;
  local: string;
}

const COMMIT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
const DEPTHS = ["--depth=50", "--depth=1000", "--unshallow"];

function sourceOf(git: Git, { name, upstream }: WantedBase): Source {
  const known = git.attempt(["remote"]).stdout.toString().split("\n").filter(Boolean);
  const named = known.find((remote) => name.startsWith(`${remote}/`));
  const remote = named ?? (known.includes("origin") ? "origin" : (known[0] ?? "origin"));
  const remotes = upstream ? [remote, upstream] : [remote];
  if (COMMIT_ID.test(name)) return { remotes, refspec: name, local: name };
  const branch = named ? name.slice(named.length + 1) : name;
  const local = `refs/remotes/${remote}/${branch}`;
  return { remotes, refspec: `+${branch}:${local}`, local };
}

function isShallow(git: Git): boolean {
  return git.line(["rev-parse", "--is-shallow-repository"]) === "true";
}

function locate(git: Git, names: string[], exact: boolean | undefined, head: string): string | undefined {
  for (const name of names) {
    const commit = commitOf(git, name);
    if (commit) return exact ? commit : git.line(["merge-base", commit, head]);
  }
  return undefined;
}

/** Fetches ever more history until the base is found. A full clone is never made shallow. Gives git's last complaint. */
function fetchUntil(git: Git, source: Source, depths: string[][], head: string, found: () => boolean): string {
  let complaint = "";
  for (const depth of depths) {
    // The base and this checkout's own history may have to come from different remotes.
    for (const refspec of depth.length > 0 && depths.length > 1 ? [source.refspec, head] : [source.refspec]) {
      for (const remote of source.remotes) {
        const flags = depth[0] === "--unshallow" && !isShallow(git) ? [] : depth;
        const { status, stderr } = git.attempt(["fetch", "--quiet", "--no-tags", ...flags, "--", remote, refspec]);
        if (status === 0) break;
        complaint ||= stderr;
      }
    }
    if (found()) break;
  }
  return complaint;
}

/** The merge base of `head` and the wanted base. It fetches only if allowed to, and else names the command. */
export function findMergeBase(git: Git, wanted: WantedBase, head: string, mayFetch: boolean): string {
  const near = locate(git, [wanted.name], wanted.exact, head);
  if (near) return near;
  const source = sourceOf(git, wanted);
  const find = (): string | undefined => locate(git, [wanted.name, source.local], wanted.exact, head);
  const tip = commitOf(git, head);
  if (!tip) throw new PawlError("git", `there is no commit yet to compare with ${wanted.name}`);
  const depths = !isShallow(git) ? [[]] : wanted.exact ? [["--depth=1"]] : DEPTHS.map((depth) => [depth]);
  const complaint = mayFetch && !find() ? fetchUntil(git, source, depths, tip, () => find() !== undefined) : "";
  const base = find();
  if (base) return base;
  const command = ["git", "fetch", "--no-tags", ...depths.at(-1)!, source.remotes[0]!, source.refspec]
    .map(shellWord)
    .join(" ");
  const cause = commitOf(git, wanted.name) ? "has no history in common with this checkout" : "is not in this clone";
  const advice = mayFetch ? `Fetching did not bring it. ${complaint.trim()}\nTry:` : "Pass --fetch-base, or run:";
  throw new PawlError("git", `the base ${wanted.name} ${cause}. ${advice}\n${command}`);
}
