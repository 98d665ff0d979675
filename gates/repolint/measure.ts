import { matchGlobs } from "../../src/config/globs.ts";
import { PawlError } from "../../src/errors.ts";
import { narrowsTo, type GateContext, type Measurement } from "../../src/gate.ts";
import type { Key } from "../../src/ratchet/model.ts";
import { activeRules, unanswered, type Config } from "./config.ts";
import { needsContracts } from "./contracts.ts";
import { listInputs } from "./inputs.ts";
import type { LintFinding } from "./linter.ts";
import { unparsed } from "./rules/unparsed.ts";
import { fileFinder, sketcher } from "./sketches.ts";
import { STANDINGS, type Standing, surveyOf, type Survey } from "./survey/survey.ts";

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

/** Runs the rules over a snapshot. */
export async function measure(config: Config, context: GateContext): Promise<Measurement<LintFinding>> {
  const snapshot = await context.snapshot();
  const inputs = listInputs(snapshot);
  checkGlobs(config, inputs.modules);
  const fileAt = fileFinder(inputs.modules);
  const edgeRules = activeRules(config).filter(({ rule }) => rule.measures === "edge");
  const sketch = sketcher(snapshot, new Set(edgeRules.map(({ rule }) => rule.name)), fileAt);
  const survey = await surveyOf({ config, context, snapshot, inputs, sketch });

  // With that rule off, nothing at all is said of a file that did not parse.
  const silent = new Set(config.rules[unparsed.name] ? [] : survey.unparsed);
  const files = inputs.modules.filter((path, at) => survey.standings[at] === "j" && !silent.has(path));
  const details = { exempt: exemptCounts(survey) };
  if (files.length === 0) throw nothingJudged(context.root, details.exempt);
  const examined = { files: files.filter((path) => narrowsTo(context.narrowing, path)).length };
  let parsed: LintFinding[] | undefined;
  const exempt = (): LintFinding[] => (parsed ??= JSON.parse(survey.exempt) as LintFinding[]);
  const measurement: Measurement<LintFinding> = {
    findings: survey.findings,
    exempt,
    exemptFiles: foreignFiles(survey, inputs.modules),
    inScope: scopeOf(survey, unanswered(config)),
    unanswered: unanswered(config),
    sketch,
    exists: (path) => fileAt(path) !== undefined,
    files,
    examined,
    details,
  };
  if (!needsContracts(config.rules)) return measurement;
  const { withContracts } = await import("./contracts/measure.ts");
  return withContracts(measurement, { config, context, inputs, survey });
}
