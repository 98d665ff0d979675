import type { Node, ParseResult, Program } from "oxc-parser";
import type { Outline, Regions, Topic } from "../outline.ts";
import { jsDeclarations } from "./declarations.ts";
import { jsReferences } from "./references.ts";
import { chainOf, type JsFile } from "./shapes.ts";
import { compileWalk, each, nameOf, type NodeOf } from "./walk.ts";

const PRIMITIVE_TYPE = /^TS(?:(?:String|Number|Boolean|BigInt)Keyword|LiteralType)$/;

function regions({ program, comments }: ParseResult): Regions {
  const strings: Regions["strings"] = [];
  const enter = each(["Literal", "TemplateElement", "JSXText"], (node) => {
    if (node.type !== "Literal" || typeof node.value === "string") strings.push([node.start, node.end]);
  });
  compileWalk([{ enter }])(program, undefined);
  return { comments: comments.map(({ start, end }) => [start, end]), strings: strings.toSorted((a, b) => a[0] - b[0]) };
}

function isPrimitiveType(node: Node): boolean {
  if (node.type !== "TSUnionType") return PRIMITIVE_TYPE.test(node.type);
  return node.types.filter(({ type }) => !/^TS(?:Null|Undefined)Keyword$/.test(type)).every(isPrimitiveType);
}

/** By the declared type, or else by the first value. */
function isPrimitive(holder: Node, value: Node | null | undefined): boolean {
  const annotation = (holder as { typeAnnotation?: NodeOf<"TSTypeAnnotation"> | null }).typeAnnotation;
  if (annotation) return isPrimitiveType(annotation.typeAnnotation);
  if (value?.type === "Literal") return value.value !== null && !("regex" in value);
  return value?.type === "TemplateLiteral" || value?.type === "UnaryExpression";
}

/** The fields that a constructor declares, as parameters or by assignment, with whether each counts. */
function constructed({ params, body }: NodeOf<"MethodDefinition">["value"]): [string, boolean][] {
  const parameters = params.flatMap((node): [string, boolean][] => {
    if (node.type !== "TSParameterProperty") return [];
    const inner = node.parameter as Node;
    const [name, value] = inner.type === "AssignmentPattern" ? [inner.left, inner.right] : [inner];
    return [[chainOf(name), !node.readonly && isPrimitive(name, value)]];
  });
  const assigned = (body?.body ?? []).flatMap((node): [string, boolean][] => {
    if (node.type !== "ExpressionStatement" || node.expression.type !== "AssignmentExpression") return [];
    const name = /^this\.([^.]+)$/.exec(chainOf(node.expression.left))?.[1];
    return name ? [[name, isPrimitive(node, node.expression.right)]] : [];
  });
  return [...assigned, ...parameters];
}

function mutableScalars({ body }: NodeOf<"ClassBody">): number {
  const set = body.flatMap((node) =>
    node.type === "MethodDefinition" && node.kind === "constructor" ? constructed(node.value) : [],
  );
  const fields = new Map(set);
  for (const node of body) {
    if ((node.type !== "PropertyDefinition" && node.type !== "AccessorProperty") || node.static) continue;
    const name = nameOf(node.key) ?? String(node.start);
    const isOpen = !node.typeAnnotation && !node.value;
    fields.set(name, !node.readonly && (isOpen ? fields.get(name) === true : isPrimitive(node, node.value)));
  }
  return [...fields.values()].filter(Boolean).length;
}

function state(program: Program, { lines }: JsFile): Outline["state"] {
  const found: Outline["state"] = [];
  const ClassBody = (body: NodeOf<"ClassBody">, _: unknown, path: Node[]): void => {
    const names = path.slice(-2).flatMap((node) => ("id" in node && nameOf(node.id)) || []);
    found.push({ name: names.at(-1) ?? "default", span: lines.span(path.at(-1)!), count: mutableScalars(body) });
  };
  compileWalk([{ enter: { ClassBody } }])(program, undefined);
  return found;
}

const READERS = { declarations: jsDeclarations, references: jsReferences, state };

/** One topic of a JavaScript or TypeScript file's outline. */
export function jsOutline(parsed: ParseResult, file: JsFile, topic: Topic): Partial<Outline> {
  return { [topic]: topic === "regions" ? regions(parsed) : READERS[topic](parsed.program, file) };
}
