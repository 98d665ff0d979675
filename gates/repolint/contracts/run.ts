import { matchGlobs } from "../../../src/config/globs.ts";
import type { GateContext } from "../../../src/gate.ts";
import { canonical } from "../../../src/json.ts";
import { sketch } from "../../../src/ratchet/sketch.ts";
import { digest } from "../../../src/repo/cache.ts";
import { isSource } from "../../../src/source/dialect.ts";
import { FactStore } from "../../../src/source/fact-store.ts";
import { ParserPool } from "../../../src/source/pool.ts";
import { isTest } from "../../../src/source/roles.ts";
import type { Config } from "../config.ts";
import type { ContractVerdict } from "../contract.ts";
import type { ActiveContract } from "../contracts.ts";
import type { LintFinding } from "../linter.ts";
import { privateWord } from "../rules/private-word.ts";
import { column } from "../survey/survey.ts";
import { excused, type Named } from "./exceptions.ts";
import { Sources, type Answers, type Workbench } from "./sources.ts";

const KEPT_FILES = 96;

/** A verdict, with a digest of the listing and of the files that it rests on. */
interface Kept {
  verdict: ContractVerdict;
  reads: string[];
  state: string;
}

/** What one contract rule made of a snapshot. */
export interface Outcome extends Pick<Kept, "verdict" | "reads"> {
  rule: string;
  findings: LintFinding[];
}

/** Says why a file is not judged. */
export type ExemptionOf = (path: string) => string | undefined;

function findingsOf(active: ActiveContract, verdict: ContractVerdict, bench: Workbench, exemptionOf: ExemptionOf) {
  const { rule, options } = active;
  const excluded = matchGlobs(options.exclude ?? []);
  const findings = verdict.hits.map((hit): Named => {
    const spared = rule.sparesTests && isTest(hit.file) ? "a test" : undefined;
    const exemption = excluded(hit.file) ? "excluded" : rule.everywhere ? undefined : (exemptionOf(hit.file) ?? spared);
    const known = hit.content ? undefined : sketch(Array.from(digest(hit.subject)).join(" "));
    return { ...hit, rule: rule.name, value: hit.value ?? 1, exemption, sketch: known };
  });
  return excused(findings, rule.name, options.except ?? [], bench.snapshot, !verdict.skipped?.length);
}

/** Runs a rule unless nothing that it read has changed, in which case not even its code is loaded. */
export async function runContract(
  active: ActiveContract,
  bench: Workbench,
  exemptionOf: ExemptionOf,
): Promise<Outcome> {
  const { rule, options } = active;
  const { context, snapshot, paths } = bench;
  context.progress(`repolint: ${rule.name}`);
  const cache = context.cache.within("contracts");
  const name = digest(canonical([context.root, rule.name, { ...options, except: undefined }, context.view === "base"]));
  const stateOf = (reads: string[]): string =>
    digest(column(paths) + column(reads.map((path) => snapshot.id(path) ?? "")));
  const outcomeOf = (verdict: ContractVerdict, reads: string[]): Outcome => ({
    rule: rule.name,
    verdict,
    reads,
    findings: findingsOf(active, verdict, bench, exemptionOf),
  });
  const kept = cache.read<Kept>(name);
  if (kept && kept.state === stateOf(kept.reads)) return outcomeOf(kept.verdict, kept.reads);

  const sources = new Sources(bench, cache.read<Answers>(`${name}-answers`));
  const verdict = await (await rule.load()).check(options, sources);
  const reads = [...sources.reads];
  const outcome = outcomeOf(verdict, reads);
  // The cache quotes source, and would keep the word after it is gone from the tree and the history.
  const isExposed = outcome.findings.some((finding) => finding.rule === privateWord.name && !finding.exemption);
  if (isExposed) context.cache.closeToWrites();
  if (context.view === "trial") return outcome;
  if (!sources.volatile) cache.write(name, { verdict, reads, state: stateOf(reads) } satisfies Kept);
  if (reads.length > 0) cache.write(`${name}-answers`, sources.answers);
  cache.keepNewest(KEPT_FILES);
  return outcome;
}

/** Lends what the contract rules of one run share. */
export async function withBench<T>(
  config: Config,
  context: GateContext,
  use: (bench: Workbench) => Promise<T>,
): Promise<T> {
  const snapshot = await context.snapshot();
  const [paths, store, pool] = [snapshot.list(() => true), new FactStore(context.cache), new ParserPool()];
  try {
    return await use({ context, snapshot, paths, trusted: config.trusted, store, pool });
  } finally {
    pool.stop();
    store.save(() => new Set(paths.filter(isSource).map((path) => snapshot.id(path) ?? "")));
  }
}
