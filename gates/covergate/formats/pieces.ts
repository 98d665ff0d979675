import { readSync } from "node:fs";
import { Malformed } from "../malformed.ts";

const PIECE_BYTES = 256 * 1024;
const MAX_PIECE_MIB = 64;

/** Reads an open file on from `start`, the bytes already taken from it. A piece is valid until the next is asked for. */
export function* readPieces(descriptor: number, start: Buffer, boundary: string): Generator<Buffer> {
  let buffer = Buffer.concat([start], start.length + PIECE_BYTES);
  let held = start.length;
  for (;;) {
    const read = readSync(descriptor, buffer, held, buffer.length - held, null);
    if (read === 0) return yield buffer.subarray(0, held);
    held += read;
    const cut = buffer.lastIndexOf(boundary, held - 1);
    if (cut > 0) {
      yield buffer.subarray(0, cut);
      buffer.copyWithin(0, cut, held);
      held -= cut;
    }
    if (held > MAX_PIECE_MIB * 2 ** 20) throw new Malformed(`one record is longer than ${MAX_PIECE_MIB} MiB`);
    if (held === buffer.length) buffer = Buffer.concat([buffer], held * 2);
  }
}

/** Calls `visit` with the bounds of each line that is not blank, trimmed. An error gains the line's number. */
export function eachLine(pieces: Iterable<Buffer>, visit: (bytes: Buffer, start: number, end: number) => void): void {
  let line = 1;
  try {
    for (const bytes of pieces) {
      const { length } = bytes;
      for (let at = 0; at < length;) {
        for (; at < length && bytes[at]! <= 32; at++) if (bytes[at] === 10) line++;
        const start = at;
        while (at < length && bytes[at] !== 10 && bytes[at] !== 13) at++;
        let end = at;
        while (end > start && bytes[end - 1]! <= 32) end--;
        if (end > start) visit(bytes, start, end);
      }
    }
  } catch (error) {
    throw error instanceof Malformed ? new Malformed(`line ${line}: ${error.message}`) : error;
  }
}

/** The error for a line that is not a record of the format. */
export function badRecord(text: string): Malformed {
  return new Malformed(`"${text.slice(0, 80)}" is not a whole record, so the file is truncated or damaged`);
}
