import type { Node } from "web-tree-sitter";
import type { ParseGo } from "./grammar.ts";
import { partsOf } from "./syntax.ts";

const HAS_SYNTAX = /[=({]|"$|",$/m;
const STARTS_AS_PROSE =
  /^(?!(?:func|var|const|type|import|return|if|for|switch|select|case|go|defer)\b)(?:[A-Za-z][\w.]* [A-Za-z]|[A-Za-z]+, [A-Za-z]+ [A-Za-z])/;
const CODE = /_declaration$|^(?:if|for|select|go|defer|\w+_switch)_statement$/;

/** Prose puts a space before a bracket, and a name like `O` or `len` belongs to a formula. */
function isCall(node: Node | undefined): boolean {
  if (node?.type !== "call_expression") return false;
  const callee = node.childForFieldName("function")!;
  const list = node.childForFieldName("arguments")!;
  if (callee.endIndex !== list.startIndex) return false;
  return callee.type === "selector_expression" || (/[a-z][A-Z]|^panic$/.test(callee.text) && list.namedChildCount > 0);
}

function isCodeStatement(node: Node): boolean {
  if (node.type === "expression_statement") return isCall(partsOf(node)[0]);
  if (node.type === "return_statement") return partsOf(partsOf(node)[0]).some(isCall);
  if (node.type !== "assignment_statement") return CODE.test(node.type);
  const [right] = partsOf(node.childForFieldName("right"));
  return isCall(right) || right?.text.startsWith("append(") || /^[a-z]\w*\.\w+ /.test(node.text);
}

/** Go allows no expression as a statement but a call or a receive, and a label is how prose parses. */
function isProse(node: Node): boolean {
  if (node.type !== "expression_statement") return node.type === "labeled_statement";
  return partsOf(node)[0]!.type !== "call_expression" && !node.text.startsWith("<-");
}

/** Whether a comment's text is Go that was switched off. */
export function isCommentedGo(lines: string[], parse: ParseGo): boolean {
  const text = lines.join("\n").trim();
  if (!HAS_SYNTAX.test(text) || STARTS_AS_PROSE.test(text)) return false;
  if (/^(?:\w+|"[^"]*"):\s+(?![a-z]+,$)[^]*,$/.test(text))
    return parse(`var _ = T{\n${text}\n}`, (root) => !root.hasError);
  // The grammar takes statements at the top of a file too.
  return parse(/^case .*:/.test(text) ? `switch {\n${text}\n}` : text, (root) => {
    const statements = partsOf(root);
    return !root.hasError && !statements.some(isProse) && statements.some(isCodeStatement);
  });
}
