import type { Node } from "@babel/types";
import { addTo, memoize } from "../../src/groups.ts";
import type { Config } from "./config.ts";
import type { Cause } from "./flow/causes.ts";
import type { Evaluator } from "./flow/machine.ts";
import type { Activity, Edge, Reaction, Sink } from "./flow/model.ts";
import { excerpt, isConditional, placeOf } from "./flow/syntax.ts";
import { Gestures } from "./gestures.ts";
import { spot, type Hop, type OpenCause, type Row, type Write } from "./ledger.ts";
import type { Root } from "./root.ts";
import type { Screens } from "./screens.ts";
import { linkTriggers } from "./triggers.ts";

const MAX_CAUSES = 20;
const APART = new Set<string>(["storage", "telemetry", "recovery"]);

type Arrivals = Map<Activity, { by: Edge; from: Activity } | undefined>;

const isCall = ({ how, doubt }: Edge): boolean => how === "calls" && !doubt;
const isSure = ({ how, doubt }: Edge): boolean => how !== "intercepts" && !doubt;

/** Most activities send nothing themselves, and need no list of writes. */
const maySend = ({ sinks, edges }: Activity): boolean =>
  sinks.length > 0 || edges.some(({ how }) => how === "intercepts");

/** Extends a search along the edges that it accepts. */
function search(arrivals: Arrivals, accepts: (edge: Edge) => boolean): Arrivals {
  for (const from of arrivals.keys())
    for (const by of from.edges) if (!arrivals.has(by.to) && accepts(by)) arrivals.set(by.to, { by, from });
  return arrivals;
}

const beginning = (start: Activity): Arrivals => new Map([[start, undefined]]);

/** What a client's interceptors do with every request. */
const always = (interceptors: Activity): Arrivals =>
  search(beginning(interceptors), (by) => (by.how === "relays" ? !by.doubt : isCall(by) && !isConditional(by.site)));

/** All that they may do. */
const atTimes = (interceptors: Activity): Arrivals =>
  search(beginning(interceptors), ({ how }) => how === "calls" || how === "relays");

function openEdges({ causes, blind }: Activity): Cause[] {
  if (!blind?.size) return causes;
  const unseen = (site: Node): Cause => ({
    site,
    kind: "dynamic-call",
    detail: `no function is seen to reach ${excerpt(site)}`,
  });
  return [...causes, ...[...blind].map(unseen)];
}

function hopsTo(arrivals: Arrivals, end: Activity | undefined): Hop[] {
  const hops: Hop[] = [];
  for (let step = end && arrivals.get(end); step; step = arrivals.get(step.from)) {
    const { site, how } = step.by;
    if (how !== "relays" && how !== "intercepts") hops.unshift({ ...placeOf(site), how, what: excerpt(site) });
  }
  return hops;
}

/** The graph with its edges reversed. */
class Sources {
  readonly #all: Set<Activity>;
  readonly #sources = new Map<Activity, { by: Edge; from: Activity }[]>();

