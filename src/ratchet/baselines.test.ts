import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { lock } from "proper-lockfile";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { Project, scratch } from "../../test/project.ts";
import { reviewBase } from "./base.ts";
import { parseBaseline, printBaseline } from "./format.ts";
import { judge } from "./judge.ts";
import { mergeBaselines } from "./merge.ts";
import { checkValues, review } from "./review.ts";
import { tighterWhen } from "./settings.ts";
import { edgeSketch, sketch } from "./sketch.ts";
import { readBaselineText, replaceBaselineText } from "./store.ts";
import { nextBaseline } from "./update.ts";

const numeric = { version: 1, value: z.number() };
const rules = [
  { ...numeric, name: "size", kind: "debt", compare: (a, b) => b - a, tolerates: (a, b) => b - a <= 2 },
  { ...numeric, name: "floor", kind: "level", compare: (a, b) => a - b },
];
const proofs = { limit: tighterWhen.lower, exclude: tighterWhen.fewer };

/** Entries from an object such as `{ "size a": 12 }`, and back. */
const entriesOf = (values) =>
  Object.entries(values).map(([key, value]) => {
    const [rule, file] = key.split(" ");
    return { rule, file, subject: file, value };
  });
const valuesOf = ({ entries }) =>
  Object.fromEntries(entries.map(({ rule, file, value }) => [`${rule} ${file}`, value]));

const baselineOf = (values, more = {}) => ({
  gate: "test",
  rules: { size: 1, floor: 1 },
  settings: { limit: 10 },
  entries: entriesOf(values),
  widenings: [],
  ...more,
});
const readingOf = (values, settings = { limit: 10 }) => ({
  policy: { gate: "test", rules, settings, proofs },
  observation: { findings: entriesOf(values).map((each) => ({ ...each, line: 1, message: "" })), inScope: () => true },
});
const noRecall = async () => undefined;
const record = (from, to) => ({ rule: "size", file: "a", subject: "a", from, to, reason: "why" });

describe("a stored baseline", () => {
  const text = printBaseline(baselineOf({ "size a": 12 }));

  test.each([
    ["", "it is empty"],
    [text.slice(0, 40), "is damaged"],
    [`{\n<<<<<<< ours\n${text}`, "conflict markers at line 2"],
    [text.replace('"version": 1', '"version": 99'), "upgrade Pawl"],
    [text.replace('"file":"a"', '"file":1'), "damaged at entries[0].file"],
    [text.replace('"value":12', '"value":12,"value":99'), 'line 12: the key "value" appears twice'],
    [text.replace("12}", '12,"count":1000001}'), "over the limit of 1000000 entries"],
    [Buffer.from(text, "utf16le").toString(), "not UTF-8"],
  ])("with fault %# is refused", (damaged, cause) => expect(() => parseBaseline(damaged, "it")).toThrow(cause));

  test("is refused with a value or a version that its rule cannot have written", () => {
    expect(() => checkValues(baselineOf({ "size a": 12 }), rules, "it")).not.toThrow();
    expect(() => checkValues(baselineOf({ "size a": "12" }), rules, "it")).toThrow("not a value of the rule size");
    expect(() => checkValues(baselineOf({}, { rules: { size: 2 } }), rules, "it")).toThrow("newer version");
  });

  test("is replaced only by a writer that saw its latest text", async () => {
    const root = scratch();
    expect(await replaceBaselineText(root, "test", undefined, "one")).toBe("written");
    expect(await replaceBaselineText(root, "test", undefined, "two")).toBe("stale");
    expect(readBaselineText(root, "test")).toBe("one");
  });

  test("is replaced by one of several writers that wait for its lock", async () => {
    const repo = new Project().write({ "baselines/test.json": "old" });
    const release = await lock(repo.path("baselines/test.json"));
    const pauses = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => pauses.mockRestore());
    const writers = ["a", "b"].map((each) => replaceBaselineText(repo.root, "test", "old", each));
    await vi.waitUntil(() => pauses.mock.calls.length >= 2, { timeout: 60_000 });
    expect(repo.read("baselines/test.json")).toBe("old");
    await release();
    expect((await Promise.all(writers)).toSorted()).toEqual(["stale", "written"]);
  });

  test.skipIf(process.platform === "win32")("is written through a link, which stays one", async () => {
    const repo = new Project().write({ "shared/real.json": "old", "baselines/other": "kept" });
    chmodSync(repo.path("shared/real.json"), 0o640);
    symlinkSync("../shared/real.json", repo.path("baselines/test.json"));
    symlinkSync("../baselines/other", repo.path("shared/real.json.tmp"));
    expect(await replaceBaselineText(repo.root, "test", "old", "new")).toBe("written");
    expect([repo.read("shared/real.json"), repo.read("baselines/other")]).toEqual(["new", "kept"]);
    expect([readdirSync(repo.path("shared")), statSync(repo.path("shared/real.json")).mode & 0o777]).toEqual([
      ["real.json"],
      0o640,
    ]);
    await expect(replaceBaselineText(repo.write({ shared: null }).root, "test", undefined, "")).rejects.toThrow(
      "target is missing",
    );
    expect(lstatSync(repo.path("baselines/test.json")).isSymbolicLink()).toBe(true);
  });
});

