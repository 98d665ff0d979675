import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocking, CHECKOUT, initialised, project } from "../../../test/project.ts";
import { withRules } from "../../../test/samples.ts";

const against = (left, members) => ({
  name: JSON.stringify(left).replaceAll(":", ""),
  left,
  right: { command: [process.execPath, "-p", JSON.stringify(members.join("\n"))] },
});

/** Compares each side with the members that it should have, and gives whatever differs. */
function differences(files, expected) {
  const sets = expected.map(([left], at) => ({ name: `set ${at}`, left, right: `expected.json#${at}` }));
  const lists = Object.fromEntries(expected.map(([, members], at) => [at, members]));
  const report = project({ ...files, "expected.json": lists, ...withRules({ parity: { sets } }) }).json(
    "repolint --rule parity",
  );
  return report.error ?? report.findings.map(({ message }) => message);
}

test("the shop's contracts hold, each can fail, and a broken promise names the member and the side", () => {
  const repo = project();
  cpSync(join(CHECKOUT, "fixtures/contracts"), repo.root, { recursive: true });
  expect(repo.json("repolint")).toMatchObject({ code: 0, findings: [] });
  expect(repo.json("pawl selfcheck").details.trials.filter(({ problem }) => problem)).toEqual([]);
  repo
    .edit("api/user.go", (text) => text.replace('"email"', '"email,omitempty"').replace('json:"-"', 'json:"password"'))
    .edit("api/errors.go", (text) => `${text}const Gone Code = "gone"\n`)
    .edit("api/routes.go", (text) => text.replace("/{id}", "/{id}/profile").replace("health", "users"))
    .edit("cli/run.go", (text) => text.replace('"show"', '"show", "purge"'))
    .edit("web/locales/de.json", (text) => text.replace('"title": "Benutzer",', ""))
    .edit("web/src/main.ts", (text) => text.replace('"users.one"', "action"));
  expect(repo.json("repolint").findings.map(({ file, line, subject }) => `${file}:${line} ${subject}`)).toEqual([
    "api/errors.go:10 error codes: gone is not in web/src/wording.ts#WORDING",
    "api/routes.go:8 routes: /api/users/{}/profile is not in the calls of request in web/src",
    "api/user.go:14 User: email is required by web/src/user.ts#User",
    "api/user.go:16 User: password is not in web/src/user.ts#User",
    "cli/run.go:8 capabilities: purge is not in the cases of web/src/main.ts#dispatch",
    "pawl.json:27 parity routes: /api/health",
    "web/locales/en.json:3 locales: users.title is not in web/locales/de.json",
    "web/src/client.ts:6 routes: /api/users/{} is not in the calls of *.HandleFunc in api",
    "web/src/main.ts:9 translation keys: action is unknown",
  ]);
});

test("Go's sets are read as encoding/json and the compiler read them", () => {
  const files = {
    "go.mod": "module example.com/m\n",
    "base/base.go": 'package base\ntype Meta struct { Rev int `json:"rev"`; Tie int; Name string }\nconst Far = "far"',
    "a/more.go": 'package a\ntype inner struct { Deep, Tie int }\ntype ID string\nconst Late = Kind("late")',
    "a/a.go": `package a
import ("sync"; b "example.com/m/base")
type T struct {
	sync.Mutex
	*b.Meta
	inner
	ID
	Name, hidden string
	Dash int \`json:"-,"\`
	Skip int \`json:"-"\`
	Own int \`db:"x" json:",omitempty"\`
}
type Wrapped struct { inner \`json:"in"\` }
type Kind string
const ( KindA Kind = "a"; KindB Kind = \`b\` )
type Level int
const (
	Low Level = iota
	_
	High
)
var List = []string{"x", b.Far, KindA}
var Table = map[string]string{"k": "v"}
func (s *S) Do(v any) { switch v { case KindA, "z": }; switch v.(type) { case *T: } }`,
  };
  const expected = [
    ["a/a.go#T", ["rev", "Deep", "ID", "Name", "-", "Own"]],
    ["a/a.go#Wrapped", ["in"]],
    ["a/a.go#Kind", ["a", "b", "late"]],
    [{ symbol: "a/a.go#Kind*", take: "names" }, ["KindA", "KindB"]],
    ["a/a.go#Level", ["Low", "High"]],
    ["a/a.go#List", ["x", "far", "a"]],
    ["a/a.go#Table", ["k"]],
    [{ symbol: "a/a.go#Table", take: "values" }, ["v"]],
    [{ cases: "a/a.go#Do" }, ["a", "z", "T"]],
  ];
  expect(differences(files, expected)).toEqual([]);
});

