import { expect, test } from "vitest";
import { FileIndex } from "./file-index.ts";
import { locate } from "./locate.ts";
import { Report } from "./report.ts";
import { Shapes } from "./units.ts";

const MODULES = { "go.mod": "// m\nmodule example.com/m/v2\n", "tools/go.mod": 'module "example.com/m/v2/x"\r\n' };
const snapshot = { read: ([path]) => [{ path, bytes: Buffer.from(MODULES[path]) }] };

/** What each name is found to be. A name may follow its JaCoCo group and a colon. */
function found(names, files, { at = "coverage/lcov.info", format = "lcov", sources = [] } = {}) {
  const report = new Report(at, format, new Shapes(), new Set());
  report.sources.push(...sources);
  for (const name of names) {
    const [, group, path] = /^(?:(\w\w+): )?(.*)$/.exec(name);
    report.file(path, group ? [group] : []);
  }
  return [...locate(report, "/here", new FileIndex(snapshot, files)).values()].map((each) => each.found.join(" or "));
}

test.each([
  "src/a b.ts",
  "./src/a b.ts",
  "src\\a b.ts",
  "../src/a b.ts",
  "/here/src/a b.ts",
  "/home/ci/work/src/a b.ts",
  "D:\\a\\repo\\src\\a b.ts",
  "file:///D:/repo/src/a%20b.ts",
])("%s is found beside its namesakes", (name) => {
  expect(found([name], ["a b.ts", "src/a b.ts", "examples/src/a b.ts"])).toEqual(["src/a b.ts"]);
});

test("a name in another case or accent form is found, unless the repository has both", () => {
  const files = ["src/Café.ts", "src/e\u0301.ts", "src/mark.c", "src/MARK.c"];
  const names = ["c:\\ci\\SRC\\cafe\u0301.ts", "/HERE/src/É.ts", "src/MARK.c", "src/Mark.c"];
  expect(found(names, files)).toEqual([files[0], files[1], files[3], ""]);
});

const TWINS = ["p/a/src/index.ts", "p/a/src/a.ts", "p/b/src/index.ts", "p/b/src/b.ts"];

test("a report inside a package speaks of that package", () => {
  const options = { at: "p/b/coverage/lcov.info" };
  expect(found(["src/index.ts"], [...TWINS, "src/index.ts"], options)).toEqual(["p/b/src/index.ts"]);
  expect(found(["/app/src/index.ts"], TWINS, options)).toEqual(["p/b/src/index.ts"]);
});

test("the rest of a report tells which package it is of", () => {
  expect(found(["src/index.ts", "src/a.ts"], TWINS)).toEqual(["p/a/src/index.ts", "p/a/src/a.ts"]);
});

test("a path that two packages have is ambiguous, alone or in their joined reports", () => {
  const either = "p/a/src/index.ts or p/b/src/index.ts";
  expect(found(["src/index.ts"], TWINS)).toEqual([either]);
  expect(found(["src/index.ts", "src/a.ts", "src/b.ts", "src/c.ts"], [...TWINS, "p/a/src/c.ts"])[0]).toBe(either);
});

test("a deleted, installed or outside file does not become its namesake", () => {
  const files = ["index.ts", "src/a.ts", "src/b.ts", "old/src/c.ts"];
  const names = [
    "/ci/src/a.ts",
    "/ci/src/b.ts",
    "/ci/src/index.ts",
    "/ci/node_modules/x/index.ts",
    "/usr/lib/index.ts",
  ];
  expect(found(names, files)).toEqual(["src/a.ts", "src/b.ts", "", "", ""]);
  expect(found(["src/a.ts", "src/c.ts"], files)).toEqual(["src/a.ts", ""]);
});

test("a report joined from two machines is found whole", () => {
  const names = ["/one/src/a.ts", "/one/src/b.ts", "C:\\two\\src\\c.ts"];
  expect(found(names, ["src/a.ts", "src/b.ts", "src/c.ts"])).toEqual(["src/a.ts", "src/b.ts", "src/c.ts"]);
});

test("a Go import path is read through the nearest go.mod", () => {
  const files = ["go.mod", "tools/go.mod", "a.go", "x/a.go", "tools/a.go"];
  const names = ["example.com/m/v2/a.go", "example.com/m/v2/x/a.go", "example.com/other/x/a.go"];
  expect(found(names, files, { format: "go" })).toEqual(["a.go", "tools/a.go", ""]);
});

test("each Cobertura source is tried, and a file that two of them hold is ambiguous", () => {
  const sources = ["--source", "/ci/app", "/ci/lib"];
  const files = ["app/a.py", "lib/b.py", "app/c.py", "lib/c.py", "other/a.py"];
  expect(found(["a.py", "b.py", "c.py"], files, { sources })).toEqual(["app/a.py", "lib/b.py", "app/c.py or lib/c.py"]);
  expect(found(["b.py"], files, { sources: ["--source"] })).toEqual(["lib/b.py"]);
});

test("JaCoCo's packages are found under their source roots, by their groups", () => {
  const files = ["api/src/main/java/x/A.java", "web/src/main/java/x/A.java", "web/src/main/kotlin/x/B.kt"];
  expect(found(["api: x/A.java", "web: x/A.java", "web: x/B.kt"], files)).toEqual(files);
  expect(found(["x/A.java"], files, { at: "web/target/jacoco.xml" })).toEqual([files[1]]);
});

test("a path that climbs out of its package is found there", () => {
  const names = ["src/a.ts", "../b/src/index.ts", "../../src/index.ts"];
  const options = { at: "p/a/coverage/lcov.info" };
  expect(found(names, [...TWINS, "src/index.ts"], options)).toEqual([TWINS[1], TWINS[2], "src/index.ts"]);
});

test("Kotlin's sources are found where their common package has no folders", () => {
  const files = ["src/main/kotlin/A.kt", "src/main/kotlin/u/B.kt"];
  expect(found(["com/x/A.kt", "com/x/u/B.kt"], [...files, "other/A.kt"])).toEqual(files);
});
