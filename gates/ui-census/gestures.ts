import type * as t from "@babel/types";
import { groupBy } from "../../src/groups.ts";
import { exactText } from "./flow/kit.ts";
import type { Cause } from "./flow/causes.ts";
import { Activity, type Call, type Cell, type Machine, type Value } from "./flow/model.ts";
import { bare, excerpt, isConditional, isMember, keyOf, marks, outermost, textOf } from "./flow/syntax.ts";
import type { Root } from "./root.ts";

const MAX_WRAPPERS = 3;
const PLAIN_BUTTON = /\btype\b[^,;\n]*["'](?:button|reset)["'](?!\s*\|)/;

const passesProps = (element: t.Node): boolean =>
  (element as t.JSXOpeningElement).attributes.some((each) => (keyOf(each) ?? "onClick") === "onClick");

function eventOf({ prop }: Root): string {
  const name = prop.replace(/^on|Capture$/g, "").toLowerCase();
  return /^(?:action|method|finish)$/.test(name)
    ? "submit"
    : name.replace("focusout", "blur").replace("focusin", "focus");
}

function attribute(element: t.Node, name: string): t.Node | undefined {
  const found = (element as t.JSXOpeningElement).attributes.find((each) => keyOf(each) === name);
  return found?.type === "JSXAttribute" && found.value ? bare(found.value) : undefined;
}

/** An element, and those that are written around it. */
function enclosing(site: t.Node): t.Node[] {
  const found: t.Node[] = [];
  for (let node = marks(site).up; node; node = marks(node).up)
    if (node.type === "JSXElement") found.push(node.openingElement);
  return found;
}

function preventsDefault(handler: Value): boolean {
  const sites = handler.kind === "function" ? marks(handler.node).own!.sites : [];
  return sites.some((site) => excerpt(site).endsWith(".preventDefault") && !isConditional(site));
}

/** Whether a handler may leave the default to happen. One that hands its event on is taken to have it prevented. */
function letsThrough(handler: Value): boolean {
  if (handler.kind !== "function" || preventsDefault(handler)) return false;
  const [event] = (handler.node as t.Function).params;
  return !event || Boolean(marks(event).variable?.reads.every((read) => isMember(marks(read).up)));
}

/** A library's component may hand its element to a ref. What is focused there is far more often an editor. */
function mayBeElement({ kind }: Value, event: string, site: t.Node): boolean {
  if (kind === "native") return event !== "focus" && /\.current\b/.test(excerpt(site));
  return kind === "data" || kind === "unknown";
}

/** Links what the browser does next: a submit button to its form, and a call such as `blur()` to an element's handlers. */
export class Gestures {
  readonly #m: Machine;
  readonly #roots: Root[];
  readonly #onElement: Map<t.Node, Root[]>;
  readonly #blurs: Map<t.Node, Root[]>;

  constructor(m: Machine, roots: Root[]) {
    this.#m = m;
    this.#roots = roots;
    this.#onElement = groupBy(roots, ({ node }) => marks(node).up);
    const blurs = roots.filter((root) => eventOf(root) === "blur");
    this.#blurs = groupBy(blurs, ({ node }) => outermost(marks(node).within).node);
    for (const root of roots) {
      const { values } = root.handler;
      const isPrevented = values.length > 0 && values.every(preventsDefault);
      if (root.prop === "onClick" && !isPrevented) this.#submit(root.activity, marks(root.node).up, root.node);
      if (root.prop === "onSubmit" && values.length > 0 && values.every(letsThrough)) this.#send(root);
    }
  }

  /** A form whose handler does not prevent it goes to its action, or else to its own page. */
  #send({ activity, node }: Root): void {
    const actions = this.#rootsOn(marks(node).up, "submit").filter(({ prop }) => prop !== "onSubmit");
    for (const action of actions) activity.link(action.activity, action.node);
    const method = node.type === "JSXAttribute" && attribute(marks(node).up, "method");
    if (actions.length === 0 && method && !/^["'](?:get|dialog)["']$/i.test(textOf(method)))
      activity.open({ kind: "dom", detail: "a form that may post to its own page" }, method);
  }

  /** Links the calls that have been met since the last time. */
  link(): void {
    for (const { call, event, target } of this.#m.gestures.splice(0)) {
      if (event === "focus") this.#leave(call, target);
      for (const value of target.values) {
        if (value.kind === "data" && value.element) this.#fire(call, event, value.element);
        else if (mayBeElement(value, event, call.site) && !target.values.some((each) => "element" in each))
          this.#guess(call, event);
      }
    }
  }

  #fire({ from, site }: Call, event: string, element: t.Node): void {
    if (element.type !== "JSXOpeningElement") return;
    for (const root of enclosing(element).flatMap((each) => this.#rootsOn(each, event))) {
      const isShared = root.handler.values.filter(({ kind }) => kind === "function").length > 1;
      const doubt: Cause = { kind: "dom", detail: `a ${event} of an element that has many uses` };
      from.link(root.activity, site, "calls", isShared ? doubt : undefined);
    }
    if (event === "click") this.#submit(from, element, site);
  }

  #guess({ from, site }: Pick<Call, "from" | "site">, event: string): void {
    const cause: Cause = { kind: "dom", detail: `a ${event} of an element that is not known` };
    if (event === "click" || event === "submit") return from.open(cause, site);
    const handlers = this.#m.once(this, event, () => {
      const all = new Activity();
      for (const root of this.#roots) if (eventOf(root) === event) all.link(root.activity, root.node);
      return all;
    });
    from.link(handlers, site, "calls", cause);
  }

  #rootsOn(element: t.Node, event: string): Root[] {
    return (this.#onElement.get(element) ?? []).filter((root) => eventOf(root) === event);
  }

  /** A `button` with no `type` submits, and so does a component that renders one and does not make it a plain button. */
  #isButton(tag: Value, depth = 0): boolean {
    if (tag.kind !== "function") return exactText(tag) === "button";
    if (depth > MAX_WRAPPERS || PLAIN_BUTTON.test(textOf(tag.node))) return false;
    return marks(tag.node).own!.sites.some((site) =>
      this.#m.renderings
        .get(site)
        ?.tag.values.some((each) => (each.kind !== "function" || passesProps(site)) && this.#isButton(each, depth + 1)),
    );
  }

  /** Whatever had the focus loses it. That is likeliest to be a field beside the code that moves it. */
  #leave({ from, site }: Call, target: Cell): void {
    const cause: Cause = { kind: "dom", detail: "a move of the focus, which may blur a field that writes" };
    const { node } = outermost(marks(site).within);
    for (const root of this.#blurs.get(node) ?? [])
      if (!target.values.some((each) => "element" in each && each.element === marks(root.node).up))
        from.link(root.activity, site, "calls", cause);
  }

  #submit(from: Activity, element: t.Node, site: t.Node): void {
    const tags = this.#m.renderings.get(element)?.tag.values;
    if (!tags) return;
    const type = attribute(element, "type") ?? attribute(element, "htmlType");
    if (type ? !/\bsubmit\b/.test(textOf(type)) : !tags.some((tag) => this.#isButton(tag))) return;
    const own = (this.#onElement.get(element) ?? []).filter(({ prop }) => prop === "formAction");
    const near = own.length > 0 ? own : (this.#named(element) ?? this.#formAround(element));
    const forms = near ?? this.#formsAbove(element);
    // A dialog or a menu between the two takes the button out of the form.
    const doubt: Cause | undefined =
      near || type ? undefined : { kind: "dom", detail: "a button with no type that may be inside a form" };
    for (const form of forms) from.link(form.activity, form.node, "calls", doubt);
    if (type && forms.length === 0) this.#guess({ from, site }, "submit");
  }

  #named(button: t.Node): Root[] | undefined {
    const id = attribute(button, "form");
    const isNamed = (root: Root): boolean => {
      const own = root.node.type === "JSXAttribute" && attribute(marks(root.node).up, "id");
      return Boolean(own && textOf(own) === textOf(id!));
    };
    return id && this.#roots.filter((root) => eventOf(root) === "submit" && isNamed(root));
  }

  #formAround(site: t.Node): Root[] | undefined {
    return enclosing(site)
      .map((each) => this.#rootsOn(each, "submit"))
      .find((roots) => roots.length > 0);
  }

  /** The nearest forms around the places that render a button's component. */
  #formsAbove(button: t.Node): Root[] {
    const forms: Root[] = [];
    const sites = new Set([button]);
    for (const site of sites) {
      const around = this.#formAround(site);
      if (around) forms.push(...around);
      else for (const call of this.#m.general(marks(site).within).calls) sites.add(call.site);
    }
    return forms;
  }
}
