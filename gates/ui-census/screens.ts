import type * as t from "@babel/types";
import { addTo, memoize } from "../../src/groups.ts";
import { cellOf, solve, type Machine } from "./flow/model.ts";
import { keyOf, marks, outermost, type Body } from "./flow/syntax.ts";
import { namespaceOf } from "./flow/variables.ts";
import { fileRoutes, ROUTE } from "./libraries/routers.ts";

/** A route's element or object, the path of a file route of TanStack's, or the program of a page of Next's. */
type Screen = t.Node;

const PAGE = /(?:^|\/)(?:pages\/(?!_app\.|_document\.|api\/).+|app\/(?:[^@]*\/)?page\.\w+)$/;

const contains = (outer: t.Node, inner: t.Node): boolean => outer.start! <= inner.start! && inner.end! <= outer.end!;

/** The table that a route is written in: the outermost list of routes around it. */
function tableOf(route: Screen): t.Node {
  let table = marks(route).up;
  const holds = /^(?:(?:Array|Object)Expression|ObjectProperty|JSXElement)$/;
  const isRouting = (node: t.Node): boolean =>
    node.type !== "JSXElement" ||
    node.openingElement.attributes.some((each) => keyOf(each) === "element" || keyOf(each) === "path");
  while (isRouting(table) && holds.test(marks(table).up.type)) table = marks(table).up;
  return table;
}

const isBelow = (path: string, layout: string): boolean => path === layout || path.startsWith(`${layout}/`);

/** Whether two screens are never shown together. */
function excludes(one: Screen, other: Screen): boolean {
  if (one.type === "StringLiteral" && other.type === "StringLiteral")
    return !isBelow(one.value, other.value) && !isBelow(other.value, one.value);
  if (one.type === "StringLiteral" || other.type === "StringLiteral") return false;
  if (one.type === "Program" || other.type === "Program") return one.type === other.type && one !== other;
  return tableOf(one) === tableOf(other) && !contains(one, other) && !contains(other, one);
}

/** Tells which routes show a piece of code, so that an input is not charged with the effects of another page. */
export class Screens {
  readonly #m: Machine;
  /** The pages that each function is the component of. */
  readonly #pages = new Map<t.Node, Screen[]>();
  readonly #ofBody = memoize((body: Body) => this.#climb(body));
  readonly #of = memoize((site: t.Node): Screen[] | undefined => {
    const route = this.#routeAround(site);
    return route ? [route] : this.#ofBody(outermost(marks(site).within));
  });

  constructor(m: Machine) {
    this.#m = m;
    for (const { path, component } of fileRoutes(m))
      component.each((page) => page.kind === "function" && addTo(this.#pages, page.node, path));
    solve();
    const modules = [...m.modules.values()];
    if (!modules.some(({ specifiers }) => [...specifiers].some((each) => each.startsWith("next/")))) return;
    for (const module of modules.filter(({ path }) => PAGE.test(path)))
      cellOf(m.member(namespaceOf(m, module), "default")).each(
        (page) => page.kind === "function" && addTo(this.#pages, page.node, module.program),
      );
    solve();
  }

  /** Whether no route shows both sites. */
  areApart(one: t.Node, other: t.Node): boolean {
    const [ones, others] = [this.#of(one), this.#of(other)];
    return Boolean(ones && others && ones.every((each) => others.every((route) => excludes(each, route))));
  }

  /** The screens from which a function is rendered or called. There are none if it may be shown anywhere. */
  #climb(start: Body): Screen[] | undefined {
    const screens = new Set<Screen>();
    const bodies = new Set([start]);
    for (const body of bodies) {
      const { calls } = this.#m.general(body);
      const pages = this.#pages.get(body.node) ?? [];
      if (pages.length + calls.length === 0) return undefined;
      for (const page of pages) screens.add(page);
      for (const { site } of calls) {
        const route = this.#routeAround(site);
        if (route) screens.add(route);
        else bodies.add(outermost(marks(site).within));
      }
    }
    return screens.size > 0 ? [...screens] : undefined;
  }

  #routeAround(site: t.Node): Screen | undefined {
    for (let node: t.Node | undefined = site; node; node = marks(node).up) {
      if (node.type === "JSXElement" && this.#m.renderings.get(node.openingElement)?.tag.values.includes(ROUTE))
        return this.#isSwitched(node) ? node : undefined;
      const keys = node.type === "ObjectExpression" ? node.properties.map(keyOf) : [];
      if (keys.includes("element") && (keys.includes("path") || keys.includes("index") || keys.includes("children")))
        return node;
    }
    return undefined;
  }

  /** Outside a `Switch` or `Routes`, every route that matches is shown. */
  #isSwitched(route: t.JSXElement): boolean {
    const table = tableOf(route);
    const tags = table.type === "JSXElement" ? this.#m.renderings.get(table.openingElement)?.tag.values : undefined;
    return table.type !== "JSXFragment" && (tags?.every(({ kind }) => kind === "native") ?? true);
  }
}
