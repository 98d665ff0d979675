import { Malformed } from "./malformed.ts";
import { Slab } from "./slab.ts";
import type { Tally } from "./tally.ts";

/** What tells a unit from the others on its line, and how far it reaches. */
export interface Shape {
  /** The lines that it takes up after its first. */
  extent: number;
  weight: number;
  /** The 1-based byte column at which it starts, or 0 where the format is not exact about it. */
  column: number;
}

/** The shape of a plain line. */
export const WHOLE_LINE = 0;

const PLAIN: Shape = { extent: 0, weight: 1, column: 0 };
const MAX_SHAPES = 2 ** 24;
const MAX_LINE = 2 ** 28;
const PER_LINE = MAX_SHAPES * 2;
const EMPTY = new Float64Array(0);

/** Numbers the shapes of the reports that are read together, so that their units can be merged. */
export class Shapes {
  readonly all = [PLAIN];
  /** Where those units are kept. */
  readonly slab = new Slab();
  readonly #ids = new Map<string, number>();
  readonly #ordinals: number[] = [];

  /** The shape of a unit that is known only as the first, second and so on of its line. */
  ordinal(at: number): number {
    return (this.#ordinals[at] ??= this.id(String(at)));
  }

  id(label: string, shape = PLAIN): number {
    let id = this.#ids.get(label);
    if (id !== undefined) return id;
    id = this.all.push(shape) - 1;
    if (id >= MAX_SHAPES) throw new Malformed(`it names over ${MAX_SHAPES} distinct functions, branches and blocks`);
    this.#ids.set(label, id);
    return id;
  }
}

/**
 * One file's lines, branches or functions. A unit that is added twice counts once, and ran if it ever did.
 * Each is packed into one number, as line, shape and whether it ran, since a report may hold ten million.
 */
export class Units {
  readonly #shapes: Shapes;
  #packed = EMPTY;
  #size = 0;
  #ordered = true;
  #tally: Tally | undefined;

  constructor(shapes: Shapes) {
    this.#shapes = shapes;
  }

  add(line: number, shape: number, ran: boolean): void {
    if (!(line >= 0 && line < MAX_LINE && Number.isInteger(line)))
      throw new Malformed(`${line} is no line number below ${MAX_LINE}`);
    this.#push(line * PER_LINE + shape * 2 + (ran ? 1 : 0));
  }

  absorb(other: Units): void {
    for (let at = 0; at < other.#size; at++) this.#push(other.#packed[at]!);
  }

  /** Visits the units in the order of their lines. */
  each(visit: (line: number, ran: boolean, shape: Shape) => void): void {
    this.#order();
    const shapes = this.#shapes.all;
    for (let at = 0; at < this.#size; at++) {
      const line = Math.floor(this.#packed[at]! / PER_LINE);
      const rest = (this.#packed[at]! - line * PER_LINE) | 0;
      visit(line, (rest & 1) === 1, shapes[rest >> 1]!);
    }
  }

  tally(): Tally {
    if (this.#tally) return this.#tally;
    const tally = { covered: 0, total: 0 };
    this.each((_, ran, { weight }) => {
      tally.total += weight;
      if (ran) tally.covered += weight;
    });
    return (this.#tally = tally);
  }

  #push(unit: number): void {
    if (this.#size === this.#packed.length) this.#makeRoom();
    // A step of 1 may be the same unit again, now as having run.
    if (this.#size > 0 && unit <= this.#packed[this.#size - 1]! + 1) this.#ordered = false;
    this.#packed[this.#size++] = unit;
    this.#tally = undefined;
  }

  /** Drops repeats before growing, so that memory follows the distinct units. */
  #makeRoom(): void {
    const { slab } = this.#shapes;
    this.#packed = slab.extend(this.#packed) ?? this.#packed;
    if (this.#size < this.#packed.length) return;
    this.#order();
    if (this.#size * 2 < this.#packed.length) return;
    const larger = slab.take(this.#size * 2 + 8);
    larger.set(this.#packed.subarray(0, this.#size));
    this.#packed = larger;
  }

  #order(): void {
    if (this.#ordered) return;
    const packed = this.#packed;
    let kept = 0;
    for (const unit of packed.subarray(0, this.#size).toSorted()) {
      if (kept > 0 && Math.floor(packed[kept - 1]! / 2) === Math.floor(unit / 2)) kept--;
      packed[kept++] = unit;
    }
    this.#size = kept;
    this.#ordered = true;
  }
}