test("a lower limit uncovers debt, but excuses nothing that the old one refused", async () => {
  const reading = readingOf({ "size small": 8, "size large": 20 }, { limit: 5 });
  const { movements } = await review(baselineOf({}), reading, async () => readingOf({ "size large": 20 }));
  expect(movements.map(({ finding, needs }) => `${finding.file} ${needs}`)).toEqual(["small update", "large widen"]);
});

test("a lower slack is free, but growth that the old one hid is recorded only with a reason", async () => {
  const under = (slack, size) => {
    const { policy, observation } = readingOf({ "size a": size }, { limit: slack });
    return { policy: { ...policy, rules: [{ ...rules[0], tolerates: (a, b) => b - a <= slack }] }, observation };
  };
  const needs = async (slack, size) => {
    const found = await review(baselineOf({ "size a": 20 }), under(slack, size), async () => under(10, size));
    return [found.settings[0].tighter, found.movements[0].needs];
  };
  expect(await needs(9, 29)).toEqual([true, "nothing"]);
  expect(await needs(9, 30)).toEqual([true, "widen"]);
});

test("a widening's record stays until the debt or the setting is back", async () => {
  const update = async (baseline, reading, reason) =>
    nextBaseline(baseline, await review(baseline, reading, noRecall), reading, { reason });
  const widened = await update(baselineOf({ "size a": 12 }), readingOf({ "size a": 20 }, { limit: 11 }), "why");
  expect(widened.widenings).toMatchObject([record(12, 20), { setting: ["limit"], from: 10, to: 11 }]);
  expect((await update(widened, readingOf({ "size a": 15 }, { limit: 11 }))).widenings).toHaveLength(2);
  expect((await update(widened, readingOf({ "size a": 12 }))).widenings).toEqual([]);
});

