import type { CauseKind, SinkClass } from "./flow/causes.ts";

/** A line of a file. */
export type Spot = { file: string; line: number };

export type Verdict = "MUTATION" | "READ_ONLY" | "UNRESOLVED";

/** One step from a root towards a sink. */
export type Hop = Spot & { how: "calls" | "sets" | "reruns" | "mounts" | "writes"; what: string };

export type OpenCause = Spot & { kind: CauseKind; detail: string };

export type Write = Spot & { class: SinkClass; endpoint: string };

/** One root with its verdict. */
export type Row = Spot & {
  prop: string;
  element: string;
  /** Its name in the baseline. */
  subject: string;
  verdict: Verdict;
  actions: string[];
  witness: Hop[];
  causes: OpenCause[];
  /** The hops to its first open cause. */
  trail: Hop[];
  /** Every write that it reaches, those that do not count included. */
  writes: Write[];
  sketch: string;
  /** An attribute is named by another, and any other root by a comment. */
  isAttribute: boolean;
};

/** A row as reports give it. */
export function shown({
  sketch: _sketch,
  isAttribute: _isAttribute,
  ...row
}: Row): Omit<Row, "sketch" | "isAttribute"> {
  return row;
}

/** A finding before the ratchet sees it. */
export type Problem = Spot & { rule: string; subject: string; message: string };

/** All that the analysis found, as plain data that can be cached. */
export type Ledger = {
  files: string[];
  roots: Row[];
  /** The writes of effects, queries and interceptors, which need no input to run. */
  mountWrites: (Spot & { writes: Write[] })[];
  problems: Problem[];
  /** The budget ran out, so no root is a read. */
  isExhausted: boolean;
};

/** `file:line`. */
export function spot({ file, line }: Spot): string {
  return `${file}:${line}`;
}

/** A root's witness, or its trail and its open causes. */
export function stepsOf({ witness, trail, causes }: Row): (Spot & { message: string })[] {
  return [
    ...[...witness, ...trail].map(({ file, line, how, what }) => ({ file, line, message: `${how} ${what}` })),
    ...causes.map(({ file, line, kind, detail }) => ({ file, line, message: `open, ${kind}: ${detail}` })),
  ];
}

/** A cause with how many roots it leaves open, and how many it alone does. */
export type RankedCause = OpenCause & { settles: number; roots: number };

/** The causes, those that would settle the most roots first. */
export function rankCauses(roots: Row[]): RankedCause[] {
  const ranked = new Map<string, RankedCause>();
  for (const { causes } of roots.filter(({ verdict }) => verdict === "UNRESOLVED")) {
    const distinct = new Map(causes.map((cause) => [`${cause.kind} ${cause.detail}`, cause]));
    for (const [key, cause] of distinct) {
      const entry = ranked.get(key) ?? { ...cause, settles: 0, roots: 0 };
      ranked.set(key, { ...entry, roots: entry.roots + 1, settles: entry.settles + Number(distinct.size === 1) });
    }
  }
  return [...ranked.values()].toSorted((a, b) => b.settles - a.settles || b.roots - a.roots);
}

/** The analyser's own invariants, as what is wrong with a row. */
export function breaches({ verdict, witness, causes }: Row): string[] {
  const checks: [boolean, string][] = [
    [!["MUTATION", "READ_ONLY", "UNRESOLVED"].includes(verdict), "it has no verdict"],
    [verdict === "MUTATION" && witness.at(-1)?.how !== "writes", "it is a MUTATION with no witness"],
    [verdict === "READ_ONLY" && causes.length + witness.length > 0, "it is READ_ONLY with an open edge or a write"],
    [verdict === "UNRESOLVED" && causes.length === 0, "it is UNRESOLVED with no cause"],
    [causes.some(({ file, line }) => !file || !(line > 0)), "one of its causes has no source"],
  ];
  return checks.flatMap(([isBroken, message]) => (isBroken ? [message] : []));
}
