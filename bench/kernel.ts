import { equal } from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Kernel from "../src/kernel/index.ts";
import { machine, median, own, scratchFolder, timed } from "./harness.ts";

const SIZES = [100, 1000, 5000, 10_000, 20_000];
const ROUNDS = 11;
const TURNS = 9;
const TEXT = "A message of about the length that people and models write to each other. ".repeat(3);
const FACT = "The release code is in the vault.";

const { openSession, scriptedProvider } = (await import(pathToFileURL(own("dist/kernel.js")).href)) as typeof Kernel;
const folder = scratchFolder();

function open(size: number): Kernel.Session {
  const provider = scriptedProvider(({ purpose }) => (purpose === "digest" ? "A digest." : TEXT));
  return openSession({ dir: join(folder, String(size)), workspace: folder, provider });
}

for (const size of SIZES) {
  const session = open(size);
  for (let turn = 0; turn < size / 2; turn++) await session.send(turn === 1 ? FACT : TEXT);
  // With the same short view at every size, building the request costs the same too.
  await session.compact({ keep: 20 });
  await session.close();
}

const samples = SIZES.map((size) => ({ size, reopen: [] as number[], turn: [] as number[], search: [] as number[] }));
for (let round = 0; round < ROUNDS; round++) {
  for (const { size, reopen, turn, search } of samples) {
    let session!: Kernel.Session;
    reopen.push(await timed(() => (session = open(size)).snapshot()));
    for (let at = 0; at < TURNS; at++) turn.push(await timed(() => session.send(TEXT)));
    // The one match is among the oldest messages, so the search reads them all.
    search.push(await timed(() => equal(session.recall("release code").length, 1)));
    session.rewind(size);
    await session.close();
  }
}

console.log(`${machine()}\n\nThe kernel (medians of ${ROUNDS} openings with ${TURNS} turns each)\n`);
console.log("| Messages | Reopen | Reopen per message | One more turn | Search |\n|---|---|---|---|---|");
for (const { size, reopen, turn, search } of samples) {
  const each = (median(reopen) / size) * 1000;
  const times = [turn, search].map((taken) => `${median(taken).toFixed(2)} ms`).join(" | ");
  console.log(`| ${size} | ${median(reopen).toFixed(1)} ms | ${each.toFixed(1)} µs | ${times} |`);
}
