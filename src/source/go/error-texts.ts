import type { Node } from "web-tree-sitter";
import { excerpt, type Spot } from "../outline.ts";
import type { ScopedFile } from "./declarations.ts";
import { chainOf, imported, scoped } from "./names.ts";
import { fieldText, partsOf, spanOf, textOf, type GoFile } from "./syntax.ts";

const TESTS_TEXT = /^strings\.(?:Contains\w*|HasPrefix|HasSuffix|EqualFold|Index|Compare|Cut\w*)$|\.MatchString$/;
const KEEPS_TEXT = /^strings\.(?:ToLower|ToUpper|Trim\w*)$/;

function errorTextsIn(declaration: Node, file: ScopedFile): Spot[] {
  const holders = new Set<string>();
  const calleeOf = (call: Node): string => imported(chainOf(call.childForFieldName("function")!, file), file);
  const argumentsOf = (call: Node): Node[] => partsOf(call.childForFieldName("arguments"));
  const isMessage = (node: Node | null | undefined): boolean => {
    if (node?.type !== "call_expression") return node?.type === "identifier" && holders.has(textOf(node, file));
    const [first] = argumentsOf(node);
    return first ? KEEPS_TEXT.test(calleeOf(node)) && isMessage(first) : calleeOf(node).endsWith(".Error");
  };
  const decides = (node: Node): boolean => {
    if (node.type === "expression_switch_statement") return isMessage(node.childForFieldName("value"));
    if (node.type === "call_expression") return TESTS_TEXT.test(calleeOf(node)) && argumentsOf(node).some(isMessage);
    const sides = [node.childForFieldName("left"), node.childForFieldName("right")];
    if (node.type === "binary_expression") {
      const compares = /^[!=]=$/.test(fieldText(node, "operator", file));
      return compares && sides.some(isMessage) && !sides.some((side) => textOf(side, file) === '""');
    }
    const [names, values] = sides.map(partsOf);
    for (const [at, name] of names!.entries()) holders[isMessage(values![at]) ? "add" : "delete"](textOf(name, file));
    return false;
  };
  const types = ["short_var_declaration", "assignment_statement", "binary_expression", "call_expression"];
  return declaration
    .descendantsOfType([...types, "expression_switch_statement"])
    .filter((node) => (holders.size > 0 || textOf(node, file).includes("Error()")) && decides(node))
    .map((node) => {
      const shown = node.type === "expression_switch_statement" ? node.childForFieldName("value")! : node;
      return { name: (shown === node ? "" : "switch ") + excerpt(textOf(shown, file)), span: spanOf(shown, file) };
    });
}

/** The comparisons, searches and switches on an error's message. */
export function goErrorTexts(file: GoFile): Spot[] {
  if (!file.text.includes("Error()")) return [];
  const inScope = scoped(file);
  return partsOf(file.root).flatMap((node) =>
    textOf(node, file).includes("Error()") ? errorTextsIn(node, inScope) : [],
  );
}
