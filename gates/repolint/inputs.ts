import type { Snapshot } from "../../src/repo/snapshot.ts";
import { isModulePath } from "../../src/source/dialect.ts";

/** The files that repolint's result depends on. */
export interface Inputs {
  /** Source, and the files that may refer to it. */
  modules: string[];
  /** Resolution reads the package.json and tsconfig files among these. */
  json: string[];
  attributes: string[];
}

const SETTINGS = /\.json$|(?:^|\/)\.gitattributes$/;
// Installed packages are no input, even where git does not ignore them.
const NO_INPUT = /(?:^|\/)node_modules\/|^baselines\/[^/]*\.json$/;

/** Lists the inputs. */
export function listInputs(snapshot: Snapshot): Inputs {
  const modules = snapshot.list((path) => isModulePath(path) && !NO_INPUT.test(path));
  const settings = snapshot.list((path) => SETTINGS.test(path) && !NO_INPUT.test(path)).toSorted();
  const json = settings.filter((path) => path.endsWith(".json"));
  return { modules, json, attributes: settings.filter((path) => !path.endsWith(".json")) };
}
