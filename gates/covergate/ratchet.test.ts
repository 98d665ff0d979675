import { expect, test } from "vitest";
import { covered, floored, lcov, share, unrecorded } from "../../test/coverage-samples.ts";
import { project, since } from "../../test/project.ts";

const DROP = ["covergate", "--update", "--allow-drop", "--reason", "agreed"];
const floors = (repo) =>
  repo.baseline("covergate").entries.map(({ rule, file, variant, value }) => {
    return [rule, file, variant, `${value.covered}/${value.total}`].filter(Boolean).join(" ");
  });

test("init writes the section and a floor for each folder and workspace, and is green", () => {
  const files = { "src/a.ts": "xx-", "src/b/b.ts": "x", "packages/p/src/c.ts": "x-", "main.ts": "x", "test/t.ts": "x" };
  const repo = project({ ...covered(files), "packages/p/package.json": {}, "scripts/s.ts": "run();" });
  expect(repo.run("pawl init").code).toBe(0);
  expect(JSON.parse(repo.read("pawl.json")).covergate).toEqual({ reports: ["coverage/lcov.info"], slack: 0.5 });
  expect(floors(repo)).toEqual(["lines ./* 1/1", "lines packages/p 1/2", "lines src 3/4"]);
  expect(repo.json("covergate --frozen")).toMatchObject({ code: 0, details: { unmeasured: ["scripts"] } });
});

test("paths come from the config and from bullets, once each, and overlap", () => {
  const repo = unrecorded(
    { "src/auth/a.ts": "x-", "src/pay.ts": "xxx", "lib/c.ts": "-" },
    { paths: ["src/**"], declaredIn: ["docs/risk.md"] },
    { "AGENTS.md": "\ufeff- sensitive: ./src/\r\n- sensitive: `src/auth`", "docs/risk.md": "- sensitive: src/pay.ts" },
  );
  const report = repo.json("covergate");
  expect(report.details.paths).toMatchObject([
    { path: "src/**", covered: 4, total: 5 },
    { path: "src/pay.ts", covered: 3, total: 3 },
    { path: "src/auth", covered: 1, total: 2 },
  ]);
  expect([report.code, ...since(report)]).toEqual([1, "new lines src", "new lines src/auth", "new lines src/pay.ts"]);
});

test("a path fails only when its share falls past the slack and more lines are uncovered", () => {
  const repo = floored({ "src/a.ts": share(900, 1000) }, { slack: 0.3 });
  const verdict = (ran, total) => repo.write(covered({ "src/a.ts": share(ran, total) })).run("covergate").code;
  expect(verdict(897, 1000)).toBe(0);
  expect(verdict(896, 1000)).toBe(1);
  expect(verdict(100, 200)).toBe(0);
  expect(verdict(100, 201)).toBe(1);
  expect(verdict(1800, 2000)).toBe(0);
});

test("small drops never lower the floor, a rise is free, and a fall needs a reason", () => {
  const repo = floored({ "src/a.ts": share(900, 1000) }, { slack: 0.5 });
  const update = (ran, total, command = "covergate --update") => [
    repo.write(covered({ "src/a.ts": share(ran, total) })).run(command).code,
    ...floors(repo),
    repo.run("covergate --frozen").code,
  ];
  expect(update(896, 1000)).toEqual([0, "lines src 900/1000", 0]);
  expect(update(892, 1000)).toEqual([1, "lines src 900/1000", 1]);
  expect(update(100, 200)).toEqual([0, "lines src 900/1000", 0]);
  expect(update(950, 1000)).toEqual([0, "lines src 950/1000", 0]);
  expect(update(500, 1000, DROP)).toEqual([0, "lines src 500/1000", 0]);
  expect(repo.baseline("covergate").widenings).toMatchObject([{ file: "src", reason: "agreed" }]);
});

