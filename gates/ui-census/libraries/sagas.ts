import type { Node } from "@babel/types";
import { arg, INERT, model, named, record, run, VALUE } from "../flow/kit.ts";
import { Activity, cellOf, DATA, STORED, type Call, type Cell, type Native } from "../flow/model.ts";
import { performCall } from "../flow/calls.ts";
import { excerpt, marks } from "../flow/syntax.ts";
import type { Library } from "./library.ts";
import { actionsOf, dispatch, typesOf } from "./redux.ts";

/** Runs a saga, which may be given with its `this`, on the arguments that follow it. */
function start(call: Call, at: number): Cell {
  const { m } = call;
  const saga = arg(call, at).map((given) => {
    if (given.kind !== "array") return given.kind === "object" ? m.member(given, "fn") : given;
    return cellOf(m.member(given, "1")).map((method) =>
      method.kind === "text" ? m.get(cellOf(m.member(given, "0")), method.text) : method,
    );
  });
  return run(call, saga, call.args.slice(at + 1), call.rest ?? DATA);
}

function takes(at: number): Native {
  return model((call) => {
    const heard = new Activity();
    start({ ...call, from: heard }, at + 1);
    actionsOf(call).hear(call, typesOf(call.m, arg(call, at)), heard);
  });
}

/** Where the code starts that may run after a site: its end, or the start of a loop around it. */
function resumesAt(site: Node): number {
  let at = site.end!;
  for (let node = site; node !== marks(site).within.node; node = marks(node).up)
    if (/^(?:While|DoWhile|For\w*)Statement$/.test(node.type)) at = node.start!;
  return at;
}

/** The calls that follow a site in its function. */
function after({ m, site, frame }: Call): Activity {
  return m.once(site, after, () => {
    const rest = new Activity();
    const at = resumesAt(site);
    rest.whenReached(() => {
      for (const each of frame.body.sites)
        if (each.type === "CallExpression" && each.start! >= at && each !== site) performCall(m, each, frame, rest);
    });
    return rest;
  });
}

/** The action resumes the saga that waits for it, and then the saga that called that one. */
const take = model((call) => {
  if (call.frame.depth > 0) return;
  const types = typesOf(call.m, arg(call, 0));
  actionsOf(call).hear(call, types, after(call));
  call.frame.eachCall((outer) => {
    if (!/^(?:fork|spawn|take[A-Z])/.test(excerpt(outer.site))) actionsOf(call).hear(call, types, after(outer));
  });
});

/** Its events come from outside the store, so no action resumes a saga that takes from it. */
const eventChannel = model((call) => {
  run({ ...call, from: new Activity() }, arg(call, 0), [VALUE]);
  return record({ type: call.m.text("an event channel") });
});

/** redux-saga. An effect is taken to happen where it is made, and a `yield` gives its outcome. */
export const SAGAS: Library[] = [
  {
    packages: "redux-saga/effects typed-redux-saga",
    exports: {
      ...named(
        "call cps",
        model((call) => start(call, 0)),
      ),
      ...named(
        "fork spawn",
        model((call) => (start(call, 0), VALUE)),
      ),
      apply: model((call) => run(call, arg(call, 1), [], call.m.get(arg(call, 2), undefined))),
      retry: model((call) => start(call, 2)),
      ...named("put putResolve", dispatch),
      ...named("takeEvery takeLatest takeLeading", takes(0)),
      ...named("throttle debounce", takes(1)),
      ...named("take takeMaybe", take),
      ...named(
        "all race actionChannel",
        model((call) => arg(call, 0)),
      ),
      ...named(
        "select join",
        model(() => STORED),
      ),
      ...named("delay cancel cancelled flush", VALUE),
    },
  },
  { packages: "redux-saga", exports: { eventChannel }, other: INERT },
];
