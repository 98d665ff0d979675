/** Each node's successors. Nodes are numbered from 0. */
export type Graph = number[][];

// A search gives up after this many nodes, which keeps a huge tangle linear. It only words a message.
const SEARCH_BUDGET = 300;

interface Visit {
  node: number;
  order: number;
  lowest: number;
  next: number;
  done: boolean;
}

/** The sets of nodes that lie on a cycle together, by Tarjan's algorithm with a stack of its own. */
export function tangles(graph: Graph): number[][] {
  const visits = graph.map((): Visit | undefined => undefined);
  const open: Visit[] = [];
  const trail: Visit[] = [];
  const found: number[][] = [];
  let entered = 0;
  const enter = (node: number): void => {
    const visit = { node, order: entered, lowest: entered++, next: 0, done: false };
    visits[node] = visit;
    open.push(visit);
    trail.push(visit);
  };
  const leave = (visit: Visit): void => {
    trail.pop();
    const parent = trail.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest !== visit.order) return;
    const members = open.splice(open.lastIndexOf(visit));
    for (const member of members) member.done = true;
    if (members.length > 1 || graph[visit.node]!.includes(visit.node))
      found.push(members.map(({ node }) => node).toSorted((a, b) => a - b));
  };
  for (let start = 0; start < graph.length; start++) {
    if (!visits[start]) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const successor = graph[visit.node]![visit.next++];
      if (successor === undefined) leave(visit);
      else if (!visits[successor]) enter(successor);
      else if (!visits[successor].done) visit.lowest = Math.min(visit.lowest, visits[successor].order);
    }
  }
  return found;
}

/** The same graph with every edge turned round. */
export function reversed(graph: Graph): Graph {
  const predecessors = graph.map((): number[] => []);
  graph.forEach((successors, node) => successors.forEach((successor) => predecessors[successor]!.push(node)));
  return predecessors;
}

/** The starts, and everything that they lead to. */
export function reachable(starts: number[], graph: Graph): number[] {
  const seen = new Set(starts);
  for (const node of seen) for (const successor of graph[node]!) seen.add(successor);
  return [...seen];
}

/** Finds a shortest path to `goal` from each of `starts`, if one is near. `predecessors` is the graph reversed. */
export function pathsTo(goal: number, starts: number[], predecessors: Graph): (start: number) => number[] | undefined {
  const towards = new Map([[goal, goal]]);
  const missing = new Set(starts);
  for (const node of towards.keys()) {
    missing.delete(node);
    if (missing.size === 0 || towards.size > SEARCH_BUDGET) break;
    for (const predecessor of predecessors[node]!.slice(0, SEARCH_BUDGET)) {
      if (!towards.has(predecessor)) towards.set(predecessor, node);
    }
  }
  return (start) => {
    if (!towards.has(start)) return undefined;
    const path = [start];
    while (path.at(-1) !== goal) path.push(towards.get(path.at(-1)!)!);
    return path;
  };
}
