import type { Node, Program } from "oxc-parser";
import { groupBy } from "../../groups.ts";
import { EVERYTHING, type ExportFact, type ImportFact, type Links } from "../facts.ts";
import type { Usage } from "./bindings.ts";
import { importedName } from "./scopes.ts";
import { nameOf, type NodeOf } from "./walk.ts";

interface Imported {
  statement: NodeOf<"ImportDeclaration">;
  name: string;
  local: string;
  typeOnly: boolean;
}

interface Exported {
  name: string;
  node: Node;
  local?: string | undefined;
  from?: ExportFact["from"];
  typeOnly: boolean;
}

/** Where links are written. */
export interface LinkSink {
  links: Links;
  site(node: Node): number;
}

function boundNames(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((each) => boundNames(each.type === "Property" ? each.value : each));
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    default:
      return [];
  }
}

function declaredNames(node: Node): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => boundNames(id));
  return "id" in node ? boundNames(node.id) : [];
}

function isType(node: Node): boolean {
  return node.type === "TSInterfaceDeclaration" || node.type === "TSTypeAliasDeclaration";
}

function importedBy(statement: NodeOf<"ImportDeclaration">): Imported[] {
  return statement.specifiers.map((each) => {
    const typeOnly = statement.importKind === "type" || (each.type === "ImportSpecifier" && each.importKind === "type");
    return { statement, name: importedName(each), local: each.local.name, typeOnly };
  });
}

function exportedByName(node: NodeOf<"ExportNamedDeclaration">): Exported[] {
  const { declaration, source } = node;
  if (declaration)
    return declaredNames(declaration).map((name) => ({ name, node, local: name, typeOnly: isType(declaration) }));
  return node.specifiers.map((each) => {
    const local = nameOf(each.local)!;
    const typeOnly = node.exportKind === "type" || each.exportKind === "type";
    const origin = source ? { from: { specifier: source.value, name: local } } : { local };
    return { name: nameOf(each.exported)!, node, typeOnly, ...origin };
  });
}

function exportedBy(node: Node): Exported[] {
  if (node.type === "ExportNamedDeclaration") return exportedByName(node);
  if (node.type === "ExportDefaultDeclaration") {
    const { declaration } = node;
    const local = declaration.type === "Identifier" ? declaration.name : undefined;
    return [{ name: "default", node, local, typeOnly: isType(declaration) }];
  }
  if (node.type !== "ExportAllDeclaration") return [];
  const from = { specifier: node.source.value, name: EVERYTHING };
  return [{ name: nameOf(node.exported) ?? EVERYTHING, node, from, typeOnly: node.exportKind === "type" }];
}

/** A file's `import` and `export` statements. They become links once the walk has seen how each name is used. */
export class ModuleStatements {
  readonly usage = new Map<string, Usage>();
  readonly #program: Program;
  readonly #imported: Imported[];
  readonly #exported: Exported[];

  constructor(program: Program) {
    this.#program = program;
    this.#imported = program.body.flatMap((node) => (node.type === "ImportDeclaration" ? importedBy(node) : []));
    this.#exported = program.body.flatMap(exportedBy);
    for (const { local } of this.#exported) if (local) this.usage.set(local, { asValue: false, asType: false });
    for (const { local, name } of this.#imported) {
      this.usage.set(local, { asValue: false, asType: false, ...(name === EVERYTHING && { members: new Set() }) });
    }
  }

  /** `erases` is true for TypeScript, which drops an import that no value needs. */
  write(sink: LinkSink, erases: boolean): void {
    const passedOn = groupBy(this.#exported, ({ local }) => local);
    const bindings = groupBy(this.#imported, ({ statement }) => statement as Node);
    const reexports = groupBy(
      this.#exported.filter(({ from }) => from),
      ({ node }) => node,
    );
    for (const node of this.#program.body) {
      if (node.type === "ImportDeclaration") this.#writeImport(node, bindings.get(node) ?? [], passedOn, sink, erases);
      const forwarded = reexports.get(node);
      if (forwarded) writeReexport(node, forwarded, sink);
    }
    this.#writeExports(sink);
  }

  #writeImport(
    node: NodeOf<"ImportDeclaration">,
    bindings: Imported[],
    passedOn: Map<string | undefined, Exported[]>,
    sink: LinkSink,
    erases: boolean,
  ): void {
    const site = sink.site(node);
    const specifier = node.source.value;
    if (bindings.length === 0) {
      sink.links.imports.push({ specifier, timing: node.importKind === "type" ? "type" : "load", names: [], site });
    }
    const records = new Map<string, ImportFact>();
    for (const { name, local, typeOnly } of bindings) {
      const { asValue, asType, members } = this.usage.get(local)!;
      const exported = passedOn.get(local);
      const needed = !erases || asValue || exported?.some((each) => !each.typeOnly);
      const timing = needed && !typeOnly ? "load" : "type";
      const forwards = exported !== undefined && !asValue && !asType;
      const record = records.get(timing + forwards) ?? {
        specifier,
        timing,
        names: [],
        ...(forwards && { forwards }),
        site,
      };
      records.set(timing + forwards, record);
      record.names.push(...(members ?? [name]));
    }
    sink.links.imports.push(...records.values());
  }

  #writeExports({ links, site }: LinkSink): void {
    const imported = new Map(this.#imported.map((each) => [each.local, each]));
    const declarations = new Map(
      this.#program.body.flatMap((node) => declaredNames(node).map((name) => [name, node] as const)),
    );
    const named = this.#exported.filter(({ name }) => name !== EVERYTHING);
    for (const [name, all] of groupBy(named, (each) => each.name)) {
      const { node, local = "", from } = all.at(-1)!;
      const binding = imported.get(local);
      const declaration = declarations.get(local);
      const fact: ExportFact = { name, site: site(declaration ?? node) };
      const origin = binding ? { specifier: binding.statement.source.value, name: binding.name } : from;
      const used = node.type === "ExportDefaultDeclaration" ? undefined : this.usage.get(local);
      if (origin) fact.from = origin;
      else if (used?.asValue || used?.asType) fact.usedLocally = true;
      if (all.every(({ typeOnly }) => typeOnly) || (declaration && isType(declaration))) fact.typeOnly = true;
      links.exports.push(fact);
    }
  }
}

function writeReexport(node: Node, forwarded: Exported[], { links, site }: LinkSink): void {
  const { specifier } = forwarded[0]!.from!;
  const values = forwarded.filter(({ typeOnly }) => !typeOnly).map(({ from }) => from!.name);
  links.imports.push({
    specifier,
    timing: values.length > 0 ? "load" : "type",
    names: values,
    forwards: true,
    site: site(node),
  });
  if (forwarded[0]!.name === EVERYTHING) links.stars.push(specifier);
}
