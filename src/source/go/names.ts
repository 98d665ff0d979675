import type { Node } from "web-tree-sitter";
import type { ScopedFile } from "./declarations.ts";
import { likelyNames, readHead } from "./links.ts";
import { fieldText, partsOf, textOf, type GoFile } from "./syntax.ts";

/** Works out which import each qualifier stands for. */
export function scoped(file: GoFile): ScopedFile {
  const { imports } = readHead(file.text);
  // An alias outranks a guess, so it is set last.
  const guessed = imports.flatMap(({ path, alias }) => (alias ? [] : likelyNames(path).map((name) => [name, path])));
  const aliased = imports.flatMap(({ path, alias }) => (alias ? [[alias, path]] : []));
  const qualifiers = new Map([...guessed, ...aliased] as [string, string][]);
  return { ...file, qualifiers };
}

/** A written name with its qualifier replaced by the import path. */
export function imported(written: string, { qualifiers }: ScopedFile): string {
  return written.replace(/^[^.]+(?=\.)/, (qualifier) => qualifiers.get(qualifier) ?? qualifier);
}

/** A chain of names such as `a.b.c`, where a part that is no name is `()`. */
export function chainOf(node: Node, file: GoFile): string {
  if (node.type === "identifier") return textOf(node, file);
  if (node.type === "qualified_type") return textOf(node, file);
  if (node.type === "parenthesized_expression") return chainOf(partsOf(node)[0]!, file);
  if (node.type !== "selector_expression") return "()";
  return `${chainOf(node.childForFieldName("operand")!, file)}.${fieldText(node, "field", file)}`;
}
