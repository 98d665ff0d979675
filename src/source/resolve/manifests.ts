import { parse } from "jsonc-parser";
import { PawlError } from "../../errors.ts";
import { isObject, type JsonObject } from "../../json.ts";
import { neededText, type Content } from "../../repo/snapshot.ts";
import { foreignByName, isTest } from "../roles.ts";

const MOST_JSON_DEPTH = 500;

/** Refuses JSON that would overflow the stack of what reads it. Brackets in strings count too, which errs by little. */
export function checkDepth(path: string, text: string): void {
  let depth = 0;
  for (const bracket of text.match(/[[\]{}]/g) ?? []) {
    depth += bracket === "[" || bracket === "{" ? 1 : -1;
    if (depth > MOST_JSON_DEPTH)
      throw new PawlError("measurement", `${path} nests deeper than the limit of ${MOST_JSON_DEPTH} levels`);
  }
}

/** A manifest's text. Tests and vendors keep broken ones on purpose, so theirs count as empty. */
export function manifestText(content: Content): string {
  const { path } = content;
  try {
    const text = neededText(content);
    checkDepth(path, text);
    return text;
  } catch (error) {
    if (isTest(path) || foreignByName(path) || /(?:^|\/)testdata\//.test(path)) return "";
    throw error;
  }
}

/** Most of these files are plain JSON, which the built-in parser reads much faster. */
function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parse(text, [], { allowTrailingComma: true });
  }
}

/** A JSON manifest's object, comments allowed. A damaged one gives as much as can be made out. */
export function manifestJson(content: Content): JsonObject {
  const value = parseLeniently(manifestText(content));
  return isObject(value) ? value : {};
}
