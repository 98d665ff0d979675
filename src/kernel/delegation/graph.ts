import {
  Executions,
  type ChildRecord,
  type Execution,
  type JournalRecord,
  type Opening,
  type WaitCause,
} from "./records.ts";

/** Where an execution stands. The two interrupted states are derived, never stored. */
export type NodeState =
  | "pending"
  | "queued"
  | "running"
  | "completed"
  | "failed"
  | "cancelled"
  | "skipped"
  | "adopted"
  | "interrupted-before-start"
  | "interrupted-during-execution";

/** One execution. */
export interface GraphNode extends Omit<Opening, "dependsOn" | "adopts" | "wantsContext"> {
  state: NodeState;
  /** Why it first had to wait, if it did. */
  waited: WaitCause | null;
  /** For a skipped item, the first of its upstreams to settle with no answer. */
  blames: string | null;
}

/** `spawn` runs from a fleet or a call, and `context` from an upstream whose answer was delivered. */
export interface GraphEdge {
  kind: "spawn" | "depends" | "adopt" | "context";
  from: string;
  to: string;
}

/** All delegated work, in the order in which it was opened. */
export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

/** The executions that this process is driving. */
type Owners = Pick<ReadonlySet<string>, "has">;

function fleetState({ opening, members, settled }: Execution, all: Executions, owners: Owners): NodeState {
  if (settled?.cancelled) return "cancelled";
  if (!settled && owners.has(opening.id)) return "running";
  if (members.every((id) => all.answerOf(id) !== undefined)) return "completed";
  if (settled) {
    return members.some((id) => all.get(id).child?.outcome?.state === "failed") ? "failed" : "cancelled";
  }
  return members.some((id) => all.get(id).child) ? "interrupted-during-execution" : "interrupted-before-start";
}

function stateOf(execution: Execution, all: Executions, owners: Owners): NodeState {
  const { opening, child, settled, cause } = execution;
  if (opening.kind === "fleet") return fleetState(execution, all, owners);
  if (child?.outcome) return child.outcome.state;
  if (settled?.cancelled) return "cancelled";
  if (settled) return opening.adopts === null ? "skipped" : "adopted";
  if (!owners.has(opening.id)) return child ? "interrupted-during-execution" : "interrupted-before-start";
  if (child) return "running";
  return cause ? "queued" : "pending";
}

function blameOf({ opening }: Execution, all: Executions): string | null {
  const silent = opening.dependsOn.filter((id) => all.get(id).settled && all.answerOf(id) === undefined);
  return silent.toSorted((a, b) => all.get(a).settled!.order - all.get(b).settled!.order)[0] ?? null;
}

/** One execution as a node. */
export function nodeOf(execution: Execution, all: Executions, owners: Owners): GraphNode {
  const { id, kind, parent, parentCall, owner, skill, prompt, grant, model, effort } = execution.opening;
  const state = stateOf(execution, all, owners);
  const blames = state === "skipped" ? blameOf(execution, all) : null;
  const waited = execution.cause ?? null;
  return { id, kind, parent, parentCall, owner, skill, prompt, grant, model, effort, state, waited, blames };
}

/** The edges that end at an execution. */
export function edgesTo({ opening, context = [] }: Execution): GraphEdge[] {
  const edges = (kind: GraphEdge["kind"], sources: (string | null)[]): GraphEdge[] =>
    sources.flatMap((from) => (from === null ? [] : [{ kind, from, to: opening.id }]));
  return [
    ...edges("spawn", [opening.parent ?? opening.parentCall]),
    ...edges("depends", opening.dependsOn),
    ...edges("adopt", [opening.adopts]),
    ...edges("context", context),
  ];
}

/** The graph of joined records. */
export function graphOf(all: Executions, owners: Owners): Graph {
  const executions = [...all.byId.values()];
  return { nodes: executions.map((each) => nodeOf(each, all, owners)), edges: executions.flatMap(edgesTo) };
}

/** The graph as a pure function of the journal, the child store and the ids that have a live owner. */
export function buildGraph(
  journal: readonly JournalRecord[],
  children: readonly ChildRecord[],
  owners: ReadonlySet<string>,
): Graph {
  const all = new Executions();
  for (const record of journal) all.applyJournal(record);
  for (const record of children) all.applyChild(record);
  return graphOf(all, owners);
}
