import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { agent, calling } from "../../test/kernel.ts";
import { KernelError, openSession, readJournal, readLeases, scriptedProvider } from "./index.ts";

/** A closed session with something in each of its logs. */
async function lived() {
  let time = 0;
  const { session, dir } = agent({ now: () => (time += 7) });
  for (const goal of ["één", "twee"]) session.setGoal(goal);
  for (const path of ["a", "b", "c"]) {
    await session.send(calling(["write", { path }]));
    if (path !== "a") await session.compact({ keep: 1 });
  }
  const items = [
    { id: "one", prompt: "naïve 日本語", readOnly: true },
    { id: "bad", prompt: "fail", readOnly: true, dependsOn: ["one"] },
    { id: "behind", prompt: "never", readOnly: true, dependsOn: ["bad"] },
  ];
  await session.delegate({ items }).result;
  await session.close();
  return dir;
}

const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('\n\r\0 "\\{}0')));
const harm = fc.record({
  kind: fc.constantFrom("flip", "insert", "remove", "cut"),
  place: fc.noBias(fc.nat(100_000)),
  bit: fc.nat(7),
  bytes: fc.array(byte, { minLength: 1, maxLength: 4 }),
});

function harmed(whole, { kind, place, bit, bytes }) {
  const at = place % (whole.length || 1);
  const [head, tail] = [whole.subarray(0, at), whole.subarray(at)];
  if (kind === "cut") return head;
  if (kind === "remove") return Buffer.concat([head, tail.subarray(bytes.length ** 4)]);
  if (kind === "insert") return Buffer.concat([head, Buffer.from(bytes), tail]);
  return Buffer.concat([head, Buffer.from([tail[0] ^ (1 << bit)]), tail.subarray(1)]);
}

/** What a reader gives, or nothing if it refuses with an error that names a log. */
function attempt(read, named) {
  try {
    return read();
  } catch (error) {
    if (error instanceof KernelError && error.code.startsWith("log.") && error.message.includes(named))
      return undefined;
    throw error;
  }
}

/** Harms one file again and again. `read` must refuse it, or give what it gives for some of the first lines. */
function expectPrefixOrRefusal(file, read) {
  const whole = readFileSync(file);
  const lines = whole.toString().split(/(?<=\n)/);
  const under = (bytes) => (writeFileSync(file, bytes), attempt(() => JSON.stringify(read()), file));
  const prefixes = Array.from({ length: lines.length + 1 }, (_, count) => under(lines.slice(0, count).join("")));
  const seen = new Set();
  const property = fc.property(fc.array(harm, { minLength: 1, maxLength: 2 }), (harms) => {
    const found = under(harms.reduce(harmed, whole));
    seen.add(found === undefined);
    // Only a loss of bytes may cost more than the last record.
    const isShorter = harms.some(({ kind }) => kind === "cut" || kind === "remove");
    expect([undefined, ...(isShorter ? prefixes : prefixes.slice(-2))]).toContain(found);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  expect(seen.size, "both refusals and readings").toBe(2);
}

test.each(["transcript", "folds", "plan", "journal", "children", "lease"])(
  "a session whose %s log has flipped, cut or inserted bytes opens as a prefix, or names the file",
  async (name) => {
    const dir = await lived();
    expectPrefixOrRefusal(join(dir, `${name}.jsonl`), () => {
      const session = openSession({ dir, readOnly: true, provider: scriptedProvider(() => "") });
      // No checksum covers a header's id. With another one the folds are another transcript's, and go unused.
      const { covered, ...picture } = session.snapshot();
      return [picture, session.records(), name === "transcript" || covered];
    });
  },
);

test.each([
  ["journal", readJournal],
  ["lease", readLeases],
])("a harmed %s log, read by itself, gives a prefix or names the file", async (name, read) => {
  const file = join(await lived(), `${name}.jsonl`);
  expectPrefixOrRefusal(file, () => read(file).records);
});

test("a log is torn by part of a record, and not by blank lines", async () => {
  const dir = await lived();
  const text = readFileSync(join(dir, "lease.jsonl"), "utf8");
  const read = (content) => {
    writeFileSync(join(dir, "copy.txt"), content);
    const { records, isTorn } = readLeases(join(dir, "copy.txt"));
    return [records.length, isTorn];
  };
  expect([read(`${text}\r\n \n`), read(text.trimEnd()), read(text.slice(0, -5))]).toEqual([
    [3, false],
    [3, false],
    [2, true],
  ]);
  expect(() => readLeases(join(dir, "absent"))).toThrow(/there is no .*absent/);
  expect(() => readJournal(join(dir, "lease.jsonl"))).toThrow(/its header says lease/);
});
