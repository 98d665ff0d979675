import { globFault, matchGlobs, type PathTest } from "../../src/config/globs.ts";
import { PawlError } from "../../src/errors.ts";
import { groupBy, memoize } from "../../src/groups.ts";
import { NOT_UTF8 } from "../../src/json-text.ts";
import { CONFIG_FILE } from "../../src/repo/repo.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { folderOf } from "../../src/source/resolve/paths.ts";
import type { Config } from "./config.ts";
import { sensitiveBullets } from "./sensitive.ts";
import { isSource } from "./sources.ts";

/** A part of the repository that has a floor. */
export interface FloorPath {
  /** As it was declared. */
  path: string;
  /** Its name in the baseline, which `src/a`, `./src/a/` and `src/a/**` share. */
  key: string;
  /** Where it was declared. Absent for one that covergate chose. */
  origin?: string;
  /** A file or folder that has all that it holds, or empty for the root. */
  stem: string;
  holds: PathTest;
}

const AGENT_FILES = /^(?:AGENTS|CLAUDE)\.md$/i;
const MANIFEST =
  /\/(?:package\.json|go\.mod|pom\.xml|build\.gradle(?:\.kts)?|pyproject\.toml|Cargo\.toml|composer\.json|[^/]+\.(?:[cf]sproj|gemspec))$/;
const ROOT_FILES = "./*";

function declared(path: string, origin: string): FloorPath {
  const fault = globFault(path);
  if (fault) throw new PawlError("config", `${origin}: ${fault}`);
  const key =
    path
      .normalize()
      .replace(/^\.?\/+/, "")
      .replace(/(?:^|\/)(?:\*\*(?:\/\*)?\/?)?$/, "") || ".";
  const stem = /^[\w .@/-]+(?=\/|$)/.exec(key)?.[0].replace(/(?:^|\/)\.\.?(?:\/.*|$)|\/\/.*/, "") ?? "";
  return { path, key, origin, stem, holds: matchGlobs([path]) };
}

/** The paths of the config and of `sensitive:` bullets, each once. */
export function declaredPaths(config: Config, snapshot: Snapshot): FloorPath[] {
  // A link is not listed, and these are often links to one shared file.
  const linked = ["AGENTS.md", "CLAUDE.md"].filter((name) => readText(snapshot, name) !== undefined);
  const agentFiles = new Set([...snapshot.list((path) => AGENT_FILES.test(path)), ...linked]);
  const documents = [...config.declaredIn, ...[...agentFiles].toSorted()];
  const known = memoize(
    (word: string) => word !== "" && !globFault(word) && snapshot.list(matchGlobs([word])).some(isSource),
  );
  const bullets = documents.flatMap((document) => {
    const text = readText(snapshot, document);
    if (text === undefined) throw new PawlError("config", `cannot read ${document}, which should declare paths`);
    if (text.includes("\0")) throw new PawlError("config", `cannot read ${document}: ${NOT_UTF8}`);
    const found = sensitiveBullets(text, known);
    if (found.length === 0 && config.declaredIn.includes(document))
      throw new PawlError("config", `${document} is under declaredIn, but has no bullet like "- sensitive: src/auth"`);
    return found.map(({ path, line }) => declared(path, `${document}:${line}`));
  });
  const byKey = new Map<string, FloorPath>();
  for (const each of [...config.paths.map((path) => declared(path, CONFIG_FILE)), ...bullets])
    if (!byKey.has(each.key)) byKey.set(each.key, each);
  return [...byKey.values()];
}

/** The folders below the root that hold a package's manifest. */
export function workspacesOf(files: string[]): Set<string> {
  return new Set(files.filter((path) => MANIFEST.test(path)).map(folderOf));
}

/** The workspace, or else the top-level folder, of each of these files. Those in the root make one path. */
export function usualPaths(files: string[], workspaces: Set<string>): FloorPath[] {
  const homes = files.map((file) => {
    let folder = folderOf(file);
    while (folder.includes("/") && !workspaces.has(folder)) folder = folderOf(folder);
    return folder;
  });
  return [...new Set(homes)].toSorted().map((folder): FloorPath => {
    if (folder === "") return { path: ROOT_FILES, key: ROOT_FILES, stem: "", holds: (file) => !file.includes("/") };
    const prefix = `${folder}/`;
    return { path: folder, key: folder, stem: folder, holds: (file) => file.startsWith(prefix) };
  });
}

/** Finds the paths that hold a file, without asking each of thousands. */
export function holdersAmong(paths: FloorPath[]): (file: string) => FloorPath[] {
  const byStem = groupBy(paths, ({ stem }) => stem);
  return (file) => {
    const holders: FloorPath[] = [];
    for (let stem = file; ; stem = folderOf(stem)) {
      for (const path of byStem.get(stem) ?? []) if (path.holds(file)) holders.push(path);
      if (stem === "") return holders;
    }
  };
}
