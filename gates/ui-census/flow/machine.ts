import type { MemberExpression, Node } from "@babel/types";
import { addTo } from "../../../src/groups.ts";
import { hasGeneratedHeader } from "../../../src/source/origin.ts";
import { reachable } from "./kit.ts";
import { callAt, changeField, performAccess, performCall, performClass, performStore } from "./calls.ts";
import { performElement, render } from "./elements.ts";
import { evaluateExpression } from "./expressions.ts";
import { invoke, newFrame } from "./invoke.ts";
import { made, member } from "./members.ts";
import { checkMemory } from "./memory.ts";
import {
  ABSENT,
  Cell,
  cellOf,
  restart,
  solve,
  SOME_CODE,
  type Made,
  unknown,
  type Frame,
  type Machine,
  type Value,
} from "./model.ts";
import { bare, excerpt, isDestructured, isMember, keyOf, marks, nameOf, type Body, type Module } from "./syntax.ts";
import { namespaceOf } from "./variables.ts";

/** What lies outside the app's source. */
export interface World {
  /** The module that a specifier names, or the model that stands for it. */
  load(specifier: string, importer: Module): Module | Value;
  global(name: string): Value;
  declared(body: Body): Value | undefined;
}

/** The demand-driven evaluator: what may an expression be, and what happens if it is called? */
export class Evaluator implements Machine {
  readonly modules: Map<string, Module>;
  readonly reactions: Machine["reactions"] = [];
  readonly renderings: Machine["renderings"] = new Map();
  readonly listeners: Machine["listeners"] = [];
  readonly gestures: Machine["gestures"] = [];
  readonly fallbacks: Machine["fallbacks"] = [];
  readonly unbound: Machine["unbound"] = [];
  readonly functionNames = new Set<string | undefined>();
  readonly observes: boolean;
  readonly invoke = invoke;
  readonly render = render;
  readonly global: World["global"];
  readonly declared: World["declared"];
  readonly #world: World;
  readonly #accessors = new Map<string | undefined, Node[]>();
  readonly #kept = new Map<object, Map<unknown, unknown>>();
  readonly #nothing = new Cell().add(ABSENT);
  readonly #heap = new Map<object, Map<string, Cell>>();
  readonly #general = new Map<Body, Frame>();

  constructor(modules: Map<string, Module>, world: World) {
    restart(
      [...modules.values()].reduce((sum, { bodies }) => sum + bodies.length, 0),
      (value) => this.#lose(value),
      (value) => this.#widen(value),
    );
    this.modules = modules;
    this.observes = [...modules.values()].some(({ specifiers }) => specifiers.has("mobx") || specifiers.has("valtio"));
    this.#world = world;
    this.global = world.global;
    this.declared = world.declared;
  }

  /** Runs every body in its general frame, which finds each function's callers and each object's stores. */
  survey(): void {
    const modules = [...this.modules.values()];
    for (const { bodies } of modules)
      for (const { node, parent } of bodies) if (parent) this.functionNames.add(nameOf(node));
    for (const { node } of modules.flatMap(({ bodies }) => bodies))
      if ("kind" in node && (node.kind === "get" || node.kind === "set")) addTo(this.#accessors, keyOf(node), node);
    for (const node of modules.flatMap(({ accesses }) => accesses.splice(0)))
      if (this.#accessors.has(keyOf(node))) marks(node).within.sites.push(node);
    for (const module of modules) {
      checkMemory();
      for (const body of module.bodies) for (const site of body.sites) this.perform(site, this.general(body));
      solve();
    }
  }

  /** What stands for all that one literal or one call makes, in whichever frame. */
  #widen(value: Value): Value {
    if ("frame" in value) return made(this, value.kind, value.node, this.general(value.frame.body));
    if (value.kind !== "bag") return value;
    const whole = this.once(value.node, `bags ${value.isList}`, () => ({ ...value, items: new Cell() }));
    if (whole !== value) this.once(value, "widened", () => whole.items.from(value.items));
    return whole;
  }

  /** A function that a cell had no room for may be called with anything. */
  #lose(value: Made): void {
    this.once(value.node, "lost", () => {
      const call = { ...callAt(this, value.node, this.general(marks(value.node).within)), rest: cellOf(SOME_CODE) };
      reachable(this, cellOf(value), 1).each(
        (each) => each.kind === "function" && this.general(marks(each.node).own!).enter(call),
      );
      return true;
    });
  }

