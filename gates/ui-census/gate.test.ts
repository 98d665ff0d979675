import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocking, CHECKOUT, initialised, project } from "../../test/project.ts";
import { exhibitOf } from "./exhibit.ts";
import { uiCensus } from "./gate.ts";
import { breaches } from "./ledger.ts";
import { readsOf } from "./libraries/descriptor.ts";

const POST = 'onClick={() => fetch("/a", { method: "POST" })}';
const app = (...elements) => `export const App = () => <>\n${elements.join("\n")}\n</>;\n`;
const configured = (section, files) => project({ "pawl.json": { "ui-census": section }, ...files });
const findings = (repo) => repo.json("ui-census").findings.map(({ rule, subject }) => `${rule} ${subject}`);

test("an app with no ids is green after init, survives edits, and fails on its next unnamed write", () => {
  const repo = initialised({ "app.tsx": app(`<a ${POST} />`) });
  expect(repo.write({ "app.tsx": `\n\n${app(`<a ${POST} />`)}` }).run("ui-census").code).toBe(0);
  const report = repo.write({ "app.tsx": app(`<a ${POST} />`, `<button ${POST} />`) }).json("ui-census");
  expect([report.code, blocking(report)]).toEqual([1, ["new undeclared-mutation app.tsx App button onClick"]]);
  repo.write({ "app.tsx": app(`<a ${POST} />`, `<button ${POST} data-action="cart.add" />`) });
  expect(repo.run("ui-census").code).toBe(0);
});

test("ids are literals, placed beside the handler that they name", () => {
  const repo = project({
    "app.tsx": app(
      `<a ${POST} data-action={x ? "a.on" : "a.off"} />`,
      `<b ${POST} onBlur={() => {}} data-action-click="b.go" />`,
      `<i ${POST} onBlur={() => {}} data-action="i.go" />`,
      "<p onClick={() => {}} data-action={id} />",
      '<u data-action="u.go" />',
    ),
    "keys.ts": '// data-action="keys.save"\naddEventListener("keydown", () => navigator.sendBeacon("/k"));',
  });
  expect(repo.json("ui-census").details.roots.flatMap(({ actions }) => actions)).toEqual([
    "a.on",
    "a.off",
    "b.go",
    "keys.save",
  ]);
  expect(findings(repo).toSorted()).toEqual([
    "refused-declaration App i data-action",
    "refused-declaration App p data-action",
    "refused-declaration App u data-action",
    "undeclared-mutation App i onClick",
  ]);
});

test("the registry repeats the ids, and production code may not import it", () => {
  const repo = configured(
    { registry: "ids.ts" },
    {
      "ids.ts": 'export default ["a.kept", "a.gone"];',
      "app.tsx": `import "./ids";${app(`<a ${POST} data-action="a.kept" />`, `<b ${POST} data-action="a.new" />`)}`,
    },
  );
  expect(findings(repo).toSorted()).toEqual([
    "refused-declaration import ids.ts",
    "registry-orphan a.gone",
    "registry-stray a.new",
  ]);
});

test("a reasoned read excuses a POST, and fails once nothing sends it", () => {
  const repo = configured({ reads: { "POST /a": "a search" } }, { "app.tsx": app(`<a ${POST} />`) });
  expect(findings(repo)).toEqual([]);
  expect(findings(repo.write({ "app.tsx": app("<a onClick={() => {}} />") }))).toEqual(["stale-setting POST /a"]);
});

test("the config describes packages and functions, and may count storage", () => {
  const behaviours = { sdk: "inert", "sdk#db.insert": "write", "app.tsx#push": "write" };
  const handlers = ["db.insert()", "db.select()", "push()", "localStorage.clear()"].map(
    (call) => `<a onClick={() => ${call}} />`,
  );
  const repo = configured(
    { behaviours, count: ["storage"] },
    { "app.tsx": `import { db } from "sdk"; function push() {}\n${app(...handlers)}` },
  );
  expect(repo.json("ui-census list").roots.map(({ verdict }) => verdict)).toEqual([
    "MUTATION",
    "READ_ONLY",
    "MUTATION",
    "MUTATION",
  ]);
});

test("no roots is not measured, and tests, stories and mocks have none", () => {
  const text = app(`<a ${POST} />`);
  const { code, output } = project({ "a.ts": "", "a.test.tsx": text, "a.stories.tsx": text, "mocks/a.tsx": text }).run(
    "ui-census",
  );
  expect(code).toBe(2);
  expect(output).toContain("no handler");
});

