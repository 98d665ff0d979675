import { matchGlobs, type PathTest } from "../../../src/config/globs.ts";
import { groupBy, memoize } from "../../../src/groups.ts";
import type { Project } from "../../../src/source/project.ts";
import type { Package } from "../../../src/source/resolve/packages.ts";
import { folderOf, isBelow, stemOf, stringsIn } from "../../../src/source/resolve/paths.ts";
import type { Resolver } from "../../../src/source/resolve/resolver.ts";
import { CONVENTIONS } from "./conventions.ts";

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

/** The files whose exports something outside the source uses. */
export function entryPoints({ resolver }: Project, configured: PathTest): Set<string> {
  const testFor = memoize((globs: string): PathTest => matchGlobs(JSON.parse(globs) as string[]));
  const entries = new Set(resolver.files.modules.filter(configured));
  for (const [owner, own] of groupBy(resolver.files.modules, (file) => resolver.packages.around(folderOf(file)))) {
    const applying = CONVENTIONS.filter(
      ({ packages }) => packages?.some((name) => owner.dependencies.has(name)) ?? true,
    );
    const isConventional = testFor(JSON.stringify(applying.flatMap((convention) => convention.entries)));
    for (const file of own) {
      const inner = owner.folder ? file.slice(owner.folder.length + 1) : file;
      if (isConventional(inner) || (isBelow(inner, "src") && isConventional(inner.slice("src/".length))))
        entries.add(file);
    }
    for (const file of published(owner, own, resolver)) entries.add(file);
  }
  return entries;
}
