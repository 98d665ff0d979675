import type * as t from "@babel/types";
import { forward, model, orElse, write } from "./kit.ts";
import { made } from "./members.ts";
import { ABSENT, Cell, cellOf, DATA, unknown, type Frame, type Machine, type Value } from "./model.ts";
import { isServerCode, keyOf, marks, spelled, textOf, type Body, type Module, type Variable } from "./syntax.ts";

/** The frame of a body that encloses a frame's own, or failing that its general frame. */
export function frameOf(m: Machine, body: Body, inner: Frame): Frame {
  let frame: Frame | undefined = inner;
  while (frame && frame.body !== body) frame = frame.parent;
  return frame ?? m.general(body);
}

function parameter(m: Machine, node: t.Node, frame: Frame): Cell {
  const params = (frame.body.node as t.Function).params.filter((each) => spelled(each) !== "this") as t.Node[];
  const at = params.indexOf(node);
  return new Cell((cell) => {
    if (frame.depth === 0) m.unbound.push({ frame, cell, node });
    frame.eachCall(({ args, rest }) => {
      if (node.type !== "RestElement") cell.from(args[at] ?? rest ?? ABSENT);
      else for (const each of [...args.slice(at), rest ?? ABSENT]) cell.from(each);
    });
  });
}

function restOf(m: Machine, node: t.RestElement, frame: Frame): Value {
  const { up } = marks(node);
  if (up.type !== "ObjectPattern") {
    const items = up.type === "ArrayPattern" ? m.get(received(m, up, frame), undefined) : parameter(m, node, frame);
    return { kind: "bag", node, items };
  }
  const taken = new Set(up.properties.map(keyOf));
  return {
    kind: "native",
    node,
    get: (key) => (key !== undefined && taken.has(key) ? ABSENT : m.get(received(m, up, frame), key)),
  };
}

function declared(m: Machine, declarator: t.VariableDeclarator, frame: Frame): Cell | Value {
  if (declarator.init) return m.evaluate(declarator.init, frame);
  const declaration = marks(declarator).up as t.VariableDeclaration;
  if (declaration.declare) return m.global(spelled(declarator.id) ?? "");
  const loop = marks(declaration).up;
  if (loop.type === "ForOfStatement") return m.get(m.evaluate(loop.right, frame), undefined);
  return loop.type === "ForInStatement" ? DATA : ABSENT;
}

function imported(m: Machine, specifier: t.Node): Cell | Value {
  const { source } = marks(specifier).up as t.ImportDeclaration;
  const namespace = m.namespace(source.value, marks(specifier).within.module);
  if (specifier.type === "ImportNamespaceSpecifier") return namespace;
  return m.member(namespace, specifier.type === "ImportSpecifier" ? spelled(specifier.imported) : "default");
}

function sourceOf(m: Machine, node: t.Node, frame: Frame): Cell | Value {
  const { up } = marks(node);
  switch (up.type) {
    case "VariableDeclarator":
      return declared(m, up, frame);
    case "AssignmentExpression":
      return m.evaluate(up, frame);
    case "AssignmentPattern":
      return orElse(received(m, up, frame), () => m.evaluate(up.right, frame));
    case "ObjectProperty":
      return m.get(received(m, marks(up).up, frame), keyOf(up));
    case "ArrayPattern":
      return m.get(received(m, up, frame), String((up.elements as unknown[]).indexOf(node)));
    case "RestElement":
      return restOf(m, up, frame);
    case "ForOfStatement":
      return m.get(m.evaluate(up.right, frame), undefined);
    case "TSParameterProperty":
      return parameter(m, up, frame);
    default:
      return namedBy(m, node, up, frame);
  }
}

function namedBy(m: Machine, node: t.Node, up: t.Node, frame: Frame): Cell | Value {
  if (up.type.startsWith("Import")) return imported(m, up);
  if (up.type === "TSEnumDeclaration" || up.type === "TSModuleDeclaration") return m.evaluate(up, frame);
  if (up.type === "TSImportEqualsDeclaration") return unknown("import", "an import by assignment", up);
  if (up.type === "ClassDeclaration" || up.type === "ClassExpression") return made(m, "class", up, frame);
  if (!("params" in up)) return DATA;
  return "id" in up && up.id === node
    ? made(m, "function", up, frameOf(m, marks(up).within, frame))
    : parameter(m, node, frame);
}

/** What a pattern, or a name in one, is given. */
export function received(m: Machine, node: t.Node, frame: Frame): Cell {
  let cell = frame.cells.get(node);
  if (!cell) frame.cells.set(node, (cell = new Cell((own) => own.from(sourceOf(m, node, frame)))));
  return cell;
}

