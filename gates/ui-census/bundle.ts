import { isBuiltin } from "node:module";
import { addTo } from "../../src/groups.ts";
import type { Resolver } from "../../src/source/resolve/resolver.ts";
import { isServerCode, type Module } from "./flow/syntax.ts";

/** Some modules, and all that they lead to. */
function closure(starts: Module[], next: (module: Module) => Module[]): Set<Module> {
  const found = new Set(starts);
  for (const module of found) for (const each of next(module)) found.add(each);
  return found;
}

const hasElements = ({ bodies }: Module): boolean =>
  bodies.some(({ sites }) => sites.some(({ type }) => type === "JSXOpeningElement"));

/** Bundlers supply these to a page. */
const SHIMMED = /^(?:assert|buffer|events|process|punycode|querystring|url|util)$/;
const SERVER_ONLY = /^(?:server-only|next\/(?:server|headers|cache))$/;
/** What only a test's helper imports. */
const TESTING = /^(?:@testing-library\/|(?:vitest|enzyme|@playwright\/test)$)/;
const NEXT_ROUTE = /(?:^|\/)(?:app\/api\/(?:.+\/)?route\.[jt]s$|pages\/api\/)/;
const needsServer = (module: Module): boolean =>
  NEXT_ROUTE.test(module.path) ||
  [...module.specifiers].some((each) => SERVER_ONLY.test(each) || (isBuiltin(each) && !SHIMMED.test(each)));
const mentionsPage = ({ text }: Module): boolean => /\b(?:window|document)\.\w|\baddEventListener\(/.test(text);

/**
 * The modules that may run in a page. One that no component imports, and that needs Node, is the server's, and so is
 * what only the server imports. Their objects would only be mixed up with the page's.
 */
export function pageModules(modules: Map<string, Module>, resolver: Resolver): Map<string, Module> {
  const all = [...modules.values()].filter(({ specifiers }) => ![...specifiers].some((each) => TESTING.test(each)));
  const imports = new Map<Module, Module[]>();
  const importers = new Map<Module, Module[]>();
  for (const module of all)
    for (const specifier of module.specifiers) {
      const imported = modules.get(resolver.resolve(specifier, module.path).file ?? "");
      if (!imported) continue;
      addTo(imports, module, imported);
      if (!isServerCode(module.program)) addTo(importers, imported, module);
    }
  const loads = (module: Module): Module[] => imports.get(module) ?? [];
  const importsOf = (module: Module): Module[] => (isServerCode(module.program) ? [] : loads(module));
  const shown = closure(
    all.filter((each) => hasElements(each) || mentionsPage(each)),
    importsOf,
  );
  const unshown = (some: Module[]): Module[] => some.filter((each) => !shown.has(each));
  const server = closure(unshown(all).filter(needsServer), (each) => unshown(importers.get(each) ?? []));
  const served = closure([...server, ...all.filter((each) => isServerCode(each.program))], loads);
  const kept = closure([...shown, ...all.filter((each) => !served.has(each))], importsOf);
  return new Map([...modules].filter(([, module]) => kept.has(module) && !server.has(module)));
}
