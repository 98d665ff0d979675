import { visitorKeys, type Node } from "oxc-parser";

/** The nodes of one type. */
export type NodeOf<Type extends Node["type"]> = Node & { type: Type };

/** Called with a node. `path` holds its ancestors, outermost first, and is only valid during the call. */
export type Visit<State, N = Node> = (node: N, state: State, path: Node[]) => void;

/** What to do at each type of node. */
export type Visits<State> = { [Type in Node["type"]]?: Visit<State, NodeOf<Type>> };

/** One concern's share of the walk. */
export interface Collector<State> {
  enter: Visits<State>;
  leave?: Visits<State>;
}

interface Step<State> {
  keys: string[];
  enter: Visit<State> | undefined;
  leave: Visit<State> | undefined;
}

function combine<State>(tables: (Visits<State> | undefined)[], type: string): Visit<State> | undefined {
  const visits = tables.flatMap((table) => (table as Record<string, Visit<State>> | undefined)?.[type] ?? []);
  if (visits.length < 2) return visits[0];
  return (node, state, path) => {
    for (const visit of visits) visit(node, state, path);
  };
}

/** Joins collectors into one walk over a tree. */
export function compileWalk<State>(collectors: Collector<State>[]): (root: Node, state: State) => void {
  const steps = new Map<string, Step<State>>();
  const enters = collectors.map(({ enter }) => enter);
  const leaves = collectors.map(({ leave }) => leave);
  for (const [type, keys] of Object.entries(visitorKeys)) {
    steps.set(type, { keys: [...keys], enter: combine(enters, type), leave: combine(leaves, type) });
  }
  const walk = (node: Node, state: State, path: Node[]): void => {
    const { keys, enter, leave } = steps.get(node.type)!;
    enter?.(node, state, path);
    path.push(node);
    for (let at = 0; at < keys.length; at++) {
      const child = (node as unknown as Record<string, Node | (Node | null)[] | null | undefined>)[keys[at]!];
      if (!child) continue;
      if (!Array.isArray(child)) walk(child, state, path);
      else for (let item = 0; item < child.length; item++) if (child[item]) walk(child[item]!, state, path);
    }
    path.pop();
    leave?.(node, state, path);
  };
  return (root, state) => walk(root, state, []);
}

/** The same visit for several types of node. */
export function each<State>(types: Node["type"][], visit: Visit<State>): Visits<State> {
  return Object.fromEntries(types.map((type) => [type, visit]));
}

/** The value of a string literal, or of a template with no holes. */
export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** The name that an identifier or a literal spells. */
export function nameOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Identifier" || node?.type === "JSXIdentifier") return node.name;
  if (node?.type === "PrivateIdentifier") return `#${node.name}`;
  return node?.type === "Literal" ? String(node.value) : stringOf(node);
}
