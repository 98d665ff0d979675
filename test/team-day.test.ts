import { expect, test } from "vitest";
import { blocking, cloneOf, initialised, withRemote } from "./project.ts";
import { complex, statements, withRules } from "./samples.ts";

const BASELINE = "baselines/repolint.json";

test.skipIf(process.platform === "win32")("a team's day", () => {
  const files = {
    "cart.ts": complex("total", 40),
    "menu.ts": complex("open", 40),
    "old.ts": statements(900, "old"),
    ...withRules({}),
  };
  const remote = withRemote(initialised(files));
  const [first, second, ci] = [cloneOf(remote), cloneOf(remote), cloneOf(remote)];
  const push = (clone, ref) => clone.exec("git", ["push", "origin", ref]);
  const checkInCi = (branch, flags = "") => {
    ci.git("fetch", "-q");
    ci.git("checkout", "-q", `origin/${branch}`);
    return ci.json(`pawl check --frozen --base origin/main${flags}`).gates[0];
  };
  for (const clone of [first, second]) expect(clone.run("pawl hook install").code).toBe(0);

  // One branch renames a file and simplifies a function.
  first.git("switch", "-qc", "tidy");
  first.move("old.ts", "legacy/old.ts").write({ "cart.ts": complex("total", 33) });
  expect(first.run("pawl update").code).toBe(0);
  first.commit();
  expect(push(first, "tidy").code).toBe(0);
  expect(checkInCi("tidy", " --no-widen").status).toBe("held");

  // The other makes a function worse, and its push is refused.
  second.git("switch", "-qc", "feature");
  second.write({ "menu.ts": complex("open", 44) }).commit();
  expect(push(second, "feature")).toMatchObject({
    code: 1,
    output: expect.stringContaining("menu.ts:1: [complexity]"),
  });
  expect(remote.git("branch", "--list", "feature")).toBe("");

  // Editing the baseline by hand fools a plain check, but neither the hook nor CI.
  second.edit(BASELINE, (text) => text.replace('"open","value":40', '"open","value":44')).commit();
  expect(second.run("pawl check").code).toBe(0);
  expect(push(second, "feature")).toMatchObject({
    code: 1,
    output: expect.stringContaining("no new record gives a reason"),
  });
  second.git("push", "-q", "--no-verify", "origin", "feature");
  expect(blocking(checkInCi("feature"))).toEqual(["worse complexity menu.ts open"]);

  // Nor does raising the limit.
  second.git("revert", "--no-edit", "HEAD");
  second.write(withRules({ complexity: { limit: 50 } })).commit();
  expect(push(second, "feature")).toMatchObject({
    code: 1,
    output: expect.stringContaining("rules.complexity.limit may be looser"),
  });

  // A widening with a reason passes, and is put before the reviewer.
  second.write(withRules({}));
  expect(second.run(["pawl", "update", "--allow-widen", "--reason", "one case for each menu"]).code).toBe(0);
  second.commit();
  expect(push(second, "feature").code).toBe(0);
  expect(checkInCi("feature")).toMatchObject({
    status: "held",
    widened: [{ subject: "open", reason: "one case for each menu" }],
  });
  expect(checkInCi("feature", " --no-widen").status).toBe("broken");

  // The first branch lands. Both changed neighbouring lines of the baseline, which conflicts only without the driver.
  expect(push(first, "tidy:main").code).toBe(0);
  second.git("fetch", "-q");
  second.git("merge", "-q", "--no-edit", "origin/main");
  ci.git("fetch", "-q");
  expect(ci.exec("git", ["merge", "--no-edit", "origin/main"]).code).toBe(1);
  expect(ci.run("pawl check")).toMatchObject({ code: 2, stderr: expect.stringContaining("pawl resolve") });
  expect(ci.run("pawl resolve").code).toBe(0);
  expect(ci.read(BASELINE)).toBe(second.read(BASELINE));
  ci.git("merge", "--abort");

  expect(push(second, "feature").code).toBe(0);
  expect(checkInCi("feature").status).toBe("held");
  expect(push(second, "feature:main").code).toBe(0);
  const landed = JSON.parse(remote.git("show", `main:${BASELINE}`));
  expect(landed.entries.map(({ file, value }) => `${file} ${value}`)).toEqual([
    "cart.ts 33",
    "menu.ts 44",
    "legacy/old.ts 900",
  ]);
  expect(landed.widenings).toHaveLength(1);
});
