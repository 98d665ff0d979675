import { availableParallelism } from "node:os";
import { PawlError } from "../../src/errors.ts";
import { groupBy, memoize } from "../../src/groups.ts";
import type { Scheme } from "./config.ts";
import type { Note } from "./findings.ts";
import type { Verdict } from "./pixels/pixels.ts";
import { variantOf, type Stop } from "./plan.ts";
import { attempt, Tab, type Run } from "./tab.ts";
import { visit, type Sight, type VisitOptions } from "./visit.ts";

/** One state of one page, with only the notes that are its own. */
export interface State {
  stop: Stop;
  scheme: Scheme;
  sight: Sight;
}

/** A visit may take this many times the timeout of one step. */
const STEPS_IN_A_VISIT = 8;

/** The notes that the page does not show without the scene too. */
function beyond(notes: Note[], plain: Note[]): Note[] {
  const keyOf = ({ rule, subject, value }: Note): string => [rule, subject, value].join("\0");
  const known = groupBy(plain, keyOf);
  const selectors = new Set(plain.map(({ details }) => details.selector));
  const unmovedFirst = notes.toSorted(
    (a, b) => Number(selectors.has(b.details.selector)) - Number(selectors.has(a.details.selector)),
  );
  return unmovedFirst.filter((note) => !known.get(keyOf(note))?.pop());
}

async function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>(
    (_, fail) => (timer = setTimeout(() => fail(new Error(`it took more than ${seconds} s`)), seconds * 1000)),
  );
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Walks over stops with a few tabs at once. */
class Walk {
  readonly #run: Run;
  readonly #pictures: VisitOptions["pictures"];
  readonly #sights = new Map<string, Promise<Sight>>();
  readonly #idle = memoize((_: string): Tab[] => []);
  readonly #known = memoize((_: string) => new Map<string, Verdict>());

  constructor(run: Run, pictures: number) {
    this.#run = run;
    this.#pictures = { left: pictures };
  }

  /** A tab is used again, unless a scene or a theme may have left something in its storage. */
  async #visit(stop: Stop, scheme: Scheme): Promise<Sight> {
    const isPlain = !stop.scene && !stop.theme;
    const idle = isPlain ? this.#idle(scheme + stop.viewport + new URL(stop.target.url).origin) : [];
    const tab = idle.pop() ?? (await Tab.open(this.#run, stop, scheme));
    const known = this.#known(stop.target.name + variantOf({ ...stop, scene: undefined }, scheme));
    const sight = await visit(tab, stop, scheme, { known, pictures: this.#pictures });
    if (isPlain) idle.push(tab);
    else await tab.close();
    return sight;
  }

  /** A page in which nothing can tell the schemes apart is loaded in the first only. */
  async #see(stop: Stop, scheme: Scheme): Promise<Sight> {
    const first = scheme === stop.schemes[0] ? undefined : await this.sight(stop, stop.schemes[0]!);
    if (first && !first.followsScheme) return first;
    const what = `sweeping ${stop.target.name} (${variantOf(stop, scheme)})`;
    return attempt(what, () => within(this.#run.config.timeout * STEPS_IN_A_VISIT, this.#visit(stop, scheme)));
  }

  sight(stop: Stop, scheme: Scheme): Promise<Sight> {
    const key = `${stop.target.name}\0${variantOf(stop, scheme)}`;
    if (!this.#sights.has(key)) this.#sights.set(key, this.#see(stop, scheme));
    return this.#sights.get(key)!;
  }

  async #checkTheme(stop: Stop): Promise<void> {
    for (const scheme of stop.schemes) {
      const plain = await this.sight({ ...stop, theme: undefined }, scheme);
      if (plain.palette !== (await this.sight(stop, scheme)).palette) return;
    }
    const hint = "mend its switch, or drop it if the app starts in it";
    throw new PawlError(
      "nothing-measured",
      `the theme "${stop.theme}" changes no colour on ${stop.target.name}; ${hint}`,
    );
  }

  async states(stop: Stop): Promise<State[]> {
    const states: State[] = [];
    for (const scheme of stop.schemes) {
      const plain = stop.scene && (await this.sight({ ...stop, scene: undefined }, scheme));
      const sight = await this.sight(stop, scheme);
      states.push({ stop, scheme, sight: plain ? { ...sight, notes: beyond(sight.notes, plain.notes) } : sight });
    }
    if (stop.theme && !stop.scene) await this.#checkTheme(stop);
    return states;
  }
}

/** Sweeps every stop, and takes up to `pictures` crops. Steps may share a server's state, so they run one at a time. */
export async function sweep(
  run: Run,
  stops: Stop[],
  pictures: number,
  progress: (text: string) => void,
): Promise<State[]> {
  const walk = new Walk(run, pictures);
  const { jobs = run.config.scenes || run.login ? 1 : Math.min(4, availableParallelism()) } = run.config;
  const queue = stops.entries();
  const states: State[][] = [];
  const work = async (): Promise<void> => {
    for (const [at, stop] of queue) {
      progress(`contrast-sweep: ${at + 1} of ${stops.length}, ${stop.target.name}`);
      states[at] = await walk.states(stop);
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  return states.flat();
}
