import type { Node } from "oxc-parser";
import { EVERYTHING, type ImportFact } from "../facts.ts";
import { globOfTemplate, mayNameSource } from "../scan.ts";
import { membersRead } from "./bindings.ts";
import type { LinkSink } from "./statements.ts";
import { nameOf, stringOf, type Collector, type NodeOf } from "./walk.ts";

/** The modules that one file loads or names outside its `import` statements. */
export interface LoadState extends LinkSink {
  mentions: Set<string>;
  /** The specifier that the walk is about to reach, which is no mere mention. */
  specifier?: Node | undefined;
}

const DEFERS = /Function|^PropertyDefinition$/;

const PATH_CALLS = new Set<unknown>(["join", "resolve", "readdir", "readdirSync", "glob", "globSync", "globby"]);
const FOLDER_NAME = /(?:^|\/)([A-Za-z][\w-]+)(?:\/?$|\/\*)/;

function staticParts(node: Node): string[] {
  if (node.type === "TemplateLiteral") return node.quasis.map(({ value }) => value.raw);
  return node.type === "BinaryExpression" ? staticParts(node.left) : [stringOf(node) ?? ""];
}

function load(source: Node, timing: ImportFact["timing"], names: string[], state: LoadState): void {
  const specifier = stringOf(source);
  state.specifier = source;
  if (specifier !== undefined) {
    state.links.imports.push({ specifier, timing, names, site: state.site(source) });
    return;
  }
  const glob = globOfTemplate(staticParts(source));
  if (glob) state.links.globs.push(glob);
  else state.links.opaque = true;
}

function memberCall(node: NodeOf<"CallExpression">, callee: NodeOf<"MemberExpression">, state: LoadState): void {
  const method = nameOf(callee.property);
  const [first] = node.arguments;
  if (callee.object.type === "MetaProperty" && method?.startsWith("glob")) {
    const patterns = first?.type === "ArrayExpression" ? first.elements : [first];
    state.links.globs.push(...patterns.flatMap((pattern) => stringOf(pattern) ?? []));
  } else if (method === "context" && nameOf(callee.object) === "require") {
    state.links.globs.push(`${stringOf(first) ?? "."}/**`);
  }
}

function pathCall(node: NodeOf<"CallExpression">, { links }: LoadState): void {
  for (const argument of node.arguments) {
    const folder = FOLDER_NAME.exec(staticParts(argument).join("*"))?.[1];
    if (folder && !links.folders.includes(folder)) links.folders.push(folder);
  }
}

function call(node: NodeOf<"CallExpression">, state: LoadState, path: Node[]): void {
  const { callee } = node;
  if (PATH_CALLS.has(nameOf(callee.type === "MemberExpression" ? callee.property : callee))) pathCall(node, state);
  if (callee.type === "MemberExpression") {
    if (callee.object.type === "MetaProperty" || nameOf(callee.object) === "require") memberCall(node, callee, state);
  } else if (callee.type === "Identifier" && callee.name === "require" && node.arguments[0]) {
    const timing = path.some(({ type }) => DEFERS.test(type)) ? "lazy" : "load";
    load(node.arguments[0], timing, membersRead(node, path.at(-1)!), state);
  }
}

function mention(node: Node, state: LoadState, path: Node[]): void {
  const text = stringOf(node);
  if (text === undefined || node === state.specifier || !mayNameSource(text)) return;
  if ((path.at(-1) as { source?: Node }).source !== node) state.mentions.add(text);
}

/** Finds `require`, `import()`, glob imports, and strings that may be paths. */
export function loadCollector(): Collector<LoadState> {
  return {
    enter: {
      CallExpression: call,
      Literal: mention,
      TemplateLiteral: mention,
      ImportExpression(node, state, path) {
        const parent = path.at(-1)!;
        load(
          node.source,
          "lazy",
          parent.type === "AwaitExpression" ? membersRead(parent, path.at(-2)!) : [EVERYTHING],
          state,
        );
      },
      TSImportType: (node, state) => load(node.source, "type", [nameOf(node.qualifier) ?? EVERYTHING], state),
      TSImportEqualsDeclaration({ moduleReference, importKind }, state) {
        if (moduleReference.type !== "TSExternalModuleReference") return;
        load(moduleReference.expression, importKind === "type" ? "type" : "load", [EVERYTHING], state);
      },
      // Inside `declare module`, where the top-level statements do not reach.
      ImportDeclaration: (node, state, path) => path.length > 1 && load(node.source, "type", [EVERYTHING], state),
    },
  };
}
