import type { Node } from "@babel/types";
import { callAt } from "../flow/calls.ts";
import { namespaceOf } from "../flow/variables.ts";
import { renderEach, renderForeign } from "../flow/elements.ts";
import {
  arg,
  chain,
  model,
  named,
  option,
  orElse,
  passive,
  record,
  runCallbacks,
  tuple,
  VALUE,
  WRAPS,
} from "../flow/kit.ts";
import { propertiesOf } from "../flow/members.ts";
import { stateOf, type State } from "../flow/state.ts";
import { keyOf, textOf } from "../flow/syntax.ts";
import { cellOf, DATA, unknown, type Call, type Cell, type Machine, type Native, type Value } from "../flow/model.ts";
import { request } from "./http.ts";
import type { Library } from "./library.ts";
import { LAZY } from "./react.ts";

/** With no `method`, it takes that of the form that it is given. */
const submit = model((call) =>
  request(
    call,
    orElse(option(call, 1, "method"), () => DATA),
    option(call, 1, "action"),
  ),
);

/** A router's `Form`, which sends what its `method` says as a DOM form does. */
export const ROUTER_FORM: Native = { ...VALUE };

/** The query string is state: changing it leaves the route mounted, and reruns what reads it. */
const queryOf = (m: Machine): State => stateOf(m, queryOf);
const search = (m: Machine): Cell => queryOf(m).value.add(DATA);

const searchParams: Native = model(({ m }) =>
  tuple(
    search(m),
    model((call) => {
      runCallbacks(call, VALUE);
      queryOf(m).set(call);
    }),
  ),
);

/** Whether a destination gives a query and spells out no path, so that it may be the same page. */
function isSamePage(to: Value): boolean {
  if (to.kind === "text") return /^\0?\?/.test(to.text);
  const properties = to.kind === "object" ? propertiesOf(to.node) : [];
  const names = properties.map(keyOf);
  const leaves = properties.some((each) => /^(?:pathname|to): *["'`]\//.test(textOf(each)));
  return !leaves && (names.includes("query") || names.includes("search"));
}

const navigate = passive(
  model((call) => {
    call.from.whenReached(() => arg(call, 0).each((to) => isSamePage(to) && queryOf(call.m).set(call)));
    return VALUE;
  }),
);

/** An object of a router's, whose member `key` is the query. */
const withQuery = (key: string, other: Value): Native => ({
  kind: "native",
  get: (name, m) => (name === key ? search(m) : name === "push" || name === "replace" ? navigate : other),
});
const nextRouter = withQuery("query", VALUE);
const location = withQuery("search", DATA);

const fetcher = record({ submit, load: VALUE, Form: ROUTER_FORM });

function route(call: Call): void {
  renderEach(call, cellOf(option(call, 0, "component"), option(call, 0, "Component")), cellOf(VALUE));
  renderForeign(call, VALUE);
}

/** The components that mount a route. */
export const ROUTE: Native = { ...VALUE, render: route };

const ERROR_PAGE = /(?:^|\/)app\/(?:.*\/)?(?:global-)?error\.[jt]sx?$/;

/** Renders Next's error pages, whose `reset` draws the route again. */
export function renderErrorPages(m: Machine): void {
  for (const module of m.modules.values()) {
    if (!ERROR_PAGE.test(module.path)) continue;
    const call = callAt(m, module.program, m.general(module.bodies[0]!));
    renderEach(call, cellOf(m.member(namespaceOf(m, module), "default")), cellOf(record({ reset: VALUE })));
  }
}

/** The file routes of TanStack's router, each with the literal that is its path. */
export function fileRoutes(m: Machine): { path: Node; component: Cell }[] {
  return m.once(fileRoutes, "all", () => []);
}

const createFileRoute = model(({ m, site }) => {
  const path = "arguments" in site ? site.arguments[0] : undefined;
  return model((call): Value => {
    if (path?.type === "StringLiteral") fileRoutes(m).push({ path, component: option(call, 0, "component") });
    return tanstack;
  });
});

const TANSTACK = {
  ...named("createFileRoute createLazyFileRoute", createFileRoute),
  useRouteContext: unknown("package", "a route's context"),
  useNavigate: model(() => navigate),
  useSearch: model(({ m }) => search(m)),
};

const tanstack: Native = chain(TANSTACK, () => {});

/** React Router and Next. Navigation is a boundary, so it is closed. */
export const ROUTERS: Library[] = [
  {
    packages: "react-router react-router-dom @remix-run/react",
    exports: {
      Form: ROUTER_FORM,
      Route: ROUTE,
      useSubmit: model(() => submit),
      useFetcher: model(() => fetcher),
      useSearchParams: searchParams,
      Outlet: { ...VALUE, render: (call) => void call.m.heap(ROUTE, "context").from(option(call, 0, "context")) },
      useOutletContext: model((call) => call.m.heap(ROUTE, "context")),
      ...named(
        "useParams useLoaderData useActionData useRouteLoaderData",
        model(() => DATA),
      ),
      useLocation: model(() => location),
      useNavigate: model(() => navigate),
      useHistory: model(() => nextRouter),
      withRouter: WRAPS,
    },
    other: VALUE,
  },
  { packages: "nuqs", exports: named("useQueryState useQueryStates", searchParams), other: VALUE },
  { packages: "next/dynamic", exports: { default: LAZY } },
  { packages: "next/form", exports: { default: ROUTER_FORM } },
  {
    packages: "next/navigation next/router",
    exports: { useRouter: model(() => nextRouter), useSearchParams: model(({ m }) => search(m)) },
    other: VALUE,
  },
  {
    packages:
      "next/link next/image next/head next/script next/font next/error next/legacy next/dist/client/router history wouter @nanostores/router expo-router @react-navigation/*",
    other: VALUE,
  },
  {
    packages: "@tanstack/react-router",
    exports: TANSTACK,
    other: tanstack,
  },
  { packages: "@loadable/component", exports: { default: LAZY } },
];
