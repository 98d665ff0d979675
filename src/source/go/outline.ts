import type { Node } from "web-tree-sitter";
import { excerpt, type Outline, type Reference, type Regions, type Spot, type Topic } from "../outline.ts";
import { goDeclarations, valueShape, type ScopedFile } from "./declarations.ts";
import { likelyNames, readHead } from "./links.ts";
import { bareType, fieldText, namesOf, partsOf, spanOf, textOf, type GoFile } from "./syntax.ts";

const SCALAR =
  /^(?:bool|string|byte|rune|u?int\d*|uintptr|float\d+|complex\d+|time\.(?:Duration|Time)|sync\/atomic\.(?:Bool|U?[Ii]nt\w+))$/;
const LOCK = /[./]?\b\w*(?:Mutex|Locker)$/;
const TESTS_TEXT = /^strings\.(?:Contains\w*|HasPrefix|HasSuffix|EqualFold|Index|Compare|Cut\w*)$|\.MatchString$/;
const KEEPS_TEXT = /^strings\.(?:ToLower|ToUpper|Trim\w*)$/;

/** A written name with its qualifier replaced by the import path. */
function imported(written: string, { qualifiers }: ScopedFile): string {
  return written.replace(/^[^.]+(?=\.)/, (qualifier) => qualifiers.get(qualifier) ?? qualifier);
}

function chainOf(node: Node, file: GoFile): string {
  if (node.type === "identifier") return textOf(node, file);
  if (node.type === "qualified_type") return textOf(node, file);
  if (node.type !== "selector_expression") return "()";
  return `${chainOf(node.childForFieldName("operand")!, file)}.${fieldText(node, "field", file)}`;
}

function references(file: ScopedFile): Reference[] {
  const dotted = readHead(file.text).imports.flatMap(({ path, alias }) => (alias === "." ? [path] : []));
  const spellings = (written: string): string[] => {
    const [first = "", ...rest] = written.split(".");
    const path = rest.length > 0 ? file.qualifiers.get(first) : undefined;
    const [paths, member] = path ? [[path], rest.join(".")] : [dotted, written];
    const prefixes = paths.flatMap((each) => [each, likelyNames(each)[0]!]);
    return [...new Set([written, ...prefixes.map((prefix) => `${prefix}.${member}`)])];
  };
  // A callee, and the inner links of a chain, are part of the reference that was found before them.
  const covered = new Set<number>();
  return file.root.descendantsOfType(["call_expression", "selector_expression", "qualified_type"]).flatMap((node) => {
    const isCall = node.type === "call_expression";
    const chain = isCall ? node.childForFieldName("function")! : node;
    if (!isCall && covered.has(node.id)) return [];
    for (let link: Node | null = chain; link?.type === "selector_expression"; link = link.childForFieldName("operand"))
      covered.add(link.id);
    const args = isCall
      ? partsOf(node.childForFieldName("arguments")).map((each) => valueShape(each, file))
      : undefined;
    return [{ names: spellings(chainOf(chain, file)), line: file.lines.at(chain.endIndex - 1), args }];
  });
}

function regions({ root }: GoFile): Regions {
  const of = (types: string[]): [number, number][] =>
    root.descendantsOfType(types).map(({ startIndex, endIndex }) => [startIndex, endIndex]);
  return { comments: of(["comment"]), strings: of(["interpreted_string_literal", "raw_string_literal"]) };
}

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
    .filter(decides)
    .map((node) => {
      const shown = node.type === "expression_switch_statement" ? node.childForFieldName("value")! : node;
      return { name: (shown === node ? "" : "switch ") + excerpt(textOf(shown, file)), span: spanOf(shown, file) };
    });
}

function state(file: ScopedFile): Outline["state"] {
  const specs = file.root.descendantsOfType("type_spec");
  const underlying = new Map(specs.map((spec) => [fieldText(spec, "name", file), fieldText(spec, "type", file)]));
  const isScalar = (type: string): boolean => SCALAR.test(imported(underlying.get(type) ?? type, file));
  return specs.flatMap((spec) => {
    const type = spec.childForFieldName("type")!;
    const fields = type.type === "struct_type" ? partsOf(partsOf(type)[0]) : [];
    if (!fields.some((field) => LOCK.test(bareType(field.childForFieldName("type"), file)))) return [];
    const scalars = fields.filter((field) => isScalar(fieldText(field, "type", file)));
    const count = scalars.flatMap((field) => namesOf(field, file).filter((name) => name !== "_")).length;
    return [{ name: fieldText(spec, "name", file), span: spanOf(spec, file), count }];
  });
}

const READERS: { [T in Topic]: (file: ScopedFile) => Outline[T] } = {
  declarations: goDeclarations,
  references,
  regions,
  errorTexts: (file) =>
    partsOf(file.root).flatMap((node) => (textOf(node, file).includes("Error(") ? errorTextsIn(node, file) : [])),
  state,
};

/** One topic of a Go file's outline. */
export function goOutline(file: GoFile, topic: Topic): Partial<Outline> {
  const { imports } = readHead(file.text);
  // An alias outranks a guess, so it is set last.
  const guessed = imports.flatMap(({ path, alias }) => (alias ? [] : likelyNames(path).map((name) => [name, path])));
  const aliased = imports.flatMap(({ path, alias }) => (alias ? [[alias, path]] : []));
  const qualifiers = new Map([...guessed, ...aliased] as [string, string][]);
  return { [topic]: READERS[topic]({ ...file, qualifiers }) };
}
