import { canonical, type Json, type JsonObject } from "../../src/json.ts";
import { tighterWhen, type Proof } from "../../src/ratchet/settings.ts";
import type { ContractRule, Exception } from "./contract.ts";
import { buildArtifact } from "./rules/build-artifact.ts";
import { citation } from "./rules/citation.ts";
import { codeowners } from "./rules/codeowners.ts";
import { cssToken } from "./rules/css-token.ts";
import { docProse } from "./rules/doc-prose.ts";
import { forbid } from "./rules/forbid.ts";
import { parity } from "./rules/parity.ts";
import { privateWord } from "./rules/private-word.ts";
import { staleBuild } from "./rules/stale-build.ts";
import { structState } from "./rules/struct-state.ts";
import { wireParity } from "./rules/wire-parity.ts";

/** The contract rules that a config may name. All are opt-in. */
export const CONTRACTS: ContractRule[] = [
  parity,
  wireParity,
  forbid,
  structState,
  cssToken,
  buildArtifact,
  staleBuild,
  codeowners,
  docProse,
  citation,
];

/** The options that every contract rule has. */
export interface ContractOptions extends JsonObject {
  exclude?: string[];
  except?: Exception[];
}

/** A contract rule that is on. */
export interface ActiveContract {
  rule: ContractRule;
  options: ContractOptions;
}

/** A private word is never baselined, so `forbid` is judged as two rules. */
function splitForbid({ patterns, words, except = [], exclude }: ContractOptions): ActiveContract[] {
  const isPrivate = ({ match }: Exception): boolean => words !== undefined && (!patterns || match === privateWord.name);
  return [
    ...(patterns
      ? [{ rule: forbid, options: { patterns, exclude, except: except.filter((it) => !isPrivate(it)) } }]
      : []),
    ...(words ? [{ rule: privateWord, options: { words, exclude, except: except.filter(isPrivate) } }] : []),
  ];
}

/** The contract rules among those that are on. */
export function activeContracts(rules: Record<string, ContractOptions>): ActiveContract[] {
  return CONTRACTS.flatMap((rule) => {
    const options = rules[rule.name];
    if (!options) return [];
    return rule === forbid ? splitForbid(options) : [{ rule, options }];
  });
}

/** Whether any rule has an exception. */
export function hasExceptions(rules: Record<string, ContractOptions>): boolean {
  return Object.values(rules).some(({ except }) => except?.length);
}

/** Whether a run needs the contract rules' code, which also applies exceptions. */
export function needsContracts(rules: Record<string, ContractOptions>): boolean {
  return activeContracts(rules).length > 0 || hasExceptions(rules);
}

/** Each command and outside file that these rules name. */
export function reachOf(rules: Record<string, ContractOptions>): Set<string> {
  return new Set(activeContracts(rules).flatMap(({ rule, options }) => (rule.reaches?.(options) ?? []).map(canonical)));
}

const withoutReasons = (list: Json | undefined): Json =>
  ((list ?? []) as Exception[]).map(({ reason: _, ...rest }) => rest);

/** Dropping an exception is tighter, and rewording its reason changes nothing. */
export const fewerExceptions: Proof = (from, to) => tighterWhen.fewer(withoutReasons(from), withoutReasons(to));
