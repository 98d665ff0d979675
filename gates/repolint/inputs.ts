import type { Snapshot } from "../../src/repo/snapshot.ts";
import { isModulePath } from "../../src/source/dialect.ts";

/** The files that repolint's result depends on. */
export interface Inputs {
  /** Source, and the files that may refer to it. */
  modules: string[];
  /** Resolution reads the package.json, tsconfig, go.mod and go.work files among these. */
  manifests: string[];
  attributes: string[];
}

const SETTINGS = /\.json$|(?:^|\/)(?:\.gitattributes|go\.mod|go\.work)$/;
/** Installed packages are no input, even where git does not ignore them. */
export const NO_INPUT = /(?:^|\/)node_modules\/|^baselines\/[^/]*\.json$/;

/** Lists the inputs. */
export function listInputs(snapshot: Snapshot): Inputs {
  const modules = snapshot.list((path) => isModulePath(path) && !NO_INPUT.test(path));
  const settings = snapshot.list((path) => SETTINGS.test(path) && !NO_INPUT.test(path)).toSorted();
  const manifests = settings.filter((path) => !path.endsWith(".gitattributes"));
  return { modules, manifests, attributes: settings.filter((path) => path.endsWith(".gitattributes")) };
}
