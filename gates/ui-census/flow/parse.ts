import { parse, type ParserPlugin } from "@babel/parser";
import babelTraverse, { type Binding, type Scope } from "@babel/traverse";
import {
  VISITOR_KEYS,
  type File,
  type ImportDeclaration,
  type Node,
  type TSEnumDeclaration,
  type TSModuleDeclaration,
} from "@babel/types";
import { builtinMethod } from "./methods.ts";
import {
  isDestructured,
  isEventProp,
  isMember,
  keyOf,
  marks,
  spelled,
  type Body,
  type Module,
  type Variable,
} from "./syntax.ts";

type Traverse = ((file: File, visitor: object) => void) & { cache: { scope: WeakMap<Node, Scope>; clear(): void } };

const BODIES = new Set(
  "FunctionDeclaration FunctionExpression ArrowFunctionExpression ObjectMethod ClassMethod ClassPrivateMethod ClassProperty ClassPrivateProperty".split(
    " ",
  ),
);
const SITES = new Set(
  "CallExpression OptionalCallExpression NewExpression TaggedTemplateExpression JSXOpeningElement ClassDeclaration ClassExpression".split(
    " ",
  ),
);
const TYPE_KEYS = new Set([
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeParameters",
  "closingElement",
]);
const TYPES = new Set(["TSInterfaceDeclaration", "TSTypeAliasDeclaration", "TSDeclareFunction", "TSDeclareMethod"]);
const MEMBERS = new Set(["ObjectProperty", "ObjectMethod", "ClassMethod", "ClassProperty"]);
const NAME_KEYS = new Set(["key", "property", "imported", "exported", "label"]);
const TARGET_KEYS = new Set(["id", "params", "param", "parameter"]);
const TARGET_HOLDERS = /^(?:ArrayPattern|RestElement|UpdateExpression|Import\w*Specifier)$/;

function isTarget(up: Node, key: string): boolean {
  if (key === "left") return up.type !== "BinaryExpression" && up.type !== "LogicalExpression";
  if (key === "value") return marks(up).up.type === "ObjectPattern";
  return TARGET_KEYS.has(key) || TARGET_HOLDERS.test(up.type);
}

function isSpecifier(node: Node): boolean {
  const { up } = marks(node);
  if (up.type !== "CallExpression") return "source" in up && "exportKind" in up && up.exportKind !== "type";
  return up.callee.type === "Import" || (up.callee.type === "Identifier" && up.callee.name === "require");
}

/** TypeScript drops an import whose names only types use. */
function isLoaded({ importKind, specifiers }: ImportDeclaration, path: string): boolean {
  if (importKind === "type") return false;
  return (
    !/\.[cm]?tsx?$/.test(path) ||
    specifiers.length === 0 ||
    specifiers.some(({ local }) => marks(local).variable?.reads.length)
  );
}

function isUnbound(node: Node): node is TSEnumDeclaration | TSModuleDeclaration {
  return node.type === "TSEnumDeclaration" || (node.type === "TSModuleDeclaration" && !node.declare);
}

function isStore(node: Node): boolean {
  if (node.type === "UpdateExpression") return isMember(node.argument);
  return node.type === "AssignmentExpression" && isMember(node.left);
}

function noteMember(node: Node, { module }: Body): void {
  const [key, { type }] = [keyOf(node) ?? "", marks(node).up];
  if (type !== "ObjectPattern" && builtinMethod(key)) module.namesakes.push(node);
  if (type === "ObjectExpression" && isEventProp(key)) module.handlers.push(node);
}

/** One walk over a file, which marks its nodes with what Babel's scopes know. */
class Indexer {
  readonly #variables = new Map<Binding, Variable>();
  readonly #scopes: WeakMap<Node, Scope>;

  constructor(scopes: WeakMap<Node, Scope>) {
    this.#scopes = scopes;
  }

  open(node: Node, module: Module, parent: Body | undefined): Body {
    const body: Body = { node, module, parent, sites: [], returns: [], yields: [], slots: [] };
    module.bodies.push(body);
    marks(node).own = body;
    return body;
  }

