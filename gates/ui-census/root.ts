import type * as t from "@babel/types";
import { callAt, callEach } from "./flow/calls.ts";
import { elementOf } from "./flow/elements.ts";
import { VALUE } from "./flow/kit.ts";
import {
  ABSENT,
  Activity,
  cellOf,
  DATA,
  type Call,
  type Cell,
  type Machine,
  type Rendering,
  type Value,
} from "./flow/model.ts";
import { excerpt, marks } from "./flow/syntax.ts";

/** A place where a person's input enters. */
export interface Root {
  /** The attribute, or the call that adds a listener. */
  node: t.Node;
  prop: string;
  /** The tag, or what is listened to. */
  element: string;
  activity: Activity;
  handler: Cell;
  /** It is too often no input, or a trivial one, to be listed unless it does this. */
  countsIf?: "writes" | "leads to a write" | "may write" | undefined;
}

/** The events that a person causes. */
export const HUMAN =
  /^(?:(?:aux|dbl|double)?click|contextmenu|(?:mouse|pointer|touch|key|drag|composition|gesture)\w*|(?:long)?press|drop|wheel|scroll(?:end)?|(?:before)?input|change|submit|reset|invalid|select(?:ionchange|start)?|focus(?:in|out)?|blur|copy|cut|paste|toggle|cancel|close|play|pause|seeked|seeking|volumechange)(?:capture)?$/;

/** Whether a prop is the handler of such an event. */
export const isHuman = (prop: string): boolean => HUMAN.test(prop.slice(2).toLowerCase());
/** Whether a tag is a component of the app. */
export const isOwn = (tag: Value): boolean => tag.kind === "function" || tag.kind === "class";

/** Whether a tag is a library's component that has no model of its own. */
export const isForeign = (tag: Value): boolean => tag.kind === "unknown" || (tag.kind === "native" && !tag.render);

/** Calls a handler as its element would. The app's own component is seen to call it, so those arguments are used. */
export function start(call: Call, handler: Cell, tag: Cell, isForwarded = false, event = DATA): Activity {
  const from = new Activity();
  const { m } = call;
  const given = tag.map((value) =>
    isOwn(value)
      ? undefined
      : value.kind === "unknown"
        ? value
        : value.kind === "native"
          ? cellOf(VALUE, event)
          : event,
  );

  callEach(
    { ...call, from, rest: isForwarded ? cellOf(given, event) : given },
    handler.map((value) => {
      if (value.kind !== "function" || !isForwarded) return value;
      const general = m.general(marks(value.node).own!);
      return {
        kind: "native",
        call(own) {
          const args = (value.node as t.Function).params.map((_, at) =>
            cellOf(given, ...(at === 0 && event.kind === "data" && event.target ? [event] : [])),
          );
          general.eachCall((seen) => args.forEach((cell, at) => cell.from(seen.args[at] ?? seen.rest ?? ABSENT)));
          m.invoke(value, { ...own, args: general.calls.length > 0 ? args : [] });
        },
      };
    }),
  );
  from.reach();
  return from;
}

/** The root that a prop of an element is. */
export function rootAt(m: Machine, { site, frame, tag }: Rendering, node: t.Node, prop: string, handler: Cell): Root {
  return {
    node,
    prop,
    element: excerpt(site),
    handler,
    activity: start(
      callAt(m, node, frame),
      handler,
      isHuman(prop) ? tag.map((value) => (value.kind === "unknown" ? DATA : value)) : tag,
      tag.values.some(isOwn),
      /^on(?:Key|Change|Click|Wheel|Mouse|Pointer|Focus|Blur|Input)/.test(prop)
        ? { kind: "data", target: elementOf(m, site) }
        : DATA,
    ),
  };
}
