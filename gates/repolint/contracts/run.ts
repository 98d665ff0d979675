import { matchGlobs } from "../../../src/config/globs.ts";
import { PawlError } from "../../../src/errors.ts";
import type { GateContext, Sabotage } from "../../../src/gate.ts";
import { canonical } from "../../../src/json.ts";
import { sketch } from "../../../src/ratchet/sketch.ts";
import { digest } from "../../../src/repo/cache.ts";
import { readText } from "../../../src/repo/snapshot.ts";
import { FactStore } from "../../../src/source/fact-store.ts";
import { ParserPool } from "../../../src/source/pool.ts";
import { isTest } from "../../../src/source/roles.ts";
import { lineAt } from "../../../src/text.ts";
import type { Config } from "../config.ts";
import type { ContractVerdict, Exception } from "../contract.ts";
import { activeContracts, type ActiveContract } from "../contracts.ts";
import type { LintFinding } from "../linter.ts";
import { RULES } from "../rules.ts";
import { privateWord } from "../rules/private-word.ts";
import { staleException } from "../rules/stale-exception.ts";
import { column } from "../survey/survey.ts";
import { isSource, Sources, type Answers, type Workbench } from "./sources.ts";
import { wildcards } from "./text.ts";

const KEPT_FILES = 96;

/** A verdict, with a digest of the listing and of the files that it rests on. */
interface Kept {
  verdict: ContractVerdict;
  reads: string[];
  state: string;
}

/** What the contract rules made of one snapshot. */
interface Contracts {
  findings: LintFinding[];
  /** By rule, the starts of the subjects that were not judged. */
  skipped: Map<string, string[]>;
  examined: Record<string, Record<string, number>>;
  reads: string[];
  redact?: ((text: string) => string) | undefined;
}

/** Runs a rule unless nothing that it read has changed, in which case not even its code is loaded. */
async function verdictOf({ rule, options }: ActiveContract, bench: Workbench, listing: string): Promise<Kept> {
  const { root, view } = bench.context;
  const cache = bench.context.cache.within("contracts");
  const name = digest(canonical([root, rule.name, { ...options, except: undefined }, view === "base"]));
  const stateOf = (reads: string[]): string =>
    digest(listing + column(reads.map((path) => bench.snapshot.id(path) ?? "")));
  const kept = cache.read<Kept>(name);
  if (kept && kept.state === stateOf(kept.reads)) return kept;
  const sources = new Sources(bench, cache.read<Answers>(`${name}-answers`));
  const verdict = await (await rule.load()).check(options, sources);
  const reads = [...sources.reads];
  const made = { verdict, reads, state: sources.volatile ? "" : stateOf(reads) };
  if (view !== "trial") {
    if (!sources.volatile) cache.write(name, made);
    if (reads.length > 0) cache.write(`${name}-answers`, sources.answers);
    cache.keepNewest(KEPT_FILES);
  }
  return made;
}

type Named = LintFinding & { names?: string[] };

function exceptionTest({ match, files }: Exception, rule: string): (finding: Named) => boolean {
  const isNamed = wildcards([match ?? "*"]);
  const isIn = matchGlobs(files ?? ["."]);
  return ({ file, subject, names = [] }) => isIn(file) && (match === rule || [subject, ...names].some(isNamed));
}

function staleFinding({ match, files, reason }: Exception, rule: string, bench: Workbench): LintFinding {
  const config = readText(bench.snapshot, "pawl.json") ?? "";
  const subject = [match, files?.join(", ")].filter(Boolean).join(" in ");
  const line = lineAt(config, Math.max(0, config.indexOf(JSON.stringify(reason))));
  const message = `the ${rule} exception for ${subject} matches nothing; delete it`;
  return { rule: staleException.name, file: "pawl.json", line, subject: `${rule} ${subject}`, value: 1, message };
}

type ExemptionOf = (path: string) => string | undefined;

/** Takes out the findings that an exception covers, and adds one for each exception that covers none. */
function excused(all: Named[], rule: string, except: Exception[], bench: Workbench, isWhole = true): LintFinding[] {
  const exceptions = except.map((exception) => ({ exception, covers: exceptionTest(exception, rule) }));
  const idle = new Set(isWhole ? exceptions : []);
  const left = all.flatMap((named) => {
    const { names: _, ...finding } = named;
    const covering = finding.rule !== rule || finding.exemption ? [] : exceptions.filter(({ covers }) => covers(named));
    for (const each of covering) idle.delete(each);
    return covering.length > 0 ? [] : [finding];
  });
  return [...left, ...[...idle].map(({ exception }) => staleFinding(exception, rule, bench))];
}