  descend(node: Node, body: Body, outer: Scope): void {
    const scope = this.#scopes.get(node) ?? outer;
    for (const key of VISITOR_KEYS[node.type]!) {
      const child = (node as unknown as Record<string, Node | (Node | null)[] | null>)[key];
      if (!child) continue;
      if (TYPE_KEYS.has(key)) {
        (node as unknown as Record<string, null>)[key] = null;
        continue;
      }
      const seen = key === "id" && node.type.endsWith("Declaration") ? outer : scope;
      if (!Array.isArray(child)) this.#visit(child, node, key, body, seen);
      else for (const each of child) if (each) this.#visit(each, node, key, body, seen);
    }
  }

  #visit(node: Node, up: Node, key: string, body: Body, scope: Scope): void {
    node.loc = null;
    marks(node).up = up;
    marks(node).within = body;
    if (node.type === "Identifier" || node.type === "JSXIdentifier") {
      if (node.name === "children") body.slots.push(node);
      const isName = NAME_KEYS.has(key) ? !("computed" in up && up.computed) : up.type === "JSXAttribute";
      if (!isName) this.#bind(node, scope.getBinding(node.name), isTarget(up, key), body);
    } else if (!TYPES.has(node.type)) {
      if (isMember(node)) (isDestructured(node) ? body.sites : body.module.accesses).push(node);
      else if (MEMBERS.has(node.type)) noteMember(node, body);
      else this.#note(node, body);
      this.descend(node, BODIES.has(node.type) ? this.open(node, body.module, body) : body, scope);
    }
  }

  #bind(node: Node, binding: Binding | undefined, isWrite: boolean, { module }: Body): void {
    if (!binding) return;
    let variable = this.#variables.get(binding);
    if (!variable) {
      const { block } = binding.scope;
      variable = { owner: marks(block).own ?? marks(block).within, writes: [], reads: [] };
      this.#variables.set(binding, variable);
      if (block === module.program) module.topLevel.set(binding.identifier.name, variable);
    }
    (isWrite ? variable.writes : variable.reads).push(node);
    marks(node).variable = variable;
  }

  #note(node: Node, body: Body): void {
    if (SITES.has(node.type) || isStore(node)) body.sites.push(node);
    else if (node.type === "ReturnStatement") body.returns.push(node.argument);
    else if (node.type === "YieldExpression" && node.argument) body.yields.push(node.argument);
    else if (isUnbound(node)) body.module.enums.set(spelled(node.id)!, node);
    else if (node.type === "StringLiteral" && isSpecifier(node)) body.module.specifiers.add(node.value);
    else if (node.type === "JSXAttribute" && /^data-action(?:-|$)/.test(String(node.name.name)))
      body.module.declarations.push(node);
  }
}

/** Parses and indexes a file. It throws on bad syntax, and on nesting too deep for the stack. */
export function parseModule(path: string, text: string): Module {
  const language: ParserPlugin[] = /\.[cm]?ts$/.test(path)
    ? ["typescript"]
    : [path.endsWith(".tsx") ? "typescript" : "flow", "jsx"];
  const file = parse(text, {
    sourceType: "module",
    plugins: [...language, "decorators-legacy", "decoratorAutoAccessors"],
    errorRecovery: true,
    attachComment: false,
  });
  const traverse = ((babelTraverse as { default?: unknown }).default ?? babelTraverse) as Traverse;
  const { program } = file;
  const module: Module = {
    path,
    text,
    program,
    bodies: [],
    enums: new Map(),
    topLevel: new Map(),
    specifiers: new Set(),
    declarations: [],
    accesses: [],
    namesakes: [],
    handlers: [],
  };
  try {
    // Entering the program makes Babel work out every scope in it.
    traverse(file, { Program: (entered: { stop(): void }) => entered.stop() });
    const indexer = new Indexer(traverse.cache.scope);
    const body = indexer.open(program, module, undefined);
    marks(program).within = body;
    indexer.descend(program, body, traverse.cache.scope.get(program)!);
    for (const each of program.body)
      if (each.type === "ImportDeclaration" && isLoaded(each, path)) module.specifiers.add(each.source.value);
  } finally {
    traverse.cache.clear();
  }
  return module;
}
