import { chmodSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { blocking, CHECKOUT, initialised, project, Project, script, since, withRemote } from "../../test/project.ts";
import { complex, withRules } from "../../test/samples.ts";

const BAD = { "bad.ts": "// FIXME\n" };

function hooked(files = { "a.ts": complex("f", 35) }) {
  const repo = initialised(files);
  const remote = withRemote(repo);
  repo.run("pawl hook install");
  return { repo, remote };
}

const push = (repo, ...args) => repo.exec("git", ["push", "origin", ...args]);

describe("--rev and --staged read git's objects", () => {
  test("each judges its own files, config and baseline", () => {
    const repo = initialised({ "a.ts": "a();\n" });
    repo.write(BAD).commit();
    repo.write({ "bad.ts": null, "staged é.ts": "// TODO\n" }).git("add", "-A");
    repo.write({ "staged é.ts": "a();\n", "pawl.json": "broken", "baselines/repolint.json": "broken" });
    expect(repo.run("repolint --rev HEAD~1").code).toBe(0);
    expect(since(repo.json("repolint --rev HEAD"))).toEqual(["new marker bad.ts FIXME"]);
    expect(since(repo.json("repolint --staged --changed"))).toEqual(["new marker staged é.ts TODO"]);
    expect(repo.run("repolint --rev nowhere")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no such commit"),
    });
    expect(repo.run("repolint --staged --update").code).toBe(2);
  });

  test("imports resolve within the revision, also below the git top level", () => {
    const paths = { compilerOptions: { paths: { "~/*": ["./lib/*"] } } };
    const repo = project({
      "web/pawl.json": { repolint: {} },
      "web/tsconfig.json": paths,
      "web/a.ts": 'import "~/b";',
      "web/lib/b.ts": 'import "../a";',
    });
    repo.commit();
    repo.write({ "web/tsconfig.json": null, "web/lib": null });
    expect(since(repo.json("repolint --rev HEAD", { cwd: "web" }))).toEqual([
      "new cycle a.ts lib/b.ts",
      "new cycle lib/b.ts a.ts",
    ]);
  });

  test("a gate that reads more than source says which rules go unanswered", () => {
    const repo = initialised({
      "a.ts": "a();\n",
      "pawl.json": { repolint: {}, budget: { sizes: { source: { files: ["*.ts"] } } } },
    });
    expect(repo.run("pawl check --rev HEAD")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/budget .*: skipped\n.*cannot answer these rules.*: source/),
    });
    expect(repo.run("pawl budget --rev HEAD").code).toBe(2);
  });
});

describe.skipIf(process.platform === "win32")("the pre-push hook", () => {
  test("judges the commits, whatever the working tree holds", () => {
    const { repo } = hooked();
    repo.write({ "b.ts": "b();\n" }).commit();
    repo.write({ ...BAD, "pawl.json": "broken" });
    expect(push(repo, "main").code).toBe(0);
    repo.git("checkout", "pawl.json");
    repo.commit();
    repo.write({ "bad.ts": null });
    expect(push(repo, "main")).toMatchObject({ code: 1, output: expect.stringContaining("bad.ts:1: [marker]") });
  });

  test("takes new branches, tags, deletions and several refs", () => {
    const { repo, remote } = hooked();
    repo.git("branch", "same");
    repo.git("tag", "-am", "one", "v1");
    repo.git("switch", "-qc", "good");
    repo.write({ "b.ts": "b();\n" }).commit();
    repo.git("switch", "-qc", "bad", "main");
    repo.write(BAD).commit();
    repo.git("switch", "-q", "main");
    expect(push(repo, "good", "bad")).toMatchObject({
      code: 1,
      output: expect.stringMatching(/refs\/heads\/good\): held[^]*refs\/heads\/bad\): broken/),
    });
    expect(push(repo, "good", "same", "v1").code).toBe(0);
    expect(push(repo, ":same").code).toBe(0);
    expect(remote.git("for-each-ref", "--format=%(refname:short)").split("\n")).toEqual(["good", "main", "v1"]);
  });

  test("blocks only what the commits brought in, also after merging a red branch", () => {
    const { repo } = hooked();
    repo.git("switch", "-qc", "work");
    repo.write({ "b.ts": "b();\n" }).commit();
    push(repo, "work");
    repo.git("switch", "-q", "main");
    repo.write({ ...BAD, "a.ts": complex("f", 40), ...withRules({ cycle: "off" }) }).commit();
    push(repo, "--no-verify", "main");
    repo.move("bad.ts", "moved.ts").commit();
    expect(push(repo, "main")).toMatchObject({
      code: 0,
      output: expect.stringContaining("2 findings failed before these commits"),
    });
    repo.git("switch", "-q", "work");
    repo.git("merge", "-q", "--no-edit", "main");
    expect(push(repo, "work").code).toBe(0);
    repo.write({ "a.ts": complex("f", 41) }).commit();
    const line = `refs/heads/work ${repo.git("rev-parse", "HEAD")} refs/heads/work ${repo.git("rev-parse", "origin/work")}\n`;
    expect(repo.json("pawl hook run", { input: line }).gates.map(blocking)).toEqual([["worse complexity a.ts f"]]);
  });

  test("a commit that was forced onto one branch cannot ride into another", () => {
    const { repo } = hooked();
    repo.write(BAD).commit();
    push(repo, "--no-verify", "main:wip");
    expect(push(repo, "main").code).toBe(1);
    repo.commit();
    expect(push(repo, "main").code).toBe(1);
  });

  test("holds the baseline and settings of a gate that it cannot measure", () => {
    const { repo } = hooked({ "a.ts": "a();\n", "pawl.json": { budget: { sizes: { source: { files: ["*.ts"] } } } } });
    repo.commit();
    expect(push(repo, "main")).toMatchObject({ code: 0, output: expect.stringContaining("not judged: source") });
    repo.edit("baselines/budget.json", (text) => text.replace('"value":5', '"value":500')).commit();
    expect(push(repo, "main").code).toBe(1);
  });

  test("a first push has no base, so everything counts", () => {
    const repo = initialised({ "a.ts": "a();\n" });
    const remote = new Project();
    remote.git("init", "-q", "--bare");
    repo.run("pawl hook install");
    repo.write(BAD).commit();
    expect(repo.exec("git", ["push", remote.root, "main"]).code).toBe(1);
  });

  test("respects core.hooksPath, a root below the top, and a worktree with no install of its own", () => {
    const repo = project({ "web/pawl.json": { repolint: {} }, "web/a.ts": "a();\n", ".gitignore": "tool\n" });
    repo.commit();
    withRemote(repo);
    symlinkSync(`${CHECKOUT}/dist`, repo.path("web/tool"));
    repo.git("config", "core.hooksPath", ".githooks");
    expect(repo.exec("node", ["tool/pawl.cjs", "hook", "install"], { cwd: "web" }).code).toBe(0);
    expect(repo.read(".githooks/pre-push")).not.toContain(repo.root);
    repo.commit();
    const other = new Project();
    repo.git("worktree", "add", "-q", "-b", "work", other.root);
    other.write({ "web/bad.ts": "// FIXME\n" }).commit();
    expect(push(other, "work")).toMatchObject({ code: 1, output: expect.stringContaining("\nbad.ts:1: [marker]") });
  });

  test("never overwrites a hook, and gives a line that works in it", () => {
    const repo = initialised({ "a.ts": "a();\n" }).write({ ".git/hooks/pre-push": "#!/bin/sh\necho ours\n" });
    withRemote(repo);
    const { code, error } = repo.json("pawl hook install");
    expect([code, repo.read(".git/hooks/pre-push")]).toEqual([2, "#!/bin/sh\necho ours\n"]);
    repo.edit(".git/hooks/pre-push", (text) => `${text}${error.split("\n").at(-1)}\necho after\n`);
    expect(repo.json("pawl hook install").error).toContain("until it is executable");
    chmodSync(repo.path(".git/hooks/pre-push"), 0o755);
    expect(repo.json("pawl hook install")).toMatchObject({ code: 0, hook: "present" });
    repo.write(BAD).commit();
    expect(push(repo, "main").code).toBe(1);
  });
});

