import { groupBy, memoize } from "../../../src/groups.ts";
import { pairOf, worstOf, type Pair } from "../colour.ts";
import {
  bodyOf,
  contains,
  grow,
  heightOf,
  inset,
  isEmpty,
  overlaps,
  union,
  widthOf,
  type Rect,
} from "../paint/rect.ts";
import type { TreeNode } from "../paint/snapshot.ts";
import type { Text } from "../paint/texts.ts";
import type { Camera } from "./camera.ts";
import { agree, Darkroom } from "./darkroom.ts";
import { probeOf, type Probe } from "./probe.ts";
import { differ, readPair, stretchesOf } from "./read.ts";

/** What became of a text: its colours, that no pixel of it shows, or why it cannot be judged. */
export type Verdict = Pair | "hidden" | { undecided: string };

/** What lies around a text. */
export interface Setting {
  /** It lies on a picture that may move. */
  mayMove: boolean;
  /** The parts of the viewport where a fixed or sticky box lies over it, until it is scrolled clear. */
  overlays: Rect[];
  /** The backdrop filters of the boxes that lie over all of it. */
  glass: string[];
}

/** A stretch of one line, short enough to be scrolled into view whole. */
interface Piece {
  probe: Probe;
  /** Its place among the pieces of its text. */
  index: number;
  verdict?: Verdict;
  /** Where in the viewport it was last captured. */
  takenAt?: Rect;
  /** How often the page was scrolled for its sake. */
  reveals: number;
}

const PIECE = 240;
const MOST_AT_ONCE = 1500;

/** Where in the viewport a piece is put. Between the first two, a fixed header or footer is unlikely to lie over it. */
const SHARES = [0.25, 0.75, 0.5] as const;

/** The stretches in which a text's lines are captured. */
export function piecesIn({ kind, part, size, box }: Text, lines: Rect[]): Rect[] {
  if (kind === "mark") return lines.slice(0, 1).map((line) => grow(line, 2));
  if (kind === "field") {
    const rows = lines.slice(0, 1);
    if (box.node.name === "textarea") return rows.flatMap((field) => stretchesOf(field, size * 2, true));
    const height = box.node.name === "optgroup" ? size * 1.2 : PIECE;
    return rows.flatMap((line) => stretchesOf({ ...line, bottom: Math.min(line.bottom, line.top + height) }, PIECE));
  }
  const own = part === undefined ? lines : part === "first" ? lines.slice(0, 1) : lines.slice(1);
  return own.flatMap((line) => {
    // A neighbour's thickened glyphs reach in at the ends.
    const ends = Math.min(2, widthOf(line) / 4);
    const isUpright = heightOf(line) > Math.max(widthOf(line), size * 2);
    return isEmpty(line)
      ? []
      : stretchesOf(
          inset(box.isWarped || isUpright ? line : bodyOf(line), [0, ends / 2, 0, ends / 2]),
          PIECE,
          isUpright,
        );
  });
}

const isPair = (verdict: Verdict | undefined): verdict is Pair => typeof verdict === "object" && "ratio" in verdict;

/** Tier 2: judges texts by their pixels, as many at once as the viewport shows. */
class Shooting {
  readonly #camera: Camera;
  readonly #darkroom: Darkroom;
  readonly #settings: Map<Text, Setting>;
  /** The probes of which some glyph has been read. */
  readonly #found = new Set<Probe>();
  #rects!: (node: TreeNode) => Promise<Rect[]>;

  constructor(camera: Camera, settings: Map<Text, Setting>) {
    this.#camera = camera;
    this.#darkroom = new Darkroom(camera);
    this.#settings = settings;
    this.#forget();
  }

