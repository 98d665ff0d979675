/** Cuts texts so that together they fit some bytes. Short ones stay whole, and long ones share the rest equally. */
export function fairShare(texts: string[], bytes: number): string[] {
  const sizes = texts.map((text) => Buffer.byteLength(text));
  const shortestFirst = [...sizes.keys()].toSorted((a, b) => sizes[a]! - sizes[b]!);
  const kept = [...texts];
  let left = bytes;
  for (const [done, at] of shortestFirst.entries()) {
    const share = Math.min(sizes[at]!, Math.floor(left / (texts.length - done)));
    kept[at] = texts[at]!.slice(0, new TextEncoder().encodeInto(texts[at]!, new Uint8Array(share)).read);
    left -= share;
  }
  return kept;
}
