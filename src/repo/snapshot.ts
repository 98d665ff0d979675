import { createHash } from "node:crypto";
import { posix } from "node:path";
import { PawlError } from "../errors.ts";
import { decode } from "../text.ts";

/** A file's bytes with the id of exactly those bytes, or why it could not be read. */
export type Content = { path: string; id: string; bytes: Uint8Array } | { path: string; error: string };

/** The files under the root at one moment: the working tree, the index or a revision. Paths are POSIX. */
export interface Snapshot {
  /** The regular files that `wanted` accepts. Submodules, ignored files and most links are not listed. */
  list(wanted: (path: string) => boolean): string[];
  /** The git blob id of a file's bytes, or nothing if it cannot be read. */
  id(path: string): string | undefined;
  /** Reads several files at once, which for a revision costs one call to git. */
  read(paths: string[]): Content[];
  /** Why a path is not listed although something stands there. */
  unlisted?(path: string): Unlisted | undefined;
}

/** What keeps a file out of a snapshot. */
export type Unlisted = "a link" | "part of another repository" | "ignored";

/** A path and each folder that it lies in, outermost first. */
export function stepsTo(path: string): string[] {
  return path.split("/").map((_, at, segments) => segments.slice(0, at + 1).join("/"));
}

/** Larger files are not read. */
export const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** Why a file over the limit was not read. */
export const TOO_LARGE = `it is larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MiB`;

/** Why a file in another encoding was not understood. */
export const NOT_UTF8 = "it is not UTF-8 text";

/** Monorepos share a tsconfig or a package.json by a link. Such a link to a file under the root is listed as that file. */
export function isFollowed(link: string): boolean {
  return link.endsWith(".json");
}

/** The path from the root that a link leads to. For an absolute link, it is that of no listed file. */
export function linkTarget(link: string, written: string): string {
  return posix.isAbsolute(written) ? written : posix.join(posix.dirname(link), written.replaceAll("\\", "/"));
}

/** The id that git gives these bytes. */
export function blobId(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** The text of a file without which a result would be wrong. */
export function neededText(content: Content): string {
  const text = "bytes" in content ? decode(content.bytes) : "";
  const cause = "error" in content ? content.error : text.includes("\0") && NOT_UTF8;
  if (cause) throw new PawlError("measurement", `${content.path} is needed, but ${cause}`);
  return text;
}

/** One file as text, or nothing if it cannot be read. */
export function readText(snapshot: Snapshot, path: string): string | undefined {
  const [content] = snapshot.read([path]);
  return content && "bytes" in content ? decode(content.bytes) : undefined;
}
