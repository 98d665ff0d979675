import type { Node } from "@babel/types";
import { exactText } from "./kit.ts";
import { allStates } from "./state.ts";
import type { Cause } from "./causes.ts";
import { Activity, Cell, DATA, HOLE, type Call, type Machine, type Value } from "./model.ts";

/** The names that begin with some text. */
interface Pattern {
  sent: Activity;
  heard: Activity;
}

const startOf = (name: Value): string => (name.kind === "text" ? name.text.split(HOLE)[0]! : "");

/** Named happenings, such as a store's actions or a cache's keys. A name that is not constant matches all that begin as it does. */
export class Topics {
  readonly #all = new Activity();
  readonly #any = new Activity();
  readonly #named = new Map<string, Activity>();
  readonly #patterns = new Map<string, Pattern>();
  readonly #site: Node;

  constructor(m: Machine, site: Node) {
    this.#site = site;
    this.#all.link(this.#any, site, "relays");
    allStates(m).push(this.#any);
  }

  /** Makes the topics that a cell names happen. With a `doubt`, a name that is not constant only may be each. */
  send(call: Call, names: Cell, doubt?: Cause): void {
    call.from.whenReached(() => {
      call.m.fallbacks.push([names, DATA]);
      names.each((name) => {
        const topic = this.#of(name);
        const isExact = exactText(name) !== undefined;
        const sent = isExact ? topic : topic && this.#patterns.get(startOf(name))!.sent;
        call.from.link(sent ?? this.#all, call.site, "sets", isExact ? undefined : doubt);
      });
    });
  }

  /** Makes an activity follow the topics that a cell names. */
  hear(call: Call, names: Cell, heard: Activity): void {
    call.m.fallbacks.push([names, DATA]);
    names.each((name) => (this.#of(name) ?? this.#any).link(heard, call.site));
  }

  /** A cell with no values, for whatever changes with the topics that a cell names. */
  watch(m: Machine, names: Cell): Cell {
    return new Cell((cell) => {
      m.fallbacks.push([names, DATA]);
      names.each((name) => {
        const changing = new Cell();
        changing.state = this.#of(name) ?? this.#any;
        cell.from(changing);
      });
    });
  }

  #relay(from: Activity, to: Activity): void {
    from.link(to, this.#site, "relays");
  }

  #topic(): Activity {
    const topic = new Activity();
    this.#relay(this.#all, topic);
    this.#relay(topic, this.#any);
    return topic;
  }

  #join({ sent, heard }: Pattern, topic: Activity): void {
    this.#relay(sent, topic);
    this.#relay(topic, heard);
  }

  #of(value: Value): Activity | undefined {
    const name = exactText(value);
    if (name === undefined) return this.#ofPattern(startOf(value));
    let topic = this.#named.get(name);
    if (!topic) {
      this.#named.set(name, (topic = this.#topic()));
      for (const [start, pattern] of this.#patterns) if (name.startsWith(start)) this.#join(pattern, topic);
    }
    return topic;
  }

  #ofPattern(start: string): Activity | undefined {
    if (start === "" || this.#patterns.has(start)) return this.#patterns.get(start)?.heard;
    const own = { sent: new Activity(), heard: this.#topic() };
    this.#patterns.set(start, own);
    for (const [name, topic] of this.#named) if (name.startsWith(start)) this.#join(own, topic);
    for (const [other, { sent, heard }] of this.#patterns) {
      if (!other.startsWith(start) && !start.startsWith(other)) continue;
      this.#relay(own.sent, heard);
      this.#relay(sent, own.heard);
    }
    return own.heard;
  }
}

/** The topics that belong to a call site or a library. */
export function topicsOf({ m, site }: Call, owner: object): Topics {
  return m.once(owner, Topics, () => new Topics(m, site));
}
