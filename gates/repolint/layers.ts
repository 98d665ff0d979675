import { sameJson } from "../../src/json.ts";

/** A group of files or packages, with what it may import. */
export interface Layer {
  name: string;
  paths?: string[] | undefined;
  packages?: string[] | undefined;
  rank?: number | undefined;
  allow?: string[] | undefined;
  isolate?: boolean | undefined;
}

const WILDCARD = /[*?{[(]/;

/** Whether one layer may import another. */
export function mayImport(from: Layer, to: Layer): boolean {
  const isFree = from.rank === undefined && from.allow === undefined;
  const isAbove = from.rank !== undefined && to.rank !== undefined && from.rank > to.rank;
  return from === to || isFree || isAbove || from.allow?.includes(to.name) === true;
}

/** The folder that all of a glob's matches lie in, with a slash at its end. */
function fixedPart(glob: string): string {
  const segments = glob.split("/").filter((segment) => segment !== "" && segment !== ".");
  const end = segments.findIndex((segment) => WILDCARD.test(segment));
  return [...(end < 0 ? segments : segments.slice(0, end)), ""].join("/");
}

function contains({ paths = [] }: Layer, glob: string): boolean {
  return paths.some(
    (outer) => !WILDCARD.test(outer.replace(/\/\*\*$/, "")) && fixedPart(glob).startsWith(fixedPart(outer)),
  );
}

function areApart(a: Layer, b: Layer): boolean {
  const overlap = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);
  const sharesPaths = a.paths?.some((one) => b.paths?.some((other) => overlap(fixedPart(one), fixedPart(other))));
  return !sharesPaths && !(a.packages && b.packages);
}

/** Where a new layer's files were: in none of the layers that it now comes before, in one of them, or who knows. */
function originOf(added: Layer, later: Layer[]): Layer | "free" | "unknown" {
  const shadowed = later.find((layer) => !areApart(added, layer));
  if (!shadowed) return "free";
  const isCarved = !added.packages && !shadowed.isolate && added.paths?.every((glob) => contains(shadowed, glob));
  return isCarved ? shadowed : "unknown";
}

/** Whether every import that `after` allows was allowed before. The old layers must keep their members and their order. */
export function layersTighter(before: Layer[], after: Layer[]): boolean {
  const waiting = [...before];
  const origins = after.map((layer) => {
    const [next] = waiting;
    if (next?.name !== layer.name) return originOf(layer, waiting);
    const isSame = sameJson([next.paths ?? [], next.packages ?? []], [layer.paths ?? [], layer.packages ?? []]);
    return isSame && (layer.isolate || !next.isolate) ? waiting.shift()! : "unknown";
  });
  const wasAllowed = (from: (typeof origins)[number], to: (typeof origins)[number]): boolean =>
    from === "free" || to === "free" || (from !== "unknown" && to !== "unknown" && mayImport(from, to));
  const allowsNoMore = after.every((from, i) =>
    after.every((to, j) => !mayImport(from, to) || wasAllowed(origins[i]!, origins[j]!)),
  );
  return waiting.length === 0 && allowsNoMore;
}
