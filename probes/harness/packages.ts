import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** The real folder of a package, as it is found from another folder. */
export function packageIn(folder: string, name: string): string {
  const places = createRequire(join(folder, "package.json")).resolve.paths(name) ?? [];
  const found = places.map((place) => join(place, name)).find((place) => existsSync(join(place, "package.json")));
  if (!found) throw new Error(`${name} is not installed in ${folder}`);
  return realpathSync(found);
}

/** The installed versions of some packages, for an adapter's `about`. It throws if one is absent. */
export function versionsIn(folder: string, ...names: string[]): Record<string, string> {
  const manifest = (name: string): string => readFileSync(join(packageIn(folder, name), "package.json"), "utf8");
  return Object.fromEntries(names.map((name) => [name, (JSON.parse(manifest(name)) as { version: string }).version]));
}

/** Imports a package as a module in that folder would. Node resolves only from the importing module itself. */
export async function importIn<T>(folder: string, specifier: string): Promise<T> {
  const { createJiti } = await import("jiti");
  return (await import(createJiti(join(folder, "package.json")).esmResolve(specifier))) as T;
}
