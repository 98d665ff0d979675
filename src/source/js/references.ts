import type { Node, Program } from "oxc-parser";
import type { Reference } from "../outline.ts";
import { bindingFinder } from "./scopes.ts";
import { chainOf, unwrapped, valueShape, type JsFile } from "./shapes.ts";
import { compileWalk, each, nameOf, stringOf, type NodeOf } from "./walk.ts";

const GLOBAL = /^(?:globalThis|window|self|global)\./;
const MOST_ALIASES = 8;
const NO_USE = /^(?:Import\w*Specifier|JSXAttribute|JSXClosingElement|MetaProperty|TSQualifiedName|LabeledStatement)$/;

const HANDS_ON =
  /^(?:(?:Call|New|Assignment|Array|Conditional|Logical|ArrowFunction)Expression|AssignmentPattern|Property(?:Definition)?|ReturnStatement|Export(?:Specifier|DefaultDeclaration)|JSXExpressionContainer)$/;

type Find = ReturnType<typeof bindingFinder>;

/** The module that `require("x")` or `await import("x")` gives. */
function loaded(node: Node): string | undefined {
  if (node.type === "AwaitExpression") return loaded(unwrapped(node.argument));
  if (node.type === "ImportExpression") return stringOf(node.source);
  return node.type === "CallExpression" && nameOf(node.callee) === "require" ? stringOf(node.arguments[0]) : undefined;
}

function inModule(from: string, keys: string[]): string[] {
  return [[from.replace(/^node:/, ""), ...keys].join("."), ...(keys.length > 0 ? [keys.join(".")] : [])];
}

/** Every other spelling of `expression.keys`, through imports and the variables that only rename something. */
function aliasesOf(expression: Node, keys: string[], path: Node[], find: Find, hops = 0): string[] {
  const node = unwrapped(expression);
  if (node.type === "MemberExpression" || node.type === "JSXMemberExpression")
    return aliasesOf(node.object, [chainOf(node).replace(/^.*\./, ""), ...keys], path, find, hops);
  if (node.type === "SequenceExpression") return aliasesOf(node.expressions.at(-1)!, keys, path, find, hops);
  const module = loaded(node);
  if (module !== undefined) return inModule(module, keys);
  const name = chainOf(node);
  if (name === "()" || hops > MOST_ALIASES) return [];
  const own = [name, ...keys].join(".");
  const binding = find(name, path);
  if (!binding) return [own, own.replace(GLOBAL, "")];
  const onward = [...binding.keys, ...keys];
  if (binding.from !== undefined) return [own, ...inModule(binding.from, onward)];
  const outer = path.slice(0, binding.depth);
  return [own, ...(binding.value ? aliasesOf(binding.value, onward, outer, find, hops + 1) : [])];
}

/** Whether a node is a whole chain that is read, and neither a declaration's name nor a link in a longer chain. */
function isUse(node: Node, path: Node[]): boolean {
  const parent = path.findLast((holder) => unwrapped(holder) !== node)!;
  const { id, key, object, callee, tag, property, computed, params } = parent as unknown as Record<string, Node>;
  if (NO_USE.test(parent.type) || id === node || (Array.isArray(params) && params.includes(node))) return false;
  if (parent.type === "ExportSpecifier")
    return parent.local === node && !(path.at(-2) as NodeOf<"ExportNamedDeclaration">).source;
  if (key === node || property === node) return Boolean(computed);
  return (
    path.at(-2)?.type !== "ObjectPattern" && ![object, callee, tag].some((link) => link && unwrapped(link) === node)
  );
}

/** Whether a use passes its value to a place that is not followed. A variable of this file is. */
function isHanded(node: Node, path: Node[]): boolean {
  const at = path.findLastIndex((holder) => unwrapped(holder) !== node);
  const parent = path[at]!;
  if (parent.type === "VariableDeclarator")
    return parent.id.type === "Identifier" && path[at - 2]?.type === "ExportNamedDeclaration";
  const { left, test } = parent as unknown as Record<string, Node>;
  return HANDS_ON.test(parent.type) && left !== node && test !== node;
}

/** `f.call(…)`, `f.apply(…)` and `f.bind(…)` hand `f` on. */
function borrowed(callee: Node): Node | undefined {
  const node = unwrapped(callee);
  return node.type === "MemberExpression" && /^(?:call|apply|bind)$/.test(nameOf(node.property) ?? "")
    ? node.object
    : undefined;
}

/** Every call, and every other use of a name. */
export function jsReferences(program: Program, file: JsFile): Reference[] {
  const find = bindingFinder();
  const found: Reference[] = [];
  const add = (node: Node, path: Node[], args?: Node[]): void => {
    const names = [...new Set([chainOf(node), ...aliasesOf(node, [], path, find)])];
    const lent = args && borrowed(node);
    const line = file.lines.at(node.end - 1);
    const lender = lent && [chainOf(lent), ...aliasesOf(lent, [], path, find)];
    found.push({
      names,
      line,
      args: args?.map((arg) => valueShape(arg, file)),
      handed: !args && isHanded(node, path),
      lender,
    });
  };
  const uses = each(["Identifier", "MemberExpression", "JSXIdentifier", "JSXMemberExpression"], (node, _, path) => {
    if (isUse(node, path)) add(node, path);
  });
  compileWalk([
    {
      enter: {
        ...uses,
        ExportNamedDeclaration({ source, specifiers }) {
          for (const { local, end } of source ? specifiers : []) {
            const keys = [nameOf(local)!].filter((name) => name !== "default");
            found.push({ names: inModule(source!.value, keys), line: file.lines.at(end - 1), handed: true });
          }
        },
        CallExpression: (node, _, path) => add(node.callee, path, node.arguments),
        NewExpression: (node, _, path) => add(node.callee, path, node.arguments),
        TaggedTemplateExpression: (node, _, path) => add(node.tag, path, [node.quasi]),
      },
    },
  ])(program, undefined);
  return found;
}
