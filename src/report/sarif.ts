import { createHash } from "node:crypto";
import manifest from "../../package.json" with { type: "json" };
import { groupBy } from "../groups.ts";
import type { JsonObject } from "../json.ts";
import { keyOf, type Key, type Place } from "../ratchet/model.ts";
import { reportsIn, type Moved, type Outcome, type Report } from "./report.ts";
import { inert } from "./text.ts";

/** SARIF reads braces as placeholders and brackets before a parenthesis as a link. */
function message(text: string): JsonObject {
  const plain = text.split("\n").map(inert).join("\n").replace(/[{}]/g, "$&$&");
  return { text: plain.includes("](") ? plain.replace(/[\\[\]]/g, "\\$&") : plain };
}

function location({ file, line, endLine }: Place, prefix: string): JsonObject {
  const uri = (prefix + file)
    .split("/")
    .map((segment) => encodeURIComponent(Buffer.from(segment).toString()))
    .join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      region: { startLine: Math.max(1, line), endLine },
    },
  };
}

function resultsOf({ findings, since }: Report, prefix: string): JsonObject[] {
  const placed = (each: Key & Place): string => `${keyOf(each)}\0${each.line}`;
  const blocking = since.filter(({ blocks }) => blocks);
  const blocked = groupBy(blocking, placed);
  const accepted = findings.filter((finding) => !blocked.get(placed(finding))?.pop());
  const seen = new Map<string, number>();
  // Identical subjects are numbered with the accepted ones first, so that a new one takes a new fingerprint.
  const result = (each: Key & Place): JsonObject => {
    const count = seen.get(keyOf(each)) ?? 0;
    seen.set(keyOf(each), count + 1);
    const fingerprint = `${createHash("sha256").update(keyOf(each)).digest("hex").slice(0, 32)}:${count + 1}`;
    return {
      ruleId: each.rule,
      message: message(each.message),
      locations: [location(each, prefix)],
      partialFingerprints: { "pawlKey/v1": fingerprint },
    };
  };
  const related = ({ related: places = [] }: Moved): JsonObject[] =>
    places.map((place, id) => ({ id, ...location(place, prefix), message: message(place.message) }));
  return [
    ...accepted.map((finding) => ({
      ...result(finding),
      level: "note",
      baselineState: "unchanged",
      suppressions: [{ kind: "external" }],
    })),
    ...blocking.map((moved) => ({
      ...result(moved),
      level: "error",
      baselineState: moved.change === "new" ? "new" : "updated",
      suppressions: [],
      relatedLocations: related(moved),
    })),
  ];
}

function runOf(name: string, error: string | null, results: JsonObject[] | undefined): JsonObject {
  const rules = [...new Set(results?.map(({ ruleId }) => ruleId))].map((id) => ({ id }));
  const notifications = error === null ? [] : [{ level: "error", message: message(error) }];
  return {
    tool: { driver: { name, semanticVersion: manifest.version, rules } },
    automationDetails: { id: `${name}/` },
    invocations: [{ executionSuccessful: error === null, toolExecutionNotifications: notifications }],
    // Absent results say that nothing was measured. An empty list would close every open alert.
    results,
  };
}

/** A SARIF 2.1.0 log with one run for each gate. Accepted findings are in it as suppressed. */
export function sarifOf(outcome: Outcome, prefix: string): JsonObject {
  const own = "gates" in outcome && outcome.error !== null ? [runOf("pawl", outcome.error, undefined)] : [];
  const reports = reportsIn(outcome).filter(({ status }) => status !== "skipped");
  const runs = reports.map((report) =>
    runOf(report.gate, report.error, report.error === null ? resultsOf(report, prefix) : undefined),
  );
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [...own, ...runs] };
}
