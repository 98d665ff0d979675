import { matchGlobs } from "../../src/config/globs.ts";
import type { GateContext } from "../../src/gate.ts";
import { groupBy } from "../../src/groups.ts";
import { canonical } from "../../src/json.ts";
import { digest } from "../../src/repo/cache.ts";
import { readText, type Snapshot } from "../../src/repo/snapshot.ts";
import { dialectOf, isCode } from "../../src/source/dialect.ts";
import { FactStore } from "../../src/source/fact-store.ts";
import type { Facts } from "../../src/source/facts.ts";
import { loadFacts } from "../../src/source/load-facts.ts";
import { linksId, unpack, unpackWiring, type Wiring } from "../../src/source/packed.ts";
import { buildProject } from "../../src/source/project.ts";
import { foreignByPath } from "../../src/source/roles.ts";
import { settingsOf, unanswered, type Config } from "./config.ts";
import type { Inputs } from "./inputs.ts";
import { Linter, type LintFinding } from "./linter.ts";
import {
  column,
  loadSurvey,
  recordsOf,
  saveSurvey,
  STANDINGS,
  type FileRecord,
  type Standing,
  type Survey,
} from "./survey.ts";

type Sketch = (finding: LintFinding) => string;
type Graph = Pick<Survey, "findings" | "unsure" | "manifests">;

const PROGRESS_EVERY = 256;

/** Brings the last survey under the same settings up to date with a snapshot. */
export class Surveyor {
  readonly #config: Config;
  readonly #context: GateContext;
  readonly #snapshot: Snapshot;
  readonly #inputs: Inputs;
  /** A digest of the manifests' names. */
  readonly #listing: string;
  readonly #store: FactStore;
  readonly #linter: Linter;
  readonly #records = new Map<string, FileRecord>();
  /** The files whose facts this run has seen. */
  readonly #loaded = new Map<string, Wiring>();

  constructor(config: Config, context: GateContext, snapshot: Snapshot, inputs: Inputs) {
    this.#config = config;
    this.#context = context;
    this.#snapshot = snapshot;
    this.#inputs = inputs;
    this.#listing = digest(column(inputs.manifests));
    this.#store = new FactStore(context.cache);
    this.#linter = new Linter(config);
  }

