import { matchGlobs, type PathTest } from "../../../src/config/globs.ts";
import { groupBy, memoize } from "../../../src/groups.ts";
import type { Project } from "../../../src/source/project.ts";
import type { Package } from "../../../src/source/resolve/packages.ts";
import { folderOf, isBelow, joinPath, stemOf, stringsIn } from "../../../src/source/resolve/paths.ts";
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

/** The files below any folder that a package's config files name. A tool that imports by name may scan them. */
function scanned(own: string[], { modules }: Project): string[] {
  const configs = own.filter((file) => /\.config\.\w+$/.test(file));
  const folders = configs.flatMap((config) =>
    modules.get(config)!.links.mentions.map((path) => joinPath(folderOf(config), path.replace(/^[~@]\/|\/\*.*/g, ""))),
  );
  return own.filter((file) => folders.some((folder) => folder !== "" && file.includes(`${folder.split("/").at(-1)}/`)));
}

/** The files whose exports something outside the source uses, and among them those `assumed` so for a dependency. */
export function entryPoints(project: Project, configured: PathTest): { entries: Set<string>; assumed: string[] } {
  const { resolver } = project;
  const testFor = memoize((globs: string): PathTest => matchGlobs(JSON.parse(globs) as string[]));
  const certain = resolver.files.modules.filter(configured);
  const assumed: string[] = [];
  for (const [owner, own] of groupBy(resolver.files.modules, (file) => resolver.packages.around(folderOf(file)))) {
    const matchedBy = (conventions: Convention[]): string[] => {
      const matches = testFor(JSON.stringify(conventions.flatMap(({ entries }) => entries)));
      return own.filter((file) => {
        const inner = owner.folder ? file.slice(owner.folder.length + 1) : file;
        return matches(inner) || (isBelow(inner, "src") && matches(inner.slice("src/".length)));
      });
    };
    const frameworks = conventionsOf(owner);
    for (const file of [
      ...matchedBy(CONVENTIONS.filter(({ packages }) => !packages)),
      ...published(owner, own, resolver),
    ])
      certain.push(file);
    for (const file of [
      ...matchedBy(frameworks),
      ...(frameworks.some(({ scans }) => scans) ? scanned(own, project) : []),
    ])
      assumed.push(file);
  }
  return { entries: new Set([...certain, ...assumed]), assumed };
}
