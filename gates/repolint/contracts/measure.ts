import { matchGlobs } from "../../../src/config/globs.ts";
import type { GateContext, Measurement } from "../../../src/gate.ts";
import { memoize } from "../../../src/groups.ts";
import type { Snapshot } from "../../../src/repo/snapshot.ts";
import { foreignByPath } from "../../../src/source/roles.ts";
import type { Config } from "../config.ts";
import type { Inputs } from "../inputs.ts";
import type { LintFinding } from "../linter.ts";
import { STANDINGS, type Standing, type Survey } from "../survey.ts";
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

/** Adds what the contract rules find to what the others did. */
export async function withContracts(own: Measurement<LintFinding>, run: Run): Promise<Measurement<LintFinding>> {
  const exemptionOf = exemptions(run, await run.context.snapshot());
  const { findings, skipped, examined, reads, redact } = await checkContracts(run.config, run.context, exemptionOf);
  const shown = [...own.findings, ...findings.filter(({ exemption }) => !exemption)];
  // Another rule may quote the line that holds a private word.
  const hidden = (finding: LintFinding): LintFinding => {
    const [file, subject, message] = [finding.file, finding.subject, finding.message].map(redact!) as [
      string,
      string,
      string,
    ];
    return { ...finding, file, subject, message };
  };
  return {
    ...own,
    findings: redact ? shown.map(hidden) : shown,
    exempt: () => [...own.exempt!(), ...findings.filter(({ exemption }) => exemption)],
    inScope: (key) => own.inScope(key) && !skipped.get(key.rule)?.some((start) => key.subject.startsWith(start)),
    unanswered: [...own.unanswered!, ...skipped.keys()],
    files: [...own.files, ...[...new Set(reads)].filter((path) => !isSource(path))],
    details: { ...own.details, contracts: examined },
  };
}
