// Compares Go complexity with gocyclo's, then times a mixed repository: `make bench-go REPO=path`. gocyclo must be on the PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Report } from "../bin/index.ts";
import { machine, own, race, scratchCopy, type Contender } from "./harness.ts";

const repo = scratchCopy(process.argv[2]);
const rounds = Number(process.env.ROUNDS ?? 5);
const run = ["node", own("dist/repolint.cjs")];

writeFileSync(
  join(repo, "pawl.json"),
  JSON.stringify({ repolint: { rules: { complexity: { limit: 1 }, "file-size": { limit: 1 } } } }),
);
const { stdout } = spawnSync(run[0]!, [run[1]!, "--json"], { cwd: repo, encoding: "utf8", maxBuffer: Infinity });
const findings = (JSON.parse(stdout) as Report).findings.filter(({ file }) => file.endsWith(".go"));
const of = (name: string): typeof findings => findings.filter(({ rule }) => rule === name);
const judged = new Set(of("file-size").map(({ file }) => file));
const ours = new Set(of("complexity").map(({ file, line, value }) => `${file}:${line} ${Number(value)}`));

// `//line` directives would move gocyclo's positions, but only generated files have them.
const listed = execFileSync("gocyclo", [...judged], { cwd: repo, encoding: "utf8", maxBuffer: Infinity });
const rows = [...listed.matchAll(/^(\d+) .* (\S+:\d+):\d+$/gm)];
const theirs = new Set(rows.filter((row) => row[1] !== "1").map((row) => `${row[2]} ${row[1]}`));
const differing = [...theirs].filter((row) => !ours.has(row));
console.log(`${judged.size} Go files, ${of("unparsed").length} unparsed; ${machine()}`);
console.log(`complexity: ${theirs.size - differing.length} of gocyclo's ${theirs.size} values above 1 agree`);
for (const row of differing) console.log(`  only gocyclo: ${row}`);
for (const row of ours) if (!theirs.has(row)) console.log(`  only repolint: ${row}`);
if (differing.length > 0 || theirs.size === 0) process.exitCode = 1;

if (rounds > 0) {
  rmSync(join(repo, "pawl.json"));
  execFileSync("node", [own("dist/pawl.cjs"), "init"], { cwd: repo });
  // Files this new are hashed on every run, as they would be just after a checkout.
  await sleep(2500);
  const repolint: Contender = {
    name: "repolint, default rules on Go and TypeScript",
    commands: [run],
    succeeds: [0, 1],
  };
  const gocyclo: Contender = {
    name: "gocyclo, complexity of Go",
    commands: [["gocyclo", "-over", "30", "."]],
    succeeds: [0, 1],
  };
  const edited = join(repo, [...judged][judged.size >> 1]!);
  let edits = 0;
  const clear = (): void => rmSync(join(repo, ".git", "pawl"), { recursive: true, force: true });
  await race("Cold", [{ ...repolint, prepare: clear }, gocyclo], repo, Math.min(rounds, 3));
  await race("Nothing changed", [repolint, gocyclo], repo, rounds);
  const edit = (): void => appendFileSync(edited, `var _ = ${++edits}\n`);
  await race("One Go file changed", [{ ...repolint, prepare: edit }, gocyclo], repo, rounds);
}
