import type { GateContext } from "../../../src/gate.ts";
import { canonical } from "../../../src/json.ts";
import { digest, type Cache } from "../../../src/repo/cache.ts";
import type { Snapshot } from "../../../src/repo/snapshot.ts";
import { settingsOf, unanswered, type Config } from "../config.ts";
import type { Inputs } from "../inputs.ts";
import type { LintFinding } from "../linter.ts";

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

/** What a survey is made of. */
export interface Ground {
  config: Config;
  context: GateContext;
  snapshot: Snapshot;
  inputs: Inputs;
  sketch(finding: LintFinding): string;
}

const KEPT_SURVEYS = 8;

/** Joins strings into a column. */
export function column(values: string[]): string {
  return values.join("\0");
}

function idOf({ snapshot }: Ground, path: string): string {
  return snapshot.id(path) ?? "unread";
}

/** What is recorded of the manifests, given those that were read. */
export function manifestsOf(ground: Ground, reads: Iterable<string>): Manifests {
  return {
    listing: digest(column(ground.inputs.manifests)),
    reads: [...new Set(reads)].map((path) => [path, idOf(ground, path)]),
  };
}

/** Whether resolution would see the same again. */
export function stillHold({ listing, reads }: Manifests, ground: Ground): boolean {
  return listing === manifestsOf(ground, []).listing && reads.every(([path, id]) => idOf(ground, path) === id);
}

function isCurrent({ paths, ids, manifests }: Survey, ground: Ground): boolean {
  const { modules } = ground.inputs;
  return (
    paths === column(modules) &&
    ids === column(modules.map((path) => idOf(ground, path))) &&
    stillHold(manifests, ground)
  );
}

function loadSurvey(cache: Cache, name: string): Survey | undefined {
  const [rest, exempt = "", ids = "", links = "", ...paths] = cache.readText(name)?.split("\n") ?? [];
  return rest === undefined
    ? undefined
    : { ...(JSON.parse(rest) as Survey), exempt, ids, links, paths: paths.join("\n") };
}

/** The long parts stay outside the JSON, where they need no parsing. */
function saveSurvey(cache: Cache, name: string, { exempt, paths, ids, links, ...rest }: Survey): void {
  cache.writeText(name, [JSON.stringify(rest), exempt, ids, links, paths].join("\n"));
  cache.keepNewest(KEPT_SURVEYS);
}

/** The survey of a snapshot. If the last one under the same settings still holds, nothing that parses is even loaded. */
export async function surveyOf(ground: Ground): Promise<Survey> {
  const { config, context, inputs } = ground;
  const cache = context.cache.within("repolint");
  const attributes = inputs.attributes.map((path) => [path, idOf(ground, path)]);
  const name = digest(canonical([context.root, settingsOf(config), unanswered(config), attributes]));
  // A base rarely moves, so it has a survey of its own. When it has moved, the head's is the nearer start.
  const own = context.view === "base" ? `${name}-base` : name;
  const kept = loadSurvey(cache, own);
  if (kept && isCurrent(kept, ground)) return kept;
  const { Surveyor } = await import("./surveyor.ts");
  const survey = await new Surveyor(ground, name).revise((own === name ? undefined : loadSurvey(cache, name)) ?? kept);
  if (context.view !== "trial") saveSurvey(cache, own, survey);
  return survey;
}
