import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { covered, floored, share } from "../../test/coverage-samples.ts";
import { initialised, Project, project } from "../../test/project.ts";
import { complex } from "../../test/samples.ts";

function commitAs(repo, author, day) {
  const date = `2026-03-${day}T12:00:00+00:00`;
  Object.assign(repo.env, { GIT_AUTHOR_NAME: author, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  return repo.commit();
}

function accept(repo, files, reason) {
  const flags = reason ? ["--allow-widen", "--reason", reason] : [];
  expect(repo.write(files).run(["pawl", "update", ...flags]).code).toBe(0);
  return repo;
}

/** Three functions over the limit; one is fixed; a branch accepts a fourth, and someone else merges it. */
function lived() {
  const repo = project({ "a.ts": complex("a", 35), "b.ts": complex("b", 35), "c.ts": complex("c", 35) });
  repo.run("pawl init");
  commitAs(repo, "starter", "01");
  repo.git("switch", "-qc", "topic");
  const widened = commitAs(accept(repo, { "d.ts": `// FIXME soon\n` }, "ships \u001b[2Jtoday"), "widener", "03");
  repo.git("switch", "-q", "main");
  commitAs(accept(repo, { "a.ts": complex("a", 3) }), "fixer", "05");
  repo.run("pawl hook install --driver-only");
  repo.git("merge", "-q", "--no-commit", "--no-ff", "topic");
  commitAs(repo, "merger", "09");
  return { repo, widened };
}

const acceptances = ({ gates }) => gates[0].widenings.map(({ author, reason }) => `${author}: ${reason}`);

test("debt is followed along the branch, and a widening is put down to its author, not to whoever merged it", () => {
  const { repo, widened } = lived();
  const [{ gate, versions, widenings, notes }] = repo.json("pawl history").gates;
  expect([gate, notes]).toEqual(["repolint", []]);
  expect(versions.map(({ date, debt, reasons }) => [date.slice(0, 10), debt, reasons.length])).toEqual([
    ["2026-03-01", { complexity: 3 }, 0],
    ["2026-03-05", { complexity: 2 }, 0],
    ["2026-03-09", { complexity: 2, marker: 1 }, 1],
  ]);
  expect(widenings).toMatchObject([{ commit: widened, author: "widener", records: [{ file: "d.ts", to: 1 }] }]);
  expect(repo.run("pawl history").stdout).toBe(
    [
      "repolint: 3 versions, 1 widening, 2026-03-01 to 2026-03-09",
      "",
      "  Debt over time  first  latest",
      "  all rules       3      3       █▁█",
      "  complexity      3      2       █▁▁",
      "  marker          0      1       ▁▁█",
      "",
      `  2026-03-03  ${widened.slice(0, 7)}  widener: ships \\u001b[2Jtoday`,
      "    [marker] d.ts FIXME soon: new",
      "",
    ].join("\n"),
  );

  const [last] = repo.json("pawl history --last 1").gates;
  expect([last.versions.length, last.notes]).toEqual([1, [expect.stringContaining("--last")]]);
  expect(repo.json("pawl history --rev HEAD^").gates[0].widenings).toEqual([]);

  const shallow = new Project();
  shallow.git("clone", "-q", "--depth=1", `file://${repo.root}`, ".");
  const [cut] = shallow.json("pawl history").gates;
  expect(cut).toMatchObject({ widenings: [{ author: null, date: null }], notes: [expect.stringContaining("shallow")] });
});

test("a record is counted once, though its file is renamed and a damaged baseline is committed", () => {
  const repo = initialised({ "a.ts": "run();\n" });
  commitAs(accept(repo, { "b.ts": complex("b", 35) }, "urgent"), "widener", "02");
  commitAs(accept(repo.move("b.ts", "c.ts"), {}), "mover", "03");
  const sound = repo.read("baselines/repolint.json");
  const damaged = commitAs(repo.write({ "baselines/repolint.json": `<<<<<<< ours\n${sound}` }), "breaker", "04");
  commitAs(repo.write({ "baselines/repolint.json": `\ufeff${sound.replaceAll("\n", "\r\n")}` }), "mender", "05");
  const history = repo.json("pawl history");
  expect(acceptances(history)).toEqual(["widener: urgent"]);
  expect(history.gates[0].versions.map(({ debt }) => debt.complexity)).toEqual([undefined, 1, 1, 1]);
  expect(history.gates[0].notes).toEqual([
    `baselines/repolint.json is left out at ${damaged.slice(0, 7)}: it has merge conflict markers at line 1.`,
  ]);
  expect(repo.json("pawl history")).toEqual(history);
});

test("floors are shares, and not debt", () => {
  const repo = floored({ "src/a.js": share(1, 3) });
  accept(repo, covered({ "src/a.js": share(3, 4) })).commit();
  const { versions } = repo.json("pawl history covergate").gates[0];
  expect(versions.map(({ debt, levels }) => [debt, levels.map(({ name, value }) => `${name} ${value}`)])).toEqual([
    [{}, ["src lines 33.33"]],
    [{}, ["src lines 75"]],
  ]);
});

test("a clone without blobs fetches all the versions at once", () => {
  const { repo } = lived();
  repo.git("config", "uploadpack.allowFilter", "true");
  const partial = new Project();
  partial.git("clone", "-q", "--filter=blob:none", `file://${repo.root}`, ".");
  const trace = partial.path(".git/trace");
  expect(partial.json("pawl history", { env: { GIT_TRACE: trace } })).toEqual(repo.json("pawl history"));
  expect(partial.read(".git/trace").match(/built-in: git fetch /g)).toHaveLength(1);
});

test("a baseline that never held debt has no chart", () => {
  expect(initialised({ "a.ts": "run();\n" }).run("pawl history").stdout).toMatch(/\n\nNo version holds any debt.\n$/);
});

test("with nothing to read it is exit 2, and says why", () => {
  const fresh = project({ "a.ts": "run();\n" });
  expect(fresh.json("pawl history")).toMatchObject({ code: 2, error: "no commit holds a baseline yet" });
  expect(fresh.json("pawl history budget").error).toBe("no commit holds baselines/budget.json yet");
  expect(fresh.json("pawl history --last 0").error).toContain("--last takes a number");
  expect(new Project().json("pawl history").error).toBe("pawl history needs a git checkout");
});

test("a figure of one chart is never added to its namesake in another", () => {
  const metrics = (any) => ({ command: [process.execPath, "-p", `'{"count":${any}}'`] });
  const repo = project({ "pawl.json": { budget: { metrics: { casts: metrics(3), ignores: metrics(40) } } } });
  accept(repo, {}).commit();
  expect(repo.json("pawl history").gates[0].versions[0].levels).toEqual([
    { chart: "casts", name: "count", value: 3 },
    { chart: "ignores", name: "count", value: 40 },
  ]);
});

function widenedOnce() {
  const repo = initialised({ "a.ts": complex("a", 35) });
  commitAs(accept(repo, { "b.ts": complex("b", 35) }, "urgent"), "widener", "02");
  return repo;
}

const counts = ({ gates }) => gates[0].versions.map(({ debt }) => debt.complexity);

test("a root that moves keeps its past, and another root in its old place has none of it", () => {
  const repo = widenedOnce();
  repo.git("switch", "-qc", "topic");
  commitAs(accept(repo, { "c.ts": complex("c", 35) }, "on the way"), "brancher", "03");
  for (const file of ["a.ts", "b.ts", "c.ts", "pawl.json", "baselines"]) repo.move(file, `wéb [1]/${file}`);
  commitAs(repo, "mover", "04");
  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--no-commit", "--no-ff", "topic");
  commitAs(repo, "merger", "05");
  repo.write({ "pawl.json": { repolint: { include: ["tools"] } }, "tools/t.ts": "run();\n" }).run("pawl update");
  commitAs(accept(repo, { "tools/t.ts": complex("t", 35) }, "elsewhere"), "toolsmith", "06");
  repo.git("config", "diff.relative", "true");
  const history = repo.json("pawl history", { cwd: "wéb [1]" });
  expect([counts(history), acceptances(history)]).toEqual([
    [1, 2, 3],
    ["widener: urgent", "brancher: on the way"],
  ]);
  expect(acceptances(repo.json("pawl history --last 1", { cwd: "wéb [1]" }))).toEqual(["brancher: on the way"]);
});

test("whoever deletes a baseline is named, and whoever restores it has widened nothing", () => {
  const repo = widenedOnce();
  const baseline = repo.read("baselines/repolint.json");
  const deleted = commitAs(repo.write({ baselines: null }), "deleter", "03");
  commitAs(repo.write({ "baselines/repolint.json": baseline }), "restorer", "04");
  const history = repo.json("pawl history");
  expect([counts(history), acceptances(history)]).toEqual([[1, 2, 2], ["widener: urgent"]]);
  expect(history.gates[0].notes).toEqual([`baselines/repolint.json was deleted at ${deleted.slice(0, 7)} by deleter.`]);
  expect(acceptances(repo.json("pawl history --last 1"))).toEqual([]);
});

test.skipIf(process.platform === "win32")("a baseline behind a link has its target's history", () => {
  const repo = widenedOnce().move("baselines", "config/baselines");
  symlinkSync("config/baselines", repo.path("baselines"));
  repo.commit();
  const history = repo.json("pawl history");
  expect([counts(history), acceptances(history)]).toEqual([[1, 2, 2], ["widener: urgent"]]);
});
