import { addTo, memoize } from "../../src/groups.ts";
import type { Config } from "./config.ts";
import type { Evaluator } from "./flow/machine.ts";
import type { Activity, Edge } from "./flow/model.ts";
import { excerpt, placeOf } from "./flow/syntax.ts";
import { spot, type Hop, type OpenCause, type Row, type Write } from "./ledger.ts";
import { linkTriggers } from "./triggers.ts";

const MAX_CAUSES = 20;

function causesOf({ causes, blind }: Activity): OpenCause[] {
  const unseen = [...(blind ?? [])].map((site): OpenCause => ({
    ...placeOf(site),
    kind: "dynamic-call",
    detail: `no function is seen to reach ${excerpt(site)}`,
  }));
  return [...causes.map(({ kind, detail, site }) => ({ ...placeOf(site!), kind, detail })), ...unseen];
}

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Reads verdicts off the graph of activities. */
export class Judge {
  /** The config's reads that excused a request. */
  readonly excused = new Set<string>();
  readonly #config: Config;
  /** The activities from which a sink or an open edge can be reached. No search need enter another. */
  #relevant = new Set<Activity>();
  #writesOf = memoize((activity: Activity) => this.#findWrites(activity));
  #causesOf = memoize(causesOf);

  constructor(config: Config) {
    this.#config = config;
  }

  /** Works backwards from the reactions that may write, to the state that triggers them, until no more are found. */
  followReactions(m: Evaluator, roots: Activity[]): void {
    const linked = new Set<Activity>();
    for (;;) {
      for (const { activity } of m.reactions) activity.reach();
      m.settle();
      const starts = [...roots, ...m.reactions.map(({ activity }) => activity)];
      const risky = this.#reaching(
        starts,
        (each) => this.#findWrites(each).some(this.counts) || each.causes.length > 0 || Boolean(each.blind?.size),
      );
      const fresh = m.reactions.filter(({ activity }) => risky.has(activity) && !linked.has(activity));
      if (fresh.length === 0) {
        this.#relevant = this.#reaching(starts, (each) => risky.has(each) || each.sinks.length > 0);
        return;
      }
      for (const reaction of fresh) {
        linked.add(reaction.activity);
        linkTriggers(m, reaction);
      }
    }
  }

  readonly counts = (write: Write): boolean =>
    (write.class !== "storage" && write.class !== "telemetry") || Boolean(this.#config.count?.includes(write.class));

  /** What an activity leads to. With `isDirect`, changes of state are not followed. */
  verdictOf(start: Activity, isDirect = false): Pick<Row, "verdict" | "witness" | "trail" | "causes" | "writes"> {
    const arrivals = new Map<Activity, { by: Edge; from: Activity } | undefined>([[start, undefined]]);
    // Calls are searched first, so that a direct write is the witness where there is one.
    for (const followsState of isDirect ? [false] : [false, true])
      for (const from of arrivals.keys())
        for (const by of from.edges)
          if ((followsState || by.how === "calls") && this.#relevant.has(by.to) && !arrivals.has(by.to))
            arrivals.set(by.to, { by, from });
    const reached = [...arrivals.keys()];
    const writes = distinct(reached.flatMap(this.#writesOf), (each) => each.endpoint + spot(each));
    const writer = reached.find((each) => this.#writesOf(each).some(this.counts));
    const hopsTo = (end: Activity | undefined): Hop[] => {
      const hops: Hop[] = [];
      for (let step = end && arrivals.get(end); step; step = arrivals.get(step.from))
        hops.unshift({ ...placeOf(step.by.site), how: step.by.how, what: excerpt(step.by.site) });
      return hops;
    };
    if (!writer) {
      const causes = distinct(reached.flatMap(this.#causesOf), (each) => each.kind + each.detail).slice(0, MAX_CAUSES);
      const trail = hopsTo(reached.find((each) => this.#causesOf(each).length > 0));
      return { verdict: causes.length > 0 ? "UNRESOLVED" : "READ_ONLY", witness: [], trail, causes, writes };
    }
    const { file, line, endpoint } = this.#writesOf(writer).find(this.counts)!;
    const witness: Hop[] = [...hopsTo(writer), { file, line, how: "writes", what: endpoint }];
    return { verdict: "MUTATION", witness, trail: [], causes: [], writes };
  }

  #findWrites({ sinks }: Activity): Write[] {
    const all = sinks.flatMap((sink) =>
      sink.endpoints().map((endpoint) => ({ ...placeOf(sink.site), class: sink.class, endpoint })),
    );
    return all.filter(({ endpoint }) => !(Object.hasOwn(this.#config.reads, endpoint) && this.excused.add(endpoint)));
  }

  #reaching(starts: Activity[], isTarget: (activity: Activity) => boolean): Set<Activity> {
    const all = new Set(starts);
    const sources = new Map<Activity, Activity[]>();
    for (const from of all)
      for (const { to } of from.edges) {
        all.add(to);
        addTo(sources, to, from);
      }
    const found = new Set([...all].filter(isTarget));
    for (const each of found) for (const from of sources.get(each) ?? []) found.add(from);
    return found;
  }
}