describe("against a base", () => {
  const loosened = async (base, head, reading) =>
    (await reviewBase({ baseline: base, versions: base.rules }, head, reading, noRecall)).loosenings.map(
      ({ change, reason }) => `${change.setting ?? (change.finding ?? change.entry).file}: ${reason ?? "bare"}`,
    );
  const base = baselineOf({ "size a": 12 });

  test("an entry raised by hand is bare, even within the slack", async () => {
    expect(await loosened(base, baselineOf({ "size a": 20 }), readingOf({ "size a": 20 }))).toEqual(["a: bare"]);
    expect(await loosened(base, baselineOf({ "size a": 13 }), readingOf({ "size a": 13 }))).toEqual(["a: bare"]);
    expect(await loosened(base, base, readingOf({ "size a": 13 }))).toEqual([]);
  });

  test("only a new record that reaches the value is a reason", async () => {
    const head = baselineOf({ "size a": 20 }, { widenings: [record(12, 20)] });
    expect(await loosened(base, head, readingOf({ "size a": 20 }))).toEqual(["a: why"]);
    expect(await loosened(base, head, readingOf({ "size a": 30 }))).toContain("a: bare");
    const recorded = { ...base, widenings: head.widenings };
    expect(await loosened(recorded, head, readingOf({ "size a": 20 }))).toEqual(["a: bare"]);
  });

  test("a looser setting and a dropped level need a record too", async () => {
    const head = { ...base, widenings: [{ setting: ["limit"], from: 10, to: 11, reason: "why" }] };
    expect(await loosened(base, head, readingOf({ "size a": 12 }, { limit: 11 }))).toEqual(["limit: why"]);
    expect(await loosened(base, head, readingOf({ "size a": 12 }, { limit: 12 }))).toEqual(["limit: bare"]);
    expect(await loosened(baselineOf({ "floor f": 9 }), baselineOf({}), readingOf({}))).toEqual(["f: bare"]);
  });

  test("a changed entry that its rule finds unbacked needs a record of that very value", async () => {
    const reading = readingOf({ "floor f": 9 });
    reading.policy.rules = [
      { ...rules[1], overstates: (claimed, measured) => claimed > measured, tolerates: () => true },
    ];
    const [low, high] = [9, 50].map((value) => baselineOf({ "floor f": value }));
    const excused = (to) => ({ ...high, widenings: [{ rule: "floor", file: "f", subject: "f", to, reason: "why" }] });
    expect(await loosened(low, high, reading)).toEqual(["f: bare"]);
    expect(await loosened(low, excused(40), reading)).toEqual(["f: bare"]);
    expect(await loosened(low, excused(50), reading)).toEqual(["f: why"]);
    expect(await loosened(high, high, reading)).toEqual([]);
  });

  test("a rule's version that is set back is a loosening", async () => {
    const head = { ...base, rules: { size: 0, floor: 1 } };
    expect(await loosened(base, head, readingOf({ "size a": 12 }))).toEqual(["(version),size: bare"]);
  });

  test("what the base had paid off is no allowance, and what failed there is inherited", async () => {
    const reading = readingOf({ "size a": 12, "size old": 15, "size new": 15 });
    const atBase = { baseline: base, versions: base.rules, reading: readingOf({ "size old": 15 }) };
    const { loosenings, inherited } = await reviewBase(atBase, base, reading, noRecall);
    expect(loosenings.map(({ change }) => change.finding.file)).toContain("a");
    expect([...inherited(reading.observation.findings)].map(({ file }) => file)).toEqual(["old"]);
  });
});

describe("a merge", () => {
  const merged = (...sides) => {
    const [base, ours, theirs] = sides;
    return mergeBaselines({ base, ours, theirs }, { rules, proofs });
  };

  test.each([
    ["keeps the tighter of two changes", { "size a": 20 }, { "size a": 15 }, { "size a": 13 }, { "size a": 13 }],
    ["keeps one side's widening", { "size a": 20 }, { "size a": 20 }, { "size a": 25 }, { "size a": 25 }],
    ["drops debt that one side paid", { "size a": 20 }, {}, { "size a": 15 }, {}],
    ["keeps a level that one side raised", { "floor f": 5 }, {}, { "floor f": 6 }, { "floor f": 6 }],
    ["joins what both added", {}, { "size a": 12, "size b": 11 }, { "size a": 14 }, { "size a": 12, "size b": 11 }],
  ])("%s, from either side", (_, base, one, other, expected) => {
    expect(valuesOf(merged(...[base, one, other].map((values) => baselineOf(values))))).toEqual(expected);
    expect(valuesOf(merged(...[base, other, one].map((values) => baselineOf(values))))).toEqual(expected);
  });

  test("takes each side's settings, and the tighter where both changed one", () => {
    const sides = [{ limit: 10 }, { limit: 8 }, { limit: 9, exclude: ["x"] }].map((settings) =>
      baselineOf({}, { settings }),
    );
    expect(merged(...sides).settings).toEqual({ limit: 8, exclude: ["x"] });
  });

  test("keeps the record of a widening", () => {
    const base = baselineOf({ "size a": 12 });
    const theirs = baselineOf({ "size a": 20 }, { widenings: [record(12, 20)] });
    expect(merged(base, base, theirs).widenings).toEqual([record(12, 20)]);
  });

  test("refuses to choose between values of a rule that it does not know", () => {
    expect(() => merged(...[1, 2, 3].map((value) => baselineOf({ "other a": value })))).toThrow("not known here");
  });
});

