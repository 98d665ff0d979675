import { matchGlobs, type PathTest } from "../../../src/config/globs.ts";
import { groupBy, memoize } from "../../../src/groups.ts";
import type { Module } from "../../../src/source/project.ts";
import type { Package } from "../../../src/source/resolve/packages.ts";
import { folderOf, isBelow, joinPath, lastSegment, stemOf, stringsIn } from "../../../src/source/resolve/paths.ts";
import type { Resolver } from "../../../src/source/resolve/resolver.ts";
import { CONVENTIONS, type Convention } from "./conventions.ts";

const PUBLIC_FIELDS = [
  "exports",
  "main",
  "module",
  "source",
  "browser",
  "react-native",
  "types",
  "typings",
  "svelte",
  "bin",
];
const CODE_TARGET = /\.[cm]?[jt]sx?$|\/[^.]*$/;

function matching(pattern: string, { files }: Resolver, own: string[]): string[] {
  const [prefix = "", suffix] = pattern.replace(/\/$/, "/*").split("*");
  if (suffix === undefined) return [files.find(pattern) ?? []].flat();
  return own.filter((file) => file.startsWith(prefix) && stemOf(file).endsWith(stemOf(suffix)));
}

/** The source behind what a package.json publishes. If none of it can be traced, any of its files may be. */
function published(owner: Package, own: string[], resolver: Resolver): string[] {
  const { manifest, folder } = owner;
  const declared = PUBLIC_FIELDS.flatMap((field) => stringsIn(manifest[field]));
  const traced = declared.flatMap((target) => {
    const hits = resolver.origins(owner, target).map((origin) => matching(origin, resolver, own));
    const [first = [], second = []] = hits.filter((files) => files.length > 0);
    // The first may be a committed build, whose source is then the second.
    return first.every((file) => /\.[cm]?js$|\.d\.[cm]?ts$/.test(file)) ? [...first, ...second] : first;
  });
  const hasIndex = ["", "/src"].some((inner) => resolver.files.find(`${folder}${inner}/index`.replace(/^\//, "")));
  const isLost =
    traced.length === 0 && !hasIndex && declared.some((target) => CODE_TARGET.test(target) && target !== "index.js");
  return isLost ? own : traced;
}

function conventionsOf({ dependencies }: Package): Convention[] {
  return CONVENTIONS.filter(({ packages }) => packages?.some((name) => dependencies.has(name)));
}

/** The names of the folders that a config file mentions, if its package has a tool that imports by name. */
export function scannedFolders({ path, dialect, links }: Module, { packages }: Resolver): string[] {
  if (dialect === "reference" || !/\.config\.\w+$/.test(path)) return [];
  if (!conventionsOf(packages.around(folderOf(path))).some(({ scans }) => scans)) return [];
  const folders = links.mentions.map((named) => joinPath(folderOf(path), named.replace(/^[~@]\/|\/\*.*/g, "")));
  return folders.filter(Boolean).map(lastSegment);
}

/** An entry point is `assumed` where it rests on a dependency's convention. */
export type EntryKind = "certain" | "assumed";

/** Tells the files whose exports something outside the source uses. */
export class Entries {
  readonly #resolver: Resolver;
  readonly #configured: PathTest;
  readonly #testFor = memoize((globs: string): PathTest => matchGlobs(JSON.parse(globs) as string[]));

  readonly #filesOf: Map<Package, string[]>;

  readonly #inPackage = memoize((owner: Package) => {
    const files = new Set(published(owner, this.#filesOf.get(owner)!, this.#resolver));
    return {
      isCommon: this.#matcher(
        owner,
        CONVENTIONS.filter((convention) => !convention.packages),
      ),
      isAssumed: this.#matcher(owner, conventionsOf(owner)),
      isPublished: (file: string) => files.has(file),
    };
  });

  constructor(resolver: Resolver, configured: PathTest) {
    this.#resolver = resolver;
    this.#configured = configured;
    this.#filesOf = groupBy(resolver.files.modules, (file) => resolver.packages.around(folderOf(file)));
  }

  kindOf(file: string): EntryKind | undefined {
    const { isAssumed, isCommon, isPublished } = this.#inPackage(this.#resolver.packages.around(folderOf(file)));
    if (isAssumed(file)) return "assumed";
    return this.#configured(file) || isPublished(file) || isCommon(file) ? "certain" : undefined;
  }

  #matcher({ folder }: Package, conventions: Convention[]): PathTest {
    const matches = this.#testFor(JSON.stringify(conventions.flatMap(({ entries }) => entries)));
    return (file) => {
      const inner = folder ? file.slice(folder.length + 1) : file;
      return matches(inner) || (isBelow(inner, "src") && matches(inner.slice("src/".length)));
    };
  }
}