  #forget(): void {
    this.#rects = memoize((node: TreeNode) => this.#camera.remote.rects(node));
  }

  async rectsOf(text: Text): Promise<Rect[]> {
    return piecesIn(text, await this.#rects(text.node));
  }

  async #locate({ probe, index }: Piece): Promise<Rect | undefined> {
    return (await this.rectsOf(probe.text))[index];
  }

  #shows(rect: Rect): boolean {
    const { viewport } = this.#camera;
    return contains(viewport, rect) || (widthOf(rect) > widthOf(viewport) && overlaps(viewport, rect));
  }

  /** Brings a piece into view. It is false if that shows nothing new. */
  async #bring(piece: Piece): Promise<boolean> {
    let rect = await this.#locate(piece);
    if (rect && (piece.takenAt || !this.#shows(rect))) {
      const locate = (): Promise<Rect | undefined> => (this.#forget(), this.#locate(piece));
      await this.#camera.reveal(piece.probe.text, locate, SHARES[piece.reveals++]!);
      rect = await locate();
    }
    if (!rect) piece.verdict = { undecided: "it went away while it was measured" };
    return (
      rect !== undefined &&
      overlaps(rect, this.#camera.viewport) &&
      JSON.stringify(rect) !== JSON.stringify(piece.takenAt)
    );
  }

  /** Whether scrolling to a piece could not change what was read of it. */
  #isSettled(piece: Piece): boolean {
    const { probe, verdict, takenAt, reveals } = piece;
    const { text } = probe;
    if (verdict !== "hidden" && (!isPair(verdict) || verdict.ratio >= text.limit)) return true;
    if (this.#settings.get(text)!.overlays.some((rect) => overlaps(rect, takenAt!))) return reveals === SHARES.length;
    // Most of a field is empty.
    if (verdict === "hidden" ? text.kind === "field" && this.#found.has(probe) : reveals > 0) return true;
    return this.#isBestPlaced(piece);
  }

  /** Whether a piece was captured where nothing is likely to lie over it, or in every place. */
  #isBestPlaced({ probe: { text }, verdict, takenAt, reveals }: Piece): boolean {
    const share = takenAt!.top / heightOf(this.#camera.viewport);
    const isNested = text.box.frame !== undefined || text.regions[0]!.length > 2;
    // A scroller may hide it, or fade it at its edges, wherever it is in the viewport.
    const mayScrollClear = isNested && (verdict === "hidden" || text.box.hasEffect);
    const isCentral = share > SHARES[0] && share < SHARES[1];
    return reveals === SHARES.length || (isCentral && reveals === 0 && !mayScrollClear);
  }

  /** The pieces in view that can be captured with the first. */
  async #batchOf(pending: Piece[]): Promise<[Piece, Rect][]> {
    const topOf = ({ probe: { text } }: Piece): number => text.regions[0]![0]!.rect.top;
    const [leader] = pending as [Piece];
    const reach = 2 * heightOf(this.#camera.viewport);
    const near = pending.filter((piece) => Math.abs(topOf(piece) - topOf(leader)) < reach).slice(0, MOST_AT_ONCE);
    const rects = await Promise.all(near.map((piece) => this.#locate(piece)));
    const batch: [Piece, Rect][] = [];
    for (const [at, piece] of near.entries()) {
      const rect = rects[at];
      if (!rect || (piece !== leader && (!this.#shows(rect) || rect.top === piece.takenAt?.top))) continue;
      const fits = ([{ probe }, taken]: [Piece, Rect]): boolean =>
        probe === piece.probe || (agree(probe, piece.probe) && !overlaps(taken, rect));
      if (batch.every(fits)) batch.push([piece, rect]);
    }
    return batch;
  }

  /** Captures the first piece and its neighbours, and gives the pieces that are left. */
  async round(pending: Piece[]): Promise<Piece[]> {
    if (!(await this.#bring(pending[0]!))) {
      const mayRetry = pending[0]!.takenAt !== undefined && !this.#isSettled(pending[0]!);
      return mayRetry ? pending : pending.slice(1);
    }
    const batch = await this.#batchOf(pending);
    const places = batch.map(([{ probe }, rect]): [Probe, Rect] => [probe, rect]);
    const frame = this.#camera.frame(grow(batch.map(([, rect]) => rect).reduce(union), 2));
    const mayMove = places.some(([{ text }]) => this.#settings.get(text)!.mayMove);
    const { pictures, again, refused } = await this.#darkroom.shoot(places, frame, mayMove);
    for (const [piece, rect] of batch) {
      piece.takenAt = rect;
      if (refused.has(piece.probe))
        piece.verdict = { undecided: "its colour is set in a way that cannot be overridden" };
      else if (again && differ(pictures.ground, again, rect))
        piece.verdict = { undecided: "what is behind it keeps changing" };
      else {
        const pair = readPair(piece.probe, rect, pictures);
        piece.verdict = pair ? { ...pair, piece: piece.index } : (piece.verdict ?? "hidden");
      }
      if (isPair(piece.verdict)) this.#found.add(piece.probe);
    }
    const settled = new Set(batch.map(([piece]) => piece).filter((piece) => this.#isSettled(piece)));
    return pending.filter((piece) => !settled.has(piece));
  }
}

/** Each ink is as good as its worst piece, and a text as good as its best ink, or as its fill within its stroke. */
function verdictOf(pieces: Piece[]): Verdict {
  const open = pieces.find(({ verdict }) => typeof verdict === "object" && !isPair(verdict));
  if (open) return open.verdict!;
  const [fill, stroke] = [...groupBy(pieces, ({ probe }) => probe).values()].flatMap(
    (ofInk) => worstOf(ofInk.map(({ verdict }) => verdict).filter(isPair)) ?? [],
  );
  if (!fill || !stroke) return fill ?? "hidden";
  return [fill, stroke, pairOf(fill.ink, stroke.ink)].toSorted((a, b) => b.ratio - a.ratio)[0]!;
}

/** Judges texts by their pixels. No round starts after the `deadline`. */
export async function judgeByPixels(
  settings: Map<Text, Setting>,
  camera: Camera,
  deadline: number,
): Promise<Map<Text, Verdict>> {
  const shooting = new Shooting(camera, settings);
  const piecesOf = async (text: Text): Promise<Piece[]> => {
    const rects = await shooting.rectsOf(text);
    return text.inks.flatMap((ink) => {
      const probe = probeOf(text, ink, settings.get(text)!.glass);
      return rects.map((_, index) => ({ probe, index, reveals: 0 }));
    });
  };
  // Fixed text comes first, since what lies behind it changes once the page is scrolled.
  const rank = ({ regions: [first] }: Text): number =>
    first!.at(-2)?.space.scroller?.name === "#document" ? first![0]!.rect.top : -1e9;
  const ordered = [...settings.keys()].toSorted((a, b) => rank(a) - rank(b));
  const pieces = await Promise.all(ordered.map(piecesOf));
  let pending = pieces.flat();
  while (pending.length > 0 && Date.now() < deadline) pending = await shooting.round(pending);
  for (const piece of pending) piece.verdict = { undecided: 'the time ran out; raise "timeout"' };
  const unread = { undecided: "it has no place on the screen" };
  return new Map(ordered.map((text, at) => [text, pieces[at]!.length > 0 ? verdictOf(pieces[at]!) : unread]));
}
