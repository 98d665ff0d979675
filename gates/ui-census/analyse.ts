import { setFlagsFromString } from "node:v8";
import { messageOf, PawlError } from "../../src/errors.ts";
import { byCodePoint } from "../../src/json.ts";
import { sketch } from "../../src/ratchet/sketch.ts";
import { readText, type Content, type Snapshot } from "../../src/repo/snapshot.ts";
import { looksMinified } from "../../src/source/origin.ts";
import { ProjectFiles } from "../../src/source/resolve/files.ts";
import { Resolver } from "../../src/source/resolve/resolver.ts";
import { decode } from "../../src/text.ts";
import { pageModules } from "./bundle.ts";
import type { Config } from "./config.ts";
import { isExhausted } from "./flow/budget.ts";
import { Evaluator } from "./flow/machine.ts";
import { checkMemory } from "./flow/memory.ts";
import { parseModule } from "./flow/parse.ts";
import { LINE_END, placeOf, textOf, type Module } from "./flow/syntax.ts";
import { ownerOf, readDeclarations, registryIds } from "./identity.ts";
import type { Inputs } from "./inputs.ts";
import type { Ledger, Problem, Row } from "./ledger.ts";
import { renderErrorPages } from "./libraries/routers.ts";
import { findRoots } from "./roots.ts";
import { Screens } from "./screens.ts";
import { Judge } from "./verdicts.ts";
import { worldOf } from "./world.ts";

/** A larger file is a bundle or a table, and its tree could exhaust the memory. */
const MAX_BYTES = 2 * 1024 * 1024;

/** Gives nothing for a minified file, which is a package's. A call into it is open. */
function parseContent(content: Content): Module | Problem | [] {
  const { path } = content;
  checkMemory();
  try {
    if ("error" in content) throw new Error(content.error);
    const text = decode(content.bytes);
    if (/\.[cm]?js$/.test(path) && looksMinified(text, text.split(LINE_END).length)) return [];
    if (content.bytes.length > MAX_BYTES) throw new Error("it is larger than the limit of 2 MiB");
    return parseModule(path, text);
  } catch (error) {
    const line = (error as { loc?: { line: number } }).loc?.line ?? 1;
    const why = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    return { rule: "unparsed", file: path, line, subject: path, message: `its inputs are not counted: ${why}` };
  }
}

/** Parses the judged files, and whatever they import. */
function readModules(
  snapshot: Snapshot,
  judged: string[],
  resolver: Resolver,
): { modules: Map<string, Module>; unparsed: Problem[] } {
  const modules = new Map<string, Module>();
  const unparsed: Problem[] = [];
  const seen = new Set(judged);
  for (let wave = judged; wave.length > 0;) {
    const next: string[] = [];
    for (const parsed of snapshot.read(wave).flatMap(parseContent)) {
      if ("rule" in parsed) {
        unparsed.push(parsed);
        continue;
      }
      modules.set(parsed.path, parsed);
      for (const specifier of parsed.specifiers) {
        const { file } = resolver.resolve(specifier, parsed.path);
        if (file !== undefined && !seen.has(file) && seen.add(file)) next.push(file);
      }
    }
    wave = next;
  }
  return { modules, unparsed };
}

function checkRegistry(snapshot: Snapshot, file: string, rows: Row[], importers: string[]): Problem[] {
  const text = readText(snapshot, file);
  if (text === undefined) throw new PawlError("config", `the registry ${file} does not exist`);
  let ids: Map<string, number>;
  try {
    ids = registryIds(parseModule(file, file.endsWith(".json") ? `(${text}\n)` : text));
  } catch (error) {
    throw new PawlError("config", `the registry ${file} cannot be read: ${messageOf(error)}`);
  }
  const declared = new Map(rows.flatMap((row) => row.actions.map((id) => [id, row] as const)));
  return [
    ...[...ids]
      .filter(([id]) => !declared.has(id))
      .map(([id, line]) => ({
        rule: "registry-orphan",
        file,
        line,
        subject: id,
        message: `${id} is in the registry, but no input declares it`,
      })),
    ...[...declared]
      .filter(([id]) => !ids.has(id))
      .map(([id, row]) => ({
        rule: "registry-stray",
        file: row.file,
        line: row.line,
        subject: id,
        message: `${id} is not in the registry ${file}`,
      })),
    ...importers.map((path) => ({
      rule: "refused-declaration",
      file: path,
      line: 1,
      subject: `import ${file}`,
      message: "production code may not import the registry; write the id as a literal",
    })),
  ];
}

