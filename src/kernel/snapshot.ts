import type { Graph } from "./delegation/graph.ts";
import type { SessionEvent, TurnState } from "./events.ts";
import type { Message } from "./messages.ts";
import type { Plan } from "./talk/plan.ts";
import type { Question } from "./talk/questions.ts";

/** Everything that a client draws. */
export interface Snapshot {
  messages: Message[];
  turn: TurnState;
  questions: Question[];
  /** How many messages the fold in use covers, or null with no fold. */
  covered: number | null;
  plan: Plan;
  graph: Graph;
}

function upsert<T extends { id: string }>(list: T[], item: T): void {
  const at = list.findLastIndex(({ id }) => id === item.id);
  list[at < 0 ? list.length : at] = item;
}

function applyNode(graph: Graph, { node, edges }: Extract<SessionEvent, { type: "node" }>): void {
  upsert(graph.nodes, node);
  const at = graph.edges.findIndex(({ to }) => to === node.id);
  const known = graph.edges.filter(({ to }) => to === node.id).length;
  graph.edges.splice(at < 0 ? graph.edges.length : at, known, ...edges);
}

/** Brings a snapshot up to date, in place. Events that the snapshot already reflects may be applied too. */
export function applyEvent(snapshot: Snapshot, event: SessionEvent): void {
  switch (event.type) {
    case "message":
      if (event.index <= snapshot.messages.length) snapshot.messages[event.index] = event.message;
      break;
    case "rewind":
      snapshot.messages.splice(event.length);
      break;
    case "turn":
      snapshot.turn = event.turn;
      break;
    case "question":
      upsert(snapshot.questions, event.question);
      break;
    case "fold":
      snapshot.covered = event.covered;
      break;
    case "plan":
      snapshot.plan = event.plan;
      break;
    case "node":
      applyNode(snapshot.graph, event);
  }
}
