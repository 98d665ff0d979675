import { isAbsolute, relative, resolve, sep } from "node:path";
import { KernelError } from "../errors.ts";

/** The paths that a run may write, from the workspace's root. None is read-only, and `.` is everything. */
export type Grant = readonly string[];

export const WHOLE_WORKSPACE: Grant = ["."];

/** One spelling of a path, from the workspace's root. */
export function fromRoot(workspace: string, path: string): string {
  return relative(workspace, resolve(workspace, path)).replaceAll(sep, "/") || ".";
}

function leaves(path: string): boolean {
  return path === ".." || path.startsWith("../") || isAbsolute(path);
}

function holds(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** What a run asked for, as a grant. A writer that names no path claims the whole workspace. */
export function grantOf(
  workspace: string,
  { readOnly, writes = [] }: { readOnly?: boolean | undefined; writes?: string[] | undefined },
): Grant {
  if (readOnly && writes.length > 0) throw new KernelError("run.invalid", "a read-only run cannot have write paths");
  if (readOnly) return [];
  const glob = writes.find((path) => path.includes("*"));
  if (glob) throw new KernelError("run.invalid", `writes takes files and folders, and ${glob} is a glob`);
  const paths = [...new Set(writes.map((path) => fromRoot(workspace, path)))];
  const outside = paths.find(leaves);
  if (outside) throw new KernelError("run.outside_workspace", `${outside} is outside the workspace`);
  return paths.length > 0 ? paths : WHOLE_WORKSPACE;
}

/** Whether a grant allows writing these paths. */
export function allows(grant: Grant, paths: readonly string[]): boolean {
  return paths.every((path) => !leaves(path) && grant.some((folder) => holds(folder, path)));
}

/** Whether two grants could write one file. Letter case is ignored, as some file systems ignore it. */
export function overlaps(a: Grant, b: Grant): boolean {
  const meet = (one: string, other: string): boolean => holds(one, other) || holds(other, one);
  return a.some((one) => b.some((other) => meet(one.toLowerCase(), other.toLowerCase())));
}
