import { printParseErrorCode, visit, type ParseOptions } from "jsonc-parser";
import type { Json } from "./json.ts";
import { lineAt } from "./text.ts";

/** How deep JSON and XML may nest. */
export const MAX_DEPTH = 200;

/** Why a text with a NUL in it is refused. */
export const NOT_UTF8 = "it is not UTF-8 text, which it must be; Windows PowerShell's `>` writes UTF-16";

/** Why a text past `MAX_DEPTH` is refused. */
export const TOO_DEEP = `it nests deeper than the limit of ${MAX_DEPTH} levels`;

/** What is wrong with a JSON text. Whoever read it adds its name. */
export class JsonFault extends Error {
  readonly line: number;
  readonly reason: string;

  constructor(line: number, reason: string) {
    super(`line ${line}: ${reason}`);
    this.line = line;
    this.reason = reason;
  }
}

/** Throws the first fault: bad syntax, nesting past the limit, or a repeated key, of which one value would be lost. */
export function checkJson(text: string, options: ParseOptions): void {
  const fail = (offset: number, reason: string): never => {
    throw new JsonFault(lineAt(text, offset), reason);
  };
  if (text.includes("\0")) fail(text.indexOf("\0"), NOT_UTF8);
  if (text.trim() === "") fail(0, "it is empty");
  const open: Set<string>[] = [];
  const enter = (offset: number): void => void (open.push(new Set()) > MAX_DEPTH && fail(offset, TOO_DEEP));
  const leave = (): void => void open.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, offset) {
        if (open.at(-1)!.has(key)) fail(offset, `the key "${key}" appears twice`);
        open.at(-1)!.add(key);
      },
      onError(code, offset, length) {
        const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        const found = text.slice(offset, offset + Math.min(length, 40)).split(/[\r\n]/)[0];
        fail(offset, `${words.toLowerCase()} at ${found ? `\`${found}\`` : "the end"}`);
      },
    },
    options,
  );
}

/** How many keys a text spells out, or nothing if it nests too deep to be parsed safely. */
function keysInText(text: string): number | undefined {
  let keys = 0;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === ":") keys++;
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_DEPTH) return undefined;
  }
  return keys;
}

function keysInValue(value: Json | undefined): number {
  if (typeof value !== "object" || value === null) return 0;
  const members = Object.values(value);
  let keys = Array.isArray(value) ? 0 : members.length;
  for (const member of members) keys += keysInValue(member);
  return keys;
}

/** Parses plain JSON, or throws a `JsonFault`. `checkJson` is several times slower, so it only names what is wrong. */
export function parseJson(text: string): Json {
  const keys = keysInText(text);
  try {
    const value = keys === undefined ? null : (JSON.parse(text) as Json);
    if (keys === keysInValue(value)) return value;
  } catch {
    // The parser's own message has no line.
  }
  checkJson(text, { disallowComments: true });
  throw new JsonFault(1, "it is not JSON");
}
