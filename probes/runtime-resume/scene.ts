import { sameJson, type Json } from "../../src/json.ts";
import type { NodeState, Session, SessionOptions, TaskSpec } from "../../src/kernel/index.ts";
import { dying, judging, type Arm, type Stage } from "../harness/arm.ts";
import { prompt, type Move } from "../harness/script.ts";
import { derived, derivedAs, fate, mustBe, type Judge, type Value } from "../harness/verdicts.ts";
import { kernel, openKernel } from "./kernel-adapter.ts";

type States = Record<string, NodeState>;

/** A value that a session can be asked for, on both sides of the death, with what it must be. */
export type Fact = [read: (session: Session) => Json, expected: Json];

/** An arm on the kernel's own API: delegated work is brought to some states, and the process dies. */
export interface Scene {
  name: string;
  premise: string;
  options?: Partial<SessionOptions>;
  /** Starts the work. `dieNow` ends the scene at once, without waiting for it to come to rest. */
  start(session: Session, stage: Stage, dieNow: (states: States) => void): unknown;
  /** The premise: every node's state once the work has come to rest. */
  reaches: States;
  /** What is done then, and the states that this must change. */
  act?(session: Session, stage: Stage): unknown;
  leaves?: States;
  /** The nodes that never start. Each other child must have a child record. */
  unstarted?: string[];
  facts?: Record<string, Fact>;
  /** Rows whose values the scene notes itself. */
  rows?: Record<string, Judge>;
}

const OWNERLESS: Partial<Record<NodeState, NodeState>> = {
  pending: "interrupted-before-start",
  queued: "interrupted-before-start",
  running: "interrupted-during-execution",
};

/** A read-only piece of work, whose child makes these moves. */
export function reader(id: string, ...moves: Move[]): TaskSpec {
  return { prompt: prompt(id, ...moves), readOnly: true };
}

/** A fleet's read-only item. */
export function item(id: string, ...moves: Move[]): TaskSpec & { id: string } {
  return { id, ...reader(id, ...moves) };
}

/** A move that does not end until its gate is released. */
export function hold(gate = "forever"): Move {
  return { wait: gate };
}

export const FAIL: Move = { fail: true };

/** Starts a turn in which the model calls one tool, and then makes these moves. */
export function callInTurn(session: Session, name: string, input: unknown, ...moves: Move[]): void {
  void session.send(prompt("turn", { calls: [{ name, input }] }, ...moves));
}

/** Every node's state, by id. */
export function statesOf(session: Session): States {
  return Object.fromEntries(session.snapshot().graph.nodes.map(({ id, state }) => [id, state]));
}

/** The edges of one kind, or all of them, as text. */
export function edgesOf(session: Session, only?: string): string[] {
  const { edges } = session.snapshot().graph;
  return edges.filter(({ kind }) => kind === (only ?? kind)).map(({ kind, from, to }) => `${from} ${kind} ${to}`);
}

function observe(session: Session, { facts = {} }: Scene, states: States): Record<string, Value> {
  const { nodes } = session.snapshot().graph;
  return {
    ...Object.fromEntries(Object.entries(facts).map(([name, [read]]) => [name, read(session)])),
    ...states,
    states,
    identities: nodes.map(({ id, kind, owner, parentCall, grant, model, effort }) =>
      [id, kind, owner, parentCall, grant.join("+"), model, effort].map(String).join(" "),
    ),
    "child records": [...new Set(session.records().children.map(({ id }) => id))].toSorted(),
  };
}

async function play(scene: Scene, stage: Stage): Promise<void> {
  const session = openKernel(stage.host, scene.options);
  const prove = (states: States): void =>
    stage.prove(sameJson(states, scene.reaches), `${scene.premise}; the states were ${JSON.stringify(states)}`);
  await scene.start(session, stage, (states) => {
    prove(states);
    stage.before(observe(session, scene, states));
    stage.die();
  });
  await stage.settled();
  prove(statesOf(session));
  await scene.act?.(session, stage);
  await stage.settled();
  stage.before(observe(session, scene, statesOf(session)));
}

function rowsOf({ reaches, leaves, unstarted = [], facts = {}, rows }: Scene): Arm["rows"] {
  const states = Object.entries({ ...reaches, ...leaves });
  const isFleet = (id: string): boolean => states.some(([other]) => other.startsWith(`${id}/`));
  const started = states.map(([id]) => id).filter((id) => !isFleet(id) && !unstarted.includes(id));
  return {
    ...Object.fromEntries(states.map(([id, state]) => [id, state in OWNERLESS ? fate : derivedAs(state)])),
    states: mustBe(Object.fromEntries(states.map(([id, state]) => [id, OWNERLESS[state] ?? state]))),
    ...(states.length > 0 && { identities: derived }),
    "child records": mustBe(started.toSorted()),
    ...Object.fromEntries(Object.entries(facts).map(([name, [, expected]]) => [name, derivedAs(expected)])),
    ...rows,
    "events on load": mustBe(0),
  };
}

/** Scenes as the arms of a family. */
export function armsOf(family: string, scenes: Scene[]): Arm[] {
  return scenes.map((scene) => ({
    name: scene.name,
    family,
    premise: scene.premise,
    only: kernel.name,
    phases: [
      dying((stage) => play(scene, stage)),
      judging(async (stage) => {
        const session = openKernel(stage.host, scene.options);
        const absent = Object.fromEntries(Object.keys(scene.reaches).map((id) => [id, null]));
        stage.after({ ...absent, ...observe(session, scene, statesOf(session)) });
        await stage.settled();
        stage.after({ "events on load": session.watermark().seq });
      }),
    ],
    rows: rowsOf(scene),
  }));
}