function staleSettings(config: Config, excused: Set<string>, used: Set<string>): Problem[] {
  const stale = (subject: string, message: string): Problem => ({
    rule: "stale-setting",
    file: "pawl.json",
    line: 1,
    subject,
    message,
  });
  return [
    ...Object.keys(config.reads)
      .filter((key) => !excused.has(key))
      .map((key) => stale(key, `"${key}" is listed under reads, but nothing sends it`)),
    ...Object.keys(config.behaviours)
      .filter((key) => !used.has(key))
      .map((key) => stale(key, `"${key}" is listed under behaviours, but nothing uses it`)),
  ];
}

/** Takes the census. */
export function analyse(snapshot: Snapshot, { sources, judged, json }: Inputs, config: Config): Ledger {
  // The run is too short for inlining to repay its compiler.
  setFlagsFromString("--no-turbo-inlining");
  const resolver = new Resolver(new ProjectFiles(snapshot, sources, json));
  const { modules: all, unparsed } = readModules(snapshot, judged, resolver);
  const modules = pageModules(all, resolver);
  const world = worldOf(modules, resolver, config);
  const m = new Evaluator(modules, world);
  const own = new Set(judged);
  m.survey();
  renderErrorPages(m);
  const found = findRoots(m);
  const judge = new Judge(config);
  judge.followReactions(m, found);
  const exhausted = isExhausted();
  if (exhausted)
    for (const { activity, node } of found)
      activity.open({ kind: "budget", detail: "the app is too large to follow; run it with --root on one app" }, node);
  const screens = new Screens(m);
  const roots = found.filter((root) => own.has(placeOf(root.node).file) && judge.isListed(root, screens));
  const production = [...all.values()].filter(({ path }) => own.has(path));
  const { actions, refused } = readDeclarations(production, roots);
  const rows = roots.map((root): Row => ({
    ...placeOf(root.node),
    prop: root.prop,
    element: root.element,
    subject: `${ownerOf(root.node)} ${root.element} ${root.prop}`,
    actions: actions.get(root) ?? [],
    ...judge.verdictOf(root, screens),
    isAttribute: root.node.type.startsWith("JSX"),
    sketch: sketch(`${root.element} ${textOf(root.node)}`),
  }));
  const mountWrites = m.reactions
    .filter(({ frame }) => !frame.isUse)
    .map(({ activity, site }) => ({
      ...placeOf(site),
      writes: judge.directWrites(activity),
    }))
    .filter(({ file, writes }) => writes.length > 0 && own.has(file));
  const problems = [
    ...unparsed,
    ...refused,
    ...(config.registry
      ? checkRegistry(snapshot, config.registry, rows, importersOf(config.registry, production, resolver))
      : []),
    ...staleSettings(config, judge.excused, world.used),
  ];
  return {
    files: [...all.keys(), ...unparsed.map(({ file }) => file)].toSorted(byCodePoint),
    roots: rows.toSorted((a, b) => byCodePoint(a.file, b.file) || a.line - b.line),
    mountWrites,
    problems,
    isExhausted: exhausted,
  };
}

function importersOf(file: string, modules: Module[], resolver: Resolver): string[] {
  return modules
    .filter(({ path, specifiers }) => [...specifiers].some((each) => names(resolver, each, path, file)))
    .map(({ path }) => path);
}

function names(resolver: Resolver, specifier: string, importer: string, file: string): boolean {
  if (!file.endsWith(".json")) return resolver.resolve(specifier, importer).file === file;
  // The resolver knows modules only, so a JSON file is matched by the end of its path.
  return `/${file}`.endsWith(`/${specifier.replace(/^(?:(?:\.\.?|[@~])\/)+/, "")}`);
}
