const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** A value as JSON on one line, with nothing in it that a terminal or a reader takes for a line end. */
export function quoted(value: unknown): string {
  return JSON.stringify(value).replace(UNPRINTABLE, (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Someone else's name within a sentence. It is quoted unless it is up to three plain words. */
export function named(name: string): string {
  const words = name.split(" ");
  return words.length <= 3 && words.every((word) => /^[\p{L}\p{M}\p{N}_@./:#+'’[\]-]+$/u.test(word))
    ? name
    : quoted(name);
}
