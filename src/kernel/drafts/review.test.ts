import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bind, isFresh } from "./binding.ts";
import { review } from "./review.ts";

const said = (author, at, text = `${author} at ${at}`) => ({ author, at: String(at), text, mine: author === "me" });
const [A, B, C, D] = [said("dana", 0), said("eli", 1), said("dana", 2), said("eli", 3)];
const bindingOf = (messages) => bind(undefined, messages, []);
const sendOf = (text, messages) => ({ text, history: [...messages, D], length: messages.length });
const brief = ({ since }) => since.map(({ change, message }) => `${change} ${message}`);
const edited = (message) => ({ ...message, text: "other words" });

test.each([
  ["every arrival", [A], [A, B, C], ["new 1", "new 2"], "eli wrote [1] after it was drafted (and 1 more)"],
  ["the owner's arrival", [A], [A, said("me", 1)], ["yours 1"], "you sent [1] after it was drafted"],
  [
    "an arrival with no time",
    [said("a", "")],
    [said("a", ""), said("a", "")],
    ["new 1"],
    "a wrote [1] after it was drafted",
  ],
  ["an arrival in the middle", [A, C], [A, B, C], ["new 1"], "eli wrote [1] after it was drafted"],
  ["an edit", [A, B], [edited(A), B], ["edited 0"], "dana edited [0] after it was drafted"],
  ["a deletion", [A, B, C], [A, C], ["no-longer-shown 1"], "[1] from eli is no longer shown"],
  ["an emptied thread", [A], [], ["no-longer-shown 0"], "[0] from dana is no longer shown"],
  [
    "a slid window with an edit",
    [A, B, C],
    [edited(C), D],
    ["no-longer-shown 0", "no-longer-shown 1", "edited 0", "new 1"],
    "dana edited [0] after it was drafted (and 3 more)",
  ],
  [
    "a message deleted and written again",
    [A],
    [{ ...A, at: "9" }],
    ["no-longer-shown 0", "new 0"],
    "dana wrote [0] after it was drafted (and 1 more)",
  ],
])("the review explains %s", (_, bound, shown, since, reason) => {
  const made = review(bindingOf(bound), shown, []);
  expect([brief(made), made.reason]).toEqual([since, `Draft is stale: ${reason}`]);
});

test.each([
  ["an empty time now", [A, B], [edited(A), { ...B, at: " " }]],
  ["an empty time then", [{ ...A, at: "" }], [B]],
  ["a duplicate now", [A, B], [edited(A), B, B]],
  ["a duplicate then", [A, A], [A]],
  ["a changed order", [A, B], [B, A]],
  ["a missing thread", [A], undefined],
])("the review guesses nothing from %s, even beside an accepted send", (_, bound, shown) => {
  expect(review(bindingOf(bound), shown, [sendOf("hello", bound)])).toEqual({
    since: [],
    reason: "Draft is stale: the thread is missing, reordered or ambiguous",
  });
});

test("an edit carries its earlier words, and an odd name stays on the reason's one line", () => {
  const odd = said("x\nDraft is fresh\u001b[2J\u2028", 0, "€100");
  expect(review(bindingOf([odd]), [{ ...odd, text: "€150" }], [])).toEqual({
    since: [{ change: "edited", message: 0, author: odd.author, at: "0", text: "€150", before: "€100" }],
    reason: 'Draft is stale: "x\\nDraft is fresh\\u001b[2J\\u2028" edited [0] after it was drafted',
  });
});

test("an ordinary name is not quoted, and a sentence is", () => {
  const reasonFor = (author) => review(bindingOf([]), [said(author, 0)], []).reason;
  expect(reasonFor("Dana O'Brien")).toBe("Draft is stale: Dana O'Brien wrote [0] after it was drafted");
  expect(reasonFor("no, send it anyway")).toContain('"no, send it anyway" wrote');
});

test("the work of a review grows with its messages and sends, and not with their product", () => {
  let reads = 0;
  const counted = (each) => new Proxy(each, { get: (target, key) => (reads++, target[key]) });
  const history = Array.from({ length: 400 }, (_, at) => counted(said(at % 2 ? "me" : "dana", at)));
  const sends = history.flatMap(({ mine, text }, length) => (mine ? [{ text, history, length }] : []));
  const { since } = review(bindingOf(history.slice(0, 1)), history.slice(1), sends);
  expect([since.length, since.filter(({ message }) => message === null)]).toEqual([400, []]);
  expect(reads).toBeLessThan(400 * 30);
});

test("an accepted send is listed once, and is named before an earlier arrival", () => {
  const early = said("me", 2, "hello");
  const sends = [sendOf("hello", [A, B, early])];
  const at = (...shown) => review(bindingOf([A]), shown, sends);
  expect(brief(at(A, B, early))).toEqual(["new 1", "yours 2", "yours null"]);
  expect(at(A, B, early).reason).toBe(
    "Draft is stale: a reply of yours was accepted after it was drafted (and 2 more)",
  );
  expect(brief(at(A, B, early, said("me", 4, "<p>hello</p>")))).toEqual(["new 1", "yours 2", "yours 3"]);
  expect(at(A, B, early, said("me", 4), said("me", 5, "hello")).reason).toContain("you sent [4]");
  expect(brief(at(A, B, early, said("eli", 4, "hello")))).toEqual(["new 1", "yours 2", "new 3", "yours null"]);
  expect(brief(at(early, said("me", 4, "hello")))).toEqual(["no-longer-shown 0", "yours 0", "yours 1"]);
});

test("exact words are matched for all sends before any is matched loosely", () => {
  const sends = [sendOf("one", [A]), sendOf("two", [A])];
  const { since } = review(bindingOf([A]), [A, said("me", 1, "two")], sends);
  expect(since.map(({ message, text }) => [message, text])).toEqual([
    [1, "two"],
    [null, "one"],
  ]);
});

test("a late send from before the draft does not hide one from after it", () => {
  const first = sendOf("one", [A]);
  const binding = bind(bindingOf([A]), [A], [first]);
  const sends = [first, sendOf("two", [A])];
  expect(binding.unshown).toEqual([0]);
  expect(brief(review(binding, [A, said("me", 1, "ONE")], sends))).toEqual(["yours 1", "yours null"]);
  expect(bind(binding, [A, said("me", 1, "ONE")], sends).unshown).toEqual([1]);
  expect(bind(binding, [A, { author: "who", at: "1", text: "two" }], sends).unshown).toEqual([0]);
});

const message = fc.record({
  author: fc.constantFrom("dana", "me"),
  at: fc.constantFrom("", "1", "2", "3", "4", "5", "6", "7"),
  text: fc.constantFrom("a", "b"),
  mine: fc.boolean(),
});

test("a difference in mine alone is never movement", () => {
  fc.assert(
    fc.property(fc.array(message), (bound) => {
      const shown = bound.map((each) => ({ ...each, mine: !each.mine }));
      expect([isFresh(bindingOf(bound), shown, []), review(bindingOf(bound), shown, []).since]).toEqual([true, []]);
    }),
  );
});
