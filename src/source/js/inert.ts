import type { Directive, Program, Statement } from "oxc-parser";

const INERT = new Set([
  "ImportDeclaration",
  "ExportAllDeclaration",
  "TSImportEqualsDeclaration",
  "EmptyStatement",
  "TSInterfaceDeclaration",
  "TSTypeAliasDeclaration",
  "TSDeclareFunction",
]);

function isInert(node: Directive | Statement): boolean {
  switch (node.type) {
    case "ExportNamedDeclaration":
      return !node.declaration || isInert(node.declaration);
    case "ExportDefaultDeclaration":
      return ["Identifier", "TSInterfaceDeclaration"].includes(node.declaration.type);
    case "TSModuleDeclaration":
      return node.declare || (node.body?.body.every(isInert) ?? true);
    default:
      return (
        INERT.has(node.type) || Boolean(("declare" in node && node.declare) || ("directive" in node && node.directive))
      );
  }
}

/** Whether a module holds only types, imports and re-exports, so that no line of it can be covered. */
export function runsNothing({ body }: Program): boolean {
  return body.every(isInert);
}
