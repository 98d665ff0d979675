import { describeFinding } from "../../src/cli/describe.ts";
import type { Measurement } from "../../src/gate.ts";
import { emptyReport, type Moved, type Report } from "../../src/report/report.ts";

/** The report of a run that has no baseline, in which every defect fails. */
export function reportOf(name: string, measurement: Omit<Measurement, "files" | "inScope">): Report {
  const { examined, tally, details = {}, tables = [], unmeasured } = measurement;
  const findings = measurement.findings.map(describeFinding);
  const since = findings
    .filter(({ rule }) => rule === "defect")
    .map(({ value, limit: _, ...place }): Moved => ({
      change: "new",
      ...place,
      before: null,
      after: value,
      blocks: true,
    }));
  const status = since.length > 0 ? "broken" : "held";
  const report = emptyReport(name, unmeasured === undefined ? status : "not-measured", unmeasured);
  return { ...report, examined, tally, details, tables, findings, since, heading: "Defects:" };
}
