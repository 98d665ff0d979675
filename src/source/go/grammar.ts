import { readFileSync } from "node:fs";
import { Language, Parser, type Node } from "web-tree-sitter";

// The grammar knows no `new(value)`, shadowed `make` or generic method. They are respelt at the same length, so offsets hold.
const TYPE_ARGUMENT = [
  String.raw`(?:struct|func|interface|chan)\b|<-`,
  String.raw`(?:map)?\[(?![^()\n]*\w(?<!struct|interface)\{)`,
  String.raw`[*A-Za-z_][\w.*[\] ]*[,)]`,
];
const NEW_OF_VALUE = new RegExp(String.raw`\b(?:new|make)(?=\((?!${TYPE_ARGUMENT.join("|")}))`, "g");
const METHOD_TYPE_PARAMETERS = /^(func\s*\([^()]*\)\s*[\p{L}\d_]+)(\[(?:[^[\]]|\[[^[\]]*\])*\])/gmu;

function respelt(text: string): string {
  return text
    .replace(NEW_OF_VALUE, (name) => name.toUpperCase())
    .replace(METHOD_TYPE_PARAMETERS, (_, head: string, list: string) => head + list.replace(/./g, " "));
}

/** The first place that does not parse. A terminator that Go lets one leave out is a hidden node, and no error. */
export function firstError(root: Node): Node | undefined {
  const open = [root];
  for (let node = open.pop(); node; node = open.pop()) {
    if (node.isError || node.isMissing) return node;
    if (node.hasError) for (const child of node.children.toReversed()) open.push(child);
  }
  return undefined;
}

/** Parses a text and lends its tree to `use`. Take text from the source by offsets, never from a node. */
export type ParseGo = <T>(text: string, use: (root: Node) => T) => T;

const wasm = (name: string): Buffer => readFileSync(new URL(`./${name}.wasm`, import.meta.url));

/** Loads tree-sitter and its Go grammar, which the build puts beside the parser process. */
export async function loadGrammar(): Promise<ParseGo> {
  await Parser.init({ wasmBinary: wasm("web-tree-sitter") });
  const parser = new Parser().setLanguage(await Language.load(wasm("tree-sitter-go")));
  return (text, use) => {
    let tree = parser.parse(`${text}\n`)!;
    const again = tree.rootNode.hasError ? respelt(text) : text;
    if (again !== text) {
      tree.delete();
      tree = parser.parse(`${again}\n`)!;
    }
    try {
      return use(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}