test("TypeScript's sets are followed through imports, barrels and utility types", () => {
  const files = {
    "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./lib/*"] } } },
    "lib/index.ts": 'export * from "./base";',
    "lib/base.ts": 'export interface Base { id: string; secret: string }\nexport enum E { A = "a", B }',
    "lib/keys.json": { one: 1, two: { three: 3 } },
    "a.ts": `import type { Base as B } from "@/index";
import * as lib from "./lib";
import keys from "./lib/keys.json";
export interface I extends Omit<B, "secret"> { readonly "x-y"?: 1; go(): void }
export interface I { merged: 1 }
export type Both = Pick<B, "id"> & { z: 1 };
export const LIST = ["p", "q"] as const;
export type U = (typeof LIST)[number] | "r" | null;
const rest = { r: "R" };
export const O = Object.freeze({ k: "K", [lib.E.A]: "A", ...rest });
export type V = (typeof O)[keyof typeof O];
export type K = keyof typeof keys;
export default { nav: { home: "Home" }, ok: "OK" };
class C { run(x) { switch (x) { case lib.E.A: case "c": } } }
// route("/commented")
route("/real", "second");`,
    "docs/one.md": "",
    "docs/two.md": "",
  };
  const expected = [
    ["a.ts#I", ["id", "x-y", "go", "merged"]],
    ["a.ts#Both", ["id", "z"]],
    ["a.ts#U", ["p", "q", "r"]],
    ["a.ts#O", ["k", "a", "r"]],
    ["a.ts#V", ["K", "A", "R"]],
    ["a.ts#K", ["one", "two"]],
    ["lib/index.ts#E", ["a", "B"]],
    [{ symbol: "a.ts#default", take: "paths" }, ["nav.home", "ok"]],
    [{ cases: "a.ts#C.run" }, ["a", "c"]],
    [{ calls: "route", argument: 2, in: ["a.ts"] }, ["second"]],
    [{ regex: 'route\\("([^"]+)', in: ["a.ts"] }, ["/real"]],
    ["lib/keys.json", ["one", "two.three"]],
    [{ files: ["docs/*.md"] }, ["one", "two"]],
  ];
  expect(differences(files, expected)).toEqual([]);
});

test.each([
  ["gone.ts#A", "", 'no files match "gone.ts"'],
  ["a.ts#A", "type B = 1", "a.ts does not declare A"],
  ["a.ts#A", "interface A {}", "found no members"],
  ["a.ts#A", 'type A = "a" | string', "cannot tell the members of `string` at a.ts:1"],
  ["a.ts#A", 'import { B } from "lib"; interface A extends B { a: 1 }', 'needs B from "lib"'],
  ["a.ts#A", "type A = B; type B = A", "defined by itself"],
  ["a.ts#A", "type A = {", "was not parsed"],
  ["a.go#A", 'package a\nimport "x.org/y"\ntype A struct { y.Z }', "embeds Z"],
  ["a.go#A", "package a\ntype A struct { B int }\nfunc (A) MarshalJSON() {}", "MarshalJSON"],
])("%s in %j is not measured", (symbol, text, cause) => {
  const file = symbol.includes(".go") ? "a.go" : "a.ts";
  expect(differences({ [file]: text }, [[symbol, ["a"]]])).toContain(cause);
});

test("omitempty and ? must agree where the field can really be absent", () => {
  const files = {
    "a.go":
      'package a\nimport "time"\ntype Sub struct { X int }\ntype T struct {\nA int `json:"a"`\nB *int `json:"b"`\nC time.Time `json:"c,omitempty"`\nD Sub `json:"d,omitzero"`\nE Sub `json:"e,omitempty"`\n}',
    "a.ts": "interface T { a?: 1; b?: 1; c: 1; d: 1; e: 1 }",
  };
  const repo = project({ ...files, ...withRules({ "wire-parity": { pairs: [["a.go#T", "a.ts#T"]] } }) });
  expect(repo.json("repolint").findings.map(({ message }) => message)).toEqual([
    'T: a.go#T may omit "d", but a.ts#T requires it',
    'T: a.ts#T may omit "a", but a.go#T requires it',
  ]);
});

