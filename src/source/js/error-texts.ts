import type { Node } from "oxc-parser";
import { excerpt, type Spot } from "../outline.ts";
import { bindingFinder } from "./scopes.ts";
import { chainOf, unwrapped, type JsFile } from "./shapes.ts";
import { nameOf, stringOf, type Collector, type NodeOf } from "./walk.ts";

const MAY_READ_MESSAGE = /\bmessage\b|\bString\(|\.toString\(\)|\$\{[\w.]*(?:\be|[eE]rr(?:or)?|\bex|xception|cause)\}/;
const ERROR_NAME = /(?:^|\.)_?(?:err|error|ex|exception|cause)$|[a-z](?:Err|Error|Exception)$/;
const TESTS_ITSELF = /^(?:includes|startsWith|endsWith|match|indexOf|search)$/;
const TESTS_ARGUMENT = /^(?:test|includes|has)$/;
const KEEPS_TEXT = /^(?:toLowerCase|toUpperCase|toLocaleLowerCase|trim)$/;

/** Tells which expressions are an error's message, seen from one place in a tree. */
class Messages {
  readonly #find = bindingFinder();
  readonly #following = new Set<Node>();

  holds(written: Node | undefined, path: Node[]): boolean {
    const node = written && unwrapped(written);
    switch (node?.type) {
      case "MemberExpression":
        return chainOf(node).endsWith(".message") && this.#isError(node.object, path);
      case "CallExpression":
        return this.#inCall(node, path);
      case "TemplateLiteral":
        return node.expressions.length === 1 && this.#isError(node.expressions[0]!, path);
      case "ConditionalExpression":
        return this.holds(node.consequent, path) || this.holds(node.alternate, path);
      case "LogicalExpression":
        return this.holds(node.operator === "&&" ? node.right : node.left, path);
      default:
        return node?.type === "Identifier" && this.#inVariable(node.name, path);
    }
  }

  #isError(written: Node, path: Node[]): boolean {
    if (written.type === "TSAsExpression" && written.typeAnnotation.type === "TSTypeReference") {
      if (chainOf(written.typeAnnotation.typeName).endsWith("Error")) return true;
    }
    const name = chainOf(written);
    return ERROR_NAME.test(name) || this.#find(name, path)?.caught === true;
  }

  #inCall({ callee, arguments: [first] }: NodeOf<"CallExpression">, path: Node[]): boolean {
    if (nameOf(callee) === "String")
      return first !== undefined && (this.#isError(first, path) || this.holds(first, path));
    if (callee.type !== "MemberExpression") return false;
    const method = nameOf(callee.property) ?? "";
    if (method === "toString" && this.#isError(callee.object, path)) return true;
    return KEEPS_TEXT.test(method) && this.holds(callee.object, path);
  }

  #inVariable(name: string, path: Node[]): boolean {
    const { value, keys = [], caught = false, depth } = this.#find(name, path) ?? {};
    const outer = path.slice(0, depth);
    if (keys.length > 0) return keys.join() === "message" && (value ? this.#isError(value, outer) : caught);
    if (!value || this.#following.has(value)) return false;
    this.#following.add(value);
    const holds = this.holds(value, outer);
    this.#following.delete(value);
    return holds;
  }
}

/** Asking whether there is a message at all decides nothing by its words. */
function isNothing(node: Node): boolean {
  return stringOf(node) === "" || /^(?:undefined|null)$/.test(nameOf(node) ?? "");
}

/** What the walk keeps of the places that decide by an error's message. */
export interface ErrorTextState extends JsFile {
  /** Absent where the text shows that no message is read. */
  messages: Messages | undefined;
  errorTexts: Spot[];
}

/** The state before a file is walked. */
export function errorTextState(file: JsFile): ErrorTextState {
  return { ...file, messages: MAY_READ_MESSAGE.test(file.text) ? new Messages() : undefined, errorTexts: [] };
}

function add(node: Node, { text, lines, errorTexts }: ErrorTextState, lead = ""): void {
  errorTexts.push({ name: lead + excerpt(text.slice(node.start, node.end)), span: lines.span(node) });
}

/** Finds the comparisons, searches and switches on an error's message. */
export function errorTextCollector(): Collector<ErrorTextState> {
  return {
    enter: {
      SwitchStatement({ discriminant }, state, path) {
        if (state.messages?.holds(discriminant, path)) add(discriminant, state, "switch ");
      },
      BinaryExpression(node, state, path) {
        const { messages } = state;
        const sides = messages && /^[!=]==?$/.test(node.operator) ? [node.left, node.right] : [];
        if (!sides.some(isNothing) && sides.some((side) => messages!.holds(side, path))) add(node, state);
      },
      CallExpression(node, state, path) {
        const { messages } = state;
        if (!messages || node.callee.type !== "MemberExpression") return;
        const method = nameOf(node.callee.property) ?? "";
        const onItself = TESTS_ITSELF.test(method) && messages.holds(node.callee.object, path);
        if (onItself || (TESTS_ARGUMENT.test(method) && messages.holds(node.arguments[0], path))) add(node, state);
      },
    },
  };
}
