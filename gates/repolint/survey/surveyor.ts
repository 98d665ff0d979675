import { matchGlobs } from "../../../src/config/globs.ts";
import { groupBy, memoize, once } from "../../../src/groups.ts";
import { readText } from "../../../src/repo/snapshot.ts";
import { isSource } from "../../../src/source/dialect.ts";
import { FactStore } from "../../../src/source/fact-store.ts";
import type { Facts } from "../../../src/source/facts.ts";
import { loadFacts } from "../../../src/source/load-facts.ts";
import { linksId, unpack, unpackWiring, type Wiring } from "../../../src/source/packed.ts";
import { Project } from "../../../src/source/project.ts";
import { foreignByPath } from "../../../src/source/roles.ts";
import { Linter, type LintFinding } from "../linter.ts";
import { Notebook } from "./notebook.ts";
import { column, manifestsOf, STANDINGS, stillHold, type Ground, type Standing, type Survey } from "./survey.ts";

type GraphPart = Pick<Survey, "findings" | "unsure" | "manifests">;

/** What is remembered of one file. */
interface FileRecord {
  /** Empty if it could not be read. */
  id: string;
  /** A digest of its links. While every file's stays, so does the verdict on the graph. */
  links: string;
  standing: Standing;
}

const PROGRESS_EVERY = 256;

function recordsOf(survey: Survey | undefined): Map<string, FileRecord> {
  const records = new Map<string, FileRecord>();
  if (!survey?.paths) return records;
  const [paths, ids, links] = [survey.paths.split("\0"), survey.ids.split("\0"), survey.links.split("\0")];
  for (let at = 0; at < paths.length; at++) {
    records.set(paths[at]!, { id: ids[at]!, links: links[at]!, standing: survey.standings[at] as Standing });
  }
  return records;
}

function standings({ config, snapshot, inputs }: Ground): (path: string, facts: Facts) => Standing {
  const included = matchGlobs(config.include ?? ["."]);
  const excluded = matchGlobs(config.exclude ?? []);
  const foreign = foreignByPath(snapshot, inputs.attributes);
  return (path, { origin }) => {
    if (!isSource(path)) return "l";
    return !included(path) || excluded(path) ? "e" : ((foreign(path) ?? origin ?? "judged")[0] as Standing);
  };
}

/** Brings a survey up to date, and redoes only what the edits since then touched. */
export class Surveyor {
  readonly #ground: Ground;
  readonly #name: string;
  readonly #store: FactStore;
  readonly #linter: Linter;
  readonly #records = new Map<string, FileRecord>();
  /** The files whose facts this run has seen. */
  readonly #loaded = new Map<string, Wiring>();

  /** `name` stands for the root and the settings. */
  constructor(ground: Ground, name: string) {
    this.#ground = ground;
    this.#name = name;
    this.#store = new FactStore(ground.context.cache);
    this.#linter = new Linter(ground.config);
  }

