import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import type * as z from "zod";
import { PawlError } from "../errors.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { lineAt } from "../text.ts";
import { problemsOf, suggest, unknownKeyMessage } from "./explain.ts";

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

/** A parsed `pawl.json`. Each gate's section is validated when that gate asks for it. */
export class ConfigFile {
  /** The names of the sections, in the file's order. */
  readonly sections: string[];
  readonly #text: string;
  readonly #source: string;
  readonly #tree: Node;

  constructor(text: string, known: string[], source = CONFIG_FILE) {
    this.#text = text;
    this.#source = source;
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    if (!tree) throw this.#error(0, "the file holds no JSON; the smallest config is {}");
    const [error] = errors;
    if (error)
      throw this.#error(
        error.offset,
        printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase(),
      );
    if (tree.type !== "object") throw this.#error(tree.offset, "expected an object with one key for each gate");
    const repeated = repeatedKey(tree);
    if (repeated) throw this.#error(repeated.offset, `the key "${repeated.value}" appears twice`);
    this.#tree = tree;
    this.sections = Object.keys(getNodeValue(tree)).filter((key) => key !== "$schema");
    const unknown = this.sections.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      throw this.#error(this.#offsetOf([unknown]), `unknown key "${unknown}"; ${suggest(unknown, known)}`);
    }
  }

  /** A gate's section with its defaults filled in. */
  section<Config>(gate: string, schema: z.ZodType<Config>): Config {
    const node = findNodeAtLocation(this.#tree, [gate]);
    const parsed = schema.safeParse(node ? structuredClone(getNodeValue(node)) : {}, { error: unknownKeyMessage });
    if (parsed.success) return parsed.data;
    const lines = problemsOf(parsed.error.issues, [gate]).map(
      ({ path, message }) => this.#error(this.#offsetOf(path), `${path.join(".")}: ${message}`).message,
    );
    throw new PawlError("config", lines.join("\n"));
  }

  /** The line of a setting, or of the nearest thing around it that the file spells out. */
  lineOf(path: PropertyKey[]): number {
    return lineAt(this.#text, this.#offsetOf(path));
  }

  #offsetOf(path: PropertyKey[]): number {
    return findNodeAtLocation(this.#tree, path as (string | number)[])?.offset ?? this.#offsetOf(path.slice(0, -1));
  }

  #error(offset: number, message: string): PawlError {
    return new PawlError("config", `${this.#source}:${lineAt(this.#text, offset)}: ${message}`);
  }
}
