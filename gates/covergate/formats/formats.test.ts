import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Project } from "../../../test/project.ts";
import { readReports } from "../read-report.ts";
import { Malformed } from "../malformed.ts";
import { mergeRecords, Report } from "../report.ts";
import { METRICS } from "../tally.ts";
import { Shapes } from "../units.ts";
import { FORMATS } from "./formats.ts";

/** Each file's lines, branches and functions, as "covered/total". */
function read(texts, metrics = METRICS, folder = new Project()) {
  const files = Object.fromEntries([texts].flat().map((text, at) => [`report${at}`, text]));
  const reports = readReports(folder.write(files).root, Object.keys(files), metrics);
  const merged = mergeRecords(reports.flatMap((report) => [...report.files]));
  const shown = (file) => metrics.map((metric) => Object.values(file[metric].tally()).join("/")).join(" ");
  return Object.fromEntries([...merged].map(([path, file]) => [path, shown(file)]));
}

const at = (line, column = 0) => ({ start: { line, column }, end: { line, column: null } });

const SAMPLES = {
  lcov: [
    `TN:
SF:./src/a.ts
FN:1,one
FN:4,9,two, with a comma
FN:12,one
FNDA:0,one
FNDA:4294967296,two, with a comma
FNDA:2,one
DA:1,4294967296
DA:2,0,PF4Rz2r7RTliO9u6bZ7h6g
DA:3,1e+21
DA:4,-1
BRDA:2,0,0,-
BRDA:2,0,1,None
BRDA:3,e0,f(a, b),7
LF:99
LH:99
end_of_record
SF:C:\\work\\b.c
FNL:0,1,5
FNA:0,0,make<int>
FNA:0,3,make<char>
FNL:1,7
FNA:1,0,idle
DA:1,0
end_of_record
SF:src/a.ts
DA:2,1
DA:1,0
end_of_record`,
    { "src/a.ts": "3/4 1/3 2/3", "C:/work/b.c": "0/1 0/0 1/2" },
  ],
  istanbul: [
    JSON.stringify({
      "/ci/a.ts": {
        path: "/ci/a.ts",
        statementMap: { 0: at(1), 1: at(1, null), 2: at(2), 3: at(3) },
        s: { 0: 0, 1: 2 ** 40, 2: -3, 3: 0 },
        fnMap: { 0: { loc: at(1) }, 1: { loc: at(1) } },
        f: { 0: 1, 1: 0 },
        branchMap: { 0: { type: "if", loc: at(2, null) } },
        b: { 0: [5, -2] },
      },
    }),
    { "/ci/a.ts": "1/3 1/2 1/2" },
  ],
  go: [
    "mode: count\nm/a.go:3.10,5.2 2 0\nm/a.go:7.1,7.9 3 0\nm/a.go:9.1,9.2 0 1\nmode: count\nm/a.go:3.10,5.2 2 9\nm/a.go:7.1,7.9 3 0",
    { "m/a.go": "2/5 0/0 0/0" },
  ],
  cobertura: [
    `<?xml version="1.0"?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage lines-valid="99"><sources><source>--source</source></sources><packages><package><classes>
<class name="A" filename="a &amp; b.cs"><methods>
<method name="Run" signature="()"><lines><line number="2" hits="4294967296"/></lines></method>
<method name="Idle" signature="()"><lines><line number="4" hits="0"/></lines></method></methods>
<lines><line number="2" hits="4294967296" branch="true" condition-coverage="50% (1/2)"/><line number="5" hits="0"/></lines></class>
<class name="A/<Run>d" filename="a &amp; b.cs"><lines><line number="2" hits="0"/><line number="9" hits="1"/></lines></class>
<class filename="c.cs"><methods><method name="Only"><lines><line number="1" hits="1"/></lines></method></methods></class>
</classes></package></packages></coverage>`,
    { "a & b.cs": "2/3 1/2 1/2", "c.cs": "1/1 0/0 1/1" },
  ],
  jacoco: [
    `<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="r">
<group name="all"><group name="api"><package name="x/y">
<class name="x/y/A" sourcefilename="A.java"><method name="&lt;init&gt;" desc="()V" line="3"><counter type="METHOD" missed="0" covered="1"/></method>
<method name="f" desc="()V" line="5"><counter type="METHOD" missed="1" covered="0"/></method><counter type="METHOD" missed="1" covered="1"/></class>
<sourcefile name="A.java"><line nr="3" mi="2" ci="1" mb="3" cb="1"/><line nr="5" mi="1" ci="0" mb="0" cb="0"/></sourcefile></package></group>
<group name="web"><package name="x/y"><sourcefile name="A.java"><line nr="5" mi="0" ci="1"/></sourcefile></package></group></group></report>`,
    { "all/api/x/y/A.java": "1/2 1/4 1/2", "all/web/x/y/A.java": "1/1 0/0 0/0" },
  ],
  clover: [
    `<coverage generated="1"><project>
<file name="a.ts" path="/ci/src/a.ts"><line num="1" count="1" type="stmt"/><line num="2" count="3" type="cond" truecount="3" falsecount="1"/></file>
<package><file name="/ci/B.php"><line num="1" type="method" name="f" count="0"/><line num="2" type="stmt" count="0"/>
<line num="2" type="cond" truecount="7" falsecount="0"/></file></package></project></coverage>`,
    { "/ci/src/a.ts": "2/2 3/4 0/0", "/ci/B.php": "0/1 1/2 0/1" },
  ],
};

