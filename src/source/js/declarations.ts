import type { Node, Program } from "oxc-parser";
import { addTo } from "../../groups.ts";
import { EVERYTHING } from "../facts.ts";
import type { Declaration, Shape } from "../outline.ts";
import { qualifiedName } from "./names.ts";
import { bindingFinder, importedName } from "./scopes.ts";
import { chainOf, typeShape, unknown, valueShape, type JsFile } from "./shapes.ts";
import { compileWalk, nameOf, stringOf, type NodeOf, type Visits } from "./walk.ts";

const GROWS = /^([^.]+)\.(?:push|unshift|splice|add)$/;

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

/** By top-level variable, code that adds to it or replaces it. Its literal is then not the whole of it. */
function changesOf(program: Program, file: JsFile): Map<string, Shape> {
  const find = bindingFinder();
  const changes = new Map<string, Shape>();
  const note = (name: string | undefined, node: Node, path: Node[]): void => {
    if (name && find(name, path)?.depth === 1) changes.set(name, unknown(node, file));
  };
  const enter: Visits<unknown> = {
    AssignmentExpression: (node, _, path) => note(/^([^.]+)(?:\.[^.]+)?$/.exec(chainOf(node.left))?.[1], node, path),
    CallExpression(node, _, path) {
      const callee = chainOf(node.callee);
      note(callee === "Object.assign" ? nameOf(node.arguments[0]) : GROWS.exec(callee)?.[1], node, path);
    },
  };
  compileWalk([{ enter }])(program, undefined);
  return changes;
}

/** A module's types, values, imports and re-exports, and its functions that hold a `switch`. */
export function jsDeclarations(program: Program, file: JsFile): Declaration[] {
  const changes = changesOf(program, file);
  const current = (each: Declaration): Declaration =>
    each.space === "value" ? { ...each, shape: changes.get(each.name) ?? each.shape } : each;
  return [...program.body.flatMap((node) => declared(node, file)).map(current), ...casesOf(program, file)];
}
