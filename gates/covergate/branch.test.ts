import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { covered, floored, lcov, share, statements, unrecorded } from "../../test/coverage-samples.ts";
import { Project, since } from "../../test/project.ts";

const places = ({ related }) => related.map(({ file, line, endLine }) => `${file}:${line}-${endLine}`);

test("changed ranges come first, in every format", () => {
  const repo = floored({ "src/a.ts": "x---", "src/z.ts": "x-" });
  const base = repo.git("rev-parse", "HEAD");
  repo.write(covered({ "src/a.ts": "x---", "src/z.ts": "x---" })).commit();
  expect(places(repo.json(`covergate --base ${base}`).since[0])).toEqual([
    "src/z.ts:3-4",
    "src/z.ts:2-2",
    "src/a.ts:2-4",
  ]);
  const printed = (format) => repo.run(`covergate --base ${base} --format ${format}`).stdout;
  expect(printed("github")).toContain("file=src/z.ts,line=3,endLine=4");
  expect(printed("sarif")).toMatch(/"startLine": ?3,\s*"endLine": ?4/);
  expect(printed("markdown")).toContain("src/z.ts:3");
});

test("the lines of a deleted test's subject come first", () => {
  const repo = floored({ "src/big.ts": "x---", "src/cart.ts": "xx" }, {}, { "test/cart.test.ts": "" });
  repo.write({ test: null, ...covered({ "src/big.ts": "x---", "src/cart.ts": "x-" }) });
  expect(places(repo.json("covergate").since[0])).toEqual(["src/cart.ts:2-2", "src/big.ts:2-4"]);
});

test("the minimum on changed lines is judged with a base, whatever the floor allows", () => {
  const repo = floored({ "src/a.ts": share(1, 10) }, { changedLines: 80 }, { "src/old.ts": statements(1) });
  const adding = (marks) => repo.write(covered({ "src/a.ts": share(1, 10) + marks })).json("covergate --base main");
  expect(adding("")).toMatchObject({ code: 0, details: { changedLines: { covered: 0, total: 0 } } });
  expect(adding("xxxx- ").code).toBe(0);
  const report = adding("xxx--");
  expect([report.code, ...report.since.filter(({ blocks }) => blocks).flatMap(places)]).toEqual([1, "src/a.ts:14-15"]);
  expect(repo.run("covergate")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("not judged without a base"),
  });
  repo.write({ "src/old.ts": statements(2) });
  expect(since(adding(""))).toEqual(["new changed-lines src/old.ts changed lines"]);
});

test("a floor that is lowered by hand fails against the base", () => {
  const repo = floored({ "src/a.ts": "xxxx" }).write(covered({ "src/a.ts": "xx--" }));
  repo.edit("baselines/covergate.json", (text) => text.replace(/("covered": ?)4/, "$12"));
  expect([repo.run("covergate").code, repo.run("covergate --base main").code]).toEqual([0, 1]);
});

test("a floor whose counts are inflated by hand fails against the base", () => {
  const repo = floored({ "src/a.ts": share(90, 100), "lib/b.ts": "x-" }, { paths: ["src"] });
  const recorded = repo.read("baselines/covergate.json");
  const claiming = (from, to, text = recorded) =>
    repo.write({ "baselines/covergate.json": text.replace(from, to) }).run("covergate --base main");
  const floor = '"covered":90,"total":100';
  expect(claiming(floor, '"covered":9000,"total":10000')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("the baseline has 9000 of 10000, 90%, which this run (90 of 100, 90%) does not"),
  });
  expect(claiming(floor, '"covered":9900,"total":10000').code).toBe(1);
  expect(repo.run("covergate --base main --update").code).toBe(1);

  repo.write({ "baselines/covergate.json": recorded, "pawl.json": { covergate: { paths: ["src", "lib"] } } });
  expect(repo.run("covergate --base main --update").code).toBe(0);
  const grown = repo.read("baselines/covergate.json");
  expect(claiming('"covered":1,"total":2', '"covered":100,"total":200', grown).code).toBe(1);
});

test("a floor that was recorded earlier on the branch still holds against the base", () => {
  const repo = floored({ "src/a.ts": share(90, 100) }, { slack: 0.5 });
  const at = (ran, total, flags = "") =>
    repo.write(covered({ "src/a.ts": share(ran, total) })).run(`covergate --base main${flags}`).code;
  expect([at(950, 1000, " --update"), at(951, 1000), at(990, 1000), at(900, 948), at(1900, 2000)]).toEqual([
    0, 0, 0, 0, 0,
  ]);
});

test("another report or another command needs a reason, and another spelling does not", () => {
  const reports = ["coverage/lcov.info", "shard.info"];
  const more = { "shard.info": lcov({ "src/a.ts": "x-" }), "forged.info": lcov({ "src/a.ts": "xx" }) };
  const repo = floored({ "src/a.ts": "x-" }, { reports }, more);
  const under = (covergate) => since(repo.write({ "pawl.json": { covergate } }).json("covergate --base main"));
  expect(under({ reports: ["./shard.info", reports[0]] })).toEqual([]);
  expect(under({ reports, run: ["node", "-v"] })).toEqual(["worse settings pawl.json run"]);
  expect(under({ reports: [...reports, "forged.info"] })).toContain("worse settings pawl.json reports");
  expect(repo.run("covergate --update").code).toBe(1);
  expect(repo.run("covergate --update --allow-drop --reason e2e").code).toBe(0);
  expect(repo.run("covergate --base main --frozen").code).toBe(0);
});

test("run makes the reports first, and its failure is not hidden by an old report", () => {
  const write = `fs.writeFileSync("coverage/lcov.info", ${JSON.stringify(lcov({ "src/a.ts": "x-" }))})`;
  const repo = unrecorded({ "src/a.ts": "xx" }, { run: ["node", "-e", write] });
  expect(repo.json("covergate --update").details.paths).toMatchObject([{ covered: 1, total: 2 }]);
  repo.write({
    "pawl.json": { covergate: { run: ["node", "-e", "console.log(`\\x1b[31m${6 * 7}`); process.exit(3)"] } },
  });
  expect(repo.json("covergate")).toMatchObject({ code: 2, error: expect.stringMatching(/exit code 3\n42/) });
});

describe("selfcheck", () => {
  const proven = (repo) => repo.json("pawl selfcheck").details.trials.map(({ rule, problem }) => problem ?? rule);

  test.each([[[]], [["src/a.ts"]]])("turns each rule red under the paths %j", (paths) => {
    const report = "SF:src/a.ts\nFN:1,f\nFNDA:1,f\nDA:1,1\nBRDA:1,0,0,1\nend_of_record";
    const metrics = ["lines", "branches", "functions"];
    const repo = floored({ "src/a.ts": "x" }, { paths, metrics, changedLines: 50 }, { "coverage/lcov.info": report });
    expect(proven(repo)).toEqual([...metrics, "unreported", "changed-lines"]);
  });

  test.skipIf(process.platform === "win32")("leaves a report behind a link as it is", () => {
    const repo = floored({ "src/a.ts": "x" }).write({ coverage: null });
    const elsewhere = new Project().write({ "lcov.info": lcov({ "src/a.ts": "x" }) });
    symlinkSync(elsewhere.root, repo.path("coverage"));
    expect(proven(repo)).toEqual(["lines", "unreported"]);
    expect(elsewhere.read("lcov.info")).toBe(lcov({ "src/a.ts": "x" }));
  });
});