/** What a format makes of a text that comes in pieces of about this size: its counts, or that it is refused. */
function outcomeOf(format, text, size) {
  const bytes = Buffer.from(text);
  function* pieces(boundary) {
    for (let start = 0, end = 0; end >= 0; start = end) {
      end = bytes.indexOf(boundary, start + size);
      yield bytes.subarray(start, end < 0 ? undefined : end);
    }
  }
  const report = new Report("report", format.name, new Shapes(), new Set(METRICS));
  try {
    format.read(pieces, report);
  } catch (error) {
    if (error instanceof Malformed) return "refused";
    throw error;
  }
  const tallies = [...report.files.values()].flatMap((file) => METRICS.map((metric) => file[metric].tally()));
  for (const { covered, total } of tallies)
    if (!(Number.isSafeInteger(total) && covered <= total)) throw new Error("no tally");
  return JSON.stringify([[...report.files.keys()], tallies]);
}

const SCRAPS = [
  ..."\n\r\0 ,:.-\"'<>/&\\{}[]é0",
  "",
  "null",
  "1e999",
  "9".repeat(30),
  "<!--",
  "<![CDATA[",
  "__proto__",
  "constructor",
];

/** A text with a few stretches, or whole words, replaced by scraps or by other stretches of it. */
function damaged(text) {
  const place = fc.nat(text.length);
  const stretch = fc.tuple(place, fc.nat(60)).map(([from, length]) => text.slice(from, from + length));
  const edit = fc.tuple(
    place,
    fc.constantFrom(/^/, /^[^]/, /^[^]{0,9}/, /\d+/, /"[^"]*"/, /\{[^{}]*\}/),
    fc.oneof(fc.constantFrom(...SCRAPS), stretch),
  );
  const apply = (whole, [from, pattern, scrap]) =>
    whole.slice(0, from) + whole.slice(from).replace(pattern, () => scrap);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, text));
}

