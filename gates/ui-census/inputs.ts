import { posix } from "node:path";
import { matchGlobs } from "../../src/config/globs.ts";
import type { Snapshot } from "../../src/repo/snapshot.ts";
import { foreignByName, isTest } from "../../src/source/roles.ts";
import type { Config } from "./config.ts";

const SOURCE = /(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)$/;
const MOCK = /(?:^|\/)(?:mocks?|\.storybook|stories)\/|\.mocks?\.\w+$/;
const NO_INPUT = /(?:^|\/)(?:node_modules|\.next)\/|^baselines\/[^/]*\.json$/;

/** The files that the result depends on. */
export interface Inputs {
  /** What may be imported. */
  sources: string[];
  /** Those of them whose roots are counted. */
  judged: string[];
  json: string[];
}

/** A path without the folders that a glob spells out, so that an app below `fixtures/` can be included by name. */
function below(glob: string, path: string): string {
  const named = posix.normalize(glob).split("/");
  const parts = path.split("/");
  return parts.slice(parts.findIndex((part, at) => part !== named[at])).join("/");
}

/** Whether a glob may bring in files that would be taken for tests without it. */
export function namesTestFolder(glob: string): boolean {
  return isTest(`${glob}/`);
}

/** Lists the inputs. Generated code is read when it is imported, but its roots are not counted. */
export function listInputs(snapshot: Snapshot, config: Config): Inputs {
  const includes = (config.include ?? ["."]).map((glob) => ({ glob, matches: matchGlobs([glob]) }));
  const excluded = matchGlobs(config.exclude ?? []);
  const sources = snapshot.list((path) => SOURCE.test(path) && !NO_INPUT.test(path)).toSorted();
  const isApp = (path: string): boolean =>
    includes.some(({ glob, matches }) => matches(path) && !isTest(below(glob, path))) &&
    !MOCK.test(path) &&
    !foreignByName(path) &&
    path !== config.registry;
  return {
    sources,
    judged: sources.filter((path) => !excluded(path) && isApp(path)),
    json: snapshot.list((path) => path.endsWith(".json") && !NO_INPUT.test(path)).toSorted(),
  };
}
