import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { blocking, project, scratch, script, since } from "../../test/project.ts";

const SOUND = /^(?:persisted-direct|reconstructed-exact|interrupted-explicit|holds|contiguous|stable|changed)$/;

test("it lists its arms, and runs none", () => {
  const { code, stdout } = project().run("runtime-resume -list --arm exact --arm mid-tool");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^fold kept:\n {2}exact +a fold .*\neffects:\n {2}mid-tool +a tool .*\n$/);
});

test("it prints a matrix, holds with no baseline, and gives the same bytes twice", () => {
  const repo = project();
  const { code, stdout } = repo.run("runtime-resume --arm open-decision");
  expect(code).toBe(0);
  expect(stdout).toMatch(/open-decision +question +open +interrupted +interrupted-explicit/);
  const json = (jobs) => repo.run(`runtime-resume --arm graph-mixed,first-turn --json --jobs ${jobs}`).stdout;
  expect(json(2)).toBe(json(1));
});

test("under pawl check it shows no sound row, and counts defects", () => {
  const { stdout } = project({ "pawl.json": { "runtime-resume": {} } }).run("pawl check --only first-turn");
  expect(stdout).toMatch(/^runtime-resume: held \(1 arm, \d+ rows, 0 defects\)\n/);
  expect(stdout).not.toContain("holds");
  expect(project().run("runtime-resume --arm exact --only system-swap").code).toBe(2);
});

test("--keep leaves the session, with the ledger outside its root", () => {
  const { details } = project().json("runtime-resume --arm first-turn --keep", { env: { TMPDIR: scratch() } });
  expect(existsSync(join(details.kept, "first-turn/root/transcript.jsonl"))).toBe(true);
  expect(readFileSync(join(details.kept, "first-turn/ledger.jsonl"), "utf8")).toContain('"effect"');
});

test.each([
  ["--arm exsct", 'did you mean "exact"?'],
  ["--arm ,", "an empty one"],
  ["--shard 3/2", "--shard takes I/N"],
  ["--arm exact --shard 2/2", "more than the 1 arms"],
  ["--jobs 0", "--jobs takes a number"],
])("%s is wrong usage", (flags, message) => {
  expect(project().run(`runtime-resume ${flags}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("an update of one arm keeps the entries of the others", () => {
  const repo = project();
  for (const arm of ["first-turn", "exact"]) repo.run(`runtime-resume --arm ${arm} --update`);
  const arms = new Set(repo.baseline("runtime-resume").entries.map(({ file }) => file));
  expect([...arms]).toEqual(["exact", "first-turn"]);
});

describe("the whole matrix, in two shards", () => {
  let shards;
  beforeAll(() => {
    const options = { cwd: tmpdir(), encoding: "utf8", maxBuffer: Infinity };
    const run = (shard) => spawnSync(process.execPath, [script("runtime-resume"), "--shard", shard, "--json"], options);
    shards = ["1/2", "2/2"].map((shard) => run(shard).stdout);
  }, 300_000);

  /** Writes both reports, after a change to the first arm. */
  function withShards(repo, change = () => {}) {
    const first = JSON.parse(shards[0]);
    change(first.details.arms[0]);
    return repo.write({ "parts/1.json": first, "parts/2.json": `\ufeff${shards[1]}` });
  }
  const firstRow = (verdict) => (arm) => (arm.rows[0].verdict = verdict);

  test("is valid and sound", () => {
    const { code, details, examined } = withShards(project()).json("pawl merge-reports parts");
    expect([code, examined.arms]).toEqual([0, 80]);
    expect(details.arms.slice(0, 2).map(({ name }) => name)).toEqual(["exact", "append-after-fold"]);
    expect(details.arms.filter(({ rows }) => rows.some(({ verdict }) => !SOUND.test(verdict)))).toEqual([]);
  });

  test.each([
    ["parts/1.json", "it lacks shard 2/2"],
    ["parts/1.json ./parts/1.json parts/2.json", "are both shard 1/2"],
    ["parts/2.json short.json", "does not hold the arms of shard 1/2"],
    ["parts absent.json", "cannot read absent.json"],
    ["parts other.json", "not what one gate prints"],
  ])("is refused as %s", (paths, message) => {
    const short = JSON.parse(shards[0]);
    short.details.arms.pop();
    const repo = withShards(project({ "short.json": short, "other.json": {} }));
    expect(repo.json(`pawl merge-reports ${paths}`)).toMatchObject({
      code: 2,
      error: expect.stringContaining(message),
    });
  });

  test("is refused from another build, with a row missing, or with an arm that measured nothing", () => {
    const errorOf = (change) => withShards(project(), change).json("pawl merge-reports parts").error;
    expect(errorOf((arm) => arm.rows.shift())).toBe("arm exact does not hold all of its rows");
    expect(errorOf((arm) => arm.rows.forEach((row) => (row.verdict = "not-measured")))).toMatch(/measured none/);
    const stale = withShards(project()).edit("parts/1.json", (text) => text.replace(/"build": "/, "$&0"));
    expect(stale.json("pawl merge-reports parts").error).toMatch(/another build/);
  });

  test("fails when a recorded row gets worse or stops being measured", () => {
    const repo = withShards(project());
    expect(repo.run("pawl merge-reports parts --update").code).toBe(0);
    for (const verdict of ["reconstructed-lossy", "unsupported", "not-measured"]) {
      const report = withShards(repo, firstRow(verdict)).json("pawl merge-reports parts");
      expect([report.code, since(report)]).toEqual([1, ["worse row exact transcript"]]);
    }
    repo.edit("baselines/runtime-resume.json", (text) =>
      text.replace(/("exact", ?"subject": ?")transcript/, "$1retired"),
    );
    const dropped = withShards(repo).json("pawl merge-reports parts");
    expect([dropped.code, blocking(dropped)]).toEqual([1, ["gone row exact retired"]]);
  });

  test("fails on a defect until it is baselined, and not on a mere loss", () => {
    const repo = withShards(project(), firstRow("lost"));
    expect(repo.run("pawl merge-reports parts").code).toBe(0);
    const { code, stdout } = withShards(repo, firstRow("HOLE")).run("pawl merge-reports parts");
    expect([code, stdout.includes("[defect] transcript: HOLE")]).toEqual([1, true]);
    repo.run("pawl merge-reports parts --update --allow-widen --reason known");
    expect(["", " --strict"].map((flag) => repo.run(`pawl merge-reports parts${flag}`).code)).toEqual([0, 1]);
  });

  test("is not measured, and records nothing, when an arm is invalid", () => {
    const repo = withShards(project(), (arm) => Object.assign(arm, { status: "invalid", reason: "no fold" }));
    const { code, error, details } = repo.json("pawl merge-reports parts --update");
    expect([code, error, details.arms[0].status]).toEqual([2, "arm exact is invalid: no fold", "invalid"]);
    expect(repo.has("baselines/runtime-resume.json")).toBe(false);
  });
});