  constructor(starts: Activity[]) {
    this.#all = new Set(starts);
    for (const from of this.#all)
      for (const by of from.edges) {
        this.#all.add(by.to);
        if (by.how !== "intercepts") addTo(this.#sources, by.to, { by, from });
      }
  }

  reaching(isTarget: (activity: Activity) => boolean, accepts: (edge: Edge) => boolean = () => true): Set<Activity> {
    const found = new Set([...this.#all].filter(isTarget));
    for (const each of found)
      for (const { by, from } of this.#sources.get(each) ?? []) if (accepts(by)) found.add(from);
    return found;
  }
}

/** Reads verdicts off the graph of activities. */
export class Judge {
  /** The config's reads that excused a request. */
  readonly excused = new Set<string>();
  readonly #config: Config;
  /** The activities from which a counted write or an open edge can be reached. */
  #risky = new Set<Activity>();
  /** Those, and the ones that reach any sink. No search need enter another. */
  #relevant = new Set<Activity>();
  #writesOf = memoize((activity: Activity) => this.#findWrites(activity));
  #interceptedBy = memoize((activity: Activity) => this.#findIntercepted(activity));
  #openIn = memoize((activity: Activity) => this.#findOpenIn(activity));
  readonly #causesOf = memoize((activity: Activity) => this.#findCauses(activity));
  /** One object for each write and each cause, so that a set can tell them apart. */
  readonly #kept = new Map<string, unknown>();

  constructor(config: Config) {
    this.#config = config;
  }

  /** Works backwards from the reactions that may write, to the state that triggers them, until no more are found. */
  followReactions(m: Evaluator, roots: Root[]): void {
    const linked = new Set<Reaction>();
    const gestures = new Gestures(m, roots);
    for (;;) {
      for (const { activity } of m.reactions) activity.reach();
      m.settle();
      gestures.link();
      this.#writesOf = memoize((activity) => this.#findWrites(activity));
      this.#interceptedBy = memoize((activity) => this.#findIntercepted(activity));
      this.#openIn = memoize((activity) => this.#findOpenIn(activity));
      const sources = new Sources([...roots, ...m.reactions].map(({ activity }) => activity));
      const writers = sources.reaching((each) => this.#writes(each), isCall);
      this.#risky = sources.reaching((each) => writers.has(each) || this.#findOpen(each).length > 0);
      const fresh = m.reactions.filter((each) => this.#risky.has(each.activity) && !linked.has(each));
      if (fresh.length === 0) {
        this.#relevant = sources.reaching(
          (each) => this.#risky.has(each) || (maySend(each) && this.#writesOf(each).length > 0),
        );
        return;
      }
      for (const reaction of fresh) {
        linked.add(reaction);
        linkTriggers(m, reaction, writers.has(reaction.activity));
      }
    }
  }

  /** The writes that count among those that an activity makes by calls alone. */
  directWrites(start: Activity): Write[] {
    const arrivals = search(beginning(start), (by) => by.how === "calls" && this.#relevant.has(by.to));
    return this.#gather(arrivals, this.#writesOf).filter(this.#counts);
  }

  /** Whether a root belongs in the ledger. */
  isListed(root: Root, screens: Screens): boolean {
    if (!root.countsIf) return true;
    const { verdict, witness } = this.verdictOf(root, screens);
    if (root.countsIf === "writes" && witness.some(({ how }) => how === "reruns" || how === "mounts")) return false;
    return root.countsIf === "may write" ? verdict !== "READ_ONLY" : verdict === "MUTATION";
  }

  /** What a root leads to. */
  verdictOf(
    { activity: start, node }: Root,
    screens: Screens,
  ): Pick<Row, "verdict" | "witness" | "trail" | "causes" | "writes"> {
    // Calls are searched first, so that a direct write is the witness where there is one.
    const arrivals = search(beginning(start), (by) => isCall(by) && this.#relevant.has(by.to));
    const isShown = ({ how, site }: Edge): boolean =>
      (how !== "reruns" && how !== "mounts") || !screens.areApart(node, site);
    search(arrivals, (by) => isSure(by) && this.#relevant.has(by.to) && isShown(by));
    const reached = [...arrivals.keys()];
    const writes = this.#gather(arrivals, this.#writesOf);
    const writer = reached.find((each) => this.#writes(each));
    if (!writer) {
      const causes = this.#gather(arrivals, this.#causesOf, MAX_CAUSES);
      const distinct = [
        ...new Map(causes.toReversed().map((each) => [each.kind + each.detail, each])).values(),
      ].toReversed();
      const trail = hopsTo(
        arrivals,
        reached.find((each) => this.#causesOf(each).length > 0),
      );
      return { verdict: causes.length > 0 ? "UNRESOLVED" : "READ_ONLY", witness: [], trail, causes: distinct, writes };
    }
    const { file, line, endpoint } = this.#writesOf(writer).find(this.#counts)!;
    const witness: Hop[] = [...hopsTo(arrivals, writer), { file, line, how: "writes", what: endpoint }];
    return { verdict: "MUTATION", witness, trail: [], causes: [], writes };
  }

  readonly #counts = (write: Write): boolean =>
    !APART.has(write.class) || Boolean(this.#config.count?.some((each) => each === write.class));

  #writes(activity: Activity): boolean {
    return maySend(activity) && this.#writesOf(activity).some(this.#counts);
  }

  #gather<T>(arrivals: Arrivals, itemsOf: (activity: Activity) => T[], most = Infinity): T[] {
    const found = new Set<T>();
    for (const each of arrivals.keys()) for (const item of itemsOf(each)) if (found.size < most) found.add(item);
    return [...found];
  }

  #keep<T>(key: string, item: T): T {
    if (!this.#kept.has(key)) this.#kept.set(key, item);
    return this.#kept.get(key) as T;
  }

  /** An activity's own open edges, and those that a client's interceptors take with every request. */
  #findOpen(activity: Activity): Cause[] {
    if (!maySend(activity)) return openEdges(activity);
    const intercepting = activity.edges.flatMap(({ to, how }) => (how === "intercepts" ? this.#openIn(to) : []));
    return [...openEdges(activity), ...intercepting];
  }

  #findOpenIn(interceptors: Activity): Cause[] {
    if (this.#config.count?.includes("recovery")) return [...atTimes(interceptors).keys()].flatMap(openEdges);
    return [...always(interceptors).keys()].flatMap(openEdges).filter(({ site }) => !isConditional(site!));
  }

  #findCauses(activity: Activity): OpenCause[] {
    const doubts = activity.edges.flatMap(({ to, site, doubt }) =>
      doubt && this.#risky.has(to) ? [{ ...doubt, site }] : [],
    );
    return [...this.#findOpen(activity), ...doubts].map(({ kind, detail, site }) => {
      const place = placeOf(site!);
      return this.#keep(`${kind} ${detail} ${spot(place)}`, { ...place, kind, detail });
    });
  }

  #named(sink: Sink, kind = sink.class): Write[] {
    const place = placeOf(sink.site);
    return sink
      .endpoints()
      .filter((endpoint) => !(Object.hasOwn(this.#config.reads, endpoint) && this.excused.add(endpoint)))
      .map((endpoint) => this.#keep(`${kind} ${endpoint} ${spot(place)}`, { ...place, class: kind, endpoint }));
  }

  #findWrites({ sinks, edges }: Activity): Write[] {
    const writes = sinks.flatMap((sink) => this.#named(sink));
    for (const { to, how } of edges) if (how === "intercepts") writes.push(...this.#interceptedBy(to));
    return writes;
  }

  /** What a client's interceptors send with every request is a write. What they send only at times is recovery. */
  #findIntercepted(start: Activity): Write[] {
    const sure = always(start);
    return [...atTimes(start).keys()].flatMap((each) =>
      each.sinks.flatMap((sink) => {
        const isAlways = sure.has(each) && !isConditional(sink.site);
        return this.#named(sink, isAlways || APART.has(sink.class) ? sink.class : "recovery");
      }),
    );
  }
}