  /** Solves, and makes unknown the parameters of each function that nothing calls. */
  settle(): void {
    solve();
    while (this.unbound.length + this.fallbacks.length > 0) {
      // Outer functions go first, since what they are given may be what calls the inner ones.
      const waiting = this.unbound.splice(0).filter(({ frame }) => frame.calls.length === 0);
      for (const { frame, cell, node } of waiting.toSorted(
        (a, b) => a.frame.body.node.start! - b.frame.body.node.start!,
      )) {
        if (frame.calls.length > 0) continue;
        // A generated client has a function for every endpoint, and one that the app does not call is never run.
        const { module } = frame.body;
        if (this.once(module, hasGeneratedHeader, () => hasGeneratedHeader(module.text))) cell.add(ABSENT);
        else
          cell.add(
            unknown(
              "parameter",
              `nothing is seen to call ${nameOf(frame.body.node) ?? `the function of ${excerpt(node)}`}`,
              node,
            ),
          );
        solve();
      }
      for (const [cell, value] of this.fallbacks.splice(0)) if (cell.values.length === 0) cell.add(value);
      solve();
    }
  }

  once<T>(owner: object, key: unknown, make: () => T): T {
    let kept = this.#kept.get(owner);
    if (!kept) this.#kept.set(owner, (kept = new Map()));
    let value = kept.get(key) as T | undefined;
    if (value === undefined) kept.set(key, (value = make()));
    return value;
  }

  general(body: Body): Frame {
    let frame = this.#general.get(body);
    if (!frame) this.#general.set(body, (frame = newFrame(this, body, body.parent && this.general(body.parent), 0)));
    return frame;
  }

  evaluate(written: Node, frame: Frame): Cell {
    const node = bare(written);
    let cell = frame.cells.get(node);
    if (!cell) {
      frame.cells.set(node, (cell = new Cell((own) => own.from(evaluateExpression(this, node, frame)))));
      cell.node = node;
      cell.frame = frame;
    }
    return cell;
  }

  perform(site: Node, frame: Frame): Cell {
    return this.once(frame, site, () => {
      if (site.type === "JSXOpeningElement") performElement(this, site, frame);
      else if (site.type === "AssignmentExpression" || (isDestructured(site) && isMember(site)))
        performStore(this, site, frame);
      else if (site.type === "UpdateExpression") changeField(this, site.argument as MemberExpression, frame);
      else if (isMember(site)) performAccess(this, site as MemberExpression, frame, this.#accessors.get(keyOf(site))!);
      else if (site.type === "ClassDeclaration" || site.type === "ClassExpression") performClass(this, site, frame);
      else return performCall(this, site as Parameters<typeof performCall>[1], frame);
      return this.#nothing;
    });
  }

  member(value: Value, key: string | undefined): Cell | Value {
    return member(this, value, key);
  }

  get(cell: Cell, key: string | undefined): Cell {
    const members = cell.map((value) => member(this, value, key));
    members.isMember = true;
    return members;
  }

  text(text: string): Value {
    return this.once<Value>(String, text, () => ({ kind: "text", text }));
  }

  heap(owner: object, key: string): Cell {
    let cells = this.#heap.get(owner);
    if (!cells) this.#heap.set(owner, (cells = new Map()));
    let cell = cells.get(key);
    if (!cell) cells.set(key, (cell = new Cell()));
    return cell;
  }

  namespace(specifier: string, importer: Module): Value {
    const loaded = this.#world.load(specifier, importer);
    return "kind" in loaded ? loaded : namespaceOf(this, loaded);
  }
}
