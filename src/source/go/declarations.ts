import type { Node } from "web-tree-sitter";
import { concatenated, excerpt, type Declaration, type GoField, type NameShape, type Shape } from "../outline.ts";
import { bareType, fieldText, functionName, namesOf, partsOf, stringOf, textOf, type GoFile } from "./syntax.ts";

const NAMED_TYPE = /^\*?[\p{L}_][\p{L}\d_.]*(?:\[.*\])?$/u;

/** A file with the import path behind each qualifier. */
export interface ScopedFile extends GoFile {
  qualifiers: Map<string, string>;
}

function lineOf(node: Node, { lines }: GoFile): number {
  return lines.at(node.startIndex);
}

function nameShape(written: string, line: number, { qualifiers }: ScopedFile): NameShape {
  const [first = "", ...rest] = written.split(".");
  const from = rest.length > 0 ? qualifiers.get(first) : undefined;
  return { is: "name", name: from ? rest.join(".") : written, from, line };
}

function elementShape(element: Node, file: ScopedFile): Shape {
  if (element.type !== "keyed_element") return valueShape(element, file);
  const key = valueShape(element.childForFieldName("key")!, file);
  return { is: "entry", key, value: valueShape(element.childForFieldName("value")!, file) };
}

/** The strings that an expression stands for. */
export function valueShape(node: Node, file: ScopedFile): Shape {
  const line = lineOf(node, file);
  const unknown = (): Shape => ({ is: "unknown", what: excerpt(textOf(node, file)), line });
  const operand = (field: string): Shape => valueShape(node.childForFieldName(field)!, file);
  const text = node.type === "int_literal" ? textOf(node, file) : stringOf(node, file);
  if (text !== undefined) return { is: "member", text, line };
  switch (node.type) {
    case "identifier":
    case "selector_expression":
      return nameShape(excerpt(textOf(node, file)), line, file);
    case "literal_element":
    case "parenthesized_expression":
      return valueShape(partsOf(node)[0]!, file);
    case "composite_literal":
      return { is: "all", parts: partsOf(node.childForFieldName("body")).map((each) => elementShape(each, file)) };
    case "binary_expression":
      return (
        (fieldText(node, "operator", file) === "+" && concatenated(operand("left"), operand("right"), line)) ||
        unknown()
      );
    default:
      return unknown();
  }
}

function fieldsOf(node: Node, file: ScopedFile): GoField[] {
  const line = lineOf(node, file);
  const typeNode = node.childForFieldName("type");
  const written = textOf(typeNode, file);
  const isNamed = NAMED_TYPE.test(written) && !written.startsWith("map[");
  const type = isNamed ? nameShape(bareType(typeNode, file), line, file) : undefined;
  const tag = /(?:^|\s)json:"([^"]*)"/.exec(stringOf(node.childForFieldName("tag"), file) ?? "")?.[1];
  const names = namesOf(node, file);
  const embedded = names.length === 0;
  const pointer = (embedded ? textOf(node, file) : written).startsWith("*");
  return (embedded ? [type?.name ?? written] : names).map((name) => ({ name, line, tag, embedded, pointer, type }));
}

function typeShape(node: Node, file: ScopedFile): Shape {
  if (node.type === "struct_type")
    return { is: "struct", fields: partsOf(partsOf(node)[0]).flatMap((field) => fieldsOf(field, file)) };
  return /^(?:type_identifier|qualified_type|generic_type)$/.test(node.type)
    ? nameShape(bareType(node, file), lineOf(node, file), file)
    : { is: "unknown", what: excerpt(textOf(node, file)), line: lineOf(node, file) };
}

/** A constant stands for its string, or for its own name if it is a number. A bare name repeats the line above. */
function constantsOf(declaration: Node, file: ScopedFile, types: Map<string, string>): Declaration[] {
  let above = { type: "", values: [] as Node[] };
  return partsOf(declaration).flatMap((spec) => {
    const values = partsOf(spec.childForFieldName("value"));
    if (values.length > 0) above = { type: fieldText(spec, "type", file), values };
    return namesOf(spec, file).flatMap((name, at): Declaration[] => {
      let [value, type] = [above.values[at], above.type];
      if (value?.type === "call_expression")
        [type, value] = [fieldText(value, "function", file), partsOf(value.childForFieldName("arguments"))[0]];
      // With no type of its own, `B = A + 1` has that of `A`.
      type ||=
        value
          ?.descendantsOfType("identifier")
          .map((each) => types.get(textOf(each, file)))
          .find(Boolean) ?? "";
      types.set(name, type);
      const line = lineOf(spec, file);
      const isText = value && /["`]|^[\p{L}_][\p{L}\d_.]*$/u.test(textOf(value, file)) && value.type !== "iota";
      const shape: Shape = isText ? valueShape(value!, file) : { is: "member", text: name, line };
      return name === "_"
        ? []
        : [{ name, space: "value", type, shape: shape.is === "member" ? { ...shape, name } : shape }];
    });
  });
}

function variablesOf(declaration: Node, file: ScopedFile): Declaration[] {
  const specs = partsOf(declaration).flatMap((each) => (each.type === "var_spec_list" ? partsOf(each) : [each]));
  return specs.flatMap((spec) => {
    const values = partsOf(spec.childForFieldName("value"));
    return namesOf(spec, file).map((name, at): Declaration => {
      return { name, space: "value", shape: valueShape(values[at] ?? spec, file) };
    });
  });
}

function casesOf(node: Node, file: ScopedFile): Declaration {
  const parts = node.descendantsOfType(["expression_case", "type_case"]).flatMap((each): Shape[] => {
    if (each.type === "expression_case")
      return partsOf(each.childForFieldName("value")).map((value) => valueShape(value, file));
    const types = each.childrenForFieldName("type").filter(({ isNamed }) => isNamed);
    return types.map((type) => ({ is: "member", text: bareType(type, file), line: lineOf(type, file) }));
  });
  return { name: functionName(node, file), space: "cases", shape: { is: "all", parts } };
}

/** By variable, a statement that assigns to it or to one of its keys. Its literal is then not the whole of it. */
function changesOf(file: GoFile): Map<string, Shape> {
  const changes = file.root.descendantsOfType("assignment_statement").flatMap((node) => {
    const shape: Shape = { is: "unknown", what: excerpt(textOf(node, file)), line: lineOf(node, file) };
    return partsOf(node.childForFieldName("left")).map((left) => [bareType(left, file), shape] as const);
  });
  return new Map(changes);
}

/** A file's types, constants, variables and functions. */
export function goDeclarations(file: ScopedFile): Declaration[] {
  const [types, changes] = [new Map<string, string>(), changesOf(file)];
  return partsOf(file.root).flatMap((node): Declaration[] => {
    if (node.type === "const_declaration") return constantsOf(node, file, types);
    if (node.type === "var_declaration")
      return variablesOf(node, file).map((each) => ({ ...each, shape: changes.get(each.name) ?? each.shape }));
    if (node.type === "function_declaration" || node.type === "method_declaration") return [casesOf(node, file)];
    return (node.type === "type_declaration" ? partsOf(node) : []).map((spec) => ({
      name: fieldText(spec, "name", file),
      space: "type",
      shape: typeShape(spec.childForFieldName("type")!, file),
    }));
  });
}
