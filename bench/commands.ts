// Times each command on a repository's source and on ten copies of it: `make bench-commands REPO=path ONLY=regex`.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { printGrowth, type Job } from "./growth.ts";
import { git, machine, own, sampled, scratchCopy } from "./harness.ts";

/** A checkout with baselines, a history of them, and a coverage report. */
interface Input {
  root: string;
  scripts: string[];
}

const PAWL = own("dist/pawl.cjs");
const VERSIONS = 20;
const CONFIG = { repolint: {}, covergate: {}, budget: { sizes: { source: { files: ["**/*.{ts,tsx,js,jsx}"] } } } };

function put(root: string, path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

/** Each copy of a script gets a line of its own, or the cache would parse it once for all. */
function multiplied(copies: number): Input {
  const root = scratchCopy(process.argv[2]);
  const listed = (pattern: RegExp): string[] =>
    git(root, ["ls-files", "-z"])
      .split("\0")
      .filter((path) => pattern.test(path));
  for (const path of listed(/\.(?:[cm]?[jt]sx?|json)$/)) {
    const text = readFileSync(join(root, path), "utf8");
    for (let copy = 1; copy < copies; copy++)
      put(root, `copy${copy}/${path}`, path.endsWith(".json") ? text : `${text}\n// Copy ${copy}.\n`);
  }
  git(root, ["add", "-Af"]);
  return { root, scripts: listed(/(?<!\.d|\.test|\.spec)\.tsx?$/) };
}

/** Two lines in three ran. */
function writeCoverage({ root, scripts }: Input): void {
  const records = scripts.map((path) => {
    const lines = readFileSync(join(root, path), "utf8").trimEnd().split("\n");
    return `SF:${path}\n${lines.map((_, at) => `DA:${at + 1},${at % 3}\n`).join("")}end_of_record\n`;
  });
  put(root, "coverage/lcov.info", records.join(""));
}

function prepared(copies: number): Input {
  const input = multiplied(copies);
  const { root } = input;
  const pawl = (...words: string[]): unknown =>
    execFileSync("node", [PAWL, ...words], { cwd: root, maxBuffer: Infinity });
  appendFileSync(join(root, ".gitignore"), "\ncoverage\n");
  put(root, "pawl.json", JSON.stringify(CONFIG));
  writeCoverage(input);
  pawl("update");
  for (let version = 0; version < VERSIONS; version++) {
    put(root, `debt${version}.ts`, "// FIXME\n");
    pawl("repolint", "--update", "--allow-widen", "--reason", "benchmark");
    git(root, ["add", "-A"]);
    git(root, ["commit", "-qm", "debt"]);
  }
  return input;
}

let edits = 0;
const editing =
  (line: () => string) =>
  ({ root, scripts }: Input): void =>
    appendFileSync(join(root, scripts[scripts.length >> 1]!), line());
const editBody = editing(() => `void ${++edits};\n`);
const cold = ({ root }: Input): void => rmSync(join(root, ".git/pawl"), { recursive: true, force: true });

function threeVersions({ root }: Input): void {
  for (const [at, side] of ["ours", "theirs", "base"].entries())
    put(root, `.git/${side}`, git(root, ["show", `HEAD~${at}:baselines/repolint.json`]));
}

function uninitialised(input: Input): void {
  cold(input);
  git(input.root, ["rm", "-rqf", "--ignore-unmatch", "pawl.json", "baselines"]);
  for (const path of ["pawl.json", "baselines"]) rmSync(join(input.root, path), { recursive: true, force: true });
  git(input.root, ["commit", "-qm", "start again", "--allow-empty"]);
}

/** Those that leave the tree and the cache as they are come first. */
const JOBS: Job<Input>[] = [
  { words: "--help", rounds: 21 },
  { words: "repolint", note: "cold", prepare: cold, rounds: 1 },
  { words: "repolint", note: "unchanged", rounds: 11 },
  { words: "repolint list" },
  { words: "covergate" },
  { words: "budget" },
  { words: "check" },
  { words: "check --format sarif" },
  { words: "check --format html" },
  { words: "repolint --base HEAD~5" },
  { words: "history" },
  { words: "selfcheck repolint", rounds: 1 },
  { words: "merge-driver .git/base .git/ours .git/theirs", prepare: threeVersions },
  { words: "repolint", note: "one edit", prepare: editBody },
  { words: "repolint", note: "a new export", prepare: editing(() => `export const edit${++edits} = 1;\n`) },
  { words: "repolint --changed", prepare: editBody },
  { words: "repolint --update --allow-widen --reason more", prepare: editing(() => `// FIXME ${++edits}\n`) },
  { words: `falsify --before HEAD~1 -- sh -c 'ls debt${VERSIONS - 1}.*'`, rounds: 1 },
  { words: "ui-census", note: "cold", prepare: cold, rounds: 1 },
  { words: "ui-census list", note: "unchanged" },
  { words: "init", prepare: uninitialised, rounds: 1 },
];

const inputs: [Input, Input] = [prepared(1), prepared(10)];
const [bare] = await sampled([{ name: "node", commands: [["node", "-e", "0"]], succeeds: [0] }], ".", 21);
console.log(
  `${inputs[0].scripts.length} TypeScript files; ${machine()}; a bare Node starts in ${bare!.ms.toFixed(0)} ms\n`,
);
// Files this new are hashed on every run, as they would be just after a checkout.
await sleep(2500);
await printGrowth(JOBS, inputs, process.argv[3]);
