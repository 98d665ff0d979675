import { groupBy } from "../../../src/groups.ts";
import { MARKS } from "../page/marks.ts";
import { computed, repaint, tag } from "../page/repaint.ts";
import type { Rect } from "../paint/rect.ts";
import { closest, type TreeNode } from "../paint/snapshot.ts";
import { decoded, type Camera, type Picture } from "./camera.ts";
import type { Exposure, Probe, Repaint } from "./probe.ts";
import { isClear, type Pictures } from "./read.ts";

/** The captures of some probes. */
export interface Shoot {
  pictures: Pictures;
  /** The ground once more, if something behind the text may move. */
  again: Picture | undefined;
  /** The probes whose page outranks the styles that they need. */
  refused: Set<Probe>;
}

// Outranks the page's selectors. A cascade layer would too, but each change to one restyles the whole page.
const WEIGHT = `:not(${"#_".repeat(12)})`;
const TAGGED = `${WEIGHT}[${MARKS.probe}]`;
const STILL = `${["", "::before", "::after", "::placeholder"].map((pseudo) => TAGGED + pseudo).join()} { transition: none !important }`;

// Children keep their own look, which also saves restyling all that a large element holds.
const HELD = [" > :where(:not(option, optgroup))", "::before", "::after"].map(
  (part) => `:where([${MARKS.probe}])${part}`,
);
const KEPT = `${HELD.join()} { -webkit-text-fill-color: initial; -webkit-text-stroke: initial; caret-color: initial }`;

const keyOf = ({ pseudos, styles }: Repaint): string => JSON.stringify([pseudos, styles]);

/** Repaints texts for each exposure and captures them. Nothing is laid out anew. */
export class Darkroom {
  readonly #camera: Camera;
  #serial = 0;

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  /** Tags the elements, and gives the way to set one exposure, or none. */
  async #prepare(repaints: Repaint[]): Promise<(exposure?: Exposure) => Promise<unknown>> {
    const { remote } = this.#camera;
    const kinds = [...groupBy(repaints, keyOf).values()].map((alike) => ({ alike, name: `p${this.#serial++}` }));
    const tags = groupBy(
      kinds.flatMap(({ alike, name }) => alike.map(({ element }) => ({ element, name }))),
      ({ element }) => element,
    );
    await Promise.all(
      [...tags].map(([element, named]) =>
        remote.call(element, tag, MARKS.probe, named.map(({ name }) => name).join(" ")),
      ),
    );
    const documents = new Set<TreeNode>(
      [...tags.keys()].map((element) => closest(element, ({ name }) => name === "#document")!),
    );
    return (exposure) => {
      const rules = kinds.flatMap(({ alike: [first], name }) =>
        (exposure ? first!.pseudos : []).map(
          (pseudo) =>
            `${WEIGHT}[${MARKS.probe}~=${name}]${pseudo} { ${(first!.styles[exposure!] ?? []).map((style) => `${style} !important;`).join("")} }`,
        ),
      );
      const sheet = [STILL, ...(exposure ? [KEPT] : []), ...rules].join("\n");
      return Promise.all([...documents].map((document) => remote.call(document, repaint, sheet)));
    };
  }

  async #refuses({ text, repaints: [first] }: Probe): Promise<boolean> {
    if (text.kind === "mark") return false;
    const property = text.kind === "svg" ? "fill" : "-webkit-text-fill-color";
    return (
      (await this.#camera.remote.call(first!.element, computed, first!.pseudos.at(-1)!, property)) !==
      "rgba(0, 0, 0, 0)"
    );
  }

  /** Captures a part of the viewport in each exposure that the probes need at their places. */
  async shoot(places: [Probe, Rect][], rect: Rect, mayMove: boolean): Promise<Shoot> {
    const probes = [...new Set(places.map(([probe]) => probe))];
    const expose = await this.#prepare(probes.flatMap(({ repaints }) => repaints));
    const take = async (exposure: Exposure): Promise<Picture> => {
      await expose(exposure);
      return decoded(rect, (await this.#camera.png(rect))!);
    };
    const ground = await take("ground");
    const refusals = await Promise.all(probes.map((probe) => this.#refuses(probe)));
    const ink = await take("ink");
    const marker = places.every(([probe, place]) => isClear(probe, place, { ink, ground }))
      ? ink
      : await take("marker");
    const counter = probes.some(({ isBlended }) => isBlended) ? await take("counter") : ink;
    const again = mayMove ? await take("ground") : undefined;
    await expose();
    return {
      pictures: { ground, ink, marker, counter },
      again,
      refused: new Set(probes.filter((_, at) => refusals[at])),
    };
  }
}

/** Whether two probes can be captured together. One element shows one ink at a time. */
export function agree(a: Probe, b: Probe): boolean {
  const [first, second] = [a.repaints[0]!, b.repaints[0]!];
  if (first.element !== second.element) return true;
  return !first.pseudos.some((pseudo) => second.pseudos.includes(pseudo)) || keyOf(first) === keyOf(second);
}
