// Times repolint on one copy of a repository's source and on ten: `make scaling REPO=path`.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git, machine, own, race, scratchCopy, type Contender } from "./harness.ts";

/** Each copy of a source file gets a line of its own, or the cache would parse it once for all. */
function multiplied(copies: number): string {
  const repo = scratchCopy(process.argv[2]);
  const files = git(repo, ["ls-files", "-z"])
    .split("\0")
    .filter((path) => /\.(?:[cm]?[jt]sx?|json)$/.test(path));
  for (let copy = 1; copy < copies; copy++) {
    for (const path of files) {
      const target = join(repo, `copy${copy}`, path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(
        target,
        readFileSync(join(repo, path), "utf8") + (path.endsWith(".json") ? "" : `\n// Copy ${copy}.\n`),
      );
    }
  }
  git(repo, ["add", "-A"]);
  execFileSync("node", [own("dist/pawl.cjs"), "init"], { cwd: repo });
  return repo;
}

const repos = [1, 10].map((copies) => ({ name: `${copies}× the files`, repo: multiplied(copies) }));
const runs = (isCold: boolean): Contender[] =>
  repos.map(({ name, repo }) => ({
    name,
    commands: [["node", own("dist/repolint.cjs"), "--root", repo]],
    succeeds: [0],
    prepare: isCold ? () => rmSync(join(repo, ".git/pawl"), { recursive: true, force: true }) : undefined,
  }));

console.log(machine());
await sleep(2500);
await race("Cold", runs(true), ".", 1);
await race("Nothing changed", runs(false), ".", 5);