describe.each(Object.entries(SAMPLES))("%s", (name, [text, expected]) => {
  test("is counted from its records", () => expect(read(text)).toEqual(expected));

  test("reads the same with a BOM, CRLF and blank lines, and merged with itself", () => {
    expect(read(`\ufeff\r\n${text.replaceAll("\n", "\r\n\r\n")}\r\n`)).toEqual(expected);
    expect(read(text.replaceAll("\n", "\r"))).toEqual(expected);
    expect(read([text, text])).toEqual(expected);
  });

  test("keeps its totals and loses its hits in a planted fault", () => {
    const unrun = FORMATS.find((format) => format.name === name).unrun(text);
    expect(read(unrun)).toEqual(JSON.parse(JSON.stringify(expected).replace(/\d+(?=\/\d)/g, "0")));
  });

  test("gives sound counts or a refusal when damaged, wherever its pieces end", () => {
    const format = FORMATS.find((each) => each.name === name);
    const agrees = (broken, size) => outcomeOf(format, broken, size) === outcomeOf(format, broken, 1e6);
    fc.assert(fc.property(damaged(text), fc.integer({ min: 1, max: 40 }), agrees), {
      numRuns: Number(process.env.FUZZ_RUNS ?? 300),
    });
  });

  test("is refused when cut short", () => {
    const folder = new Project();
    // Only between two records is a cut invisible, and Go marks no end.
    const whole = name === "go" ? /(?: \d+ \d+|count)\s*$/ : /end_of_record\s*$/;
    const parts = Array.from({ length: text.length / 3 }, (_, n) => text.slice(0, n * 3));
    for (const part of parts.filter((each) => !whole.test(each)))
      expect(() => read(part, ["lines"], folder)).toThrow(/cannot read the report/);
  });
});

test.each([
  ["", "it is empty"],
  ["mode: set\n", "no record of any line"],
  ["TN:\nSF:a\nLF:3\nLH:3\nend_of_record\n", "no record of any line"],
  ["{}", "no record of any line"],
  ['{"total":{"lines":{"total":1}}}', "not Istanbul's coverage-final.json"],
  ["<html></html>", "none of the formats"],
  [Buffer.from("\ufeffSF:a\n", "utf16le"), "not UTF-8"],
  ["SF:a\nDA:1,1\nSF:b\nDA:1,1\nend_of_record", "line 3: the record of a has no end_of_record"],
  ["SF:a\n\nDA:1,x\nend_of_record", 'line 3: "DA:1,x" is not a whole record'],
  ["SF:a\nDA:99999999999,1\nend_of_record", "no line number"],
  ['<coverage><class filename="a"><line number="1"/></class></coverage>', '"hits" is missing'],
  ['<coverage><class filename="a"><line number="1" hits="1"/></coverage>', "</coverage> closes <class>"],
  ['{"a":{"statementMap":{"0":{"start":{"line":1}}},"s":{"0":"7"}}}', "a count is not a number"],
  ['{"a":{"statementMap":{},"s":{},"fnMap":{"constructor":{}},"f":{}}}', "a count is not a number"],
  ["mode: set\na:1.1,2.1 99999999999999999999 1", "line 2"],
])("%j is refused", (text, cause) => expect(() => read(text)).toThrow(cause));

test.each([
  ["gzip", gzipSync("SF:a\n"), "it is compressed"],
  ["Latin-1", Buffer.from("SF:é\nDA:1,1\nend_of_record", "latin1"), "is not UTF-8"],
  ["endless comments", `${"# # #  \n".repeat(99)}x`, "none of the formats"],
  ["endless XML comments", `<coverage>${"<!-- -->".repeat(99)}x`, "never closed"],
  ["an endless path", `SF:${"a/".repeat(3000)}\n`, "over 4096 characters"],
  ["deep JSON", `{"a":${"[".repeat(201)}`, "deeper than the limit of 200"],
  ["deep XML", `<report>${'<group name="a">'.repeat(200)}`, "deeper than the limit of 200"],
  ["endless attributes", `<report${' a="1"'.repeat(1001)}/>`, "over 1000 attributes"],
  ["an endless tag", `<report a="${"<".padEnd(999).repeat(5000)}`, "still open after 4 MiB"],
  ["too many branches", '<report><sourcefile name="a"><line nr="1" mb="65536"/>', "over 65535 branches"],
])("%s: the report is refused", (_, text, cause) => expect(() => read(text)).toThrow(cause));