test("a broken or bottomless file is a finding, and a BOM and CRLF change nothing", () => {
  const repo = project({
    "app.tsx": `\ufeff${app(`<a ${POST} />`).replaceAll("\n", "\r\n")}`,
    "main.go": "package main\nfunc (",
    "broken.ts": "const = ;",
    "deep.ts": `x = ${"[".repeat(50_000)}${"]".repeat(50_000)}`,
  });
  expect(findings(repo).toSorted()).toEqual([
    "undeclared-mutation App a onClick",
    "unparsed broken.ts",
    "unparsed deep.ts",
  ]);
});

test("explain and endpoints show the chain, with the same bytes from the cache as without it", () => {
  const repo = project({ "app.tsx": app(`<a ${POST} />`) });
  expect(repo.run("ui-census explain app.tsx:2").stdout).toContain("app.tsx:2: writes POST /a");
  expect(repo.run("ui-census explain app.tsx:9").output).toContain("its roots are on lines 2");
  const warm = repo.run("ui-census endpoints").stdout;
  expect(warm).toBe("POST /a (request, at app.tsx:2)\n  app.tsx:2 onClick\n");
  rmSync(repo.path(".git/pawl"), { recursive: true });
  expect(repo.run("ui-census endpoints").stdout).toBe(warm);
});

test("selfcheck sees every rule fail", () => {
  const repo = configured(
    { registry: "ids.json" },
    { "ids.json": ["a.go"], "app.tsx": app(`<a ${POST} data-action="a.go" />`) },
  );
  repo.run("pawl update");
  repo.commit();
  expect(repo.run("pawl selfcheck")).toMatchObject({ code: 0 });
});

test("a verdict without its evidence breaks an invariant", () => {
  const cause = { file: "a.ts", line: 1 };
  expect(breaches({ verdict: "MUTATION", witness: [], causes: [] })).toHaveLength(1);
  expect(breaches({ verdict: "READ_ONLY", witness: [], causes: [cause] })).toHaveLength(1);
  expect(breaches({ verdict: "UNRESOLVED", witness: [], causes: [{}] })).toHaveLength(1);
  expect(breaches({ verdict: "UNRESOLVED", witness: [], causes: [cause] })).toEqual([]);
});

test("a service's descriptor says which of its methods are reads", () => {
  const nested = (tag, ...bytes) => [tag, bytes.length, ...bytes];
  const name = (text) => nested(10, ...Buffer.from(text));
  const noSideEffects = nested(34, 0x90, 0x02, 1);
  const file = nested(
    50,
    ...name("S"),
    ...nested(18, ...name("Peek"), ...noSideEffects),
    ...nested(18, ...name("Get")),
  );
  expect(readsOf(Buffer.from(file).toString("base64"), 0)).toEqual({ name: "S", reads: ["peek"] });
  expect(readsOf("////", 0).reads).toEqual([]);
});

test.each([
  ["each.go = save", "last.go?.()", "UNRESOLVED"],
  ["each.jobs.push(save)", "last.jobs.forEach((job) => job())", "UNRESOLVED"],
  ["each.api = { deep: { go: save } }", "last.api?.deep.go()", "UNRESOLVED"],
  ["each.other = save", "last.go?.()", "READ_ONLY"],
])("after %s on more objects than are told apart, %s is %s", (assign, handler, verdict) => {
  const repo = project({
    "app.tsx": `const save = () => fetch("/a", { method: "POST" });
      const last = { id: 1, jobs: [] };
      for (const each of [${"{ id: 0 }, ".repeat(150)} last]) ${assign};
      ${app(`<a onClick={() => ${handler}} />`)}`,
  });
  expect(repo.json("ui-census list").roots.map((root) => root.verdict)).toEqual([verdict]);
});

const functions = (count) => "() => {}, ".repeat(count);

test("a callback that an expression has no room for leaves its root open", () => {
  const handler = (count) => `<a onClick={() => toast([${functions(count)} save][at])} />`;
  const repo = project({
    "app.tsx": `import { toast } from "sonner"; const save = () => fetch("/a", { method: "POST" });
      ${app(handler(10), handler(1600))}`,
  });
  expect(repo.json("ui-census list").roots.map((root) => root.verdict)).toEqual(["MUTATION", "UNRESOLVED"]);
});

test("once the budget is exhausted, a proven write stands and no root is a read", () => {
  const tangle = `const all = [${functions(1400)}]; const one = all[at]; [${"one, ".repeat(4500)}][at]();`;
  const repo = project({ "app.tsx": app(`<a ${POST} />`, "<b onClick={() => {}} />"), "tangle.ts": tangle });
  expect(repo.json("ui-census list").roots).toMatchObject([
    { verdict: "MUTATION" },
    { verdict: "UNRESOLVED", causes: [{ kind: "budget", detail: expect.stringContaining("too large") }] },
  ]);
  expect(repo.run(["pawl", "init"]).stdout).toContain('an "include" that names it');
});