  async survey(sketch: Sketch): Promise<Survey> {
    const { root, view } = this.#context;
    const { attributes } = this.#inputs;
    const cache = this.#context.cache.within("repolint");
    const name = digest(
      canonical([root, settingsOf(this.#config), unanswered(this.#config), attributes, attributes.map(this.#idOf)]),
    );
    // A base rarely moves, so it has a survey of its own. When it has moved, the head's is the nearer start.
    const own = view === "base" ? `${name}-base` : name;
    const kept = loadSurvey(cache, own);
    if (kept && this.#isCurrent(kept)) return kept;
    const survey = await this.#revise((own === name ? undefined : loadSurvey(cache, name)) ?? kept, sketch);
    this.#store.save(() => new Set(survey.ids.split("\0")));
    if (view !== "trial") saveSurvey(cache, own, survey);
    return survey;
  }

  readonly #idOf = (path: string): string => this.#snapshot.id(path) ?? "unread";

  #sameManifests({ manifests }: Survey): boolean {
    return manifests.listing === this.#listing && manifests.reads.every(([path, id]) => this.#idOf(path) === id);
  }

  #isCurrent(survey: Survey): boolean {
    const { modules } = this.#inputs;
    return (
      survey.paths === column(modules) && survey.ids === column(modules.map(this.#idOf)) && this.#sameManifests(survey)
    );
  }

  async #revise(last: Survey | undefined, sketch: Sketch): Promise<Survey> {
    const { modules } = this.#inputs;
    const before = recordsOf(last);
    const fresh = await this.#lintChanged(before, sketch);
    const changed = new Map(this.#loaded);
    const isKept = (file: string): boolean => this.#records.has(file) && !changed.has(file);
    const earlier = groupBy(
      last ? [...last.findings, ...(JSON.parse(last.exempt) as LintFinding[])] : [],
      ({ site }) => site !== undefined,
    );
    const sameLinks = [...changed.keys()].every((path) => before.get(path)?.links === this.#records.get(path)!.links);
    const sameGraph = last && sameLinks && before.size === modules.length && this.#sameManifests(last);
    const graph = sameGraph ? { ...last, findings: earlier.get(true) ?? [] } : await this.#lintGraph();
    const findings = [...(earlier.get(false) ?? []).filter(({ file }) => isKept(file)), ...fresh, ...graph.findings];
    const broken = [...changed].flatMap(([path, { links }]) => (links.guessed ? [path] : []));
    const unparsed = [...(last?.unparsed.filter(isKept) ?? []), ...broken];
    return { ...graph, ...this.#columns(), ...this.#sortOut(findings), paths: column(modules), unparsed };
  }

  #columns(): Pick<Survey, "ids" | "links" | "standings"> {
    const records = this.#inputs.modules.map((path) => this.#records.get(path)!);
    const standings = records.map(({ standing }) => standing).join("");
    return { ids: column(records.map(({ id }) => id)), links: column(records.map(({ links }) => links)), standings };
  }

  /** Gives the graph's findings their lines, and sets the exempt findings apart. */
  #sortOut(findings: LintFinding[]): Pick<Survey, "findings" | "exempt"> {
    for (const finding of findings) {
      const { standing } = this.#records.get(finding.file)!;
      if (standing !== "j") finding.exemption = STANDINGS[standing];
      const span = finding.site === undefined ? undefined : this.#loaded.get(finding.file)?.sites[finding.site];
      if (span) [finding.line, finding.content] = [span[0], span];
    }
    return {
      findings: findings.filter(({ exemption }) => !exemption),
      exempt: JSON.stringify(findings.filter(({ exemption }) => exemption)),
    };
  }

  /** Yields the files that changed, and carries over the records of the others on the way. */
  *#changed(before: Map<string, FileRecord>): Generator<string> {
    const { modules } = this.#inputs;
    for (let at = 0; at < modules.length; at++) {
      const path = modules[at]!;
      const known = before.get(path);
      if (known && known.id === this.#snapshot.id(path)) this.#records.set(path, known);
      else {
        if (at % PROGRESS_EVERY === 0) this.#context.progress(`repolint: reading file ${at + 1} of ${modules.length}`);
        yield path;
      }
    }
  }

  async #lintChanged(before: Map<string, FileRecord>, sketch: Sketch): Promise<LintFinding[]> {
    const findings: LintFinding[] = [];
    let standingOf: ((path: string, facts: Facts) => Standing) | undefined;
    await loadFacts(this.#changed(before), this.#snapshot, this.#store, (path, id = "", packed) => {
      const facts = unpack(packed);
      const standing = (standingOf ??= this.#standings())(path, facts);
      // The standing is part of it, since the graph's findings carry their file's exemption.
      this.#records.set(path, { id, standing, links: standing + linksId(packed) });
      this.#loaded.set(path, { links: facts.links, sites: facts.sites });
      const text = (): string => (facts.failure ? "" : (readText(this.#snapshot, path) ?? ""));
      for (const finding of standing === "l" ? [] : this.#linter.lintFile({ path, facts, text })) {
        // Every run compares these with the baseline, and should not have to read their files for it.
        if (finding.ambiguous && !finding.exemption && standing === "j") finding.sketch = sketch(finding);
        findings.push(finding);
      }
    });
    return findings;
  }

  #standings(): (path: string, facts: Facts) => Standing {
    const { include = ["."], exclude = [] } = this.#config;
    const included = matchGlobs(include);
    const excluded = matchGlobs(exclude);
    const foreign = foreignByPath(this.#snapshot, this.#inputs.attributes);
    return (path, { origin }) => {
      if (!isCode(dialectOf(path))) return "l";
      return !included(path) || excluded(path) ? "e" : ((foreign(path) ?? origin ?? "judged")[0] as Standing);
    };
  }

  async #lintGraph(): Promise<Graph> {
    const listing = this.#listing;
    if (!this.#linter.readsGraph) return { findings: [], unsure: {}, manifests: { listing, reads: [] } };
    const unchanged = this.#inputs.modules.filter((path) => !this.#loaded.has(path));
    await loadFacts(unchanged, this.#snapshot, this.#store, (path, _, packed) =>
      this.#loaded.set(path, unpackWiring(packed)),
    );
    this.#context.progress("repolint: following imports");
    const links = new Map([...this.#loaded].map(([path, facts]) => [path, facts.links]));
    const project = buildProject(this.#snapshot, links, this.#inputs.manifests);
    const reads = (): [string, string][] =>
      [...project.resolver.files.reads].map(([path, id]) => [path, id ?? "unread"]);
    return { ...this.#linter.lintProject(project), manifests: { listing, reads: reads() } };
  }
}
