import { traverseFast, type Node } from "@babel/types";
import { statesIn } from "./dependencies.ts";
import { isExhausted } from "./flow/budget.ts";
import type { Cause } from "./flow/causes.ts";
import { newFrame } from "./flow/invoke.ts";
import type { Evaluator } from "./flow/machine.ts";
import { Frame, type Cell, type Reaction } from "./flow/model.ts";
import { isConditional, isHook, isMember, keyOf, marks, nameOf, textOf } from "./flow/syntax.ts";
import { isIdleOnMount } from "./guards.ts";
import { mounting } from "./mounting.ts";

/** Everything that a component or hook, and whatever calls it, reads as it renders. */
function readInRender(m: Evaluator, start: Frame): Cell[] {
  const frames = new Set([start]);
  for (const frame of frames) for (const call of frame.calls) frames.add(call.frame);
  return [...frames].flatMap((frame) =>
    frame.body.sites
      .filter((site) => site.type === "CallExpression")
      .map((site) => m.evaluate(site, frame))
      .flatMap((cell) => [cell, m.get(cell, undefined)]),
  );
}

/** Gives each use of a custom hook a reaction of its own, since they differ in what they run and depend on. */
function splitByUse(m: Evaluator, { site, frame, on }: Reaction): boolean {
  const isShared = frame.depth === 0 && frame.calls.length > 1 && frame.calls.every((call) => isHook(call.site));
  if (!isShared || typeof on === "string" || !isHook(site)) return false;
  m.once(site, splitByUse, () => {
    for (const call of frame.calls) {
      const use = newFrame(m, frame.body, frame.parent, 1);
      use.caller = call;
      use.isUse = true;
      use.enter(call);
      m.perform(site, use);
    }
    return true;
  });
  return true;
}

function isInUnusedHook(m: Evaluator, site: Node): boolean {
  const { within } = marks(site);
  return Boolean(within.parent) && /^use[A-Z]/.test(nameOf(within.node) ?? "") && m.general(within).calls.length === 0;
}

/** A guarded change of state in a render must turn its guard off, or it would loop, so only the guard brings it about. */
function isGuardedCall(site: Node): boolean {
  return site.type === "CallExpression" && !isHook(site) && isConditional(site);
}

/** What a timer's code reads afresh on each tick: a ref or a class's state, and for a hook its latest variables too. */
function polled(m: Evaluator, { activity, site }: Reaction): Cell[] {
  const reached = new Set([activity]);
  for (const { edges } of reached) for (const { to, how } of edges) if (how === "calls") reached.add(to);
  const cells: Cell[] = [];
  for (const frame of reached) {
    if (!(frame instanceof Frame)) continue;
    traverseFast(frame.body.node, (node) => {
      const { within, up, variable } = marks(node);
      if (within !== frame.body || (up.type === "AssignmentExpression" && up.left === node)) return;
      if (isHook(site) && variable?.owner === marks(site).within) cells.push(m.evaluate(node, frame));
      if (isMember(node) && (keyOf(node) === "current" || textOf(node) === "this.state"))
        cells.push(m.get(m.evaluate(node.object, frame), keyOf(node)));
    });
  }
  return cells;
}

/** A running timer that writes may do so because of what it polls. */
function linkTimer(m: Evaluator, reaction: Reaction, isWriter: boolean): void {
  if (!isWriter) return;
  const doubt: Cause = { kind: "timer", detail: "a running timer that writes reads this state" };
  for (const state of statesIn(m, polled(m, reaction))) state.link(reaction.activity, reaction.site, "reruns", doubt);
}

/** Links each piece of state that reruns or mounts a reaction to it. */
export function linkTriggers(m: Evaluator, reaction: Reaction, isWriter: boolean): void {
  // Once the budget is exhausted every root is open already, and a trigger would be a guess.
  if (isExhausted() || splitByUse(m, reaction)) return;
  const { activity, frame, on } = reaction;
  const site = frame.caller?.site ?? reaction.site;
  if (isInUnusedHook(m, site)) return;
  if (on === "tick") return linkTimer(m, reaction, isWriter);
  const isGuarded = !isWriter && isGuardedCall(site);
  const reruns = statesIn(m, on !== "render" ? on : isGuarded ? [] : readInRender(m, frame));
  for (const state of reruns) state.link(activity, site, "reruns");
  if (!reaction.onMount || isIdleOnMount(reaction.site)) return;
  for (const state of statesIn(m, [mounting(m, site)])) if (!reruns.has(state)) state.link(activity, site, "mounts");
}
