import { matchGlobs, type PathTest } from "../../src/config/globs.ts";
import { PawlError } from "../../src/errors.ts";
import { narrowsTo, type GateContext, type Measurement } from "../../src/gate.ts";
import { once } from "../../src/groups.ts";
import type { Key } from "../../src/ratchet/model.ts";
import { neededText, type Snapshot } from "../../src/repo/snapshot.ts";
import { activeRules, unanswered, type Config } from "./config.ts";
import { needsContracts } from "./contracts.ts";
import { listInputs, type Inputs } from "./inputs.ts";
import type { LintFinding } from "./linter.ts";
import { unparsed } from "./rules/unparsed.ts";
import { fileFinder, sketcher } from "./sketches.ts";
import { withoutOptimiser } from "./survey/optimiser.ts";
import { STANDINGS, type Standing, surveyOf, type Survey } from "./survey/survey.ts";
import { exemptFiles, hidingTest } from "./vanished.ts";

/** What the rules on facts and on the graph made of a snapshot. */
export interface Surveyed {
  measurement: Measurement<LintFinding>;
  inputs: Inputs;
  survey: Survey;
}

function checkGlobs(config: Config, paths: string[]): void {
  const named = [
    ...(config.include ?? []).map((glob) => ["include", glob] as const),
    ...activeRules(config).flatMap(({ rule, options }) =>
      (rule.globs?.(options) ?? []).map((glob) => [`rules.${rule.name}`, glob] as const),
    ),
  ];
  const idle = named.find(([, glob]) => !paths.some(matchGlobs([glob])));
  if (idle) throw new PawlError("nothing-measured", `no source files match "${idle[1]}" in repolint.${idle[0]}`);
}

/** An exclusion that matches nothing hides nothing, and a shared config may hold one, so it is only reported. */
function idleExclusions({ exclude, rules, custom }: Config, { modules }: Inputs, snapshot: Snapshot): string[][] {
  const ofRules = Object.entries({ rules, custom }).flatMap(([section, named = {}]) =>
    Object.entries(named).map(([name, options]) => [`${section}.${name}.exclude`, options.exclude] as const),
  );
  const isIdle = (matches: PathTest): boolean => !modules.some(matches) && snapshot.list(matches).length === 0;
  return [["exclude", exclude] as const, ...ofRules].flatMap(([setting, globs = []]) =>
    globs.filter((glob) => isIdle(matchGlobs([glob]))).map((glob) => [setting, glob]),
  );
}

function exemptCounts({ standings }: Survey): Record<string, number> {
  const counts = (["e", "g", "m", "t", "v"] as const).map(
    (letter) => [STANDINGS[letter], standings.split(letter).length - 1] as const,
  );
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

function foreignFiles({ standings }: Survey, modules: string[]): Map<string, string> {
  return new Map(
    [...standings.matchAll(/[gmtv]/g)].map(({ 0: letter, index }) => [modules[index]!, STANDINGS[letter as Standing]]),
  );
}

function nothingJudged(root: string, exempt: Record<string, number>): PawlError {
  const reasons = Object.entries(exempt).map(([standing, count]) => `${count} ${standing}`);
  const cause =
    reasons.length > 0 ? `all are exempt (${reasons.join(", ")})` : `${root} holds no source that can be parsed`;
  return new PawlError("nothing-measured", `no files matched: ${cause}`);
}

function scopeOf(survey: Survey, skipped: string[]): (key: Key) => boolean {
  const broken = new Set(survey.unparsed);
  const unsure = new Map(Object.entries(survey.unsure).map(([rule, paths]) => [rule, new Set(paths)]));
  return ({ rule, file }) =>
    rule === unparsed.name || !(skipped.includes(rule) || broken.has(file) || unsure.get(rule)?.has(file));
}

async function surveyed(config: Config, context: GateContext): Promise<Surveyed> {
  const snapshot = await context.snapshot();
  const inputs = listInputs(snapshot);
  // Git passes over a .gitignore in UTF-16, as PowerShell writes it, without a word.
  if (context.view === "working") snapshot.read(snapshot.list((path) => path === ".gitignore")).forEach(neededText);
  checkGlobs(config, inputs.modules);
  const fileAt = fileFinder(inputs.modules);
  const edgeRules = activeRules(config).filter(({ rule }) => rule.measures === "edge");
  const sketch = sketcher(snapshot, new Set(edgeRules.map(({ rule }) => rule.name)), fileAt);
  const survey = await withoutOptimiser(inputs.modules.length, () =>
    surveyOf({ config, context, snapshot, inputs, sketch }),
  );

  // With that rule off, nothing at all is said of a file that did not parse.
  const silent = new Set(config.rules[unparsed.name] ? [] : survey.unparsed);
  const files = inputs.modules.filter((path, at) => survey.standings[at] === "j" && !silent.has(path));
  const idle = idleExclusions(config, inputs, snapshot);
  const details = { exempt: exemptCounts(survey), ...(idle.length > 0 && { idleExclusions: idle }) };
  if (files.length === 0) throw nothingJudged(context.root, details.exempt);
  const examined = { files: files.filter((path) => narrowsTo(context.narrowing, path)).length };
  const measurement: Measurement<LintFinding> = {
    findings: survey.findings,
    exempt: once(() => JSON.parse(survey.exempt) as LintFinding[]),
    exemptFiles: exemptFiles(foreignFiles(survey, inputs.modules), snapshot),
    mayHide: hidingTest(survey.unparsed, snapshot),
    inScope: scopeOf(survey, unanswered(config)),
    unanswered: unanswered(config),
    sketch,
    exists: (path) => fileAt(path) !== undefined,
    files,
    examined,
    details,
    tables:
      idle.length > 0 ? [{ title: "Exclusions that match no file", columns: ["Setting", "Glob"], rows: idle }] : [],
  };
  return { measurement, inputs, survey };
}

/** Runs the rules over a snapshot. */
export async function measure(config: Config, context: GateContext): Promise<Measurement<LintFinding>> {
  if (!needsContracts(config.rules)) return (await surveyed(config, context)).measurement;
  const { withContracts } = await import("./contracts/measure.ts");
  return withContracts(config, context, () => surveyed(config, context));
}
