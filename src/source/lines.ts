import { LINE, type Span } from "./facts.ts";

/** A stretch of text by offsets. */
export interface Range {
  start: number;
  end: number;
}

/** What ends a line in JavaScript, and so in ESLint's counts. */
export const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** Turns one text's offsets into lines. */
export class Lines {
  readonly #text: string;
  readonly #starts = [0];

  constructor(text: string) {
    this.#text = text;
    const breaks = new RegExp(LINE_BREAK, "g");
    while (breaks.test(text)) this.#starts.push(breaks.lastIndex);
  }

  at(offset: number): number {
    const starts = this.#starts;
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  span({ start, end }: Range): Span {
    return [this.at(start), this.at(end - 1)];
  }

  /** The offset of the first character from `offset` on that is not white space. */
  skipSpace(offset: number, end = this.#text.length): number {
    let at = offset;
    while (at < end && this.#text.charCodeAt(at) <= 32) at++;
    return at;
  }

  /** Whether only white space comes before an offset on its line. */
  opensLine(offset: number): boolean {
    return this.skipSpace(this.#starts[this.at(offset) - 1]!, offset) === offset;
  }

  /** The `LINE` character of each line. A final line break does not start another line. */
  kinds(comments: Range[]): string {
    const starts = this.#starts;
    const count = starts.at(-1) === this.#text.length ? starts.length - 1 : starts.length;
    const kinds = Buffer.allocUnsafe(count);
    let next = 0;
    for (let line = 0; line < count; line++) {
      const start = starts[line]!;
      const end = starts[line + 1] ?? this.#text.length;
      while (next < comments.length && comments[next]!.end <= start) next++;
      kinds[line] = this.#kind(start, end, comments, next).charCodeAt(0);
    }
    return kinds.toString("latin1");
  }

  #kind(start: number, end: number, comments: Range[], first: number): string {
    let at = this.skipSpace(start, end);
    if (at === end) return first < comments.length && comments[first]!.start < start ? LINE.blankComment : LINE.blank;
    for (let next = first; next < comments.length && comments[next]!.start <= at; next++) {
      at = this.skipSpace(comments[next]!.end, end);
      if (at >= end) return LINE.comment;
    }
    return LINE.code;
  }
}
