// A sketch is a one-permutation MinHash of a text's word triples, one character a bin.
// Baselines store it, so a change to anything that `sketch` computes is a new format version.

const BINS = 32;
const ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const EMPTY = "-";
const ENDS = ".";

function mix(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

function hashWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

/** A short fingerprint of a text. Spacing, punctuation and line ends do not enter it. */
export function sketch(text: string): string {
  const least = new Float64Array(BINS).fill(Infinity);
  // Repeats are numbered, so that a repetitive text is not outweighed by a small edit.
  const repeats = new Map<number, number>();
  let first = 0;
  let second = 0;
  for (const word of text.match(/[\w$\u00aa-\u1fff\u3040-\ud7ff]+/g) ?? [""]) {
    const third = hashWord(word);
    const triple = mix(mix(mix(first) ^ second) ^ third) >> 1;
    const repeat = repeats.get(triple) ?? 0;
    repeats.set(triple, repeat + 1);
    const hash = mix(triple + Math.imul(repeat, 0x9e3779b9)) >>> 0;
    least[hash % BINS] = Math.min(least[hash % BINS]!, hash >>> 5);
    first = second;
    second = third;
  }
  return Array.from(least, (hash) => (hash === Infinity ? EMPTY : ALPHABET[hash % ALPHABET.length])).join("");
}

/** The sketch of an edge, from the sketches of its two files. */
export function edgeSketch(from: string, to: string): string {
  return from + ENDS + to;
}

/** The one or two plain sketches in a sketch. */
export function endsOf(whole: string): string[] {
  return whole.split(ENDS);
}

/** The estimated share of content that two sketches have in common, from 0 to 1. */
export function similarity(a: string, b: string): number {
  let used = 0;
  let shared = 0;
  for (let bin = 0; bin < a.length; bin++) {
    const isShared = a.charCodeAt(bin) === b.charCodeAt(bin);
    if (isShared && a[bin] === EMPTY) continue;
    used++;
    if (isShared) shared++;
  }
  return used === 0 ? 0 : shared / used;
}

/** A number for each run of `width` bins that holds something, which tells its place and content. */
function runsOf(whole: string, width: number): number[] {
  const runs: number[] = [];
  const blank = EMPTY.repeat(width);
  for (const [side, end] of endsOf(whole).slice(0, 2).entries())
    for (let bin = 0; bin + width <= Math.min(end.length, BINS); bin += width) {
      let run = side * BINS + bin;
      for (let at = bin; at < bin + width; at++) run = run * 128 + (end.charCodeAt(at) & 127);
      if (!end.startsWith(blank, bin)) runs.push(run);
    }
  return runs;
}

/** Index keys, of which similar sketches share at least one. They save comparing every pair. */
export function bandsOf(whole: string): number[] {
  return runsOf(whole, 2);
}

/** Index keys for what a sketch holds, one a bin. */
export function marksOf(whole: string): number[] {
  return runsOf(whole, 1);
}