test("one member's debt does not pay for another's, and an exception is a widening that needs a reason", () => {
  const sets = [{ name: "s", left: "a.ts#A", right: "a.ts#B", relation: "subset" }];
  const repo = initialised({
    "a.ts": 'type A = "x" | "y"; type B = "x" | "more";',
    ...withRules({ parity: { sets } }),
  });
  repo.edit("a.ts", (text) => text.replace('"y"', '"z"'));
  expect(blocking(repo.json("repolint"))).toEqual(["new parity a.ts s: z is not in a.ts#B"]);
  expect(repo.write(withRules({ parity: { sets, except: [{ match: "z" }] } })).json("repolint").error).toContain(
    "an exception needs a reason",
  );
  repo.write(withRules({ parity: { sets, except: [{ match: "z", reason: "soon" }] } }));
  expect(blocking(repo.json("repolint"))).toEqual(["worse settings pawl.json rules.parity.except"]);
});

test("a command runs only for the working tree and the current config, and its entries outlive a revision", () => {
  const marking = { name: "m", left: "a.ts#A", right: { command: [process.execPath, "mark.cjs"] } };
  const repo = initialised({
    "a.ts": 'type A = "x" | "y";',
    "mark.cjs": 'require("fs").writeFileSync("ran", ""); console.log(" x \\r\\n");',
    ".gitignore": "ran\n",
    ...withRules({ parity: { sets: [marking] } }),
  });
  expect(repo.baseline().entries).toHaveLength(1);
  const staged = repo.write({ ran: null }).json("repolint --staged");
  expect([staged.code, staged.since, repo.has("ran")]).toEqual([0, [], false]);
  repo.write(withRules({ parity: { sets: [against("a.ts#A", ["y"])] } }));
  expect(repo.json("repolint --base HEAD").code).toBe(1);
  expect(repo.has("ran")).toBe(false);
});

test("a constant takes the type of the one that it is made from, and a component's calls count", () => {
  const files = {
    "a.go": "package a\ntype Level int\nconst (Low Level = iota; High = Low + 1; Other = 7)",
    "src/a.ts": 't("a");',
    "src/b.vue": "<p>{{ t('b') }}</p><!-- t('c') -->",
  };
  const calls = { calls: "t", in: ["src"] };
  expect(
    differences(files, [
      ["a.go#Level", ["Low", "High"]],
      [calls, ["a", "b"]],
    ]),
  ).toEqual([]);
});

test.each([
  ["a.go#List", 'package a\nvar List = []string{"a"}\nfunc init() { List = append(List, "b") }', "List = append"],
  ["a.go#Map", 'package a\nvar Map = map[string]int{"a": 1}\nfunc init() { Map["b"] = 2 }', 'Map["b"]'],
  ["a.ts#LIST", 'const LIST = ["a"];\nLIST.push("b");', "LIST.push"],
  ["a.ts#MAP", "const MAP = { a: 1 };\nMAP.b = 2;", "MAP.b"],
  [
    "a.go#T",
    'package a\ntype T struct { M }\ntype M struct { A int `json:"a"` }\nfunc (M) MarshalJSON() {}',
    "MarshalJSON",
  ],
  ["a.go#T", 'package a\ntype T struct { A int `json:"a"` }\nfunc (T) MarshalText() {}', "MarshalText"],
])("%s is not understood where its declaration is not the whole of it", (side, text, cause) => {
  expect(differences({ [side.split("#")[0]]: text }, [[side, ["a"]]])).toContain(cause);
});

test("a field that one arm of a union lacks may be omitted, and a Record requires its keys", () => {
  const pairs = [
    ["a.go#Full", "a.ts#Union"],
    ["a.go#Sparse", "a.ts#Keys"],
  ];
  const { findings } = project({
    "a.go": 'package a\ntype Full struct { A, B int }\ntype Sparse struct { A int `json:",omitempty"` }',
    "a.ts": 'type Union = { A: 1; B: 1 } | { A: 2 } | null;\ntype Keys = Record<"A", number>;',
    ...withRules({ "wire-parity": { pairs } }),
  }).json("repolint --rule wire-parity");
  expect(findings.map(({ subject }) => subject)).toEqual([
    "Sparse: A is required by a.ts#Keys",
    "Full: B is required by a.go#Full",
  ]);
});
