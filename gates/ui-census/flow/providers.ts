import type { JSXOpeningElement, Node } from "@babel/types";
import { Cell, cellOf, type Call, type Machine, type Value } from "./model.ts";
import { marks, type Body } from "./syntax.ts";

const MAX_WRAPPERS = 2;

/** A library's context. A reader gets what the providers above it give, or what any gives if none is seen there. */
export class Providers {
  readonly #m: Machine;
  readonly #all = new Cell();
  readonly #any: Value = { kind: "native", get: (key, m) => m.get(this.#all, key) };

  constructor(m: Machine) {
    this.#m = m;
  }

  /** Notes a value that may be provided anywhere. */
  offer(value: Cell | Value): void {
    this.#all.from(value);
  }

  /** Notes what an element provides. */
  provide({ site }: Call, value: Cell | Value): void {
    this.#given(site).from(value);
  }

  read(call: Call): Cell {
    let start = call;
    while (start.frame.caller) start = start.frame.caller;
    const found = cellOf(this.#around(start.site));
    return new Cell((cell) => {
      this.#m.fallbacks.push([found, this.#any]);
      cell.from(found);
    });
  }

  #given(element: Node): Cell {
    return this.#lazy(element, "given", () => {});
  }

  #around(site: Node): Cell {
    return this.#lazy(site, "around", (cell) => {
      for (let node = marks(site).up; node; node = marks(node).up) {
        if (node.type === "JSXElement" && node.openingElement !== site) cell.from(this.#by(node.openingElement, 0));
        const { own } = marks(node);
        if (own?.parent) cell.from(this.#above(own));
      }
    });
  }

  #above(body: Body): Cell {
    return this.#lazy(body, "above", (cell) =>
      this.#m.general(body).eachCall(({ site }) => cell.from(this.#around(site))),
    );
  }

  /** What an element provides, itself or as a wrapper of the app's own. */
  #by(element: JSXOpeningElement, depth: number): Cell {
    const m = this.#m;
    return this.#lazy(element, depth, (cell) => {
      if (element.name.type === "JSXIdentifier" && /^[a-z]/.test(element.name.name)) return;
      cell.from(this.#given(element));
      if (depth === MAX_WRAPPERS) return;
      m.evaluate(element.name, m.general(marks(element).within)).each((tag) => {
        for (const site of tag.kind === "function" ? marks(tag.node).own!.sites : [])
          if (site.type === "JSXOpeningElement" && !site.selfClosing) cell.from(this.#by(site, depth + 1));
      });
    });
  }

  #lazy(owner: object, key: unknown, start: (cell: Cell) => void): Cell {
    return this.#m.once(
      this.#m.once(owner, this, () => ({})),
      key,
      () => new Cell(start),
    );
  }
}
