import type { Node } from "web-tree-sitter";
import type { Span } from "../facts.ts";
import type { Lines } from "../lines.ts";

/** A parsed Go file. */
export interface GoFile {
  root: Node;
  text: string;
  lines: Lines;
}

/** A node's source. */
export function textOf(node: Node | null | undefined, { text }: GoFile): string {
  return node ? text.slice(node.startIndex, node.endIndex) : "";
}

/** The source of one of a node's fields. */
export function fieldText(node: Node, field: string, file: GoFile): string {
  return textOf(node.childForFieldName(field), file);
}

/** A node's lines. */
export function spanOf({ startIndex: start, endIndex: end }: Node, { lines }: GoFile): Span {
  return lines.span({ start, end });
}

/** A node's named children, without comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
}

/** The names that a field, a constant or a variable declares. */
export function namesOf(node: Node, file: GoFile): string[] {
  return node.childrenForFieldName("name").flatMap((name) => (name.isNamed ? [textOf(name, file)] : []));
}

/** A type as it is named, without its pointer or its arguments. */
export function bareType(node: Node | null | undefined, file: GoFile): string {
  return textOf(node, file).replace(/^[*(\s]+|[[)][^]*/g, "");
}

/** `Name` for a function and `Type.Name` for a method. */
export function functionName(node: Node, file: GoFile): string {
  const [receiver] = partsOf(node.childForFieldName("receiver"));
  const owner = receiver ? `${bareType(receiver.childForFieldName("type"), file)}.` : "";
  return owner + fieldText(node, "name", file);
}

/** The value of a string literal. */
export function stringOf(node: Node | null | undefined, file: GoFile): string | undefined {
  if (!node?.type.endsWith("_string_literal")) return undefined;
  const source = textOf(node, file);
  if (source.startsWith("`")) return source.slice(1, -1).replaceAll("\r", "");
  const unescaped = (_: string, code: string): string =>
    code.length > 1
      ? String.fromCodePoint(Math.min(Number.parseInt(code.slice(1), 16), 0x10ffff))
      : ({ n: "\n", t: "\t", r: "\r" }[code] ?? code);
  return source.slice(1, -1).replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/g, unescaped);
}
