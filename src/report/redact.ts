import type { Report } from "./report.ts";

// Programs branch on these, and only Pawl chooses their values.
const FIXED = new Set(["gate", "status", "change", "rule", "against", "kind", "tone", "picture"]);

/** Hides the secrets in a text. */
export type Redactor = (text: string) => string;

/** A report with each of its texts passed through `redact`. */
export function redacted(report: Report, redact: Redactor): Report {
  const hide = (value: unknown): unknown => {
    if (typeof value === "string") return redact(value);
    if (Array.isArray(value)) return value.map(hide);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, FIXED.has(key) ? each : hide(each)]));
  };
  return hide(report) as Report;
}
