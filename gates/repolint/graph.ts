/** Each node's successors. */
export type Graph = Map<string, string[]>;

// A search gives up after this many nodes, which keeps a huge tangle linear. It only words a message.
const SEARCH_BUDGET = 300;

interface Visit {
  node: string;
  order: number;
  lowest: number;
  next: number;
  done: boolean;
}

/** The sets of nodes that lie on a cycle together, by Tarjan's algorithm with a stack of its own. */
export function tangles(graph: Graph): string[][] {
  const visits = new Map<string, Visit>();
  const open: Visit[] = [];
  const trail: Visit[] = [];
  const found: string[][] = [];
  const enter = (node: string): void => {
    const visit = { node, order: visits.size, lowest: visits.size, next: 0, done: false };
    visits.set(node, visit);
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
    if (members.length > 1 || graph.get(visit.node)?.includes(visit.node))
      found.push(members.map(({ node }) => node).toSorted());
  };
  for (const start of graph.keys()) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const successor = graph.get(visit.node)?.[visit.next++];
      const seen = visits.get(successor ?? "");
      if (successor === undefined) leave(visit);
      else if (!seen) enter(successor);
      else if (!seen.done) visit.lowest = Math.min(visit.lowest, seen.order);
    }
  }
  return found;
}

/** The starts, and everything that they lead to. */
export function reachable(starts: string[], graph: Graph): string[] {
  const seen = new Set(starts);
  for (const node of seen) for (const successor of graph.get(node) ?? []) seen.add(successor);
  return [...seen];
}

/** Finds a shortest path to `goal` from each of `starts`, if one is near. `predecessors` is the graph reversed. */
export function pathsTo(goal: string, starts: string[], predecessors: Graph): (start: string) => string[] | undefined {
  const towards = new Map([[goal, goal]]);
  const missing = new Set(starts);
  for (const node of towards.keys()) {
    missing.delete(node);
    if (missing.size === 0 || towards.size > SEARCH_BUDGET) break;
    for (const predecessor of predecessors.get(node)?.slice(0, SEARCH_BUDGET) ?? []) {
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
