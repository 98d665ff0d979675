import type { Node } from "oxc-parser";
import { EVERYTHING } from "../facts.ts";
import { nameOf, type NodeOf } from "./walk.ts";

/** What a name was declared as. With neither `from` nor `value`, nothing is known of it. */
export interface Binding {
  /** The module that it is imported from. */
  from?: string;
  /** The expression that it was given. */
  value?: Node | undefined;
  /** The keys that lead from that module or value to it. */
  keys: string[];
  /** How many ancestors the declaration's scope has, itself included. */
  depth: number;
  /** It is the parameter of a `catch` clause or of a `.catch` callback. */
  caught?: boolean;
}

type Scope = Map<string, Binding>;

/** What an import specifier takes from its module. */
export function importedName(specifier: NodeOf<"ImportDeclaration">["specifiers"][number]): string {
  if (specifier.type === "ImportSpecifier") return nameOf(specifier.imported)!;
  return specifier.type === "ImportDefaultSpecifier" ? "default" : EVERYTHING;
}

function bind(pattern: Node | null, binding: Binding, scope: Scope): void {
  const opaque = { keys: [], depth: binding.depth };
  if (pattern?.type === "Identifier") scope.set(pattern.name, binding);
  else if (pattern?.type === "AssignmentPattern") bind(pattern.left, binding, scope);
  else if (pattern?.type === "RestElement") bind(pattern.argument, opaque, scope);
  else if (pattern?.type === "ArrayPattern") for (const each of pattern.elements) bind(each, opaque, scope);
  else if (pattern?.type === "ObjectPattern") {
    for (const each of pattern.properties) {
      if (each.type !== "Property") bind(each, opaque, scope);
      else bind(each.value, { ...binding, keys: [...binding.keys, nameOf(each.key) ?? "()"] }, scope);
    }
  }
}

function declare(node: Node, depth: number, scope: Scope): void {
  if (node.type === "ExportNamedDeclaration" && node.declaration) declare(node.declaration, depth, scope);
  else if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration")
    bind(node.id, { keys: [], depth }, scope);
  else if (node.type === "VariableDeclaration")
    for (const { id, init } of node.declarations) bind(id, { value: init ?? undefined, keys: [], depth }, scope);
  else if (node.type === "TSImportEqualsDeclaration" && node.moduleReference.type === "TSExternalModuleReference")
    scope.set(node.id.name, { from: node.moduleReference.expression.value, keys: [], depth });
  else if (node.type === "ImportDeclaration") {
    for (const each of node.specifiers) {
      const keys = [importedName(each)].filter((name) => name !== "default" && name !== EVERYTHING);
      scope.set(each.local.name, { from: node.source.value, keys, depth });
    }
  }
}

function scopeOf(node: Node, parent: Node | undefined, depth: number): Scope {
  const scope: Scope = new Map();
  if (node.type === "Program" || node.type === "BlockStatement")
    for (const statement of node.body) declare(statement, depth, scope);
  else if (node.type === "CatchClause") bind(node.param, { keys: [], depth, caught: true }, scope);
  else if ("params" in node) {
    const callee = parent?.type === "CallExpression" ? parent.callee : undefined;
    const [method, promise] = callee?.type === "MemberExpression" ? [nameOf(callee.property), callee.object] : [];
    const value = method === "then" && promise?.type === "ImportExpression" ? promise : undefined;
    for (const parameter of node.params) bind(parameter, { value, keys: [], depth, caught: method === "catch" }, scope);
  }
  return scope;
}

/** Finds the declaration that a name refers to, given the ancestors of its use. */
export function bindingFinder(): (name: string, path: Node[]) => Binding | undefined {
  const scopes = new Map<Node, Scope>();
  return (name, path) => {
    for (let at = path.length - 1; at >= 0; at--) {
      const node = path[at]!;
      if (!scopes.has(node)) scopes.set(node, scopeOf(node, path[at - 1], at + 1));
      const binding = scopes.get(node)!.get(name);
      if (binding) return binding;
    }
    return undefined;
  };
}
