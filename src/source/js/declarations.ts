import type { Node, Program } from "oxc-parser";
import { addTo } from "../../groups.ts";
import { EVERYTHING } from "../facts.ts";
import type { Declaration, Shape } from "../outline.ts";
import { qualifiedName } from "./names.ts";
import { typeShape, valueShape, type JsFile } from "./shapes.ts";
import { compileWalk, nameOf, stringOf, type NodeOf } from "./walk.ts";

/** What an import specifier takes from its module. */
export function importedName(specifier: NodeOf<"ImportDeclaration">["specifiers"][number]): string {
  if (specifier.type === "ImportSpecifier") return nameOf(specifier.imported)!;
  return specifier.type === "ImportDefaultSpecifier" ? "default" : EVERYTHING;
}

/** An enum member stands for its string, or for its own name if it is a number. */
function enumShape({ body }: NodeOf<"TSEnumDeclaration">, { lines }: JsFile): Shape {
  const parts = body.members.map(({ id, initializer, start }): Shape => {
    const name = nameOf(id)!;
    return { is: "member", name, text: stringOf(initializer) ?? name, line: lines.at(start) };
  });
  return { is: "all", parts };
}

function linksOf(node: Node, file: JsFile): Declaration[] {
  const line = file.lines.at(node.start);
  const link = (local: string, name: string, from: string | undefined): Declaration[] =>
    local === name && !from ? [] : [{ name: local, shape: { is: "name", name, from, line } }];
  switch (node.type) {
    case "ImportDeclaration":
      return node.specifiers.flatMap((each) => link(each.local.name, importedName(each), node.source.value));
    case "ExportAllDeclaration":
      return link(nameOf(node.exported) ?? EVERYTHING, EVERYTHING, node.source.value);
    case "ExportNamedDeclaration":
      return node.specifiers.flatMap((each) => link(nameOf(each.exported)!, nameOf(each.local)!, node.source?.value));
    case "ExportDefaultDeclaration": {
      const own = "id" in node.declaration ? nameOf(node.declaration.id) : nameOf(node.declaration);
      return own ? link("default", own, undefined) : [{ name: "default", shape: valueShape(node.declaration, file) }];
    }
    default:
      return [];
  }
}

function declared(node: Node, file: JsFile): Declaration[] {
  switch (node.type) {
    case "TSInterfaceDeclaration":
      return [{ name: node.id.name, space: "type", shape: typeShape(node, file) }];
    case "TSTypeAliasDeclaration":
      return [{ name: node.id.name, space: "type", shape: typeShape(node.typeAnnotation, file) }];
    case "TSEnumDeclaration":
      return [{ name: node.id.name, shape: enumShape(node, file) }];
    case "VariableDeclaration":
      return node.declarations.flatMap(({ id, init }): Declaration[] =>
        id.type === "Identifier" && init ? [{ name: id.name, space: "value", shape: valueShape(init, file) }] : [],
      );
    default:
      return [
        ...linksOf(node, file),
        ...("declaration" in node && node.declaration ? declared(node.declaration, file) : []),
      ];
  }
}

function casesOf(program: Program, file: JsFile): Declaration[] {
  const cases = new Map<string, Shape[]>();
  const SwitchCase = ({ test }: NodeOf<"SwitchCase">, _: unknown, path: Node[]): void => {
    for (const [at, node] of path.entries()) {
      if (test && /Function(?:Declaration|Expression)$/.test(node.type))
        addTo(cases, qualifiedName(node, path.slice(0, at), ""), valueShape(test, file));
    }
  };
  compileWalk([{ enter: { SwitchCase } }])(program, undefined);
  return [...cases].map(([name, parts]) => ({ name, space: "cases", shape: { is: "all", parts } }));
}

/** A module's types, values, imports and re-exports, and its functions that hold a `switch`. */
export function jsDeclarations(program: Program, file: JsFile): Declaration[] {
  return [...program.body.flatMap((node) => declared(node, file)), ...casesOf(program, file)];
}
