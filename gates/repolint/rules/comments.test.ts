import { expect, test } from "vitest";
import { project } from "../../../test/project.ts";
import { withRules } from "../../../test/samples.ts";

/** Each sample goes in a file of its own, and the result is the samples that the rule reported. */
function reported(rule, options, samples) {
  const files = Object.fromEntries(samples.map((text, at) => [`${at}.ts`, `${text}\n`]));
  const { findings } = project({ ...files, ...withRules({ [rule]: options }) }).json(`repolint --rule ${rule}`);
  return samples.filter((_, at) => findings.some(({ file }) => file === `${at}.ts`));
}

const prose = (count, prefix = "//") =>
  Array.from({ length: count }, () => `${prefix} Some words of prose.\n`).join("");

test("essay has a limit for each place, and spares licences, directives and tags", () => {
  const bad = [
    `${prose(9)}\nf();`,
    `f();\n${prose(6)}function g() {}`,
    `f();\n${prose(4)}g();`,
    `/**\n${prose(6, " *")} */\nfunction g() {}`,
  ];
  const good = [
    `${prose(8)}\nf();`,
    `f();\n${prose(5)}// eslint-disable-next-line\nclass A {}`,
    `f();\n${prose(3)}g();`,
    `// Copyright 2020 Example\n${prose(20)}f();`,
    `f();\n/**\n${prose(5, " *")} * @param a one\n * @example\n${prose(9, " *")} */\nfunction g(a) {}`,
    `f();\n${"// @ts-ignore\n".repeat(9)}g();`,
  ];
  expect(reported("essay", "on", [...bad, ...good])).toEqual(bad);
});

test("banner finds rows of separators", () => {
  const bad = [
    "// ----------",
    "// ===== Helpers =====",
    "/**********/",
    "//////////",
    "// ── State ──────",
    "/* ~~~~~~~~ */",
  ];
  const good = [
    "// a - b",
    "/**\n * |---|---|\n */",
    "// a ------> b",
    "/** Doc. */",
    "// ---",
    "// Copyright 2020 Example\n// ========",
  ];
  expect(reported("banner", "on", [...bad, ...good])).toEqual(bad);
});

test("narrative finds diary comments, and takes further patterns", () => {
  const bad = [
    "// Phase 2: add caching",
    "// This used to return null",
    "// Changed from a Map",
    "// As requested.",
    "// For the Q3 launch",
  ];
  const good = ["// The key is used to sort", "// The second phase of the moon", "// Skip previously seen ids"];
  expect(reported("narrative", { patterns: ["q\\d launch"] }, [...bad, ...good])).toEqual(bad);
});

test("marker finds FIXME, and TODO or HACK with no ticket", () => {
  const bad = [
    "// FIXME(#12): later",
    "// TODO later",
    "/* HACK */",
    "// todo: later",
    "/** @todo later */",
    "// TODO: use UTF-8",
    "f(); // slow. TODO",
  ];
  const good = [
    "// TODO(#12)",
    "// HACK: see ABC-12",
    "// TODO: wait for\n// https://example.com/1",
    "// Renders the TODO list",
    'f("TODO");',
    "// a todo item",
  ];
  expect(reported("marker", "on", [...bad, ...good])).toEqual(bad);
  expect(reported("marker", { ticket: "b/\\d+" }, ["// TODO b/12", "// TODO #12"])).toEqual(["// TODO #12"]);
});

test("only these rules are on without being named, so that an upgrade turns nothing on", () => {
  const repo = project({ "a.ts": "" });
  repo.run("repolint --update");
  expect(Object.keys(repo.baseline().rules)).toEqual([
    "commented-code",
    "complexity",
    "cycle",
    "error-text",
    "file-size",
    "function-size",
    "marker",
    "orphan",
    "unparsed",
  ]);
});