test("what an interceptor sends only at times is listed, and counts when asked", () => {
  const files = {
    "app.tsx": `import axios from "axios";
      axios.interceptors.request.use(() => { if (expired) fetch("/token", { method: "POST" }); });
      ${app('<a onClick={() => axios.get("/a")} />')}`,
  };
  const writes = [{ class: "recovery", endpoint: "POST /token" }];
  expect(project(files).json("ui-census list").roots).toMatchObject([{ verdict: "READ_ONLY", writes }]);
  expect(findings(configured({ count: ["recovery"] }, files))).toEqual(["undeclared-mutation App a onClick"]);
});

test("the exhibit gives each root its verdict and its chain, with unnamed writes first", () => {
  const source = app("<i onClick={() => {}} />", `<a ${POST} data-action="a.go" />`, `<b ${POST} />`);
  const { roots } = project({ "app.tsx": source }).json("ui-census list");
  expect(exhibitOf(roots).rows).toMatchObject([
    { badge: { text: "MUTATION", tone: "bad" }, cells: ["app.tsx:4", "b", "onClick", ""] },
    { badge: { text: "MUTATION", tone: "neutral" }, cells: ["app.tsx:3", "a", "onClick", "a.go"] },
    { badge: { text: "READ_ONLY", tone: "good" } },
  ]);
  expect(exhibitOf(roots).rows[0].steps.at(-1)).toEqual({ file: "app.tsx", line: 4, message: "writes POST /a" });
});

test("running out of memory is not measured, and says so", () => {
  const code = "x = (a) => g(a, [a, { a }]);\n".repeat(2000);
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`f${at}.ts`, code]));
  const repo = project({ ...files, "app.tsx": app(`<a ${POST} />`) });
  const command = ["--max-old-space-size=128", join(CHECKOUT, "dist/ui-census.cjs")];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: repo.path("."), encoding: "utf8" });
  expect([status, stdout + stderr]).toEqual([2, expect.stringContaining("ran out of memory")]);
  spawnSync(process.execPath, [command[0], join(CHECKOUT, "dist/pawl.cjs"), "init"], { cwd: repo.path(".") });
  expect(readFileSync(repo.path("pawl.json"), "utf8")).not.toContain("ui-census");
});

test.each([
  ["save", "UNRESOLVED"],
  ["load", "READ_ONLY"],
])("changing an observable while a reaction may %s is %s", (job, verdict) => {
  const repo = project({
    "app.tsx": `import { autorun, observable } from "mobx";
      const jobs = { save: () => fetch("/a", { method: "POST" }), load: () => fetch("/a") };
      const store = observable({ text: "" });
      autorun(() => jobs.${job}(store.text));
      ${app('<a onClick={() => { store.text = "x"; }} />')}`,
  });
  expect(repo.json("ui-census list").roots.map((root) => root.verdict)).toEqual([verdict]);
});

test.each([
  ["let user: User;", "READ_ONLY"],
  ["new User();", "UNRESOLVED"],
])("a class that needs Node is the page's only if a component imports it as a value: %s is %s", (use, verdict) => {
  const repo = project({
    "user.ts": 'import "node:fs"; export class User { filter() { fetch("/a", { method: "POST" }); } }',
    "app.tsx": `import { useSelector } from "react-redux"; import { User } from "./user"; ${use}
      ${app("<a onClick={() => useSelector((state) => state.rows).filter(Boolean)} />")}`,
  });
  expect(repo.json("ui-census list").roots.map((root) => root.verdict)).toEqual([verdict]);
});

test("a saga that takes from an event channel is resumed by no action", () => {
  const verdictWith = (source) =>
    project({
      "app.tsx": `import { useDispatch } from "react-redux"; import { eventChannel } from "redux-saga";
        import { take } from "redux-saga/effects";
        function* watch() { yield take(${source}); fetch("/a", { method: "POST" }); }
        ${app('<a onClick={() => useDispatch()({ type: "go" })} />')}`,
    }).json("ui-census list").roots[0].verdict;
  expect([verdictWith('"go"'), verdictWith("eventChannel(() => {})")]).toEqual(["MUTATION", "READ_ONLY"]);
});

test("what a module gathers by spreading is followed among more objects than are told apart", () => {
  const repo = project({
    "app.tsx": `const jobs = { save: () => fetch("/a", { method: "POST" }) };
      const all = [${"{ id: 0 }, ".repeat(150)} { ...jobs }];
      ${app("<a onClick={() => all[at].save()} />")}`,
  });
  expect(repo.json("ui-census list").roots.map((root) => root.verdict)).toEqual(["MUTATION"]);
});

