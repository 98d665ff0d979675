import { addTo } from "../groups.ts";
import type { Finding } from "./model.ts";

/** What a finding is filed under, such as a band of its sketch. */
export type Trait = number | string;

// These bound the work where very many subjects look alike. Any of them is then as good a match as another.
const MOST_READ = 2048;
const MOST_TRIED = 256;
const MOST_FOUND = 32;

/** Finds the free findings that share most traits with an entry, without comparing it with each. */
export class Lookalikes {
  readonly #free: Set<Finding>;
  readonly #findings: Finding[];
  /** Positions in `#findings`, last first, so that those which are taken come off the end. */
  readonly #holders = new Map<Trait, number[]>();
  readonly #shared: Uint8Array;

  /** Ties go to the earlier of `findings`. One that leaves `free` is no longer offered. */
  constructor(findings: Finding[], free: Set<Finding>, traitsOf: (finding: Finding) => Trait[]) {
    this.#free = free;
    this.#findings = findings;
    this.#shared = new Uint8Array(findings.length);
    for (let at = findings.length - 1; at >= 0; at--)
      for (const trait of traitsOf(findings[at]!)) addTo(this.#holders, trait, at);
  }

  /** The closest few that `accepts` lets through, closest first. */
  nearest(traits: Trait[], accepts: (finding: Finding) => boolean = () => true): Finding[] {
    const found: Finding[] = [];
    let tried = 0;
    for (const rank of this.#ranks(traits).toReversed())
      for (const at of rank) {
        const finding = this.#findings[at]!;
        if (!this.#free.has(finding)) continue;
        if (accepts(finding)) found.push(finding);
        if (found.length === MOST_FOUND || ++tried === MOST_TRIED) return found;
      }
    return found;
  }

  /** The holders of any trait, by how many they hold. */
  #ranks(traits: Trait[]): number[][] {
    const shared = this.#shared;
    const seen: number[] = [];
    for (const trait of traits) {
      const holders = this.#holders.get(trait) ?? [];
      while (holders.length > 0 && !this.#free.has(this.#findings[holders.at(-1)!]!)) holders.pop();
      const stop = Math.max(0, holders.length - Math.floor(MOST_READ / traits.length));
      for (let next = holders.length - 1; next >= stop; next--)
        if (shared[holders[next]!]!++ === 0) seen.push(holders[next]!);
    }
    const ranks = traits.map((): number[] => []);
    for (const at of seen) {
      ranks[shared[at]! - 1]!.push(at);
      shared[at] = 0;
    }
    return ranks;
  }
}
