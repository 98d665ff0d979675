// Times the probes and `pawl draft`, on generated input and on ten times as much: `make bench-probes`.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import type * as Kernel from "../src/kernel/index.ts";
import { printGrowth, type Job } from "./growth.ts";
import { machine, own, race, scratchFolder } from "./harness.ts";

const PAWL = own("dist/pawl.cjs");
const TEXT = "A message of about the length that people and models write to each other. ".repeat(3);
const DRAFT = {
  forge: { files: "." },
  model: { command: ["echo", "Agreed."] },
  recipes: { agree: { prompt: "Agree." } },
};
const { openSession, scriptedProvider } = (await import(pathToFileURL(own("dist/kernel.js")).href)) as typeof Kernel;

const write: Kernel.Tool<{ path: string }> = {
  name: "write",
  description: "Write.",
  input: z.object({ path: z.string() }),
  paths: ({ path }) => [path],
  run: () => "written",
};
const provider = scriptedProvider(({ messages }) =>
  messages.at(-1)!.role === "tool" ? TEXT : { calls: [{ name: "write", input: { path: "file" } }] },
);

function writeThread(root: string, messages: number, first: string): void {
  const lines = Array.from({ length: messages }, (_, at) =>
    JSON.stringify({ author: `author${at % 7}`, at: new Date(at * 60_000), text: at === 0 ? first : TEXT }),
  );
  writeFileSync(join(root, "thread.jsonl"), `${lines.join("\n")}\n`);
}

/** A session with so many writers, as many tools, and a stale draft on ten times as many messages. */
async function prepared(size: number): Promise<{ root: string }> {
  const root = scratchFolder();
  const workspace = join(root, "workspace");
  mkdirSync(workspace);
  const session = openSession({ dir: join(root, "session"), workspace, provider, tools: [write] });
  for (let at = 0; at < size; at++) await session.delegate({ prompt: TEXT, writes: ["file"] }).result;
  await session.close();
  const inputSchema = { type: "object", properties: { path: { type: "string", description: TEXT } } };
  const tools = Array.from({ length: size }, (_, at) => ({ name: `tool${at}`, description: TEXT, inputSchema }));
  writeFileSync(join(root, "tools.json"), JSON.stringify({ tools }));
  writeFileSync(join(root, "pawl.json"), JSON.stringify({ draft: DRAFT }));
  writeThread(root, size * 10, "€100");
  const drafted = execFileSync("node", [PAWL, "draft", "new", "thread"], { cwd: root, encoding: "utf8" });
  writeFileSync(join(root, "id"), /^Drafted (\S+)/.exec(drafted)![1]!);
  writeThread(root, size * 10, "€150");
  return { root };
}

const JOBS: Job<{ root: string }>[] = [
  { words: "probe tool-surface tools.json", note: "100 tools" },
  { words: "probe fanout session", note: "100 children" },
  { words: "probe lease session", note: "100 children" },
  { words: "draft show $(cat id)", note: "1,000 messages" },
  { words: "draft reply $(cat id)", note: "refused" },
  { words: "draft new thread" },
];

console.log(`${machine()}\n`);
await printGrowth(JOBS, [await prepared(100), await prepared(1000)]);
const builtIn = ["tool-surface", "fanout", "lease", "recall", "stale-draft", "runtime-resume"].map((name) => ({
  name,
  commands: [["node", PAWL, "probe", name]],
  succeeds: [0],
}));
await race("The built-in arms", builtIn, scratchFolder(), 3);