describe("moves", () => {
  const [ONE, OTHER] = ["one two three four five six seven", "red green blue grey pink teal brown"].map(sketch);
  const entry = (file, subject, value, content) => ({ rule: "size", file, subject, value, sketch: content });
  const seen = (entries, more = {}) => ({
    findings: entries.map((each) => ({ ...each, line: 1, message: "" })),
    inScope: () => true,
    sketch: (finding) => finding.sketch,
    ...more,
  });
  const changes = (...args) => judge(...args).map(({ change, needs }) => `${change} ${needs}`);

  test("an edge follows a file that left its path, and not a copy of one that stayed", () => {
    const edges = [{ ...rules[0], edge: true }];
    const [before, after] = ["b", "c"].map((to) => [entry("a", to, 1, edgeSketch(ONE, OTHER))]);
    expect(changes(before, seen(after), edges)).toEqual(["moved nothing"]);
    expect(changes(before, seen(after, { exists: () => true }), edges)).toEqual(["gone nothing", "new widen"]);
  });

  test("hundreds of lookalikes that are all renamed and edited each find an entry", () => {
    const text = Array.from({ length: 60 }, (_, at) => `word${at}`).join(" ");
    const all = (name, content) =>
      Array.from({ length: 400 }, (_, at) => entry(name + at, name + at, 12, sketch(content)));
    expect(new Set(changes(all("a", text), seen(all("b", `${text} and some more`)), rules))).toEqual(
      new Set(["moved nothing"]),
    );
  });

  test("a namesake with other content cannot take over an entry", () => {
    const namesake = (content) => seen([{ ...entry("a", "f", 11, content), ambiguous: true }]);
    expect(changes([entry("a", "f", 12, ONE)], namesake(ONE), rules)).toEqual(["better nothing"]);
    expect(changes([entry("a", "f", 12, ONE)], namesake(OTHER), rules)).toEqual(["gone nothing", "new widen"]);
  });

  test("an entry that became exempt is a widening, whose record lasts as long as the exemption", async () => {
    const exempt = seen([{ ...entry("a", "a", 12), exemption: "generated" }]).findings;
    const reading = { ...readingOf({}), observation: seen([], { exempt: () => exempt }) };
    const update = async (baseline, now, reason) =>
      nextBaseline(baseline, await review(baseline, now, noRecall), now, { reason });
    const base = baselineOf({ "size a": 12 });
    const head = await update(base, reading, "why");
    expect(head).toMatchObject({ entries: [], widenings: [{ exemption: "generated", reason: "why" }] });
    const { loosenings } = await reviewBase({ baseline: base, versions: base.rules }, head, reading, noRecall);
    expect(loosenings.map(({ reason }) => reason)).toEqual(["why"]);
    expect((await update(head, reading)).widenings).toHaveLength(1);
    expect((await update(head, readingOf({}))).widenings).toEqual([]);
  });

  test("what had moved and improved at the base is held to its value there", async () => {
    const baseline = baselineOf({}, { entries: [entry("a", "f", 20, ONE)] });
    const at = (value) => ({ ...readingOf({}), observation: seen([entry("b", "f", value, ONE)]) });
    const base = { baseline, versions: baseline.rules, reading: at(12) };
    expect((await reviewBase(base, baseline, at(12), noRecall)).loosenings).toEqual([]);
    expect((await reviewBase(base, baseline, at(20), noRecall)).loosenings).toHaveLength(1);
  });

  test("a merge takes one side's move with the other's value and record", () => {
    const base = baselineOf({}, { entries: [entry("a", "a", 12, ONE)] });
    const ours = baselineOf({}, { entries: [entry("b", "b", 12, ONE)] });
    const theirs = baselineOf({}, { entries: [entry("a", "a", 20, ONE)], widenings: [record(12, 20)] });
    expect(mergeBaselines({ base, ours, theirs }, { rules, proofs })).toMatchObject({
      entries: [{ file: "b", value: 20 }],
      widenings: [{ file: "b", to: 20 }],
    });
  });
});
