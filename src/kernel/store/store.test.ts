import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { agent, calling, refusalOf } from "../../../test/kernel.ts";
import { CHECKOUT, scratch } from "../../../test/project.ts";
import { tryLock } from "./lock.ts";
import { Log } from "./log.ts";

function opened(folder, ...appended) {
  const log = new Log(folder, "words", z.string());
  const records = [];
  log.replay((record) => records.push(record));
  for (const record of appended) log.append(record);
  return records;
}

function stored(change) {
  const folder = scratch();
  opened(folder, "one", "two");
  const path = join(folder, "words.jsonl");
  writeFileSync(path, change(readFileSync(path, "utf8")));
  return folder;
}

test("a log cut at any byte keeps its whole records, and the next append does not fuse", () => {
  const folder = scratch();
  const path = join(folder, "words.jsonl");
  opened(folder, "één", "twee");
  const bytes = readFileSync(path);
  for (let length = 0; length <= bytes.length; length++) {
    const cut = bytes.subarray(0, length);
    writeFileSync(path, cut);
    const whole = ["één", "twee"].filter((word) => cut.includes(`"${word}"}`));
    expect([opened(folder), readFileSync(path)]).toEqual([whole, cut]);
    opened(folder, "drie");
    expect(opened(folder)).toEqual([...whole, "drie"]);
  }
});

test.each([
  ["a BOM, CRLF and blank lines", (text) => `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`],
  ["CR line ends", (text) => text.replaceAll("\n", "\r")],
  ["a missing last newline", (text) => text.trimEnd()],
])("%s change nothing", (_, change) => {
  const folder = stored(change);
  opened(folder, "three");
  expect(opened(folder)).toEqual(["one", "two", "three"]);
});

test.each([
  ['"one"', '"on', /words\.jsonl:2 is damaged/],
  ['"two"', "2", /words\.jsonl:3 is damaged/],
  ['"words"', '"other"', /words\.jsonl:1 is damaged: its header says other/],
  ['"version":2', '"version":3', /words\.jsonl has format 3/],
  ['"one"', '"ore"', /words\.jsonl:2 is damaged: its checksum/],
  [/.*"one".*\n/, "", /words\.jsonl:2 is damaged: its checksum/],
])("%s turned to %s is an error that names the file", (from, to, message) => {
  expect(() => opened(stored((text) => text.replace(from, to)))).toThrow(message);
});

test("a child store without its journal is damage, and the failed open keeps no lock", async () => {
  const { session, dir } = agent();
  await session.delegate({ prompt: "a" }).result;
  await session.close();
  rmSync(join(dir, "journal.jsonl"));
  expect(() => agent({ dir })).toThrow(/journal\.jsonl is damaged/);
  expect(tryLock(join(dir, "owner"))).toBeDefined();
});

test("a second opening is read-only until the first closes", async () => {
  const { session, dir } = agent();
  await session.send("hello");
  const second = agent({ dir }).session;
  expect([second.readOnly, second.snapshot().messages.length]).toEqual([true, 2]);
  expect(await refusalOf(() => second.send("mine"))).toBe("session.read_only");
  await session.close();
  expect(await refusalOf(() => session.send("more"))).toBe("session.closed");
  expect([agent({ dir, readOnly: true }), agent({ dir })].map((each) => each.session.readOnly)).toEqual([true, false]);
});

test("another process gets a live session read-only, and a closed one to write", async () => {
  const { session, dir } = agent();
  const source = `import { openSession } from "pawl-gates/kernel";
    process.stdout.write(String(openSession({ dir: process.argv[1], provider: { window: 1 } }).readOnly));`;
  const isReadOnly = () =>
    spawnSync(process.execPath, ["--input-type=module", "-e", source, dir], { cwd: CHECKOUT, encoding: "utf8" }).stdout;
  expect(isReadOnly()).toBe("true");
  await session.close();
  expect([isReadOnly(), agent({ dir }).session.readOnly]).toEqual(["false", false]);
});

test("a lock passes on from a process that is gone, or whose id was reused", () => {
  for (const holder of [`${spawnSync(process.execPath, ["-v"]).pid} `, `${process.pid} 1`]) {
    const folder = scratch();
    writeFileSync(join(folder, "7"), holder);
    expect([typeof tryLock(folder), typeof tryLock(folder)]).toEqual(["function", "undefined"]);
  }
});

test("a failed write refuses the step, shows nothing, and does not spoil the next one", async () => {
  const { session, dir, requests, afterDeath } = agent();
  mkdirSync(join(dir, "transcript.jsonl"));
  expect(await refusalOf(() => session.send("lost"))).toBe("log.write_failed");
  expect([requests, session.watermark().seq, session.snapshot().messages]).toEqual([[], 0, []]);
  rmSync(join(dir, "transcript.jsonl"), { recursive: true });
  expect(await refusalOf(() => session.send(7))).toBe("log.invalid_record");
  await session.send("kept");
  expect(afterDeath().session.snapshot().messages).toMatchObject([{ text: "kept" }, { text: "re: kept" }]);
});

test("a child that cannot be recorded never acts, and its failure is not the child's", async () => {
  const { session, dir, requests, states } = agent();
  mkdirSync(join(dir, "children.jsonl"));
  expect(await refusalOf(() => session.send(calling(["task", { prompt: "a" }])))).toBe("log.write_failed");
  expect([requests.length, states(), session.occupancy().running]).toEqual([1, { x1: "interrupted-before-start" }, 0]);
});

test("a log that is replaced by an equal file loses no turn, and one that is changed or removed refuses the step", async () => {
  const { session, dir, afterDeath } = agent();
  const path = join(dir, "transcript.jsonl");
  await session.send("one");
  const early = readFileSync(path);
  rmSync(path);
  expect(await refusalOf(() => session.send("lost"))).toBe("log.write_failed");
  writeFileSync(path, early);
  await session.send("two");
  expect(afterDeath().session.snapshot().messages).toHaveLength(4);
  writeFileSync(path, early);
  expect([await refusalOf(() => session.send("lost")), readFileSync(path)]).toEqual(["log.write_failed", early]);
});

test("a journal without its child store is damage, and a reader that is ahead of it shows nothing as skipped", async () => {
  const { session, dir } = agent();
  await session.delegate({ prompt: "a" }).result;
  await session.close();
  rmSync(join(dir, "children.jsonl"));
  expect(() => agent({ dir })).toThrow(/children\.jsonl is damaged/);
  expect(agent({ dir, readOnly: true }).states().x1).toMatch(/^interrupted/);
});

test("a new folder ignores itself in git, a copy of it is not held, and an absent one cannot be read", () => {
  const [dir, copy] = [join(scratch(), "session"), scratch()];
  expect(() => agent({ dir, readOnly: true })).toThrow(/there is no session/);
  agent({ dir });
  cpSync(dir, copy, { recursive: true });
  expect([readFileSync(join(dir, ".gitignore"), "utf8"), agent({ dir: copy }).session.readOnly]).toEqual([
    "*\n",
    false,
  ]);
});
