import type { Node } from "web-tree-sitter";
import type { Outline, Reference, Regions, Topic } from "../outline.ts";
import { goDeclarations, valueShape, type ScopedFile } from "./declarations.ts";
import { likelyNames, readHead } from "./links.ts";
import { chainOf, imported, scoped } from "./names.ts";
import { bareType, fieldText, namesOf, partsOf, spanOf, type GoFile } from "./syntax.ts";

const SCALAR =
  /^(?:bool|string|byte|rune|u?int\d*|uintptr|float\d+|complex\d+|time\.(?:Duration|Time)|sync\/atomic\.(?:Bool|U?[Ii]nt\w+))$/;
const HOLDS_VALUES = /^(?:expression_list|argument_list|literal_element|binary_expression)$/;
const LOCK = /[./]?\b\w*(?:Mutex|Locker)$/;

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
  const types = [
    "call_expression",
    "selector_expression",
    "qualified_type",
    ...(dotted.length > 0 ? ["identifier"] : []),
  ];
  return file.root.descendantsOfType(types).flatMap((node) => {
    if (node.type === "identifier" && !HOLDS_VALUES.test(node.parent!.type)) return [];
    const isCall = node.type === "call_expression";
    let chain = isCall ? node.childForFieldName("function")! : node;
    while (chain.type === "parenthesized_expression") chain = partsOf(chain)[0]!;
    if (!isCall && covered.has(node.id)) return [];
    for (let link: Node | null = chain; link?.type === "selector_expression"; link = link.childForFieldName("operand"))
      covered.add(link.id);
    const args = isCall
      ? partsOf(node.childForFieldName("arguments")).map((each) => valueShape(each, file))
      : undefined;
    // `pkg.F[T](x)` cannot be told from a conversion to a generic type.
    const handed =
      node.type === "qualified_type" ? node.parent?.parent?.type === "type_conversion_expression" : !isCall;
    return [{ names: spellings(chainOf(chain, file)), line: file.lines.at(chain.endIndex - 1), args, handed }];
  });
}

function regions({ root }: GoFile): Regions {
  const of = (types: string[]): [number, number][] =>
    root.descendantsOfType(types).map(({ startIndex, endIndex }) => [startIndex, endIndex]);
  return { comments: of(["comment"]), strings: of(["interpreted_string_literal", "raw_string_literal"]) };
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
  state,
};

/** One topic of a Go file's outline. */
export function goOutline(file: GoFile, topic: Topic): Partial<Outline> {
  return { [topic]: READERS[topic](scoped(file)) };
}