  async revise(last: Survey | undefined): Promise<Survey> {
    const { modules } = this.#ground.inputs;
    const before = recordsOf(last);
    const fresh = await this.#lintChanged(before);
    const changed = new Map(this.#loaded);
    const isKept = (file: string): boolean => this.#records.has(file) && !changed.has(file);
    const broken = [...changed].flatMap(([path, { links }]) => (links.guessed ? [path] : []));
    const unparsed = [...(last?.unparsed.filter(isKept) ?? []), ...broken];
    const earlier = groupBy(last ? [...last.findings, ...(JSON.parse(last.exempt) as LintFinding[])] : [], ({ site }) =>
      site === undefined ? "file" : "graph",
    );
    const [inFiles = [], inGraph = []] = [earlier.get("file"), earlier.get("graph")];
    const sameLinks = [...changed.keys()].every((path) => before.get(path)?.links === this.#records.get(path)!.links);
    const sameGraph = last && sameLinks && before.size === modules.length && stillHold(last.manifests, this.#ground);
    const graph = sameGraph ? { ...last, findings: inGraph } : await this.#lintGraph(new Set(unparsed), inGraph);
    const findings = [...inFiles.filter(({ file }) => isKept(file)), ...fresh, ...graph.findings];
    this.#store.save(() => new Set(Array.from(this.#records.values(), ({ id }) => id)));
    return { ...graph, ...this.#columns(), ...this.#sortOut(findings), paths: column(modules), unparsed };
  }

  #columns(): Pick<Survey, "ids" | "links" | "standings"> {
    const records = this.#ground.inputs.modules.map((path) => this.#records.get(path)!);
    return {
      ids: column(records.map(({ id }) => id)),
      links: column(records.map(({ links }) => links)),
      standings: records.map(({ standing }) => standing).join(""),
    };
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
    const { inputs, snapshot, context } = this.#ground;
    const { modules } = inputs;
    for (let at = 0; at < modules.length; at++) {
      const path = modules[at]!;
      const known = before.get(path);
      if (known && known.id === snapshot.id(path)) this.#records.set(path, known);
      else {
        if (at % PROGRESS_EVERY === 0) context.progress(`repolint: reading file ${at + 1} of ${modules.length}`);
        yield path;
      }
    }
  }

  async #lintChanged(before: Map<string, FileRecord>): Promise<LintFinding[]> {
    const { snapshot, sketch } = this.#ground;
    const findings: LintFinding[] = [];
    const standingOf = once(() => standings(this.#ground));
    await loadFacts(this.#changed(before), snapshot, this.#store, (path, id = "", packed) => {
      const facts = unpack(packed);
      const standing = standingOf()(path, facts);
      // The standing is part of it, since the graph's findings carry their file's exemption.
      this.#records.set(path, { id, standing, links: standing + linksId(packed) });
      this.#loaded.set(path, { links: facts.links, sites: facts.sites });
      const text = (): string => (facts.failure ? "" : (readText(snapshot, path) ?? ""));
      for (const finding of standing === "l" ? [] : this.#linter.lintFile({ path, facts, text })) {
        // Every run compares these with the baseline, and should not have to read their files for it.
        if (finding.ambiguous && !finding.exemption && standing === "j") finding.sketch = sketch(finding);
        findings.push(finding);
      }
    });
    return findings;
  }

  #loadWiring(paths: string[]): Promise<void> {
    const missing = new Set(paths.filter((path) => !this.#loaded.has(path)));
    return loadFacts(missing, this.#ground.snapshot, this.#store, (path, _, packed) =>
      this.#loaded.set(path, unpackWiring(packed)),
    );
  }

  async #lintGraph(unparsed: Set<string>, earlier: LintFinding[]): Promise<GraphPart> {
    const { snapshot, inputs, context } = this.#ground;
    if (!this.#linter.readsGraph) return { findings: [], unsure: {}, manifests: manifestsOf(this.#ground, []) };
    const paths = inputs.modules.toSorted();
    const notebook = new Notebook(
      this.#ground,
      this.#name,
      paths,
      paths.map((path) => this.#records.get(path)!.links),
    );
    await this.#loadWiring(notebook.stale);
    context.progress("repolint: following imports");
    const project = new Project(snapshot, paths, inputs.manifests);
    const modules = notebook.stale.map((path) => project.module(path, this.#loaded.get(path)!.links));
    this.#linter.takeNotes(notebook.notes, modules, project);
    const { findings: all, unsure } = this.#linter.lintProject(notebook.notes, project);
    const findings = all.filter(({ file }) => !unparsed.has(file));
    await this.#loadWiring(placeLike(earlier, findings).map(({ file }) => file));
    return { findings, unsure, manifests: notebook.close(project.resolver.files.reads.keys()) };
  }
}

/** Gives findings the lines of earlier ones at the same site, which saves loading their files' facts. Returns the rest. */
function placeLike(earlier: LintFinding[], findings: LintFinding[]): LintFinding[] {
  const byFile = groupBy(earlier, ({ file }) => file);
  const sitesIn = memoize((file: string) => new Map(byFile.get(file)?.map((finding) => [finding.site, finding])));
  return findings.filter((finding) => {
    const known = sitesIn(finding.file).get(finding.site);
    if (known) [finding.line, finding.content] = [known.line, known.content];
    return !known;
  });
}
