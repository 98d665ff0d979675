import { readdirSync, rmSync, symlinkSync, utimesSync, watch } from "node:fs";
import { expect, test } from "vitest";
import { floored, lcov } from "../../test/coverage-samples.ts";
import { initialised, script } from "../../test/project.ts";
import { complex } from "../../test/samples.ts";

const BASELINE = "baselines/repolint.json";
const names = ["a", "b", "c", "d", "e", "f"];
const filesOf = (complexity) => Object.fromEntries(names.map((name) => [`${name}.ts`, complex(name, complexity)]));

test("an update killed at any change to the folder leaves the old baseline or the new", async () => {
  const repo = initialised({
    ...filesOf(40),
    "many.ts": Array.from({ length: 3000 }, (_, at) => `// FIXME ${at}\n`).join(""),
  });
  const before = repo.read(BASELINE);
  for (const changes of [1, 2, 3, 4]) {
    const { child, ended } = repo.write({ ...filesOf(35), [BASELINE]: before }).start("repolint --update");
    let seen = 0;
    const watcher = watch(repo.path("baselines"), () => ++seen === changes && child.kill("SIGKILL"));
    await ended;
    watcher.close();
    const killed = repo.read(BASELINE);
    // Ageing the dead update's lock saves waiting for it to go stale.
    if (repo.has(`${BASELINE}.lock`)) utimesSync(repo.path(`${BASELINE}.lock`), 1, 1);
    expect(repo.run("repolint --update").code).toBe(0);
    expect([before, repo.read(BASELINE)]).toContain(killed);
    expect(repo.baseline().entries[0].value).toBe(35);
    rmSync(repo.path(`${BASELINE}.lock`), { recursive: true, force: true });
  }
});

test.skipIf(process.platform === "win32")("a write that fails leaves the old baseline, and nothing else", () => {
  const repo = floored({ "src/a.ts": "x-" }).write({ "coverage/lcov.info": lcov({ "src/a.ts": "xx" }), ".git": null });
  const update = () =>
    repo.exec("sh", ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, script("covergate"), "--update"]);
  const before = repo.read("baselines/covergate.json");
  expect(update()).toMatchObject({ code: 2, output: expect.stringMatching(/cannot write baselines.*EFBIG/) });
  expect([readdirSync(repo.path("baselines")), repo.read("baselines/covergate.json")]).toEqual([
    ["covergate.json"],
    before,
  ]);
  repo.write({ baselines: null });
  expect([update().code, repo.has("baselines")]).toEqual([2, false]);
});

test.skipIf(process.platform === "win32")("a linked config and baselines are followed, at the base too", () => {
  const repo = floored({ "src/a.ts": "x-" }).move("baselines", "shared/floors").move("pawl.json", "shared/pawl.json");
  symlinkSync("shared/floors", repo.path("baselines"));
  symlinkSync("shared/pawl.json", repo.path("pawl.json"));
  const low = repo.read("baselines/covergate.json");
  repo.write({ "coverage/lcov.info": lcov({ "src/a.ts": "xx" }) }).run("covergate --update");
  repo.commit();
  expect(repo.json("covergate --staged").error).toContain("A revision cannot answer");
  repo.write({ "shared/floors/covergate.json": low, "shared/pawl.json": { covergate: { slack: 9 } } });
  const { since } = repo.json("covergate --base HEAD");
  expect(since.filter(({ against }) => against).map(({ rule, before }) => [rule, before])).toEqual([
    ["lines", { covered: 2, total: 2 }],
  ]);
  expect(repo.write({ "shared/pawl.json": null }).json("covergate").error).toContain("a link whose target is missing");
});

test("updates that run at once lose nothing", async () => {
  const repo = initialised(filesOf(40)).write(filesOf(35));
  const codes = await Promise.all(names.map((name) => repo.start(`repolint --update --only ${name}.ts`).ended));
  expect(codes).toEqual(names.map(() => 0));
  expect(repo.baseline().entries.map(({ value }) => value)).toEqual(names.map(() => 35));
  expect(repo.git("status", "--porcelain", "baselines")).toBe("M baselines/repolint.json");
});