test("dropping a path, excluding a file and adding slack each need a reason", () => {
  const repo = floored({ "a/a.ts": "x", "a/z.ts": "-", "b/b.ts": "x" }, { paths: ["a", "b"] });
  const under = (covergate) => repo.write({ "pawl.json": { covergate } }).run("covergate --update").code;
  expect(under({ paths: ["./a/", "b/**"] })).toBe(0);
  expect(under({ paths: ["a", "b"], exclude: ["a/z.ts"] })).toBe(1);
  expect(under({ paths: ["a", "b"], slack: 1 })).toBe(1);
  expect(under({ paths: ["a"] })).toBe(1);
  expect([repo.run(DROP).code, ...floors(repo)]).toEqual([0, "lines a 1/2"]);
});

test("each platform keeps its own floor", () => {
  const repo = floored({ "src/a.ts": "xxx" }, { perPlatform: true });
  repo.write(covered({ "src/a.ts": "x--" }));
  expect(since(repo.json("covergate --platform zos"))).toEqual(["new lines src"]);
  expect(repo.run("covergate --platform zos").stdout).toContain("--update --platform zos\n");
  expect(repo.run("covergate --platform zos --update").code).toBe(0);
  expect(floors(repo)).toEqual([`lines src ${process.platform} 3/3`, "lines src zos 1/3"]);
  expect(repo.run("covergate").code).toBe(1);
});

test("branches and functions have floors of their own", () => {
  const report = (taken) => ({
    "coverage/lcov.info": `SF:src/a.ts\nFN:1,f\nFNDA:1,f\nDA:1,1\nDA:2,1\nBRDA:2,0,0,1\nBRDA:2,0,1,${taken}\nend_of_record`,
  });
  const repo = floored({ "src/a.ts": "xx" }, { metrics: ["lines", "branches", "functions"] }, report(1));
  expect(floors(repo)).toEqual(["branches src 2/2", "functions src 1/1", "lines src 2/2"]);
  const { since: moved } = repo.write(report(0)).json("covergate");
  expect(moved).toMatchObject([{ rule: "branches", related: [{ file: "src/a.ts", line: 2, endLine: 2 }] }]);
});

test("a failure lists the uncovered ranges, and a long list says that it was cut", () => {
  const repo = floored({ "src/a.ts": "xxx xxx", "src/b.ts": "x".repeat(120) });
  const { code, stdout } = repo
    .write({ "coverage/lcov.info": lcov({ "src/a.ts": "x-- -x-", "src/b.ts": "x".repeat(120) }) })
    .run("covergate");
  expect(code).toBe(1);
  expect(stdout).toContain("src:1: [lines] 122 of 126 lines are covered, 96.82% (was 126 of 126, 100%)\n");
  expect(stdout).toContain("  src/a.ts:2-5: not covered\n  src/a.ts:7: not covered\n\n");
  repo.write(covered({ "src/a.ts": "xxxxxxx", "src/b.ts": "x-".repeat(60) }));
  expect(repo.json("covergate").since[0].related.at(-1).message).toContain("--all-ranges");
  expect(repo.json("covergate --all-ranges").since[0].related).toHaveLength(60);
});

test("read merges reports and needs no repository", () => {
  const repo = project({ one: lcov({ "b.ts": "x--", "a.ts": "x" }), two: lcov({ "./b.ts": "-x-" }) }).write({
    ".git": null,
  });
  expect(repo.json("covergate read one two")).toMatchObject({
    code: 0,
    covered: 3,
    total: 4,
    files: [
      { path: "a.ts", covered: 1, total: 1 },
      { path: "b.ts", covered: 2, total: 3 },
    ],
  });
  expect(repo.run("pawl covergate read one").stdout).toMatch(/ 1 +3 +33\.33% +b\.ts\n +2 +4 +50% +lines in 2 files\n$/);
  expect(repo.json("covergate read one three")).toMatchObject({ code: 2, error: "the report three is missing" });
  expect(repo.run("covergate read one --metric branches").code).toBe(2);
});
