import { matchGlobs } from "../../../src/config/globs.ts";
import { PawlError } from "../../../src/errors.ts";
import type { GateContext, Measurement } from "../../../src/gate.ts";
import { groupBy, memoize, once } from "../../../src/groups.ts";
import type { Snapshot } from "../../../src/repo/snapshot.ts";
import { isSource } from "../../../src/source/dialect.ts";
import { foreignByPath } from "../../../src/source/roles.ts";
import type { Config } from "../config.ts";
import { activeContracts } from "../contracts.ts";
import type { LintFinding } from "../linter.ts";
import type { Surveyed } from "../measure.ts";
import { RULES } from "../rules.ts";
import { privateWord } from "../rules/private-word.ts";
import { STANDINGS, type Standing } from "../survey/survey.ts";
import { excused } from "./exceptions.ts";
import { runContract, withBench, type ExemptionOf, type Outcome } from "./run.ts";
import { type Workbench } from "./sources.ts";

/** `include` chooses among source files, so only `exclude` reaches docs and stylesheets. */
function exemptions(config: Config, { inputs, survey }: Surveyed, snapshot: Snapshot): ExemptionOf {
  const places = once(() => new Map(inputs.modules.map((path, at) => [path, at])));
  const foreign = once(() => foreignByPath(snapshot, inputs.attributes));
  const excluded = matchGlobs(config.exclude ?? []);
  return memoize((path: string) => {
    const standing = (survey.standings[places().get(path) ?? -1] ?? "l") as Standing;
    if (standing !== "l") return standing === "j" ? undefined : STANDINGS[standing];
    return excluded(path) ? "excluded" : foreign()(path);
  });
}

/** Another rule may quote a private word, or cut its quote off in the middle of one, where no pattern matches. */
function masked(all: LintFinding[], secrets: Outcome | undefined): LintFinding[] {
  const redact = secrets?.verdict.redact;
  if (!redact) return all;
  const lines = groupBy(secrets.findings, ({ file }) => file);
  return all.map((finding) => {
    const { file, subject, message, line, content: [first, last] = [line, line] } = finding;
    const isCut = subject.includes("…") && lines.get(file)?.some((hit) => hit.line >= first && hit.line <= last);
    const hide = (text: string): string => redact(isCut ? text.replaceAll(subject, "***") : text);
    return { ...finding, file: redact(file), subject: hide(subject), message: hide(message) };
  });
}

function joined(own: Measurement<LintFinding>, outcomes: Outcome[]): Measurement<LintFinding> {
  const secrets = outcomes.find(({ rule }) => rule === privateWord.name);
  const findings = [...own.findings, ...outcomes.flatMap((outcome) => outcome.findings)];
  const skipped = new Map(
    outcomes.flatMap(({ rule, verdict }) => (verdict.skipped?.length ? [[rule, verdict.skipped]] : [])),
  );
  const reads = new Set(
    outcomes.flatMap((outcome) => [...outcome.reads, ...outcome.verdict.hits.map(({ file }) => file)]),
  );
  const contracts = Object.fromEntries(outcomes.map(({ rule, verdict }) => [rule, verdict.examined]));
  return {
    ...own,
    redact: secrets?.verdict.redact,
    findings: masked(
      findings.filter(({ exemption }) => !exemption),
      secrets,
    ),
    exempt: () => masked([...own.exempt!(), ...findings.filter(({ exemption }) => exemption)], secrets),
    inScope: (key) => own.inScope(key) && !skipped.get(key.rule)?.some((start) => key.subject.startsWith(start)),
    unanswered: [...own.unanswered!, ...skipped.keys()],
    files: [...own.files, ...[...reads].filter((path) => !isSource(path))],
    details: { ...own.details, contracts },
  };
}

async function measureOn(
  bench: Workbench,
  config: Config,
  surveyed: () => Promise<Surveyed>,
): Promise<Measurement<LintFinding>> {
  const active = activeContracts(config.rules);
  // The private list comes first, since an error or the cache may quote source.
  const screen = active.find(({ rule }) => rule === privateWord);
  const outcomes = screen ? [await runContract(screen, bench, () => undefined)] : [];
  const redact = outcomes[0]?.verdict.redact;
  try {
    const source = await surveyed();
    const exemptionOf = exemptions(config, source, bench.snapshot);
    for (const each of active) if (each !== screen) outcomes.push(await runContract(each, bench, exemptionOf));
    const findings = RULES.reduce((left, { name }) => {
      const except = config.rules[name]?.except;
      return except ? excused(left, name, except, bench.snapshot) : left;
    }, source.measurement.findings);
    return joined({ ...source.measurement, findings }, outcomes);
  } catch (error) {
    throw redact && error instanceof PawlError ? new PawlError(error.code, redact(error.message)) : error;
  }
}

/** Adds what the contract rules find to what the others do, and applies exceptions. */
export function withContracts(
  config: Config,
  context: GateContext,
  surveyed: () => Promise<Surveyed>,
): Promise<Measurement<LintFinding>> {
  return withBench(config, context, (bench) => measureOn(bench, config, surveyed));
}
