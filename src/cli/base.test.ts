import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { blocking, initialised, project, Project, scratch, withRemote } from "../../test/project.ts";
import { complex, statements, withRules } from "../../test/samples.ts";

const BASELINE = "baselines/repolint.json";
const WIDEN = "repolint --update --allow-widen --reason agreed";
const RULES = { "file-size": { slack: 20 } };
const FILES = { "a.ts": complex("f", 35), "big.ts": statements(900, "big"), ...withRules(RULES) };

function branched(files = FILES) {
  const repo = initialised(files);
  repo.git("switch", "-qc", "work");
  return repo;
}

const edit = (from, to) => (repo) => repo.edit(BASELINE, (text) => text.replace(from, to));

describe("what passes a plain check but is looser than the base fails", () => {
  test.each([
    [
      "an entry raised by hand",
      (repo) => edit('"value":35', '"value":40')(repo).write({ "a.ts": complex("f", 40) }),
      "worse complexity a.ts f",
    ],
    ["an entry raised ahead of its code", edit('"value":35', '"value":99'), "worse complexity a.ts f"],
    [
      "an entry raised within its slack",
      (repo) => edit('"value":900', '"value":920')(repo).write({ "big.ts": statements(920, "big") }),
      "worse file-size big.ts",
    ],
    [
      "an entry added by hand",
      edit('"entries": [', '"entries": [{"rule":"marker","file":"b.ts","subject":"FIXME","value":1},'),
      "new marker b.ts FIXME",
    ],
    ["a count raised by hand", edit('"value":35', '"value":35,"count":2'), "new complexity a.ts f"],
    [
      "a limit raised in both files",
      (repo) => edit('"limit":30', '"limit":32')(repo).write(withRules({ ...RULES, complexity: { limit: 32 } })),
      "worse settings pawl.json rules.complexity.limit",
    ],
    [
      "a rule's version set back",
      (repo) => edit('"marker": 1', '"marker": 0')(repo).write({ "b.ts": "// FIXME\n" }).run("repolint --update"),
      "new marker b.ts FIXME",
    ],
    [
      "a baseline that was made anew",
      (repo) => {
        repo.write({ [BASELINE]: null, "b.ts": "// FIXME\n" }).commit();
        repo.run("repolint --update");
      },
      "new marker b.ts FIXME",
    ],
    [
      "a file made exempt, with its entry deleted",
      (repo) => edit(/,\n.*"file-size","file".*/, "")(repo).move("big.ts", "big.test.ts"),
      "worse file-size big.test.ts",
    ],
  ])("%s", (_, cheat, row) => {
    const repo = branched();
    cheat(repo);
    repo.commit();
    expect(repo.run("repolint").code).toBe(0);
    const report = repo.json("repolint --base main");
    expect([report.code, ...blocking(report)]).toEqual([1, row]);
    expect(repo.exec("sh", ["-c", report.next[0].command]).code).toBe(0);
    expect(repo.run("repolint --base main").code).toBe(0);
  });
});

test("honest work passes: a fix, a rename and a split, recorded or not, while the base moves on", () => {
  const repo = branched({ ...FILES, "huge.ts": statements(2000, "huge") });
  repo.move("big.ts", "moved.ts").write({
    "a.ts": complex("f", 32),
    "huge.ts": statements(1000, "huge"),
    "half.ts": statements(1000, "huge", 1000),
  });
  repo.commit();
  repo.git("switch", "-q", "main");
  repo.write({ "a.ts": "f();\n" }).run("repolint --update");
  repo.commit();
  repo.git("switch", "-q", "work");
  expect(repo.json("repolint --base main --no-widen")).toMatchObject({ code: 0, widened: [] });
  repo.run("repolint --update");
  expect(repo.json("repolint --base main --no-widen --frozen")).toMatchObject({ code: 0, widened: [] });
});

