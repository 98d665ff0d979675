import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { JsonFault, parseJson } from "../json-text.ts";
import { ConfigFile } from "./config.ts";
import { globFault, globList, matchGlobs } from "./globs.ts";

const read = (text) => new ConfigFile(text, ["gate"]).section("gate", z.strictObject({ files: globList() }));

test("a config may have comments, CRLF and trailing commas", () => {
  expect(read('\r\n// note\r\n{ "gate": { "files": ["a b",], },\r\n}')).toEqual({ files: ["a b"] });
});

test.each([
  ["a repeated key", '{"gate":{"files":[],\n"files":[]}}', 'pawl.json:2: the key "files" appears twice'],
  ["a key in another case", '{"Gate":{}}', 'did you mean "gate"?'],
  ["curly quotes", "{\n“gate”:{}}", "pawl.json:2: invalid symbol at `“gate”`"],
  ["UTF-16", Buffer.from("{}", "utf16le").toString(), "UTF-16"],
  ["deep nesting", `{"gate":${"[".repeat(100_000)}`, "deeper than the limit of 200"],
  ["too much text", `{}${" ".repeat(5 * 2 ** 20)}`, "limit of 4 MiB"],
  ["a runaway glob", `{"gate":{"files":["${"{a,b}".repeat(40)}"]}}`, "gate.files.0: a glob's braces"],
  ["a Windows path", '{"gate":{"files":["src\\\\été"]}}', "write paths with `/`"],
])("a config with %s is refused", (_, text, cause) => expect(() => read(text)).toThrow(cause));

test.each([
  ["s{1..10000}", undefined],
  ["s{0..10000}", "patterns"],
  ["{a..z}{a..z}{a..z}", "patterns"],
  ["{a,{b,c}{d,e}}".repeat(5), undefined],
  ["{a,{b,c}{d,e}}".repeat(6), "patterns"],
  [`{${"**/*.a,".repeat(50)}b}`, undefined],
  ["*a".repeat(11), "wildcards"],
  ["a".repeat(4097), "long"],
])("glob %# is held to the limits", (glob, limit) => expect(globFault(glob)?.split(" ").at(-1)).toBe(limit));

test("a range in a glob counts in whole numbers", () => {
  const paths = ["v1", "v2", "v7", "v07", "v12", "v13", "vb"];
  expect(paths.filter(matchGlobs(["v{2..12}"]))).toEqual(["v2", "v7", "v12"]);
  expect(paths.filter(matchGlobs(["v{01..12}", "v{a..c}"]))).toEqual(["v07", "v12", "vb"]);
});

test("a glob matches an accent in either form", () => {
  const forms = ["NFC", "NFD"].map((form) => "café/é.ts".normalize(form));
  for (const glob of forms) expect(forms.filter(matchGlobs([glob]))).toEqual(forms);
});

test("JSON is read as JSON.parse reads it, or refused with a line", () => {
  const damage = fc.constantFrom("", "", '"', "\\", ":", ",", "{", "]", "\n", "//", "\u00a0", "\0", '"a":1,"a":2,');
  fc.assert(
    fc.property(fc.json({ maxDepth: 3 }), fc.nat(30), damage, (whole, at, piece) => {
      const text = whole.slice(0, at) + piece + whole.slice(at);
      let outcome;
      try {
        outcome = parseJson(text);
      } catch (error) {
        return piece !== "" && error instanceof JsonFault && error.reason !== "it is not JSON";
      }
      expect(outcome).toEqual(JSON.parse(text));
      return true;
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 500) },
  );
});
