import { messageOf } from "../../../src/errors.ts";
import { MAX_DEPTH, TOO_DEEP } from "../../../src/json-text.ts";
import { Malformed } from "../malformed.ts";

const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN = 0x7b;
const CLOSE = 0x7d;

// One member is parsed whole, and a string cannot be much longer.
const MAX_MIB = 500;

/** Finds where the members of an object end, across pieces of it. */
class Splitter {
  #depth = 0;
  #inString = false;

  /** The offset of the next comma between members, or -1. */
  next(bytes: Buffer, from: number): number {
    const { length } = bytes;
    let depth = this.#depth;
    let inString = this.#inString;
    let at = from;
    for (; at < length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) inString = !inString;
      else if (inString) at += byte === BACKSLASH ? 1 : 0;
      else if (byte === OPEN || byte === OPEN_LIST) {
        if (++depth > MAX_DEPTH) throw new Malformed(TOO_DEEP);
      } else if (byte === CLOSE || byte === CLOSE_LIST) depth--;
      else if (depth === 1 && byte === COMMA) break;
    }
    this.#depth = depth;
    this.#inString = inString;
    return at < length ? at : -1;
  }
}

function parse(text: string): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(text) as object);
  } catch (error) {
    throw new Malformed(`its JSON is truncated or damaged: ${messageOf(error).replace(/\s+/g, " ")}`);
  }
}

/** Parses a JSON object one member at a time, so that the whole is never in memory. Pieces must end before a comma. */
export function* jsonMembers(pieces: Iterable<Buffer>): Generator<[string, unknown]> {
  const splitter = new Splitter();
  let text = "";
  for (const bytes of pieces) {
    let start = 0;
    for (let end = splitter.next(bytes, 0); end >= 0; end = splitter.next(bytes, start)) {
      yield* parse(`${text}${bytes.toString("utf8", start, end)}}`);
      text = "{";
      start = end + 1;
    }
    text += bytes.toString("utf8", start);
    if (text.length > MAX_MIB * 2 ** 20) throw new Malformed(`one member of its JSON is over ${MAX_MIB} MiB`);
  }
  yield* parse(text);
}
