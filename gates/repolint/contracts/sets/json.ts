import { parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { Lines } from "../../../../src/source/lines.ts";
import type { Shape } from "../../../../src/source/outline.ts";
import { checkDepth } from "../../../../src/source/resolve/manifests.ts";
import { NotUnderstood } from "./member.ts";

/** Whether a file is read as JSON. */
export function isJson(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

/** A JSON file's keys and values. Comments are allowed. */
export function jsonShape(path: string, text: string): Shape {
  checkDepth(path, text);
  const errors: ParseError[] = [];
  const lines = new Lines(text);
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw new NotUnderstood(`${path}:${lines.at(error.offset)} is not JSON (${printParseErrorCode(error.error)})`);
  const shapeOf = ({ type, children = [], value, offset }: Node): Shape => {
    if (type === "object" || type === "array")
      return { is: "all", parts: children.map(shapeOf), keyed: type === "object" };
    const line = lines.at(offset);
    if (type !== "property") return { is: "member", text: String(value), line };
    return { is: "member", text: String(children[0]!.value), line, value: shapeOf(children[1]!) };
  };
  return shapeOf(tree!);
}
