import { watch } from "node:fs";
import { expect, test } from "vitest";
import { initialised } from "../../test/project.ts";
import { complex } from "../../test/samples.ts";

const BASELINE = "baselines/repolint.json";
const names = ["a", "b", "c", "d", "e", "f"];
const filesOf = (complexity) => Object.fromEntries(names.map((name) => [`${name}.ts`, complex(name, complexity)]));

test.each([1, 2, 3, 4])(
  "an update killed at its change number %i to the folder leaves the old baseline or the new",
  async (changes) => {
    const repo = initialised({
      ...filesOf(40),
      "many.ts": Array.from({ length: 3000 }, (_, at) => `// FIXME ${at}\n`).join(""),
    });
    const before = repo.read(BASELINE);
    const { child, ended } = repo.write(filesOf(35)).start("repolint --update");
    let seen = 0;
    const watcher = watch(repo.path("baselines"), () => ++seen === changes && child.kill("SIGKILL"));
    await ended;
    watcher.close();
    const killed = repo.read(BASELINE);
    expect(repo.run("repolint --update").code).toBe(0);
    expect([before, repo.read(BASELINE)]).toContain(killed);
    expect(repo.baseline().entries[0].value).toBe(35);
  },
);

test("updates that run at once lose nothing", async () => {
  const repo = initialised(filesOf(40)).write(filesOf(35));
  const codes = await Promise.all(names.map((name) => repo.start(`repolint --update --only ${name}.ts`).ended));
  expect(codes).toEqual(names.map(() => 0));
  expect(repo.baseline().entries.map(({ value }) => value)).toEqual(names.map(() => 35));
  expect(repo.git("status", "--porcelain", "baselines")).toBe("M baselines/repolint.json");
});
