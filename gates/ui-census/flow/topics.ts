import type { Node } from "@babel/types";
import { exactText } from "./kit.ts";
import { allStates } from "./state.ts";
import type { Cause } from "./causes.ts";
import { Activity, Cell, DATA, type Call, type Machine, type Value } from "./model.ts";

/** Named happenings, such as a store's actions or a cache's keys. A name that is not constant matches every one. */
export class Topics {
  readonly #all = new Activity();
  readonly #any = new Activity();
  readonly #named = new Map<string, Activity>();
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
        call.from.link(topic ?? this.#all, call.site, "sets", topic ? undefined : doubt);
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

  #of(value: Value): Activity | undefined {
    const name = exactText(value);
    if (name === undefined) return undefined;
    let topic = this.#named.get(name);
    if (!topic) {
      this.#named.set(name, (topic = new Activity()));
      this.#all.link(topic, this.#site, "relays");
      topic.link(this.#any, this.#site, "relays");
    }
    return topic;
  }
}

/** The topics that belong to a call site or a library. */
export function topicsOf({ m, site }: Call, owner: object): Topics {
  return m.once(owner, Topics, () => new Topics(m, site));
}
