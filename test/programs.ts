import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { Project, script } from "./project.ts";

/** Puts programs, given as source by name, first on a project's PATH, and gives the project. */
export function withPrograms(repo, sources) {
  const bin = new Project().write(sources);
  for (const name of Object.keys(sources)) chmodSync(bin.path(name), 0o755);
  repo.env.PATH = bin.root + delimiter + repo.env.PATH;
  return repo;
}

const launcher = (name) => [name, `#!${process.execPath}\nrequire(${JSON.stringify(script(name))});\n`];

/** Installs the built commands. */
export const withPawl = (repo) => withPrograms(repo, Object.fromEntries(Object.keys(manifest.bin).map(launcher)));