test("widenings with a reason, and debt that a new rule uncovers, pass and are listed, unless --no-widen", () => {
  const repo = branched().write({
    "a.ts": `// ======\n${complex("f", 38)}`,
    ...withRules({ ...RULES, banner: "on", cycle: "off" }),
  });
  repo.run(WIDEN);
  const { code, widened } = repo.json("repolint --base main");
  expect([code, ...widened.map(({ subject, reason }) => `${subject}: ${reason}`)]).toEqual([
    0,
    "======: uncovered by a new rule or a tighter setting",
    "f: agreed",
    "rules.cycle: agreed",
  ]);
  expect(repo.run("pawl check --base main").stdout).toMatch(
    /for review:\n[^]*f has a complexity of 38.*\(was 35\)\. Reason: agreed/,
  );
  expect(blocking(repo.json("repolint --base main --no-widen"))).toHaveLength(3);
});

test("a record covers only as far as it says, and only once", () => {
  const repo = branched().write({ "a.ts": complex("f", 38) });
  repo.run(WIDEN);
  edit('"value":38', '"value":45')(repo).write({ "a.ts": complex("f", 45) });
  expect(repo.run("repolint --base main").code).toBe(1);
  repo.write({ "a.ts": complex("f", 36) }).run("repolint --update");
  const base = repo.commit();
  edit('"value":36', '"value":38')(repo).write({ "a.ts": complex("f", 38) });
  expect(repo.run(`repolint --base ${base}`).code).toBe(1);
  repo.move("a.ts", "b.ts").run("repolint --update");
  expect(repo.run(`repolint --base ${base}`).code).toBe(1);
});

test("debt that the base had fixed gives no allowance, though nobody ran --update", () => {
  const repo = initialised(FILES).write({ "a.ts": complex("f", 31), "big.ts": "f();\n" });
  repo.commit();
  repo.git("switch", "-qc", "work");
  expect(repo.run("repolint --base main").code).toBe(0);
  repo.write({ "a.ts": complex("f", 33), "big.ts": FILES["big.ts"] });
  expect(repo.run("repolint").code).toBe(0);
  expect(blocking(repo.json("repolint --base main"))).toEqual(["worse complexity a.ts f", "new file-size big.ts"]);
});

test("a gate that is removed with its baseline fails until the removal is recorded", () => {
  const budget = { sizes: { source: { files: ["*.ts"] } } };
  const repo = branched({ ...FILES, "pawl.json": { repolint: {}, budget } }).write({
    "pawl.json": { budget },
    [BASELINE]: null,
  });
  expect(repo.run("pawl check").code).toBe(0);
  expect(repo.run("pawl check --base main")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("repolint was on at the base"),
  });
  expect(repo.run("pawl update --base main --allow-widen --reason replaced").code).toBe(0);
  expect(repo.json("pawl check --base main")).toMatchObject({
    code: 0,
    gates: [{}, { gate: "repolint", widened: [{ reason: "replaced" }] }],
  });
  expect(repo.run("pawl check --base main --no-widen").code).toBe(1);
});

test("a rule's version cannot be taken out, to let a later branch record anything", () => {
  const repo = edit(/ *"complexity": 1,\n/, "")(branched());
  expect(blocking(repo.json("repolint --base main"))).toEqual(["worse settings pawl.json (version).complexity"]);
  const base = repo.commit();
  expect(repo.write({ "a.ts": complex("f", 80) }).run("repolint --update").code).toBe(0);
  expect(blocking(repo.json(`repolint --base ${base}`))).toEqual(["worse complexity a.ts f"]);
});

test("a clean file cannot take on debt behind a generated header", () => {
  const repo = branched({ ...FILES, "b.ts": "b();\n" }).write({ "b.ts": `// @generated\n${complex("g", 90)}` });
  expect(blocking(repo.json("repolint --base main"))).toEqual(["new complexity b.ts g"]);
  repo.run(`${WIDEN} --base main`);
  expect(repo.json("repolint --base main --frozen")).toMatchObject({ code: 0, widened: [{ reason: "agreed" }] });
});

