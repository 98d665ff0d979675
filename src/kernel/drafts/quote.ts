const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** A value as JSON on one line, with nothing in it that a terminal or a reader takes for a line end. */
export function quoted(value: unknown): string {
  return JSON.stringify(value).replace(UNPRINTABLE, (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Someone else's name within a sentence. It is quoted unless it is one plain word. */
export function named(name: string): string {
  return /^[\p{L}\p{M}\p{N}_@./:#[\]-]+$/u.test(name) ? name : quoted(name);
}
