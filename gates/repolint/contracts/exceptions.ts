import { matchGlobs } from "../../../src/config/globs.ts";
import { CONFIG_FILE } from "../../../src/repo/repo.ts";
import { readText, type Snapshot } from "../../../src/repo/snapshot.ts";
import { lineAt } from "../../../src/text.ts";
import type { Exception } from "../contract.ts";
import type { LintFinding } from "../linter.ts";
import { staleException } from "../rules/stale-exception.ts";
import { wildcards } from "./text.ts";

/** A finding with the further names by which an exception may match it. */
export type Named = LintFinding & { names?: string[] };

function exceptionTest({ match, files }: Exception, rule: string): (finding: Named) => boolean {
  const isNamed = wildcards([match ?? "*"]);
  const isIn = matchGlobs(files ?? ["."]);
  return ({ file, subject, names = [] }) => isIn(file) && (match === rule || [subject, ...names].some(isNamed));
}

function staleFinding({ match, files, reason }: Exception, rule: string, snapshot: Snapshot): LintFinding {
  const config = readText(snapshot, CONFIG_FILE) ?? "";
  const subject = [match, files?.join(", ")].filter(Boolean).join(" in ");
  const line = lineAt(config, Math.max(0, config.indexOf(JSON.stringify(reason))));
  const message = `the ${rule} exception for ${subject} matches nothing; delete it`;
  return { rule: staleException.name, file: CONFIG_FILE, line, subject: `${rule} ${subject}`, value: 1, message };
}

/** Takes out the findings that an exception covers. If the rule was judged whole, it adds one for each that covers none. */
export function excused(
  all: Named[],
  rule: string,
  except: Exception[],
  snapshot: Snapshot,
  isWhole = true,
): LintFinding[] {
  const exceptions = except.map((exception) => ({ exception, covers: exceptionTest(exception, rule) }));
  const idle = new Set(isWhole ? exceptions : []);
  const left = all.flatMap((named) => {
    const { names: _, ...finding } = named;
    const covering = finding.rule !== rule || finding.exemption ? [] : exceptions.filter(({ covers }) => covers(named));
    for (const each of covering) idle.delete(each);
    return covering.length > 0 ? [] : [finding];
  });
  return [...left, ...[...idle].map(({ exception }) => staleFinding(exception, rule, snapshot))];
}