test("moving the root is no fresh start", () => {
  const repo = project({ "web/pawl.json": { repolint: {} }, "web/a.ts": complex("f", 35) });
  repo.run("pawl init", { cwd: "web" });
  const base = repo.commit();
  const check = () => repo.json(`repolint --root app --no-widen --base ${base}`);
  repo.move("web", "app").commit();
  expect(check().code).toBe(0);
  repo.write({ "app/baselines": null, "app/b.ts": "// FIXME\n" }).commit();
  repo.run("repolint --root app --update");
  expect(check().since).toMatchObject([
    { file: "b.ts", blocks: true, message: expect.stringContaining("no new record") },
  ]);
});

test("a damaged baseline at the base does not block its repair", () => {
  const repo = branched();
  const sound = repo.read(BASELINE);
  const base = repo.write({ [BASELINE]: `<<<<<<< ours\n${sound}` }).commit();
  expect(repo.write({ [BASELINE]: sound }).json(`repolint --base ${base}`)).toMatchObject({
    code: 0,
    widened: [{}, {}],
  });
});

test("--changed does not overlook an edit of the baseline or the config", () => {
  const repo = edit('"value":35', '"value":99')(branched());
  expect(repo.run("repolint --changed --base main").code).toBe(1);
  repo.git("checkout", BASELINE);
  repo.write(withRules({ ...RULES, "function-size": { limit: 10 } }));
  expect(blocking(repo.json("repolint --changed"))).toEqual(["new function-size a.ts f"]);
});

test("the branch that adopts Pawl passes, with its debt listed", () => {
  const repo = project({ "a.ts": "// FIXME\n" });
  const base = repo.commit();
  expect(repo.run("pawl init").stdout).toMatch(/CODEOWNERS:\n {2}\/pawl.json @\S+\n {2}\/baselines\/ @/);
  expect(repo.json(`repolint --base ${base}`)).toMatchObject({ code: 0, widened: [{ rule: "marker" }] });
});

test("nothing that the base's config names is run", () => {
  const trace = JSON.stringify(`${scratch()}/ran`);
  const writes = `require("node:fs").writeFileSync(${trace}, "");`;
  const config = {
    repolint: { custom: { own: "rule.cjs" } },
    budget: { metrics: { own: { command: ["node", "-e", writes] } } },
  };
  const repo = project({ "a.ts": "// FIXME\n", "rule.cjs": writes, "pawl.json": { repolint: {} } });
  repo.run("pawl init");
  const base = repo.write({ "pawl.json": config }).commit();
  repo.write({ "pawl.json": { repolint: {} } });
  expect(repo.json(`pawl check --base ${base}`).gates.map(blocking)).toEqual([
    ["worse settings pawl.json custom"],
    ["worse settings pawl.json (gate)"],
  ]);
  expect(repo.exec("node", ["-p", `require("node:fs").existsSync(${trace})`]).stdout).toBe("false\n");
});

test("--changed with a base covers the branch's commits", () => {
  const repo = branched().write({ "b.ts": "// FIXME\n" });
  repo.commit();
  expect(repo.json("repolint --changed --base main")).toMatchObject({ code: 1, examined: { files: 1 } });
});

