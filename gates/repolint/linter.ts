import { matchGlobs, type PathTest } from "../../src/config/globs.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import type { Facts, Span } from "../../src/source/facts.ts";
import type { Project } from "../../src/source/project.ts";
import { isTest } from "../../src/source/roles.ts";
import { activeRules, type Config } from "./config.ts";
import type { Check, Hit, LintRule } from "./rule.ts";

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
  const exemption = excluded(file) ? "excluded" : rule.sparesTests && isTest(file) ? "a test" : undefined;
  return { rule: rule.name, file, subject, line: 1, value, limit, message, exemption };
}

/** The rules of one config, ready to run. */
export class Linter {
  readonly #rules: Prepared[];

  constructor(config: Config) {
    this.#rules = activeRules(config).map(({ rule, options }) => ({
      rule,
      check: rule.create(options),
      excluded: matchGlobs(options.exclude ?? []),
    }));
  }

  get readsGraph(): boolean {
    return this.#rules.some(({ check }) => check.project);
  }

  lintFile(path: string, facts: Facts): LintFinding[] {
    const findings: LintFinding[] = [];
    for (const prepared of this.#rules) {
      for (const hit of prepared.check.file?.({ path, facts }) ?? []) {
        findings.push({
          ...findingOf(prepared, path, hit),
          line: hit.line,
          content: hit.content,
          ambiguous: hit.ambiguous,
        });
      }
    }
    return findings;
  }

  lintProject(project: Project): GraphVerdict {
    const verdict: GraphVerdict = { findings: [], unsure: {} };
    for (const prepared of this.#rules) {
      const { hits = [], unsure } = prepared.check.project?.(project) ?? {};
      if (unsure) verdict.unsure[prepared.rule.name] = unsure;
      for (const hit of hits) {
        if (!project.modules.get(hit.file)!.links.guessed)
          verdict.findings.push({ ...findingOf(prepared, hit.file, hit), site: hit.site });
      }
    }
    return verdict;
  }
}
