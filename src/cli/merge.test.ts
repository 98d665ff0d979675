import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { initialised } from "../../test/project.ts";
import { complex, withRules } from "../../test/samples.ts";
import { printBaseline } from "../ratchet/format.ts";
import { mergeBaselines } from "../ratchet/merge.ts";
import { tighterWhen } from "../ratchet/settings.ts";

const WIDEN = "repolint --update --allow-widen --reason agreed";
const FILES = { "a.ts": complex("a", 40), "b.ts": complex("b", 40), "c.ts": complex("c", 40), ...withRules({}) };

/** Makes one change on `theirs` and another on `main`, each with its update, and merges them. */
function merged(way, ours, theirs) {
  const repo = initialised(FILES);
  if (way === "the driver") repo.run("pawl hook install --driver-only");
  repo.git("switch", "-qc", "theirs");
  theirs(repo).run(WIDEN);
  repo.commit();
  repo.git("switch", "-q", "main");
  ours(repo).run(WIDEN);
  repo.commit();
  repo.exec("git", ["merge", "--no-edit", "theirs"]);
  const conflicted = () => repo.git("diff", "--name-only", "--diff-filter=U", "baselines");
  expect(conflicted()).toBe(way === "the driver" ? "" : "baselines/repolint.json");
  expect(repo.json("pawl resolve").resolved).toHaveLength(way === "the driver" ? 0 : 1);
  expect(conflicted()).toBe("");
  return repo;
}

const entries = (repo) => repo.baseline().entries.map(({ file, value }) => `${file} ${value}`);
const write = (files) => (repo) => repo.write(files);

describe.each(["the driver", "pawl resolve"])("merging with %s", (way) => {
  test("two branches fix neighbouring entries", () => {
    const repo = merged(way, write({ "a.ts": "a();\n" }), write({ "b.ts": complex("b", 33) }));
    expect(entries(repo)).toEqual(["b.ts 33", "c.ts 40"]);
    expect(repo.run("repolint --frozen").code).toBe(0);
  });

  test("one widens while the other tightens: the tighter wins and the record goes", () => {
    const repo = merged(
      way,
      write({ "a.ts": complex("a", 45), "b.ts": complex("b", 45) }),
      write({ "a.ts": complex("a", 33) }),
    );
    expect(entries(repo)).toEqual(["a.ts 33", "b.ts 45", "c.ts 40"]);
    expect(repo.baseline().widenings).toMatchObject([{ file: "b.ts" }]);
  });

  test("one renames while the other tightens", () => {
    const repo = merged(way, (ours) => ours.move("a.ts", "a2.ts"), write({ "a.ts": complex("a", 36) }));
    expect(entries(repo)).toEqual(["a2.ts 36", "b.ts 40", "c.ts 40"]);
    expect(repo.run("repolint --frozen").code).toBe(0);
  });

  test("both change a limit, so that the config is in conflict too", () => {
    const repo = merged(
      way,
      write(withRules({ complexity: { limit: 35 } })),
      write(withRules({ complexity: { limit: 20 } })),
    );
    expect(repo.baseline()).toMatchObject({ settings: { rules: { complexity: { limit: 20 } } }, widenings: [] });
  });
});

test("the driver leaves a conflict where a side is no baseline", () => {
  const repo = initialised(FILES).write({ base: "one\n", ours: "two\n", theirs: "three\n" });
  expect(repo.run("pawl merge-driver base ours theirs").code).toBe(2);
  expect(repo.read("ours")).toMatch(/^<<<<<<< ours\ntwo\n=======\nthree\n/);
});

test("a merge is symmetric, and never looser than a side that changed the entry", () => {
  const known = {
    rules: [{ name: "r", kind: "debt", version: 1, value: z.number(), compare: (a, b) => b - a }],
    proofs: { limit: tighterWhen.lower },
  };
  const side = fc.record({
    limit: fc.integer({ min: 1, max: 3 }),
    values: fc.array(fc.nat(3), { minLength: 4, maxLength: 4 }),
  });
  const baselineOf = ({ limit, values }) => ({
    gate: "g",
    rules: { r: 1 },
    settings: { limit },
    entries: values.flatMap((value, at) => (value > 0 ? [{ rule: "r", file: "f", subject: `s${at}`, value }] : [])),
    widenings: [],
  });
  const expected = (base, ours, theirs) => (ours === base ? theirs : theirs === base ? ours : Math.min(ours, theirs));
  fc.assert(
    fc.property(side, side, side, (base, ours, theirs) => {
      const wanted = {
        limit: expected(base.limit, ours.limit, theirs.limit),
        values: base.values.map((value, at) => expected(value, ours.values[at], theirs.values[at])),
      };
      for (const [a, b] of [
        [ours, theirs],
        [theirs, ours],
      ]) {
        const result = mergeBaselines({ base: baselineOf(base), ours: baselineOf(a), theirs: baselineOf(b) }, known);
        expect(printBaseline(result)).toBe(printBaseline(baselineOf(wanted)));
      }
    }),
  );
});
