import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "../../../test/manual.ts";
import { project, scratch } from "../../../test/project.ts";

const [GUIDE] = blocksOf("docs/adapters.md", "ts");

/** A runtime that keeps nothing, and whose first turn runs some code with `fs` and `at(name)`. */
const writing = (code) => `
  import * as fs from "node:fs";
  import { execFileSync } from "node:child_process";
  import { promisify } from "node:util";
  export default { name: "forms", open(host) {
    const at = (name) => host.root + "/" + name;
    const messages = [];
    const send = async (text) => {
      if (text === "[p:first]") { ${code} }
      messages.push({ role: "user", text });
      messages.push({ role: "assistant", text: (await host.model({ system: "", messages: [{ role: "user", text: text.split(" ")[0] }] })).text });
    };
    return { send, inspect: () => ({ messages, turn: "idle" }) };
  } };`;

const FORMS = [
  `fs.writeFileSync(at("0"), "abcdef")`,
  `await promisify(fs.appendFile)(at("1"), Buffer.from("abcdef"))`,
  `await fs.promises.writeFile(at("2"), ["abc", "def"])`,
  `fs.writeSync(fs.openSync(at("3"), "w"), Buffer.from("xabcdefx"), 1, 6)`,
  `await (await fs.promises.open(at("4"), "a")).write("abcdef")`,
  `await new Promise((done) => fs.createWriteStream(at("5")).end("616263646566", "hex", done))`,
  `await promisify(fs.writev)(fs.openSync(at("6"), "w"), [Buffer.from("ab"), Buffer.from("cdef")])`,
  `await new Promise(async (done) => (await fs.promises.open(at("7"), "w")).createWriteStream().end("abcdef", done))`,
];

test("each form of node:fs is one write, which can be cut in half", () => {
  const repo = project({ "forms.mjs": writing(FORMS.join(";")) });
  const { details } = repo.json("runtime-resume sweep --adapter forms.mjs --at torn --keep", {
    env: { TMPDIR: scratch() },
  });
  const left = details.points.map(({ write }, at) =>
    readFileSync(join(details.kept, `${write}-torn/root/${at}`), "utf8"),
  );
  expect(left).toEqual(FORMS.map(() => "abc"));
});

test.each([
  ["", "the scenario wrote nothing"],
  [
    `fs.writeFileSync(at("a"), ""); execFileSync("git", ["config", "--file", at("b"), "a.b", "c"])`,
    "b changed with no write",
  ],
  [
    `fs.writeFileSync(at("a"), ""); execFileSync("git", ["config", "--file", at("a"), "a.b", "c"])`,
    "a changed with no write",
  ],
  [
    `execFileSync("git", ["config", "--file", at("a"), "a.b", "c"]); fs.renameSync(at("a"), at("b"))`,
    "a changed with no write",
  ],
])("a sweep that does not see the writes is invalid: %s", (code, message) => {
  const report = project({ "forms.mjs": writing(code) }).json("runtime-resume sweep --adapter forms.mjs");
  expect(report).toMatchObject({ code: 2, error: expect.stringContaining(message) });
});

test("the guide's adapter survives a whole write and not a torn one, and the command replays that", () => {
  const repo = project({ "mine.ts": GUIDE, "pawl.json": { "runtime-resume": { adapter: "./mine.ts" } } });
  const { code, details, next } = repo.json("runtime-resume sweep --at 3");
  expect([code, details.outcomes]).toMatchObject([
    1,
    [
      { torn: false, outcome: "survived", points: ["3:before", "3:after"] },
      { torn: true, outcome: "failure after restart: VIOLATED", points: ["3:torn"] },
    ],
  ]);
  expect(next[0].command).toMatch(/ sweep --at 3:torn --keep$/);
});

test("the guide's adapter has the faults that the guide names", () => {
  const { findings } = project({ "mine.ts": GUIDE }).json(
    "runtime-resume --adapter ./mine.ts --arm mid-tool,torn-then-append,exact",
  );
  expect(findings.filter(({ rule }) => rule === "defect").map(({ file, subject }) => `${file}: ${subject}`)).toEqual([
    "mid-tool: unpaired calls",
    "torn-then-append: failure after restart",
  ]);
});

test("selfcheck can turn both rules red on the configured adapter", () => {
  const repo = project({ "mine.ts": GUIDE, "pawl.json": { "runtime-resume": { adapter: "./mine.ts" } } });
  expect(["pawl update", "pawl selfcheck"].map((command) => repo.run(command).code)).toEqual([0, 0]);
});

test("the kernel's scenario has at least 70 writes, and it survives one in its fleet", () => {
  const { code, examined } = project().json("runtime-resume sweep --at 50");
  expect([code, examined.points, examined.writes >= 70]).toEqual([0, 3, true]);
  expect(project().run("runtime-resume sweep --at 9999").stderr).toContain('there is no point "9999"');
});

test.each([
  ["{ name: 'x' }", "it has no method open(host)"],
  ["{ name: 'kernel', open() {} }", "its name, kernel, is taken"],
  ["{ name: 'x', open: () => ({ send() {} }) }", "open() returned no method inspect()"],
  ["{ name: 'x', open: () => ({ send() { throw new Error('oops') }, inspect() {} }) }", "send() threw: oops"],
  [
    "{ name: 'x', open: () => ({ send() {}, inspect: () => ({ messages: [{}] }) }) }",
    "inspect() returned the wrong shape: messages[0].role",
  ],
])("the adapter %s is told what is wrong", (source, message) => {
  const report = project({ "a.mjs": `export default ${source};` }).json(
    "runtime-resume --adapter a.mjs --arm torn-then-append",
  );
  expect(report).toMatchObject({ code: 2, error: expect.stringContaining(message) });
});

test.each([
  ["pi", "@earendil-works/pi-coding-agent is not installed"],
  ["langraph", 'unknown adapter "langraph"'],
  ["./absent.ts", "there is no file"],
])("--adapter %s is refused", (name, message) => {
  expect(project().json(`runtime-resume --adapter ${name}`)).toMatchObject({
    code: 2,
    error: expect.stringContaining(message),
  });
});
