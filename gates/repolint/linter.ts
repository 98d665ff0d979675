import { matchGlobs, type PathTest } from "../../src/config/globs.ts";
import { messageOf, PawlError } from "../../src/errors.ts";
import type { Finding } from "../../src/ratchet/model.ts";
import type { Span } from "../../src/source/facts.ts";
import type { Module, Project } from "../../src/source/project.ts";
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

/** By rule, the note on each of a project's modules. */
export type Notes = Record<string, unknown[]>;

/** What the rules made of the graph. The findings have no lines or file-wide exemptions yet. */
export interface GraphVerdict {
  findings: LintFinding[];
  /** By rule, the files whose entries must be kept. */
  unsure: Record<string, string[]>;
}

const ON_GRAPH = "on the import graph";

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
function blaming<T>(rule: LintRule, where: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new PawlError("measurement", `the rule ${rule.name} failed ${where}: ${messageOf(error)}`);
  }
}

function prepare({ rule, options }: ActiveRule): Prepared {
  return blaming(rule, "to start", () => {
    const check = rule.create(options);
    if (!(rule.crossFile ? check.notes && check.project : check.file))
      throw new TypeError("`create` must return `file`, or with `crossFile` set, `notes` and `project`");
    return { rule, check, excluded: matchGlobs(options.exclude ?? []) };
  });
}

/** The rules of one config, ready to run. */
export class Linter {
  readonly #onFiles: Prepared[];
  readonly #onGraph: Prepared[];

  constructor(config: Config) {
    const rules = activeRules(config).map(prepare);
    this.#onFiles = rules.filter(({ check }) => check.file);
    this.#onGraph = rules.filter(({ rule }) => rule.crossFile);
  }

  get readsGraph(): boolean {
    return this.#onGraph.length > 0;
  }

  lintFile(file: SourceFile): LintFinding[] {
    const findings: LintFinding[] = [];
    for (const prepared of this.#onFiles) {
      blaming(prepared.rule, `on ${file.path}`, () => {
        for (const hit of prepared.check.file!(file) ?? []) {
          const { line = 1, content, ambiguous } = hit;
          findings.push({ ...findingOf(prepared, file.path, hit), line, content, ambiguous });
        }
      });
    }
    return findings;
  }

  /** Brings the notes on some modules up to date. */
  takeNotes(notes: Notes, modules: Module[], project: Project): void {
    for (const { rule, check } of this.#onGraph) {
      const own = (notes[rule.name] ??= project.paths.map(() => null));
      blaming(rule, ON_GRAPH, () => {
        const noteOf = check.notes!(project);
        for (const module of modules) own[project.numberOf(module.path)] = noteOf(module) ?? null;
      });
    }
  }

  lintProject(notes: Notes, project: Project): GraphVerdict {
    const verdict: GraphVerdict = { findings: [], unsure: {} };
    for (const prepared of this.#onGraph) {
      const { rule, check } = prepared;
      blaming(rule, ON_GRAPH, () => {
        const { hits = [], unsure } = check.project!(notes[rule.name]!, project) ?? {};
        if (unsure) verdict.unsure[rule.name] = unsure;
        for (const hit of hits) {
          if (project.numberOf(hit.file) === undefined) throw new TypeError(`${hit.file} is no module`);
          verdict.findings.push({ ...findingOf(prepared, hit.file, hit), site: hit.site ?? -1 });
        }
      });
    }
    return verdict;
  }
}
