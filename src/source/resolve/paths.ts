import { posix } from "node:path";
import { isObject, type Json } from "../../json.ts";

const EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/i;
const IRREGULAR = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** The folder of a path, where the root is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The name at the end of a path. */
export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A path from the root, given one from a folder. It starts with `..` if it leaves the root. */
export function joinPath(folder: string, relative: string): string {
  let base = folder;
  let rest = relative.startsWith("./") ? relative.slice(2) : relative;
  for (; base && rest.startsWith("../"); rest = rest.slice(3)) base = folderOf(base);
  const joined = base ? `${base}/${rest}` : rest;
  return IRREGULAR.test(rest) ? posix.normalize(joined).replace(/^\.?\/+|^\.$|\/$/g, "") : joined;
}

/** A path without its JavaScript or TypeScript extension. */
export function stemOf(path: string): string {
  return path.replace(EXTENSION, "");
}

/** Whether a path lies below a folder. */
export function isBelow(path: string, folder: string): boolean {
  return folder === "" || (path.startsWith(folder) && path[folder.length] === "/");
}

/** Every string in a value, in order. For `exports`, that is the targets under every condition. */
export function stringsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** What a tsconfig's `paths`, or a package's `exports` or `imports`, map a name to. The longest prefix wins. */
export function mapped(table: Json | undefined, name: string): string[] {
  if (!isObject(table)) return [];
  if (Object.hasOwn(table, name)) return stringsIn(table[name]);
  let best: { key: string; star: number } | undefined;
  for (const key of Object.keys(table)) {
    const star = key.indexOf("*");
    if (star < 0 || name.length < key.length - 1 || star <= (best?.star ?? -1)) continue;
    if (name.startsWith(key.slice(0, star)) && name.endsWith(key.slice(star + 1))) best = { key, star };
  }
  if (!best) return [];
  const matched = name.slice(best.star, name.length - (best.key.length - best.star - 1));
  return stringsIn(table[best.key]).map((target) => target.split("*").join(matched));
}
