import { decodeXML } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { MAX_DEPTH, TOO_DEEP } from "../../../src/json-text.ts";
import { Malformed } from "../malformed.ts";
import type { Pieces } from "./format.ts";

/** The attributes of the element that has just opened. They are valid until the handler returns. */
export interface Attributes {
  /** As written, with its entities. */
  raw(name: string): string | undefined;
  /** It must be there. */
  text(name: string): string;
  /** It must be there unless it has a fallback. */
  number(name: string, fallback?: number): number;
}

/** What to do at the elements that a format cares about, by their names. */
export interface XmlHandlers {
  open: Record<string, (attributes: Attributes) => void>;
  close: Record<string, () => void>;
  /** Gets the whole text of an element that holds no other. */
  text?: Record<string, (text: string) => void>;
}

interface Kind {
  name: string;
  open: ((attributes: Attributes) => void) | undefined;
  close: (() => void) | undefined;
  text: ((text: string) => void) | undefined;
}

const MAX_ATTRIBUTES = 1000;
const MAX_TAG_MIB = 4;

function damaged(cause: string): Malformed {
  return new Malformed(`its XML is truncated or damaged: ${cause}`);
}

/**
 * Follows the tokenizer's offsets and checks that elements nest. A report may have millions of attributes,
 * so none becomes a string until it is asked for.
 */
class XmlReader implements TokenizerCallbacks, Attributes {
  readonly #kinds: Map<string, Kind>;
  readonly #stack: Kind[] = [];
  /** The part of the document in hand, and its offset. */
  #window = "";
  #base = 0;
  /** The offset of the tag that is being read, or -1 between tags. */
  #tagStart = -1;
  #last: Kind | undefined;
  /** Four offsets for each attribute: the start and end of its name, and of its value. */
  readonly #bounds: number[] = [];
  #used = 0;
  #content: string | undefined;

  constructor({ open, close, text = {} }: XmlHandlers) {
    const names = Object.keys({ ...open, ...close, ...text });
    this.#kinds = new Map(
      names.map((name) => [name, { name, open: open[name], close: close[name], text: text[name] }]),
    );
  }

  /** Moves on to the next piece, keeping a tag that the last one cut. */
  advance(piece: string): void {
    const kept = this.#tagStart < 0 ? "" : this.#window.slice(this.#tagStart - this.#base);
    if (kept.length > MAX_TAG_MIB * 2 ** 20) throw damaged(`a tag is still open after ${MAX_TAG_MIB} MiB`);
    this.#base += this.#window.length - kept.length;
    this.#window = kept + piece;
  }

  raw(name: string): string | undefined {
    const at = this.#valueOf(name);
    return at < 0 ? undefined : this.#slice(this.#bounds[at]!, this.#bounds[at + 1]!);
  }

  text(name: string): string {
    const value = this.raw(name);
    if (value === undefined) throw new Malformed(`the attribute "${name}" is missing`);
    return decodeXML(value);
  }

  number(name: string, fallback = Number.NaN): number {
    const whole = this.#digitsAt(this.#valueOf(name));
    if (whole >= 0) return whole;
    const value = this.raw(name);
    const number = value ? Number(value) : fallback;
    if (Number.isNaN(number)) throw new Malformed(`the attribute "${name}" is ${value ? "not a number" : "missing"}`);
    return number;
  }

  onopentagname(start: number, end: number): void {
    if (!this.#last || !this.#spells(this.#last.name, start, end)) this.#last = this.#kindOf(this.#slice(start, end));
    this.#tagStart = start;
    this.#used = 0;
  }

  onattribname(start: number, end: number): void {
    if (this.#used === MAX_ATTRIBUTES * 4) throw damaged(`a tag has over ${MAX_ATTRIBUTES} attributes`);
    this.#bounds[this.#used++] = start;
    for (let rest = 0; rest < 3; rest++) this.#bounds[this.#used++] = end;
  }

  onattribdata(start: number, end: number): void {
    const at = this.#used - 2;
    if (this.#bounds[at] === this.#bounds[at + 1]) this.#bounds[at] = start;
    this.#bounds[at + 1] = end;
  }

  onopentagend(): void {
    if (this.#stack.push(this.#open()) > MAX_DEPTH) throw new Malformed(TOO_DEEP);
  }

  onselfclosingtag(): void {
    this.#close(this.#open());
  }

  onclosetag(start: number, end: number): void {
    const kind = this.#stack.pop();
    if (!kind || !this.#spells(kind.name, start, end))
      throw damaged(`</${this.#slice(start, end).slice(0, 80)}> closes ${kind ? `<${kind.name}>` : "nothing"}`);
    this.#close(kind);
  }

  ontext(start: number, end: number): void {
    if (this.#content !== undefined) this.#content += decodeXML(this.#slice(start, end));
  }

  oncdata(start: number, end: number, endOffset: number): void {
    if (this.#content !== undefined) this.#content += this.#slice(start, end - endOffset);
  }

  onend(): void {
    const kind = this.#tagStart < 0 ? this.#stack.at(-1) : this.#last;
    if (kind) throw damaged(`<${kind.name}> is never closed`);
  }

  onattribend(): void {}
  onattribentity(): void {}
  ontextentity(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}

  /** Where in `#bounds` an attribute's value is, or -1. */
  #valueOf(name: string): number {
    for (let at = 0; at < this.#used; at += 4)
      if (this.#spells(name, this.#bounds[at]!, this.#bounds[at + 1]!)) return at + 2;
    return -1;
  }

  /** A value that is only digits, or -1. */
  #digitsAt(bound: number): number {
    if (bound < 0 || this.#bounds[bound] === this.#bounds[bound + 1]) return -1;
    let number = 0;
    for (let at = this.#bounds[bound]!; at < this.#bounds[bound + 1]!; at++) {
      const digit = this.#window.charCodeAt(at - this.#base) - 0x30;
      if (digit < 0 || digit > 9) return -1;
      number = number * 10 + digit;
    }
    return number;
  }

  #open(): Kind {
    const kind = this.#last!;
    kind.open?.(this);
    this.#tagStart = -1;
    this.#content = kind.text && "";
    return kind;
  }

  #close(kind: Kind): void {
    if (this.#content !== undefined) kind.text?.(this.#content);
    this.#content = undefined;
    kind.close?.();
  }

  #kindOf(name: string): Kind {
    return this.#kinds.get(name) ?? { name, open: undefined, close: undefined, text: undefined };
  }

  #spells(name: string, start: number, end: number): boolean {
    if (end - start !== name.length) return false;
    for (let at = 0; at < name.length; at++)
      if (this.#window.charCodeAt(start - this.#base + at) !== name.charCodeAt(at)) return false;
    return true;
  }

  #slice(start: number, end: number): string {
    return this.#window.slice(start - this.#base, end - this.#base);
  }
}

/** Streams a document past the handlers. The tokenizer knows no DTD, so it loads none and expands no custom entity. */
export function readXml(pieces: Pieces, handlers: XmlHandlers): void {
  const reader = new XmlReader(handlers);
  const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, reader);
  for (const piece of pieces("<")) {
    const text = piece.toString();
    reader.advance(text);
    tokenizer.write(text);
  }
  tokenizer.end();
}