describe("in a pull request, with a depth-1 checkout", () => {
  /** A branch that raised an entry by hand, while main went on to change that same entry. */
  function pullRequest() {
    const repo = branched();
    const forkPoint = repo.git("rev-parse", "main");
    edit('"value":35', '"value":40')(repo).commit();
    for (let count = 0; count < 3; count++) repo.commit();
    const head = repo.git("rev-parse", "HEAD");
    repo.git("switch", "-q", "main");
    const target = repo.write({ "b.ts": "b();\n" }).commit();
    repo.git("switch", "-q", "--detach");
    repo.git("merge", "-q", "--no-edit", head);
    const merge = repo.git("rev-parse", "HEAD");
    const remote = withRemote(repo);
    repo.git("push", "-q", "origin", `${merge}:refs/pull/1/merge`);
    return { repo, remote, forkPoint, head, target, merge };
  }

  function checkout(remote, commit) {
    const job = project();
    job.git("remote", "add", "origin", pathToFileURL(remote.root).href);
    job.git("fetch", "-q", "--depth=1", "origin", commit);
    job.git("checkout", "-q", commit);
    return job;
  }

  function gitHub(name, event) {
    const folder = new Project().write({ "event.json": event });
    return { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: folder.path("event.json") };
  }

  const pullEvent = ({ head, target, remote }) => ({
    pull_request: { head: { sha: head }, base: { sha: target, repo: { clone_url: pathToFileURL(remote.root).href } } },
  });

  test.each([
    ["GitHub's test merge", "merge", "target", (pull) => gitHub("pull_request", pullEvent(pull))],
    ["GitHub, with the branch's own tip", "head", "forkPoint", (pull) => gitHub("pull_request", pullEvent(pull))],
    ["GitHub, with only the branch's name", "head", "forkPoint", () => ({ GITHUB_BASE_REF: "main" })],
    ["a merge queue", "merge", "target", ({ target }) => gitHub("merge_group", { merge_group: { base_sha: target } })],
    [
      "GitLab",
      "head",
      "forkPoint",
      ({ forkPoint }) => ({ CI_MERGE_REQUEST_DIFF_BASE_SHA: forkPoint, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "" }),
    ],
    [
      "GitLab's merged result",
      "merge",
      "target",
      ({ forkPoint, target }) => ({
        CI_MERGE_REQUEST_DIFF_BASE_SHA: forkPoint,
        CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target,
      }),
    ],
  ])("%s: exit 2 names a fetch that works, and --fetch-base does it", (_, at, base, environment) => {
    const pull = pullRequest();
    const env = environment(pull);
    const [manual, automatic] = [checkout(pull.remote, pull[at]), checkout(pull.remote, pull[at])];
    const { code, error } = manual.json("repolint", { env });
    expect([code, error]).toEqual([2, expect.stringMatching(/--fetch-base, or run:\ngit fetch /)]);
    expect(manual.exec("sh", ["-c", error.split("\n").at(-1)]).code).toBe(0);
    expect(manual.json("repolint", { env })).toMatchObject({ code: 1, base: pull[base] });
    expect(automatic.json("repolint --fetch-base", { env })).toMatchObject({ code: 1, base: pull[base] });
    expect(automatic.run("repolint --no-base", { env }).code).toBe(0);
  });

  test("a checkout of a fork fetches the base from upstream", () => {
    const pull = pullRequest();
    const fork = new Project();
    fork.git("init", "-q", "--bare");
    pull.repo.git("push", "-q", fork.root, `${pull.head}:refs/heads/work`);
    const env = gitHub("pull_request", pullEvent(pull));
    expect(checkout(fork, pull.head).json("repolint --fetch-base", { env })).toMatchObject({
      code: 1,
      base: pull.forkPoint,
    });
  });

  test("a base that cannot be fetched is exit 2, and a full clone stays full", () => {
    const { repo } = pullRequest();
    expect(repo.json("repolint --base origin/nowhere --fetch-base")).toMatchObject({
      code: 2,
      error: expect.stringContaining("git fetch"),
    });
    repo.git("update-ref", "-d", "refs/remotes/origin/main");
    expect(repo.run("repolint --base origin/main --fetch-base").code).toBe(1);
    expect(repo.git("rev-parse", "--is-shallow-repository")).toBe("false");
  });

  test("a job's variables do not apply to another repository", () => {
    expect(branched().run("repolint", { env: { GITHUB_BASE_REF: "main", GITHUB_WORKSPACE: scratch() } }).code).toBe(0);
  });
});
