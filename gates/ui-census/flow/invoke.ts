import type * as t from "@babel/types";
import { isOverBudget } from "./budget.ts";
import { allArgs, forward, functions, itemsIn, perhaps, reachable, react, run, write } from "./kit.ts";
import { made, resultOf, store } from "./members.ts";
import { ABSENT, Cell, cellOf, DATA, Frame, type Call, type Machine, type Made, type Value } from "./model.ts";
import { excerpt, isHook, isServerCode, marks, nameOf, outermost, textOf, type Body } from "./syntax.ts";

const MAX_DEPTH = 8;
const MAX_HOPS = 12;
const FRAMES_PER_SITE = 6;
const FRAMES_PER_RELAY_SITE = 60;
const SMALL_BODY = 4;
/** Merging the callers of a request wrapper would merge its GETs with its POSTs, so it may have more. */
const FRAMES_PER_WRAPPER_SITE = 400;

/** Runs a frame's calls once something reaches it. */
export function newFrame(m: Machine, body: Body, parent: Frame | undefined, depth: number): Frame {
  const frame = new Frame(body, parent, depth);
  frame.whenReached(() => {
    for (const site of body.sites) m.perform(site, frame);
  });
  return frame;
}

/** A function that does little but hand on what it is given is cheap to tell apart, and costly to merge. */
function framesFor({ sites }: Body): number {
  return sites.length > 0 && sites.length <= SMALL_BODY ? FRAMES_PER_RELAY_SITE : FRAMES_PER_SITE;
}

function keepsState({ sites }: Body): boolean {
  return sites.some((site) => site.type === "CallExpression" && /\buse(?:State|Reducer)$/.test(excerpt(site)));
}

const namesMethod = ({ node }: Body): boolean => /\bmethod\b/.test(textOf(node).slice(0, 4000));

/** Whether a function may decide a request's method: it names one, or spreads its options inside a client that does. */
function wrapsRequests(body: Body): boolean {
  if (namesMethod(body)) return true;
  const outer = outermost(body);
  if (outer === body || /^(?:use)?[A-Z]/.test(nameOf(outer.node) ?? "")) return false;
  return /\.\.\.\w/.test(textOf(body.node)) && /\bmethod\b/.test(textOf(outer.node));
}

/** A frame for this call alone while the budget lasts, and then one that the site's calls share. */
function frameFor(callee: Made, body: Body, call: Call): Frame {
  const { m, site, frame } = call;
  const isWrapper = m.once(body, "wraps", () => wrapsRequests(body));
  if (isOverBudget() && !isWrapper) return m.general(body);
  if ((body.node as t.Function).params.length === 0 && !m.once(body, keepsState, () => keepsState(body))) {
    if (callee.frame.depth === 0) return m.general(body);
    return m.once(callee, Frame, () => newFrame(m, body, callee.frame, callee.frame.depth));
  }
  const depth = Math.max(frame.depth, callee.frame.depth) + 1;
  const budget = m.once(body, site, () => ({ left: isWrapper ? FRAMES_PER_WRAPPER_SITE : framesFor(body) }));
  if (depth === 1 || (depth <= MAX_DEPTH && budget.left-- > 0)) {
    const own = newFrame(m, body, callee.frame, depth);
    own.caller = call;
    return own;
  }
  const parent = callee.frame.depth < MAX_DEPTH || isWrapper ? callee.frame : m.general(body.parent!);
  return m.once(budget, parent, () => newFrame(m, body, parent, MAX_DEPTH));
}

function isServerAction({ node, module }: Body): boolean {
  return isServerCode(module.program) || isServerCode((node as t.Function).body);
}

function callFunction(callee: Made, call: Call): void {
  const { m } = call;
  const body = marks(callee.node).own!;
  if (call.frame.depth === 0 && !isServerAction(body)) m.general(body).enter(call);
  const declared = m.declared(body);
  if (declared) return m.invoke(declared, call);
  if (isServerAction(body)) {
    write(call, "server-action", `action ${body.module.path}#${nameOf(body.node) ?? "default"}`);
    return void call.result.add(DATA);
  }
  let frame: Frame | undefined;
  const entered = (): Frame => {
    frame ??= frameFor(callee, body, call);
    return frame;
  };
  // Most calls are neither reached by an input nor asked for their result, and need no frame.
  const enter = (): Frame => {
    const isNew = !frame;
    if (isNew && entered().depth > 0) entered().enter(call);
    return entered();
  };
  call.from.whenReached(() => call.from.link(enter(), call.site));
  call.result.from(new Cell((cell) => cell.from(resultOf(m, enter()))));
}

/** Runs a class's constructor, or that of the class it extends. */
export function construct(callee: Made, call: Call): void {
  const { body, superClass } = callee.node as t.Class;
  for (const field of body.body)
    if (field.type.endsWith("Property") && marks(field).own) call.from.link(call.m.general(marks(field).own!), field);
  const own = body.body.find((each) => each.type === "ClassMethod" && each.kind === "constructor");
  if (own) run(call, cellOf(made(call.m, "function", own, callee.frame)), call.args, call.rest ?? ABSENT);
  else if (superClass) forward(call, call.m.evaluate(superClass, callee.frame));
}

/** Whatever unknown code is handed may run, and a hook may run it whenever its arguments change. */
function escape(call: Call, given: Value & { kind: "unknown" }): void {
  const args = allArgs(call);
  const later = isHook(call.site) ? react(call, call.args) : call;
  // A package that is modelled but for this export is known to send nothing as it mounts.
  if (later !== call && given.cause.kind === "package")
    react(call, call.args, !given.cause.detail.includes("#")).from.open(given.cause, call.site);
  if (/\.(?:off|removeListener|removeEventListener)$/.test(excerpt(call.site))) return;
  run(excerpt(call.site).endsWith(".on") ? perhaps(call, given.cause) : later, functions(args), [], given);
  // A hook's options are mostly handlers, which a change of its arguments need not run.
  run(later === call ? call : perhaps(later, given.cause), reachable(call.m, itemsIn(call.m, args), 1), [], given);
  if (call.frame.depth === 0)
    store(
      call.m,
      args.map((value) => (value.kind === "native" ? value : undefined)),
      "current",
      cellOf(given),
    );
}

/** What happens if a value is called. */
export function invoke(callee: Value, call: Call): void {
  if (call.hops > MAX_HOPS)
    return call.from.open({ kind: "budget", detail: "callbacks that are nested too deeply" }, call.site);
  if (callee.kind === "function") callFunction(callee, call);
  else if (callee.kind === "native") callee.call?.(call);
  else if (callee.kind === "absent") call.result.add(callee);
  else if (callee.kind === "class") {
    call.result.add(made(call.m, "instance", callee.node, callee.frame));
    construct(callee, call);
  } else if (callee.kind === "unknown") {
    call.from.open(callee.cause, call.site);
    call.result.add(callee);
    if (call.hops < 2) call.m.once(call, escape, () => (escape(call, callee), true));
  }
}

/** Whether calling a value does something that is accounted for. */
export function isCallable(value: Value): boolean {
  return value.kind === "native"
    ? Boolean(value.call)
    : value.kind === "function" || value.kind === "class" || value.kind === "unknown";
}
