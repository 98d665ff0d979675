import { matchGlobs, type PathTest } from "../../src/config/globs.ts";
import { messageOf, PawlError } from "../../src/errors.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import type { Span } from "../../src/source/facts.ts";
import type { Project } from "../../src/source/project.ts";
import { isTest } from "../../src/source/roles.ts";
import { activeRules, type ActiveRule, type Config } from "./config.ts";
import type { Check, Hit, LintRule, SourceFile } from "./rule.ts";

/** A finding with what is needed to sketch it later. */
export interface LintFinding extends Finding {
  content?: Span | undefined;
  /** For a finding in the graph, which of the file's sites it is at. */
  site?: number;
  sketch?: string | undefined;
}

/** What the rules made of the graph. The findings have no lines or file-wide exemptions yet. */
export interface GraphVerdict {
  findings: LintFinding[];
  /** By rule, the files whose entries must be kept. */
  unsure: Record<string, string[]>;
}

interface Prepared {
  rule: LintRule;
  check: Check;
  excluded: PathTest;
}

function findingOf(
  { rule, excluded }: Prepared,
  file: string,
  { subject, message, value = 1, limit }: Hit,
): LintFinding {
  if (typeof subject !== "string" || typeof message !== "string" || !Number.isFinite(value)) {
    throw new TypeError("a hit needs a subject and a message, and its value must be a number");
  }
  const exemption = excluded(file) ? "excluded" : rule.sparesTests && isTest(file) ? "a test" : undefined;
  return { rule: rule.name, file, subject, line: 1, value, limit, message, exemption };
}

/** A rule may be a team's own, so its failure names it. */
function blame(rule: LintRule, where: string, error: unknown): PawlError {
  return new PawlError("measurement", `the rule ${rule.name} failed ${where}: ${messageOf(error)}`);
}

function prepare({ rule, options }: ActiveRule): Prepared {
  try {
    const check = rule.create(options);
    if (!(rule.crossFile ? check.project : check.file))
      throw new TypeError("`create` must return `file`, or with `crossFile` set, `project`");
    return { rule, check, excluded: matchGlobs(options.exclude ?? []) };
  } catch (error) {
    throw blame(rule, "to start", error);
  }
}

/** The rules of one config, ready to run. */
export class Linter {
  readonly #rules: Prepared[];

  constructor(config: Config) {
    this.#rules = activeRules(config).map(prepare);
  }

  get readsGraph(): boolean {
    return this.#rules.some(({ check }) => check.project);
  }

  lintFile(file: SourceFile): LintFinding[] {
    const findings: LintFinding[] = [];
    for (const prepared of this.#rules) {
      try {
        for (const hit of prepared.check.file?.(file) ?? []) {
          findings.push({
            ...findingOf(prepared, file.path, hit),
            line: hit.line ?? 1,
            content: hit.content,
            ambiguous: hit.ambiguous,
          });
        }
      } catch (error) {
        throw blame(prepared.rule, `on ${file.path}`, error);
      }
    }
    return findings;
  }

  lintProject(project: Project): GraphVerdict {
    const verdict: GraphVerdict = { findings: [], unsure: {} };
    for (const prepared of this.#rules) {
      try {
        const { hits = [], unsure } = prepared.check.project?.(project) ?? {};
        if (unsure) verdict.unsure[prepared.rule.name] = unsure;
        for (const hit of hits.filter(({ file }) => !project.modules.get(file)!.links.guessed)) {
          verdict.findings.push({ ...findingOf(prepared, hit.file, hit), site: hit.site ?? -1 });
        }
      } catch (error) {
        throw blame(prepared.rule, "on the import graph", error);
      }
    }
    return verdict;
  }
}
