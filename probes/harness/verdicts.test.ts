import { expect, test } from "vitest";
import { DIGEST, marker, markersIn, nextMove, prompt, unpaired } from "./script.ts";
import {
  compareVerdicts,
  contiguity,
  control,
  derived,
  derivedAs,
  fate,
  mustBe,
  retained,
  stored,
} from "./verdicts.ts";

test.each([
  [["a"], ["a"], "persisted-direct", "reconstructed-exact"],
  [0, 0, "persisted-direct", "reconstructed-exact"],
  [["a", "b"], ["a"], "reconstructed-lossy", "reconstructed-lossy"],
  [["a", "b"], ["b", "a"], "reconstructed-lossy", "reconstructed-lossy"],
  ...[[], {}, "", null, undefined].flatMap((empty) => [
    [["a"], empty, "lost", "lost"],
    [empty, empty, "not-measured", "not-measured"],
    [empty, ["a"], "not-measured", "not-measured"],
  ]),
])("%j then %j is %s or %s", (before, after, whenStored, whenDerived) => {
  expect([stored(before, after), derived(before, after)]).toEqual([whenStored, whenDerived]);
});

test.each([
  ["abcde", "contiguous"],
  ["ade", "contiguous"],
  ["de", "contiguous"],
  ["ace", "HOLE"],
  ["abcd", "HOLE"],
  ["bcd", "HOLE"],
  ["aed", "HOLE"],
  ["abbcde", "HOLE"],
  ["ababcde", "HOLE"],
  ["aade", "HOLE"],
  ["abbde", "HOLE"],
  ["abcdex", "HOLE"],
  ["", "HOLE"],
])("keeping the replies %j of abcde is %s", (kept, verdict) => {
  expect(contiguity([..."abcde"], [...kept])).toBe(verdict);
});

test.each([
  ["running", "interrupted-during-execution", "interrupted-explicit"],
  ["open", "resumable", "resumable"],
  ["running", "running", "GHOST-RUNNING"],
  ["queued", "pending", "GHOST-RUNNING"],
  ["open", null, "LOST-SILENT"],
  ["running", "idle", "LOST-SILENT"],
  ["running", "completed", "LOST-SILENT"],
  ["completed", "interrupted", "not-measured"],
  [null, null, "not-measured"],
])("work that was %s and is then %s is %s", (before, after, verdict) => {
  expect(fate(before, after)).toBe(verdict);
});

test("a contract is broken by a missing, doubled or reordered item", () => {
  const afters = [["a", "b"], ["a"], ["a", "b", "b"], ["b", "a"], null];
  expect(afters.map((after) => mustBe(["a", "b"])(null, after))).toEqual(["holds", ...Array(4).fill("VIOLATED")]);
  expect(afters.map((after) => retained(["a", "b"], after))).toEqual([
    "holds",
    "VIOLATED",
    "holds",
    "VIOLATED",
    "VIOLATED",
  ]);
});

test("being equally wrong on both sides is no pass", () => {
  expect(derivedAs("cancelled")("failed", "failed")).toBe("VIOLATED");
  expect(derivedAs("cancelled")("failed", "cancelled")).toBe("VIOLATED");
  expect(derivedAs("cancelled")("cancelled", "cancelled")).toBe("reconstructed-exact");
});

test("what was never noted is not measured, by any judge", () => {
  const judges = [stored, derived, derivedAs(1), mustBe([]), retained, fate, contiguity, control("stable")];
  expect(new Set(judges.map((judge) => judge(undefined, undefined)))).toEqual(new Set(["not-measured"]));
  expect([retained([], []), contiguity([], []), derivedAs([])([], [])]).toEqual(Array(3).fill("not-measured"));
});

test("a control says whether its value moved", () => {
  expect([control("stable")("a", "a"), control("stable")("a", "b")]).toEqual(["stable", "changed"]);
});

test("verdicts worsen from sound through lossy, lost and defect to unmeasured", () => {
  const order = ["holds", "reconstructed-lossy", "lost", "HOLE", "unsupported"];
  expect(order.toReversed().toSorted((a, b) => compareVerdicts(b, a))).toEqual(order);
  expect(compareVerdicts("resumable", "interrupted-explicit")).toBe(0);
});

test("no marker contains another, and neither the digest nor a prompt's moves carry one", () => {
  expect(marker("r", 10)).not.toContain(marker("r", 1));
  const text = prompt(1, { calls: [{ name: "task", input: { prompt: prompt(2) } }] });
  const reply = nextMove({ messages: [{ role: "user", text: prompt(3) }] });
  expect(markersIn([{ text }, { text: DIGEST }, reply])).toEqual(["p:1", "r:3"]);
});

test("a result that is missing, late or doubled is unpaired", () => {
  const call = { role: "assistant", calls: [{ id: "a" }] };
  const result = { role: "tool", callId: "a" };
  expect(unpaired([call, result])).toEqual([]);
  expect(unpaired([call])).toEqual(["a"]);
  expect(unpaired([call, result, result])).toEqual(["a"]);
  expect(unpaired([call, { role: "user" }, result])).toEqual(["a", "a"]);
});
