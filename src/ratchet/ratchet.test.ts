import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { byCodePoint } from "../json.ts";
import { parseBaseline, printBaseline } from "./format.ts";
import { review } from "./review.ts";
import { compareSettings, tighterWhen } from "./settings.ts";
import { similarity, sketch } from "./sketch.ts";
import { nextBaseline } from "./update.ts";

const LIMIT = 10;
const numeric = { version: 1, value: z.number(), compare: (before, after) => after - before };
const rules = [
  {
    ...numeric,
    name: "size",
    kind: "debt",
    tolerates: (before, after) => after - before <= 2,
    excess: (value) => value - LIMIT,
  },
  { ...numeric, name: "count", kind: "debt" },
  { ...numeric, name: "floor", kind: "level", compare: (before, after) => before - after },
  { ...numeric, name: "never", kind: "absolute" },
];
const policy = { gate: "test", rules, settings: {}, proofs: {} };

const words = (seed, from, to) => Array.from({ length: to - from }, (_, at) => `${seed}${from + at}`).join(" ");
const contents = [words("a", 0, 90), words("a", 5, 95), words("a", 0, 40), words("a", 50, 90), words("b", 0, 90)].map(
  sketch,
);

const readingOf = (findings, inScope = () => true) => ({
  policy,
  observation: {
    findings: findings.map((each) => ({ line: 1, message: "", ...each })),
    inScope,
    sketch: ({ content }) => content,
  },
});
const reviewOf = (baseline, reading) => review(baseline, reading, async () => undefined);
const blocking = ({ movements }) => movements.filter(({ needs }) => needs !== "nothing");

async function updated(baseline, findings, reason) {
  const reading = readingOf(findings);
  const text = printBaseline(nextBaseline(baseline, await reviewOf(baseline, reading), reading, { reason }));
  return parseBaseline(text, "test");
}

const finding = fc.record({
  rule: fc.constantFrom("size", "size", "count", "floor"),
  file: fc.constantFrom("a.ts", "b.ts", "😀.ts"),
  subject: fc.constantFrom("f", "g"),
  variant: fc.constantFrom(undefined, undefined, "dark"),
  value: fc.integer({ min: 11, max: 20 }),
  content: fc.constantFrom(...contents),
  ambiguous: fc.boolean(),
});
const findings = fc.array(finding, { maxLength: 12 });

/** A second state that is mostly the first, so that many of them pass. */
const history = findings.chain((first) =>
  fc.tuple(
    fc.constant(first),
    fc
      .tuple(
        ...first.map((each) =>
          fc.oneof(
            fc.constant([each]),
            fc.constant([]),
            fc.integer({ min: 11, max: each.value + 3 }).map((value) => [{ ...each, value }]),
            finding.map(({ file, content }) => [{ ...each, file, content }]),
          ),
        ),
      )
      .map((groups) => groups.flat()),
  ),
);

describe("properties", () => {
  test("update then check always holds, and a second update changes nothing", async () => {
    await fc.assert(
      fc.asyncProperty(history, findings, async ([first, second], extra) => {
        const now = [...second, ...extra.slice(0, 2)];
        const baseline = await updated(await updated(undefined, first), now, "reason");
        expect(blocking(await reviewOf(baseline, readingOf(now)))).toEqual([]);
        expect(await updated(baseline, now)).toEqual(baseline);
      }),
      { numRuns: 1500 },
    );
  });

  test("a plain update never loosens", async () => {
    const debt = ({ entries }, rule) =>
      entries.reduce((sum, entry) => sum + (entry.rule === rule ? entry.value - LIMIT : 0), 0);
    const worst = ({ entries }, rule) =>
      Math.max(0, ...entries.map((entry) => (entry.rule === rule ? entry.value : 0)));
    let accepted = 0;
    await fc.assert(
      fc.asyncProperty(history, async ([first, second]) => {
        const before = await updated(undefined, first);
        if (blocking(await reviewOf(before, readingOf(second))).some(({ needs }) => needs === "widen")) return;
        accepted++;
        const after = await updated(before, second);
        for (const rule of ["size", "count"]) {
          expect(debt(after, rule)).toBeLessThanOrEqual(debt(before, rule));
          expect(worst(after, rule)).toBeLessThanOrEqual(worst(before, rule));
        }
        expect(after.widenings).toEqual([]);
      }),
      { numRuns: 1000 },
    );
    expect(accepted).toBeGreaterThan(100);
  });

  test("the order of discovery never matters", async () => {
    const shuffled = (list) => fc.shuffledSubarray(list, { minLength: list.length });
    const numbered = history.map(([first, second]) => [first, second.map((each, line) => ({ ...each, line }))]);
    await fc.assert(
      fc.asyncProperty(
        numbered.chain(([first, second]) =>
          fc.tuple(fc.constant(first), fc.constant(second), shuffled(first), shuffled(second)),
        ),
        async ([first, second, firstAgain, secondAgain]) => {
          const one = await updated(await updated(undefined, first), second, "reason");
          expect(await updated(await updated(undefined, firstAgain), secondAgain, "reason")).toEqual(one);
        },
      ),
    );
  });

  test("strings sort as their UTF-8 bytes do", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "B", "é", "\uffee", "😀", "😁"), maxLength: 4 });
    fc.assert(
      fc.property(
        text,
        text,
        (a, b) => Math.sign(byCodePoint(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b)),
      ),
    );
  });
});

describe("kinds", () => {
  const floor = { rule: "floor", file: "src", subject: "lines", value: 80 };
  const needs = async (baseline, reading) =>
    (await reviewOf(baseline, reading)).movements.map((each) => `${each.change} ${each.needs}`);

  test("a level must be recorded, may rise freely, and fails when it falls or vanishes", async () => {
    const baseline = await updated(undefined, [floor]);
    expect(await needs(await updated(undefined, []), readingOf([floor]))).toEqual(["new update"]);
    expect(await needs(baseline, readingOf([{ ...floor, value: 81 }]))).toEqual(["better nothing"]);
    expect(await needs(baseline, readingOf([{ ...floor, value: 79 }]))).toEqual(["worse widen"]);
    expect(await needs(baseline, readingOf([]))).toEqual(["gone widen"]);
    expect(
      await needs(
        baseline,
        readingOf([], () => false),
      ),
    ).toEqual(["same nothing"]);
  });

  test("an absolute finding needs a fix, even with an entry written by hand", async () => {
    const never = { ...floor, rule: "never" };
    const baseline = { ...(await updated(undefined, [])), entries: [never] };
    expect(await needs(baseline, readingOf([never]))).toEqual(["new fix", "gone nothing"]);
  });
});

test("a change of settings is tighter only where a proof says so", () => {
  const proofs = { "rules.*.limit": tighterWhen.lower, exclude: tighterWhen.fewer };
  const before = { exclude: ["a", "b"], mode: "x", rules: { one: { limit: 5 }, two: { limit: 5 } } };
  const after = { exclude: ["b"], mode: "y", rules: { one: { limit: 4 }, two: { limit: 6 } } };
  const verdicts = compareSettings(before, after, proofs).map(
    ({ setting, tighter }) => `${setting.join(".")} ${tighter}`,
  );
  expect(verdicts).toEqual(["exclude true", "mode false", "rules.one.limit true", "rules.two.limit false"]);
});

test("a sketch ignores layout, and tells a light edit from other content", () => {
  expect(sketch("if (a) {\r\n\tb('c');\r\n}")).toBe(sketch('if(a) b("c")'));
  expect(similarity(contents[0], contents[1])).toBeGreaterThan(0.7);
  expect(similarity(contents[0], contents[4])).toBeLessThan(0.15);
});
