import type { Cache } from "../../src/repo/cache.ts";
import type { LintFinding } from "./linter.ts";

/** How a file is treated, by one letter so that a column of them is a string. */
export const STANDINGS = {
  j: "judged",
  l: "linked",
  e: "excluded",
  g: "generated",
  v: "vendored",
  m: "minified",
  t: "testdata",
} as const;

export type Standing = keyof typeof STANDINGS;

/** What is remembered of one file. */
export interface FileRecord {
  /** Empty if it could not be read. */
  id: string;
  /** A digest of its links. While every file's stays, so does the verdict on the graph. */
  links: string;
  standing: Standing;
}

/** What resolution saw: a digest of the manifests' names, and the ids of those that it read. */
export interface Manifests {
  listing: string;
  reads: [path: string, id: string][];
}

/**
 * What the rules made of one snapshot. The next run starts from it and redoes only what an edit touched.
 * The records are joined into columns, so an unchanged tree is recognised by comparing two strings.
 */
export interface Survey {
  paths: string;
  ids: string;
  links: string;
  standings: string;
  unparsed: string[];
  /** By rule, further files whose entries must be kept. */
  unsure: Record<string, string[]>;
  manifests: Manifests;
  findings: LintFinding[];
  /** The exempt findings, as JSON. Most runs never look at them. */
  exempt: string;
}

const KEPT_SURVEYS = 8;

/** Joins strings into a column. */
export function column(values: string[]): string {
  return values.join("\0");
}

/** The record of each file. */
export function recordsOf(survey: Survey | undefined): Map<string, FileRecord> {
  const records = new Map<string, FileRecord>();
  if (!survey?.paths) return records;
  const [paths, ids, links] = [survey.paths.split("\0"), survey.ids.split("\0"), survey.links.split("\0")];
  for (let at = 0; at < paths.length; at++) {
    records.set(paths[at]!, { id: ids[at]!, links: links[at]!, standing: survey.standings[at] as Standing });
  }
  return records;
}

/** The last survey that was saved under a name. */
export function loadSurvey(cache: Cache, name: string): Survey | undefined {
  const [rest, exempt = "", ids = "", links = "", ...paths] = cache.readText(name)?.split("\n") ?? [];
  return rest === undefined
    ? undefined
    : { ...(JSON.parse(rest) as Survey), exempt, ids, links, paths: paths.join("\n") };
}

/** Saves a survey. The long parts stay outside the JSON, where they need no parsing. */
export function saveSurvey(cache: Cache, name: string, { exempt, paths, ids, links, ...rest }: Survey): void {
  cache.writeText(name, [JSON.stringify(rest), exempt, ids, links, paths].join("\n"));
  cache.keepNewest(KEPT_SURVEYS);
}
