import { hash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { isAbsent, messageOf, PawlError } from "../../src/errors.ts";
import { shortChecksum } from "./report.ts";

const FIRST_BYTES = 64 * 1024;
const SLASH = 0x2f;

/** One source at a time, with one character for each byte. Its room is reused, since there may be thousands. */
export class SourceText {
  #bytes = Buffer.allocUnsafe(FIRST_BYTES);
  #starts = new Int32Array(FIRST_BYTES + 2);
  #text = "";
  #count = 0;

  /** Reads from the disk, where the tests ran. A snapshot would also hash every source, which takes longer than the rest. */
  load(path: string): boolean {
    try {
      this.#text = this.#read(path);
    } catch (error) {
      // A sparse checkout lists files that it does not have.
      if (isAbsent(error)) return false;
      throw new PawlError("measurement", `cannot compare a source with its report: ${messageOf(error)}`);
    }
    const text = this.#text;
    if (this.#starts.length < text.length + 2) this.#starts = new Int32Array(this.#bytes.length + 2);
    const starts = this.#starts;
    let count = 1;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts[count++] = at + 1;
    starts[count] = text.length + 1;
    this.#count = count;
    return true;
  }

  get text(): string {
    return this.#text;
  }

  /** It counts the empty line after a final line break, as some tools do. */
  get count(): number {
    return this.#count;
  }

  get hasMark(): boolean {
    return this.#text.startsWith("\xef\xbb\xbf");
  }

  line(line: number): string {
    return this.#text.slice(this.#starts[line - 1], this.#starts[line]! - 1);
  }

  /** Whether a line is blank or opens with a comment that cannot have code after it. */
  isIdle(line: number): boolean {
    const end = this.#starts[line]! - 1;
    let at = this.#starts[line - 1]!;
    const bytes = this.#bytes;
    while (at < end && bytes[at]! <= 32) at++;
    return at === end || (bytes[at] === SLASH && /^\/(?:\/|\*(?!.*\*\/))/.test(this.#text.slice(at, end)));
  }

  /** The start of a line's MD5, as lcov takes it. */
  checksum(line: number): number {
    const bytes = Buffer.from(this.line(line).replace(/\r$/, ""), "latin1");
    return shortChecksum(hash("md5", bytes, "base64"));
  }

  #read(path: string): string {
    const descriptor = openSync(path, "r");
    try {
      for (let size = 0; ;) {
        const read = readSync(descriptor, this.#bytes, size, this.#bytes.length - size, null);
        if (read === 0) return this.#bytes.toString("latin1", 0, size);
        size += read;
        if (size === this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], size * 2);
      }
    } finally {
      closeSync(descriptor);
    }
  }
}
