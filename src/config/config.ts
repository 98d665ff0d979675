import { findNodeAtLocation, getNodeValue, parseTree, type Node } from "jsonc-parser";
import type * as z from "zod";
import { PawlError } from "../errors.ts";
import { checkJson, JsonFault } from "../json-text.ts";
import { CONFIG_FILE } from "../repo/repo.ts";
import { lineAt } from "../text.ts";
import { problemsOf, suggest, unknownKeyMessage } from "./explain.ts";

const MAX_MIB = 4;
const SHOWN_PROBLEMS = 20;
const SYNTAX = { allowTrailingComma: true };

function errorAt(line: number, message: string): PawlError {
  return new PawlError("config", `${CONFIG_FILE}:${line}: ${message}`);
}

function treeOf(text: string): Node {
  if (text.length > MAX_MIB * 2 ** 20) throw errorAt(1, `it is larger than the limit of ${MAX_MIB} MiB`);
  if (text.trim() === "") throw errorAt(1, "the file holds no JSON; the smallest config is {}");
  try {
    checkJson(text, SYNTAX);
  } catch (error) {
    throw error instanceof JsonFault ? errorAt(error.line, error.reason) : error;
  }
  const tree = parseTree(text, [], SYNTAX)!;
  if (tree.type === "object") return tree;
  throw errorAt(lineAt(text, tree.offset), "expected an object with one key for each gate");
}

/** A parsed `pawl.json`. Each gate's section is validated when that gate asks for it. */
export class ConfigFile {
  /** The names of the sections, in the file's order. */
  readonly sections: string[];
  readonly #text: string;
  readonly #tree: Node;

  constructor(text: string, known: string[]) {
    this.#text = text;
    this.#tree = treeOf(text);
    this.sections = Object.keys(getNodeValue(this.#tree)).filter((key) => key !== "$schema");
    const unknown = this.sections.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw errorAt(this.lineOf([unknown]), `unknown key "${unknown}"; ${suggest(unknown, known)}`);
  }

  /** A gate's section with its defaults filled in. */
  section<Config>(gate: string, schema: z.ZodType<Config>): Config {
    const node = findNodeAtLocation(this.#tree, [gate]);
    // A section is parsed once, so compiling its schema would cost more than it saves.
    const options = { error: unknownKeyMessage, jitless: true };
    const parsed = schema.safeParse(node ? structuredClone(getNodeValue(node)) : {}, options);
    if (parsed.success) return parsed.data;
    const lines = problemsOf(parsed.error.issues, [gate])
      .slice(0, SHOWN_PROBLEMS)
      .map(({ path, message }) => errorAt(this.lineOf(path), `${path.join(".")}: ${message}`).message);
    throw new PawlError("config", lines.join("\n"));
  }

  /** The line of a setting, or of the nearest thing around it that the file spells out. */
  lineOf(path: PropertyKey[]): number {
    const node = findNodeAtLocation(this.#tree, path as (string | number)[]);
    return node ? lineAt(this.#text, node.offset) : this.lineOf(path.slice(0, -1));
  }
}
