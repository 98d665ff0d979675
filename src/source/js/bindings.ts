import type { Node } from "oxc-parser";
import { EVERYTHING } from "../facts.ts";
import { nameOf, stringOf, type Collector, type NodeOf } from "./walk.ts";

/** How a top-level name is used. Scopes are not tracked, so a name that shadows it counts as a use too. */
export interface Usage {
  asValue: boolean;
  asType: boolean;
  /** For a namespace import: the members that are read, with `EVERYTHING` if it is used in any other way. */
  members?: Set<string>;
}

/** The imported and exported names of one file. */
export interface BindingState {
  usage: Map<string, Usage>;
}

const TYPE_HOLDERS = new Set([
  "TSTypeReference",
  "TSQualifiedName",
  "TSTypeQuery",
  "TSInterfaceHeritage",
  "TSClassImplements",
]);
const NO_REFERENCE = /^(?:Import\w*Specifier|ExportSpecifier|ExportAllDeclaration|JSXAttribute|JSXClosingElement)$/;

type Identifier = NodeOf<"Identifier" | "JSXIdentifier">;

function isReference(node: Identifier, parent: Node): boolean {
  const holder = parent as {
    id?: Node;
    key?: Node;
    property?: Node;
    right?: Node;
    computed?: boolean;
    shorthand?: boolean;
  };
  if (holder.id === node) return false;
  if (holder.key === node || holder.property === node) return Boolean(holder.computed || holder.shorthand);
  return parent.type === "TSQualifiedName" ? holder.right !== node : !NO_REFERENCE.test(parent.type);
}

/** The keys that a pattern takes from an object, or `EVERYTHING` if it may take more. */
function destructured(pattern: Node): string[] {
  if (pattern.type !== "ObjectPattern") return [EVERYTHING];
  return pattern.properties.map(
    (each) => (each.type === "Property" && !each.computed && nameOf(each.key)) || EVERYTHING,
  );
}

/** What `parent` reads of the module object `node`. */
export function membersRead(node: Node, parent: Node): string[] {
  if (parent.type === "VariableDeclarator") return destructured(parent.id);
  if (parent.type === "TSQualifiedName") return [parent.right.name];
  if (parent.type === "JSXMemberExpression") return [parent.property.name];
  if (parent.type !== "MemberExpression" || parent.object !== node) return [EVERYTHING];
  return [(parent.computed ? stringOf(parent.property) : nameOf(parent.property)) ?? EVERYTHING];
}

function reference(node: Identifier, { usage }: BindingState, path: Node[]): void {
  const used = usage.get(node.name);
  if (used === undefined || (used.asValue && !used.members)) return;
  const parent = path.at(-1)!;
  if (!isReference(node, parent)) return;
  const holder = parent.type === "MemberExpression" ? path.at(-2)! : parent;
  if (TYPE_HOLDERS.has(holder.type)) used.asType = true;
  else used.asValue = true;
  if (used.members) for (const member of membersRead(node, parent)) used.members.add(member);
}

/** Notes how the names in `usage` are used. */
export function bindingCollector(): Collector<BindingState> {
  return { enter: { Identifier: reference, JSXIdentifier: reference } };
}
