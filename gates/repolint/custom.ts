import { join } from "node:path";
import { messageOf, PawlError } from "../../src/errors.ts";
import type { GateContext } from "../../src/gate.ts";
import { digest, type Cache } from "../../src/repo/cache.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { ProjectFiles } from "../../src/source/resolve/files.ts";
import { folderOf, joinPath } from "../../src/source/resolve/paths.ts";
import { Resolver } from "../../src/source/resolve/resolver.ts";
import { scanImports } from "../../src/source/scan.ts";
import type { Config } from "./config.ts";
import { listInputs } from "./inputs.ts";
import type { LintRule } from "./rule.ts";

/** The text of a module and of the repository's files that it imports, whatever their line ends. */
function sourcesOf(module: string, snapshot: Snapshot, resolver: Resolver): string[] {
  const paths = new Set([module]);
  const texts: string[] = [];
  for (const path of paths) {
    texts.push(readText(snapshot, path)?.replaceAll("\r\n", "\n") ?? "");
    // Pawl's own version is no part of a rule, also where Pawl is a workspace.
    for (const { specifier } of scanImports(texts.at(-1)!).filter((each) => each.specifier !== "pawl-gates")) {
      const json = joinPath(folderOf(path), specifier);
      const found = resolver.files.jsonPaths.has(json) ? json : resolver.resolve(specifier, path).file;
      if (found !== undefined) paths.add(found);
    }
  }
  return texts;
}

function hashesIn(snapshot: Snapshot): (module: string) => string | undefined {
  const { modules, manifests } = listInputs(snapshot);
  const resolver = new Resolver(new ProjectFiles(snapshot, modules, manifests));
  return (module) =>
    modules.includes(module) ? digest(JSON.stringify(sourcesOf(module, snapshot, resolver))).slice(0, 16) : undefined;
}

/** Loads a custom rule from the disk. */
export async function importRule(name: string, module: string, root: string, cache?: Cache): Promise<LintRule> {
  const { createJiti } = await import("jiti");
  const jiti = createJiti(join(root, module), {
    fsCache: cache?.within("modules").folder ?? false,
    moduleCache: false,
  });
  const refuse = (cause: string): PawlError => new PawlError("config", `the custom rule ${name} in ${module} ${cause}`);
  const rule = await jiti
    .import<Partial<LintRule> | undefined>(join(root, module), { default: true })
    .catch((error: unknown) => {
      throw refuse(`cannot be loaded: ${messageOf(error).split("\nRequire stack")[0]}`);
    });
  if (typeof rule?.create !== "function") throw refuse("must have a default export with a `create` function");
  if (rule.name !== name) throw refuse(`must have the name "${name}"`);
  return rule as LintRule;
}

/**
 * Hashes each custom rule's source into the settings, and loads it. Only the working tree's files are ever run:
 * a revision whose rule differs from them leaves that rule unanswered, and a base's is never loaded.
 */
export async function prepareCustom(config: Config, context: GateContext): Promise<Config> {
  if (!config.custom) return config;
  const hashOf = hashesIn(await context.snapshot());
  const hashOnDisk = context.view === "stored" ? hashesIn(await context.workingTree()) : hashOf;
  const prepared = { ...config, custom: { ...config.custom }, loaded: new Map<string, LintRule>() };
  for (const [name, settings] of Object.entries(config.custom)) {
    const hash = hashOf(settings.module);
    if (hash === undefined)
      throw new PawlError("config", `the custom rule ${name} needs ${settings.module}, which is missing or ignored`);
    prepared.custom[name] = { ...settings, hash };
    if (context.view === "base" || hashOnDisk(settings.module) !== hash) continue;
    prepared.loaded.set(name, await importRule(name, settings.module, context.root, context.cache));
  }
  return prepared;
}