/** Everything that is ever assigned to a variable. */
export function valueOfVariable(m: Machine, variable: Variable, reader: Frame): Cell {
  const frame = frameOf(m, variable.owner, reader);
  let cell = frame.cells.get(variable);
  if (!cell) {
    const sources = variable.writes.map((node) => {
      const { up, within } = marks(node);
      return received(m, node, up.type === "FunctionDeclaration" && up.id === node ? frame : frameOf(m, within, frame));
    });
    frame.cells.set(variable, (cell = sources.length === 1 ? sources[0]! : cellOf(...sources)));
  }
  return cell;
}

type Exports = { own: Map<string, () => Cell | Value>; stars: string[]; whole?: Cell };

function addNamed(m: Machine, statement: t.ExportNamedDeclaration, frame: Frame, { own }: Exports): void {
  const { module } = frame.body;
  const { source, declaration, specifiers } = statement;
  for (const each of specifiers)
    own.set(spelled(each.exported)!, () => {
      if (each.type !== "ExportSpecifier") return m.namespace(source!.value, module);
      return source ? m.member(m.namespace(source.value, module), spelled(each.local)) : m.evaluate(each.local, frame);
    });
  if (declaration?.type === "TSEnumDeclaration" || declaration?.type === "TSModuleDeclaration")
    own.set(spelled(declaration.id)!, () => m.evaluate(declaration, frame));
}

/** What a CommonJS module assigns to `module.exports`, or to members of it. */
function addAssigned(m: Machine, frame: Frame, table: Exports): void {
  for (const site of frame.body.sites) {
    if (site.type !== "AssignmentExpression") continue;
    const [left, name] = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(textOf(site.left)) ?? [];
    const earlier = name && table.own.get(name);
    if (name) table.own.set(name, () => cellOf(m.evaluate(site, frame), ...(earlier ? [earlier()] : [])));
    else if (left) (table.whole ??= new Cell()).from(m.evaluate(site, frame));
  }
}

function isExported(node: t.Node): boolean {
  let at = marks(node).up;
  while (at.type !== "Program" && at.type !== "ExportNamedDeclaration" && at.type !== "BlockStatement")
    at = marks(at).up;
  return at.type === "ExportNamedDeclaration";
}

/** Whatever a `"use server"` module exports is an action, whichever builder made it. */
function asAction({ path, program }: Module, name: string, value: Cell): Cell {
  const action = model((call) => write(call, "server-action", `action ${path}#${name}`));
  return value.map((each) =>
    each.kind === "function" && marks(each.node).within.module.program === program ? each : action,
  );
}

function exportsOf(m: Machine, module: Module): Exports {
  return m.once(module, "exports", () => {
    const frame = m.general(module.bodies[0]!);
    const table: Exports = { own: new Map(), stars: [] };
    for (const [name, variable] of module.topLevel)
      if (variable.writes.some(isExported)) table.own.set(name, () => valueOfVariable(m, variable, frame));
    for (const statement of module.program.body) {
      if (statement.type === "ExportAllDeclaration") table.stars.push(statement.source.value);
      else if (statement.type === "ExportNamedDeclaration") addNamed(m, statement, frame, table);
      else if (statement.type === "ExportDefaultDeclaration")
        table.own.set("default", () => m.evaluate(statement.declaration, frame));
    }
    addAssigned(m, frame, table);
    if (isServerCode(module.program))
      for (const [name, make] of table.own) table.own.set(name, () => asAction(module, name, cellOf(make())));
    return table;
  });
}

function exported(m: Machine, module: Module, key: string | undefined): Cell | Value {
  const modules = new Set([module]);
  const found: (Cell | Value)[] = [];
  for (const each of modules) {
    const { own, stars, whole } = exportsOf(m, each);
    if (whole) found.push(key === "default" ? whole : m.get(whole, key));
    if (key === undefined) found.push(...[...own.values()].map((make) => make()));
    else if (own.has(key)) return own.get(key)!();
    for (const star of key === "default" ? [] : stars) {
      const namespace = m.namespace(star, each);
      if (namespace.kind === "native" && namespace.node) modules.add(marks(namespace.node).within.module);
      else found.push(m.member(namespace, key));
    }
  }
  if (found.length > 0) return cellOf(...found);
  const isCommon = key === "default" && !module.program.body.some(({ type }) => type.startsWith("Export"));
  return isCommon ? namespaceOf(m, module) : unknown("import", `${module.path} has no export ${key ?? "at all"}`);
}

/** One of the app's modules, as `import *` gives it. */
export function namespaceOf(m: Machine, module: Module): Value {
  return m.once<Value>(module, "namespace", () => {
    const { whole } = exportsOf(m, module);
    return {
      kind: "native",
      node: module.program,
      get: (key) => exported(m, module, key),
      ...(whole && { call: (call) => void call.result.from(forward(call, whole)) }),
    };
  });
}
