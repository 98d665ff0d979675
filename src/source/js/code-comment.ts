import { parseSync, type Node } from "oxc-parser";
import { nameOf, type NodeOf } from "./walk.ts";

const HAS_SYNTAX = /[;=({<]|:.*,$|["']$/m;
const STARTS_AS_PROSE =
  /^(?!(?:export|import|const|let|var|async|await|return|throw|function|class|new|type|interface|enum|case|delete|private|public|protected|static|declare|abstract|get|set|using|for|void|yield)\b)[A-Za-z]+,? [A-Za-z]/;
const SHOWS_A_RESULT = /\/\/ ?(?:=>|->|→|returns?\b|logs?\b|prints?\b|true\b|false\b)/i;

function statementsOf(code: string): Node[] | undefined {
  const result = parseSync("comment.tsx", code, { sourceType: "module", preserveParens: false });
  return result.errors.length === 0 ? result.program.body : undefined;
}

/** Prose puts a space before a bracket, and a name like `O` or `sin` belongs to a formula. */
function isCall(node: NodeOf<"CallExpression" | "NewExpression">, code: string, closed: boolean): boolean {
  if (/\s/.test(code[node.callee.end] ?? "")) return false;
  if (closed) return true;
  const named = node.callee.type === "MemberExpression" || /^[a-z]+[A-Z]/.test(nameOf(node.callee) ?? "");
  return named && node.arguments.length > 0;
}

/** `closed` says that a semicolon or a second line already sets it apart from a phrase. */
function isCodeExpression(node: Node | null, code: string, closed: boolean): boolean {
  switch (node?.type) {
    case "CallExpression":
    case "NewExpression":
      return isCall(node, code, closed);
    case "AwaitExpression":
      return isCodeExpression(node.argument, code, true);
    case "ChainExpression":
      return isCodeExpression(node.expression, code, closed);
    case "AssignmentExpression":
      return closed || node.left.type === "MemberExpression" || isCodeExpression(node.right, code, false);
    case "JSXElement":
      return closed || node.openingElement.attributes.length > 0;
    default:
      return closed && (node?.type === "UpdateExpression" || node?.type === "JSXFragment");
  }
}

function isCodeStatement(node: Node, code: string): boolean {
  const closed = code[node.end - 1] === ";" || code.slice(node.start, node.end).includes("\n");
  switch (node.type) {
    case "ExpressionStatement":
      return isCodeExpression(node.expression, code, closed);
    case "VariableDeclaration":
      return closed || node.declarations.some(({ init }) => init);
    case "ReturnStatement":
    case "ThrowStatement":
      return closed || isCodeExpression(node.argument, code, true);
    case "IfStatement":
      return node.consequent.type === "BlockStatement" || isCodeStatement(node.consequent, code);
    default:
      return /Declaration$|^(?:For|While|DoWhile|Try|Switch|Debugger)/.test(node.type);
  }
}

/** Code has a statement that prose never has, and no label or bare word, which is how prose parses. */
function areCode(statements: Node[] | undefined, code: string): boolean {
  const isProse = (node: Node): boolean =>
    node.type === "LabeledStatement" || (node.type === "ExpressionStatement" && node.expression.type === "Identifier");
  return (
    statements !== undefined && !statements.some(isProse) && statements.some((node) => isCodeStatement(node, code))
  );
}

function asStatements(text: string): boolean {
  const code = `async function* f() {\n${text}\n}`;
  if (/^(?:import|export)\b/m.test(text)) return areCode(statementsOf(text), text);
  const [wrapper, more] = statementsOf(code) ?? [];
  return wrapper?.type === "FunctionDeclaration" && !more && areCode(wrapper.body?.body, code);
}

function asProperties(text: string): boolean {
  if (!/^(?:[a-z_$][\w$]*|["'].*["']): (?![a-z]+,$)[^]*,$/.test(text)) return false;
  return statementsOf(`({\n${text}\n})`) !== undefined;
}

function asMethods(text: string): boolean {
  return /^[^\n]*\)[^\n]*\{[^]*\}$/.test(text) && statementsOf(`class C {\n${text}\n}`) !== undefined;
}

function asCases(text: string): boolean {
  return (
    /^case .*:/.test(text) &&
    /[;({]/.test(text) &&
    statementsOf(`function f() { switch (0) {\n${text}\n} }`) !== undefined
  );
}

/** Whether a comment's text is code that was switched off. */
export function isCommentedCode(lines: string[]): boolean {
  const text = lines.join("\n").trim();
  if (!HAS_SYNTAX.test(text) || STARTS_AS_PROSE.test(text) || SHOWS_A_RESULT.test(text)) return false;
  return asStatements(text) || asProperties(text) || asMethods(text) || asCases(text);
}
