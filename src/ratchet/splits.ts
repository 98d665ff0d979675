import { memoize } from "../groups.ts";
import { Lookalikes } from "./lookalikes.ts";
import type { Finding } from "./model.ts";
import { orderedFindings, orderedPairs, type Matcher, type Pair } from "./pairing.ts";
import { marksOf } from "./sketch.ts";

// Unrelated content shares a mark by chance once in 62 times. A piece must hold more than chance gives,
// unless all the pieces together hold most of what was lost.
const ALONE = 1 / 6;
const TOGETHER = 0.6;
const MOST_PIECES = 16;

/** The candidates that hold the lost marks. Each mark counts for one piece only, so a copy of a piece is none. */
function piecesAmong(lost: number[], candidates: Finding[], marksIn: (finding: Finding) => number[]): Finding[] {
  const missing = new Set(lost);
  const shares: [Finding, number][] = [];
  for (const holder of candidates) {
    if (missing.size === 0) break;
    const own = marksIn(holder).filter((mark) => missing.delete(mark)).length;
    if (own > 0 && shares.push([holder, own / lost.length]) === MOST_PIECES) break;
  }
  const together = missing.size <= lost.length * (1 - TOGETHER);
  return shares.filter(([, share]) => together || share >= ALONE).map(([piece]) => piece);
}

/** Hands each shrunken entry the free findings that hold what it lost, if together they exceed no more than it did. */
export function pairPieces(pairs: Pair[], free: Set<Finding>, { rule, sketch }: Matcher): void {
  if (!rule.excess || free.size === 0) return;
  const shrunken = pairs.filter(
    ({ entry, finding }) => entry.sketch && (!finding || rule.compare(entry.value, finding.value) < 0),
  );
  if (shrunken.length === 0) return;
  const marksIn = memoize((finding: Finding) => marksOf(sketch(finding) ?? ""));
  const index = new Lookalikes(orderedFindings(free), free, marksIn);
  for (const pair of orderedPairs(shrunken)) {
    const { entry, finding } = pair;
    const kept = new Set(finding && marksIn(finding));
    const mayBePiece = (piece: Finding): boolean =>
      piece.variant === entry.variant && rule.compare(entry.value, piece.value) < 0;
    const lost = marksOf(entry.sketch!).filter((mark) => !kept.has(mark));
    const pieces = piecesAmong(lost, index.nearest(lost, mayBePiece), marksIn);
    const parts = finding ? [finding, ...pieces] : pieces;
    const excess = parts.reduce((sum, { value, limit }) => sum + rule.excess!(value, limit), 0);
    if (parts.length < 2 || excess > rule.excess(entry.value, parts[0]!.limit)) continue;
    pair.pieces = pieces;
    for (const piece of pieces) free.delete(piece);
  }
}
