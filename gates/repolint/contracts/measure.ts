import { matchGlobs } from "../../../src/config/globs.ts";
import type { GateContext, Measurement } from "../../../src/gate.ts";
import { groupBy, memoize } from "../../../src/groups.ts";
import type { Snapshot } from "../../../src/repo/snapshot.ts";
import { foreignByPath } from "../../../src/source/roles.ts";
import type { Config } from "../config.ts";
import type { Inputs } from "../inputs.ts";
import type { LintFinding } from "../linter.ts";
import { privateWord } from "../rules/private-word.ts";
import { STANDINGS, type Standing, type Survey } from "../survey/survey.ts";
import { checkContracts } from "./run.ts";
import { isSource } from "./sources.ts";

interface Run {
  config: Config;
  context: GateContext;
  inputs: Inputs;
  survey: Survey;
}

/** `include` chooses among source files, so only `exclude` reaches docs and stylesheets. */
function exemptions({ config, inputs, survey }: Run, snapshot: Snapshot): (path: string) => string | undefined {
  const places = memoize((_: void) => new Map(inputs.modules.map((path, at) => [path, at])));
  const foreign = memoize((_: void) => foreignByPath(snapshot, inputs.attributes));
  const excluded = matchGlobs(config.exclude ?? []);
  return memoize((path: string) => {
    const standing = (survey.standings[places().get(path) ?? -1] ?? "l") as Standing;
    if (standing !== "l") return standing === "j" ? undefined : STANDINGS[standing];
    return excluded(path) ? "excluded" : foreign()(path);
  });
}

/** Another rule may quote a private word, or cut its quote off in the middle of one, where no pattern matches. */
function masked(all: LintFinding[], redact: (text: string) => string, found: LintFinding[]): LintFinding[] {
  const lines = groupBy(
    found.filter(({ rule }) => rule === privateWord.name),
    ({ file }) => file,
  );
  return all.map((finding) => {
    const { file, subject, message, line, content: [first, last] = [line, line] } = finding;
    const isCut = subject.includes("…") && lines.get(file)?.some((hit) => hit.line >= first && hit.line <= last);
    const hide = (text: string): string => redact(isCut ? text.replaceAll(subject, "***") : text);
    return { ...finding, file: redact(file), subject: hide(subject), message: hide(message) };
  });
}

/** Adds what the contract rules find to what the others did. */
export async function withContracts(own: Measurement<LintFinding>, run: Run): Promise<Measurement<LintFinding>> {
  const exemptionOf = exemptions(run, await run.context.snapshot());
  const { findings, skipped, examined, reads, redact } = await checkContracts(
    run.config,
    run.context,
    own.findings,
    exemptionOf,
  );
  const hidden = (all: LintFinding[]): LintFinding[] => (redact ? masked(all, redact, findings) : all);
  return {
    ...own,
    redact,
    findings: hidden(findings.filter(({ exemption }) => !exemption)),
    exempt: () => hidden([...own.exempt!(), ...findings.filter(({ exemption }) => exemption)]),
    inScope: (key) => own.inScope(key) && !skipped.get(key.rule)?.some((start) => key.subject.startsWith(start)),
    unanswered: [...own.unanswered!, ...skipped.keys()],
    files: [...own.files, ...[...new Set(reads)].filter((path) => !isSource(path))],
    details: { ...own.details, contracts: examined },
  };
}