test("a refused push says when the acceptance is not committed yet", () => {
  const { repo } = hooked();
  repo.write(BAD).commit();
  expect(push(repo, "main").output).not.toContain("not committed");
  repo.run("pawl update --allow-widen --reason agreed");
  expect(push(repo, "main")).toMatchObject({
    code: 1,
    output: expect.stringContaining("your changes to baselines/repolint.json are not committed"),
  });
  repo.commit();
  expect(push(repo, "main").code).toBe(0);
});

test("the push that brings in a gate counts its debt, and leaves the list to the reviewer", () => {
  const repo = project({ ...BAD, "a.ts": complex("f", 35) });
  repo.commit();
  withRemote(repo);
  for (const command of ["pawl init", "pawl hook install"]) repo.run(command);
  repo.commit();
  expect(repo.json("repolint --base origin/main")).toMatchObject({ code: 0, widened: [{}, {}] });
  const { code, stdout } = push(repo, "main");
  expect([code, ...stdout.split("\n").slice(1)]).toEqual([
    0,
    "This gate is new since the base, and starts with 2 findings.",
    "",
  ]);
});

describe.skipIf(process.platform === "win32")("the hook finds Pawl as a package manager left it", () => {
  test("after pnpm has upgraded it, and says so once it is gone", () => {
    const repo = initialised({ "a.ts": "a();\n", ".gitignore": "node_modules\n" });
    withRemote(repo);
    const install = (version) => {
      const store = `.pnpm/pawl-gates@${version}/node_modules/pawl-gates`;
      repo.write({ [`node_modules/${store}/pawl.cjs`]: `require(${JSON.stringify(script("pawl"))});` });
      symlinkSync(store, repo.path("node_modules/pawl-gates"));
      return `node_modules/${store}/pawl.cjs`;
    };
    expect(repo.exec("node", [install(1), "hook", "install"]).code).toBe(0);
    repo.write({ ...BAD, node_modules: null }).commit();
    expect(push(repo, "main")).toMatchObject({ code: 1, stderr: expect.stringContaining("which is not installed") });
    install(2);
    expect(push(repo, "main")).toMatchObject({ code: 1, stdout: expect.stringContaining("bad.ts:1: [marker]") });
  });

  test("through Yarn under Plug'n'Play", () => {
    const repo = initialised({ "web app/a.ts": "a();\n" });
    withRemote(repo);
    const tools = new Project().write({
      "pnp.cjs": 'process.versions.pnp = "3";',
      yarn: `#!/bin/sh\ncd "$2" && shift 3 && echo "in $PWD" && exec node '${script("pawl")}' "$@"\n`,
    });
    chmodSync(tools.path("yarn"), 0o755);
    repo.exec("node", ["-r", tools.path("pnp.cjs"), script("pawl"), "hook", "install"], { cwd: "web app" });
    repo.env.PATH = `${tools.root}:${repo.env.PATH}`;
    repo.write(BAD).commit();
    expect(push(repo, "main")).toMatchObject({ code: 1, stdout: expect.stringMatching(/web app\n[^]*bad.ts:1: /) });
  });
});
