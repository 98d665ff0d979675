import * as z from "zod";
import { suggest } from "../../../src/config/explain.ts";
import { globList, matchGlobs } from "../../../src/config/globs.ts";
import { groupBy, memoize } from "../../../src/groups.ts";
import { isCode, isGo } from "../../../src/source/dialect.ts";
import type { Module } from "../../../src/source/project.ts";
import { folderOf, joinPath } from "../../../src/source/resolve/paths.ts";
import type { Resolution } from "../../../src/source/resolve/resolver.ts";
import { layersTighter, mayImport, type Layer } from "../layers.ts";
import { importOf } from "../planting.ts";
import { defineRule, type ProjectHit } from "../rule.ts";

const layerSchema = () =>
  z.strictObject({
    name: z.string().min(1).describe("What findings and `allow` call it."),
    paths: globList().optional().describe("Its files. A file is in the first layer that matches it."),
    packages: z.array(z.string().min(1)).optional().describe("Its packages, such as `react` or `node:fs`."),
    rank: z.number().optional().describe("It may import the layers of a lower rank."),
    allow: z.array(z.string()).optional().describe("Further layers that it may import."),
    isolate: z.boolean().optional().describe("The folders that its `*` matches may not import each other."),
  });

function checkLayers(layers: Layer[], context: z.RefinementCtx): void {
  const names = layers.map(({ name }) => name);
  for (const [at, { name, paths = [], packages = [], allow = [], isolate }] of layers.entries()) {
    const refuse = (message: string): void => context.addIssue({ code: "custom", path: [at], message });
    if (names.indexOf(name) !== at) refuse(`two layers are named "${name}"`);
    if (paths.length + packages.length === 0) refuse(`the layer "${name}" needs paths or packages`);
    if (isolate && !paths.every((glob) => glob.includes("*")))
      refuse(`to isolate its parts, each path of "${name}" needs a *`);
    for (const other of allow) if (!names.includes(other)) refuse(`unknown layer "${other}"; ${suggest(other, names)}`);
  }
  if (!layers.some(({ rank, allow, isolate }) => rank !== undefined || allow || isolate)) {
    context.addIssue("no layer has a rank, an allow list or isolate, so nothing could fail");
  }
}

/** The part of an isolated layer that a file is in: its path up to the first folder that a wildcard matched. */
function partOf(path: string, { paths = [] }: Layer): string {
  const glob = paths.length === 1 ? paths[0]! : (paths.find((each) => matchGlobs([each])(path)) ?? "*");
  const depth = glob
    .replace(/^\.?\//, "")
    .split("*")[0]!
    .split("/").length;
  return path.split("/", depth).join("/");
}

function refusal(from: Layer, to: Layer, file: string, target: Resolution): string | undefined {
  if (from === to) {
    const apart = from.isolate && target.file && partOf(file, from) !== partOf(target.file, from);
    return apart ? `the parts of ${from.name} may not import each other` : undefined;
  }
  return mayImport(from, to) ? undefined : `${from.name} may not import ${to.name}`;
}

function layerFinder(layers: Layer[], field: "paths" | "packages"): (name: string | undefined) => Layer | undefined {
  const tests = layers.map((layer) => ({ layer, matches: matchGlobs(layer[field] ?? []) }));
  return memoize((name) => (name === undefined ? undefined : tests.find(({ matches }) => matches(name))?.layer));
}

export const layering = defineRule({
  name: "layering",
  enabled: "opt-in",
  measures: "edge",
  crossFile: true,
  wants:
    "Imports point one way, type imports too. A file is in the first layer that matches it. A layer with a `rank` or an `allow` list may import only itself, layers of a lower rank, those that it allows, and what is in no layer.",
  fix: "Move the shared code down to a layer that both may import, or pass it in from above.",
  options: () => ({
    layers: z
      .array(layerSchema())
      .superRefine(checkLayers)
      .describe("Each has a `name`, `paths` or `packages`, and any of `rank`, `allow` and `isolate`."),
  }),
  proofs: { layers: (from, to) => layersTighter(from as unknown as Layer[], to as unknown as Layer[]) },
  globs: ({ layers }) => layers.flatMap(({ paths = [] }) => paths),
  create({ layers }) {
    const byPath = layerFinder(layers, "paths");
    const byPackage = layerFinder(layers, "packages");
    const layerOf = (target: Resolution): Layer | undefined => byPath(target.file) ?? byPackage(target.package);
    const hitsIn = ({ path, links, targets }: Module, from: Layer): ProjectHit[] => {
      const hits = new Map<string, ProjectHit>();
      for (const [at, resolved] of targets.entries()) {
        // JSON, styles and files that are not built yet are no modules, but their paths lie in a layer all the same.
        const { specifier } = links.imports[at]!;
        const isPlainPath = resolved.file === undefined && specifier.startsWith(".");
        const target = isPlainPath ? { file: joinPath(folderOf(path), specifier.replace(/\?.*/, "")) } : resolved;
        const to = layerOf(target);
        const subject = target.folder === undefined ? (target.file ?? target.package ?? "") : target.folder || ".";
        const refused = to && !hits.has(subject) && refusal(from, to, path, target);
        if (refused)
          hits.set(subject, {
            file: path,
            site: links.imports[at]!.site,
            subject,
            message: `imports ${subject}, but ${refused}`,
          });
      }
      return [...hits.values()];
    };
    // One file from each part of each layer, and one name for each pattern of packages.
    const samplesOf = memoize((files: string[]): Resolution[] => [
      ...[
        ...groupBy(files.filter(byPath), (file) =>
          [byPath(file)!.name, partOf(file, byPath(file)!), isGo(file)].join(),
        ).values(),
      ].map(([file]) => ({ file })),
      ...layers.flatMap(({ packages = [] }) =>
        packages.map((glob) => ({ package: glob.replace(/\*+/g, glob.startsWith("node:") ? "fs" : "planted") })),
      ),
    ]);
    return {
      sabotage({ path, files, go }) {
        const from = byPath(path);
        const target =
          from &&
          samplesOf(files).find((each) => {
            const to = layerOf(each);
            return to && isGo(each.file ?? path) === isGo(path) && refusal(from, to, path, each);
          });
        return (
          target && {
            fault: "a forbidden import",
            append: target.file ? importOf(target.file, path, go) : `import "${target.package}";\n`,
          }
        );
      },
      notes: () => (module) => {
        const from = isCode(module.dialect) ? byPath(module.path) : undefined;
        return from ? hitsIn(module, from) : [];
      },
      project: (notes: ProjectHit[][]) => ({ hits: notes.flat() }),
    };
  },
});