test("a DTD's entities are never expanded", () => {
  const doctype = '<!DOCTYPE coverage [<!ENTITY a "b">]>';
  const body = '<coverage><class filename="&a;"><line number="1" hits="1"/></class></coverage>';
  expect(read(doctype + body, ["lines"])).toEqual({ "&a;": "1/1" });
});

test("the coverage in Jest's results is read, whatever its statements' ids", () => {
  const coverageMap = { a: { data: { statementMap: { 1: at(1), 2: at(2) }, s: { 1: 1, 2: 0 } } } };
  expect(read(JSON.stringify({ results: [1, { a: "}" }], coverageMap }), ["lines"])).toEqual({ a: "1/2" });
});

test("records that straddle the pieces of a large file are read whole", () => {
  const names = Array.from({ length: 9000 }, (_, n) => `dossier/é<,{>${"ü".repeat(n % 40)}${n}`);
  const expected = Object.fromEntries(names.map((name) => [name, "1/1"]));
  expect(read(names.map((name) => `SF:${name}\nDA:12,1\nend_of_record\n`).join(""), ["lines"])).toEqual(expected);
  const records = names.map((name) => [name, { statementMap: { 0: at(1) }, s: { 0: 1 }, hash: '\\",}' }]);
  expect(read(JSON.stringify(Object.fromEntries(records)), ["lines"])).toEqual(expected);
  const classes = names.map((name) => `<class filename="${name}"><line number="1" hits="1"/></class>`);
  expect(read(`<coverage>${classes.join("")}</coverage>`, ["lines"])).toEqual(expected);
});

test("shards merge to their union in any order", () => {
  const folder = new Project();
  const shard = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.nat(1)), { minLength: 1, maxLength: 80 });
  fc.assert(
    fc.property(fc.array(shard, { minLength: 1, maxLength: 4 }), (shards) => {
      const texts = shards.map((lines) => `SF:a\n${lines.map((line) => `DA:${line}\n`).join("")}end_of_record\n`);
      const distinct = (lines) => new Set(lines.map(([line]) => line)).size;
      const a = `${distinct(shards.flat().filter(([, count]) => count))}/${distinct(shards.flat())}`;
      expect(read(texts, ["lines"], folder)).toEqual({ a });
      expect(read(texts.toReversed(), ["lines"], folder)).toEqual({ a });
    }),
  );
});

test("long files that are reported in turns keep their own lines", () => {
  const section = (name, from) => {
    const lines = Array.from({ length: 700 }, (_, n) => `DA:${from + n + 1},${name === "a" ? n % 2 : 1}\n`);
    return `SF:${name}\n${lines.join("")}end_of_record\n`;
  };
  const turns = Array.from({ length: 200 }, (_, n) => section("a", n * 700) + section("b", (n % 50) * 700));
  expect(read(turns.join(""), ["lines"])).toEqual({ a: "70000/140000", b: "35000/35000" });
});

test("two formats merge for lines, and are refused for branches", () => {
  const both = ["SF:/ci/a.ts\nDA:3,1\nBRDA:2,0,0,1\nend_of_record", SAMPLES.istanbul[0]];
  expect(read(both, ["lines"])).toEqual({ "/ci/a.ts": "2/3" });
  expect(() => read(both)).toThrow("in istanbul and lcov");
});

test("three reports in mixed formats are refused, or merged, in every order", () => {
  const three = [
    "SF:a\nDA:1,1\nend_of_record",
    "SF:a\nDA:2,0\nBRDA:2,0,0,1\nend_of_record",
    '<coverage><class filename="a"><line number="3" hits="1"/></class></coverage>',
  ];
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    const texts = [...order].map((n) => three[n]);
    expect(read(texts, ["lines"])).toEqual({ a: "2/3" });
    expect(() => read(texts)).toThrow("in cobertura and lcov");
  }
});
