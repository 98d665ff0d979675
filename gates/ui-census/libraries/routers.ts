import { renderEach, renderForeign } from "../flow/elements.ts";
import { chain, model, named, option, orElse, record, runCallbacks, tuple, VALUE, WRAPS } from "../flow/kit.ts";
import { stateOf } from "../flow/state.ts";
import { cellOf, DATA, unknown, type Call, type Native } from "../flow/model.ts";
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
const searchParams: Native = model(({ m }) => {
  const state = stateOf(m, searchParams);
  return tuple(
    state.value.add(DATA),
    model((call) => {
      runCallbacks(call, VALUE);
      state.set(call);
    }),
  );
});

const fetcher = record({ submit, load: VALUE, Form: ROUTER_FORM });

function route(call: Call): void {
  renderEach(call, cellOf(option(call, 0, "component"), option(call, 0, "Component")), cellOf(VALUE));
  renderForeign(call, VALUE);
}

/** The components that mount a route. */
export const ROUTE: Native = { ...VALUE, render: route };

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
        "useParams useLocation useLoaderData useActionData useRouteLoaderData",
        model(() => DATA),
      ),
      withRouter: WRAPS,
    },
    other: VALUE,
  },
  { packages: "nuqs", exports: named("useQueryState useQueryStates", searchParams), other: VALUE },
  { packages: "next/dynamic", exports: { default: LAZY } },
  { packages: "next/form", exports: { default: ROUTER_FORM } },
  {
    packages:
      "next/navigation next/router next/link next/image next/head next/script next/font next/error next/legacy next/dist/client/router history wouter expo-router @react-navigation/*",
    other: VALUE,
  },
  {
    packages: "@tanstack/react-router",
    other: chain({ useRouteContext: unknown("package", "a route's context") }, () => {}),
  },
  { packages: "@loadable/component", exports: { default: LAZY } },
];