test("paths with spaces and accents, and any line ends, give the lines and ids of a plain file", () => {
  const keys = '\n// data-action="keys.save"\naddEventListener("keydown", envoyé);';
  const repo = project({
    "mes écrans/ré seau.ts": '\ufeffexport const envoyé = () =>\r\n  fetch("/é", { method: "POST" });',
    "mes écrans/页面 一.tsx": `\ufeffimport { envoyé } from "./ré seau";${keys}`.replaceAll("\n", "\r\n"),
    "mes écrans/old.tsx": `import { envoyé } from "./ré seau";${keys}`.replaceAll("\n", "\r"),
  });
  const root = { line: 3, verdict: "MUTATION", actions: ["keys.save"] };
  expect(repo.json("ui-census list").roots).toMatchObject([root, root]);
  expect(repo.run(["ui-census", "explain", "mes écrans/页面 一.tsx:3"]).stdout).toContain(
    "mes écrans/ré seau.ts:2: writes POST /é",
  );
});

test("dropping include tightens, unless it named a test folder", () => {
  const { include } = uiCensus().proofs;
  expect([
    include(["src"], undefined),
    include(["src", "fixtures/app"], undefined),
    include(["e2e"], undefined),
  ]).toEqual([true, false, false]);
});

test("adding or narrowing include loosens, and listing more tightens", () => {
  const { include } = uiCensus().proofs;
  expect([include(undefined, ["src"]), include(["a", "b"], ["a"]), include(["a"], ["a", "b"])]).toEqual([
    false,
    false,
    true,
  ]);
});

test("init turns the gate on where a component has a handler, among many scripts too", () => {
  const many = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`f${at}.js`, ""]));
  const isOn = (text) =>
    readFileSync(initialised({ ...many, "app.tsx": text }).path("pawl.json"), "utf8").includes('"ui-census"');
  expect([isOn(app(`<a ${POST} />`)), isOn(app("<a />"))]).toEqual([true, false]);
});

test("a minified script has no roots, and a call into it is open", () => {
  const repo = project({
    "public/lib.js": `addEventListener("click",go);export function go(){${"a(b);".repeat(500)}}`,
    "app.tsx": `import { go } from "./public/lib.js"; ${app("<a onClick={go} />")}`,
  });
  expect(repo.json("ui-census list").roots).toMatchObject([{ file: "app.tsx", causes: [{ kind: "import" }] }]);
});

test.each([
  ["Editor", "MUTATION"],
  ["Other", "READ_ONLY"],
])("a component that a Next page re-exports is that page's: an input of %s is %s", (name, verdict) => {
  const repo = project({
    "pages/editor.tsx": 'import "next/head"; export { Editor as default } from "../screens";',
    "pages/other.tsx": 'import { Other } from "../screens"; export default Other;',
    "screens.tsx": `import { useEffect } from "react"; import { atom, useAtom } from "jotai"; const text = atom("");
      export function Editor() { const [now, set] = useAtom(text);
        useEffect(() => { fetch("/a", { method: "POST" }); }, [now]); return <a onClick={set} />; }
      export function Other() { return <a onClick={useAtom(text)[1]} />; }`,
  });
  expect(repo.json("ui-census list").roots.find(({ subject }) => subject.startsWith(name)).verdict).toBe(verdict);
});

test.each([
  ["app/api/rows/route.ts", "READ_ONLY"],
  ["setup.ts", "UNRESOLVED"],
])("what only a route handler imports is not the page's: with %s, a stored object's method is %s", (path, verdict) => {
  const repo = project({
    "user.ts": 'export class User { filter() { fetch("/a", { method: "POST" }); } }',
    [path]: `import "${"../".repeat(path.split("/").length - 1) || "./"}user";`,
    "app.tsx": `import { useSelector } from "react-redux";
      ${app("<a onClick={() => useSelector((state) => state.rows).filter(Boolean)} />")}`,
  });
  expect(repo.json("ui-census list").roots.map((root) => root.verdict)).toEqual([verdict]);
});

test("Next gives an error page its reset, and no other page", () => {
  const page = "export default ({ reset }) => <button onClick={() => reset()} />;";
  const { roots } = project({ "app/error.tsx": page, "app/other.tsx": page }).json("ui-census list");
  expect(roots.map(({ verdict }) => verdict)).toEqual(["READ_ONLY", "UNRESOLVED"]);
});

test("what nothing calls is never run if it is generated, and may be otherwise", () => {
  const client = "export const hooks = {}; export function unused(given) { hooks.after = given; }";
  const page = 'import { hooks } from "./client"; export const Page = () => <a onClick={() => hooks.after?.()} />;';
  const verdictWith = (header) =>
    project({ "client.ts": header + client, "page.tsx": page }).json("ui-census list").roots[0].verdict;
  expect([verdictWith("// @generated\n"), verdictWith("")]).toEqual(["READ_ONLY", "UNRESOLVED"]);
});