function findingsOf(active: ActiveContract, verdict: ContractVerdict, bench: Workbench, exemptionOf: ExemptionOf) {
  const { rule, options } = active;
  const excluded = matchGlobs(options.exclude ?? []);
  const findings = verdict.hits.map((hit): Named => {
    const spared = rule.sparesTests && isTest(hit.file) ? "a test" : undefined;
    const exemption = excluded(hit.file) ? "excluded" : rule.everywhere ? undefined : (exemptionOf(hit.file) ?? spared);
    const known = hit.content ? undefined : sketch(Array.from(digest(hit.subject)).join(" "));
    return { ...hit, rule: rule.name, value: hit.value ?? 1, exemption, sketch: known };
  });
  return excused(findings, rule.name, options.except ?? [], bench, !verdict.skipped?.length);
}

async function withBench<T>(config: Config, context: GateContext, use: (bench: Workbench) => Promise<T>): Promise<T> {
  const snapshot = await context.snapshot();
  const [paths, store, pool] = [snapshot.list(() => true), new FactStore(context.cache), new ParserPool()];
  try {
    return await use({ context, snapshot, paths, trusted: config.trusted, store, pool });
  } finally {
    pool.stop();
    store.save(() => new Set(paths.filter(isSource).map((path) => snapshot.id(path) ?? "")));
  }
}

/** Adds the contract rules' findings to the `others`, and applies exceptions. `exemptionOf` says why a file is not judged. */
export function checkContracts(
  config: Config,
  context: GateContext,
  others: LintFinding[],
  exemptionOf: ExemptionOf,
): Promise<Contracts> {
  return withBench(config, context, async (bench) => {
    const listing = digest(column(bench.paths));
    const all: Contracts = { findings: others, skipped: new Map(), examined: {}, reads: [] };
    for (const { name } of RULES) {
      const except = config.rules[name]?.except;
      if (except) all.findings = excused(all.findings, name, except, bench);
    }
    const hidden = (error: unknown): never => {
      throw all.redact && error instanceof PawlError ? new PawlError(error.code, all.redact(error.message)) : error;
    };
    // The private list comes first, since another rule's error may quote source.
    const rank = ({ rule }: ActiveContract): number => Number(rule !== privateWord);
    for (const active of activeContracts(config.rules).toSorted((a, b) => rank(a) - rank(b))) {
      context.progress(`repolint: ${active.rule.name}`);
      const { verdict, reads } = await verdictOf(active, bench, listing).catch(hidden);
      all.findings = all.findings.concat(findingsOf(active, verdict, bench, exemptionOf));
      all.reads = all.reads.concat(
        reads,
        verdict.hits.map(({ file }) => file),
      );
      all.examined[active.rule.name] = verdict.examined;
      all.redact ??= verdict.redact;
      if (verdict.skipped?.length) all.skipped.set(active.rule.name, verdict.skipped);
    }
    return all;
  });
}

/** Each contract rule's faults. `hosts` are the judged source files. */
export function contractSabotages(config: Config, context: GateContext, hosts: string[]): Promise<Sabotage<Config>[]> {
  return withBench(config, context, async (bench) => {
    const found: Sabotage<Config>[] = [];
    for (const { rule, options } of activeContracts(config.rules)) {
      const excluded = matchGlobs(options.exclude ?? []);
      const usable = hosts.filter((path) => !excluded(path));
      const faults = await (await rule.load()).faults(options, new Sources(bench), usable);
      found.push(...faults.map((fault) => ({ ...fault, rule: rule.name })));
    }
    for (const [name, options] of Object.entries(config.rules).filter(([, { except }]) => except)) {
      const except = [...options.except!, { match: "planted-exception", reason: "planted" }];
      const planted = { ...config, rules: { ...config.rules, [name]: { ...options, except } } };
      found.push({ rule: staleException.name, fault: `an idle exception of ${name}`, files: {}, config: planted });
    }
    return found;
  });
}
