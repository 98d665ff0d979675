import type * as t from "@babel/types";

import { functions, isCallback, model, orElse, run, VALUE } from "./flow/kit.ts";
import { made, propertiesOf } from "./flow/members.ts";
import { cellOf, solve, type Cell, type Machine, type Rendering, type Value } from "./flow/model.ts";
import { bare, isEventProp, isHook, keyOf, marks } from "./flow/syntax.ts";
import { SENDERS } from "./libraries/clients.ts";
import { request, setting } from "./libraries/http.ts";
import { UPLOADERS, type Uploader } from "./libraries/uploads.ts";
import { isForeign, rootAt, type Root } from "./root.ts";

/** Whether a function may be a handler, and is no component or render prop. */
function mayHandle(value: Value): boolean {
  if (value.kind !== "function") return value.kind === "native" && !value.render && isCallback(value);
  return !marks(value.node).own!.sites.some((site) => site.type === "JSXOpeningElement" || isHook(site));
}

/** The upload of a component that sends by itself. Its own handlers of that upload are charged with it. */
function uploadRoots(
  m: Machine,
  rendering: Rendering,
  { url, instead, before, events }: Uploader,
  known: Root[],
): Root[] {
  const { site, frame } = rendering;
  const props = made(m, "object", site, frame);
  const names = [instead, url, before];
  const cells = names.map((name) => (name ? cellOf(m.member(props, name)) : cellOf()).wake());
  solve();
  const [isReplaced, hasUrl, isChecked] = cells.map(({ values }) => values.some(({ kind }) => kind !== "absent"));
  const prop = names[[isReplaced, hasUrl, isChecked].indexOf(true)];
  const node =
    propertiesOf(site).find((each) => keyOf(each) === prop) ?? propertiesOf(site).find((each) => !keyOf(each));
  if (!prop || !node) return [];
  const upload = model((call) => {
    run(call, functions(cellOf(cells[0]!, cells[2]!)), [], VALUE);
    if (!hasUrl || isReplaced) return;
    if (isChecked) call.from.open({ kind: "package", detail: `an upload that ${before} may hold back` }, node);
    else request(call, cellOf(m.text("POST")), cells[1]!);
  });
  const root = rootAt(m, rendering, node, prop, cellOf(upload));
  for (const each of known)
    if (marks(each.node).up === site && events.test(each.prop)) each.activity.link(root.activity, node);
  return [root];
}

/** A link or a form of a library's that is given a method, or that takes one from its destination. */
function senderRoots(m: Machine, rendering: Rendering, url: string): Root[] {
  const attributes = propertiesOf(rendering.site);
  const node =
    attributes.find((each) => keyOf(each) === "method") ??
    attributes.find((each) => keyOf(each) === url || !keyOf(each));
  if (!node) return [];
  const props = made(m, "object", rendering.site, rendering.frame);
  const to = cellOf(m.member(props, url));
  const send = model((call) =>
    request(
      call,
      orElse(cellOf(m.member(props, "method")), () => setting(call, to, "method")),
      to,
    ),
  );
  return [{ ...rootAt(m, rendering, node, keyOf(node) ?? url, cellOf(send)), countsIf: "may write" }];
}

/** The `onChange` that a form library gives a field through a spread. */
function fieldRoots(m: Machine, rendering: Rendering, node: t.JSXSpreadAttribute): Root[] {
  if (propertiesOf(rendering.site).some((each) => keyOf(each) === "onChange")) return [];
  const fields = m
    .evaluate(node.argument, rendering.frame)
    .values.filter((each) => each.kind === "native" && !each.call);
  const handler: Cell | false = fields.length > 0 && functions(m.get(cellOf(...fields), "onChange"));
  return handler ? [{ ...rootAt(m, rendering, node, "onChange", handler), countsIf: "leads to a write" }] : [];
}

/** A function that a library's component takes under any other name, such as a grid's `processRowUpdate`. */
function callbackRoots(m: Machine, rendering: Rendering, node: t.JSXAttribute): Root[] {
  const prop = keyOf(node)!;
  if (!node.value || isEventProp(prop) || prop === "ref" || prop === "className") return [];
  if (bare(node.value).type.endsWith("Literal") || !rendering.tag.values.some(isForeign)) return [];
  const handlers = m.evaluate(node.value, rendering.frame).values.filter(mayHandle);
  return handlers.length > 0 ? [{ ...rootAt(m, rendering, node, prop, cellOf(...handlers)), countsIf: "writes" }] : [];
}

/** The inputs that a library takes for the app, where no handler is written. */
export function delegatedRoots(m: Machine, renderings: Rendering[], known: Root[]): Root[] {
  const taken = new Set(known.map(({ node }) => node));
  return renderings.flatMap((rendering) => {
    const uploader = rendering.tag.values.map((tag) => UPLOADERS.get(tag)).find(Boolean);
    if (uploader) return uploadRoots(m, rendering, uploader, known);
    const url = rendering.tag.values.map((tag) => SENDERS.get(tag)).find(Boolean);
    if (url) return senderRoots(m, rendering, url);
    return (rendering.site as t.JSXOpeningElement).attributes.flatMap((node) => {
      if (taken.has(node)) return [];
      return node.type === "JSXAttribute" ? callbackRoots(m, rendering, node) : fieldRoots(m, rendering, node);
    });
  });
}
