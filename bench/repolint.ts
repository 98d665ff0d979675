// Times repolint beside its peers: `make bench REPO=path [ONLY=oxlint,fallow] [ROUNDS=5]`.
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eslintArguments } from "./eslint.ts";
import { git, machine, own, peer, race, scratchCopy, type Contender } from "./harness.ts";

const repo = scratchCopy(process.argv[2]);
const rounds = Number(process.env.ROUNDS || 5);
const only = process.env.ONLY?.split(",").filter(Boolean);
const scratch = (name: string): string => join(repo, ".git", name);
const limits = {
  complexity: ["warn", { max: 30 }],
  "max-lines": ["warn", { max: 800 }],
  "max-lines-per-function": ["warn", { max: 120 }],
};

writeFileSync(
  scratch("oxlint.json"),
  JSON.stringify({
    plugins: ["import"],
    categories: { correctness: "off" },
    rules: { ...limits, "import/no-cycle": "warn" },
  }),
);
execFileSync("node", [own("dist/pawl.cjs"), "init"], { cwd: repo });

const eslintRun = [peer("eslint"), ...eslintArguments(repo, limits)];
// knip's plugins run the repository's config files, which fails without node_modules. Off, they cost it no time.
const { pluginNames } = (await import(own("bench/peers/node_modules/knip/dist/types/PluginNames.js"))) as {
  pluginNames: string[];
};
writeFileSync(scratch("knip.json"), JSON.stringify(Object.fromEntries(pluginNames.map((name) => [name, false]))));
const knipRun = [peer("knip"), "--config", scratch("knip.json"), "--include", "exports,types,cycles", "--no-progress"];
const fallowRuns = [
  [peer("fallow"), "dead-code", "--unused-exports", "--unused-types", "--circular-deps"],
  [peer("fallow"), "health", "--complexity", "--max-cyclomatic", "30"],
];

const tool = (name: string, ...commands: string[][]): Contender => ({ name, commands, succeeds: [0, 1] });
const repolint = tool("repolint", ["node", own("dist/repolint.cjs")]);
const oxlint = tool("oxlint", [peer("oxlint"), "--config", scratch("oxlint.json"), "--disable-nested-config"]);
const chosen = (contenders: Contender[]): Contender[] =>
  contenders.filter(
    ({ name }) => !only?.length || name.startsWith("repolint") || only.includes(name.split(/\W/)[0]!.toLowerCase()),
  );

const sources = git(repo, ["ls-files", "-z", "*.ts", "*.tsx", "*.js", "*.jsx", "*.mjs", "*.cjs", "*.mts", "*.cts"])
  .split("\0")
  .slice(0, -1);
const editable = sources.filter((path) => /(?:^|\/)src\/.*(?<!\.d|test|spec)\.\w+$/.test(path));
const edited = join(repo, editable[editable.length >> 1] ?? sources[0]!);
let edits = 0;
const editing = (line: () => string) => (contender: Contender) => ({
  ...contender,
  prepare: () => appendFileSync(edited, line()),
});
const editBody = editing(() => `void ${++edits};\n`);
const editExport = editing(() => `export const edit${++edits} = 1;\n`);

console.log(`${sources.length} source files; ${machine()}`);
// Files this new are hashed on every run, as they would be just after a checkout.
await sleep(2500);

const cold = [
  { ...repolint, prepare: () => rmSync(scratch("pawl"), { recursive: true, force: true }) },
  tool("fallow, dead code and health", ...fallowRuns.map((run) => [...run, "--no-cache"])),
  tool("knip", knipRun),
  tool("ESLint", eslintRun),
  oxlint,
];
await race("Cold", chosen(cold), repo, Math.min(rounds, 3));
await race("Nothing changed", chosen([repolint, oxlint]), repo, rounds * 3);

const cached = chosen([
  tool("fallow, dead code alone, cached", fallowRuns[0]!),
  tool("knip, cached", [...knipRun, "--cache", "--cache-location", scratch("knip")]),
  tool("ESLint, cached", [...eslintRun, "--cache", "--cache-location", scratch("eslint")]),
]);
const ours = [editBody(repolint), editExport({ ...repolint, name: "repolint, when the edit adds an export" })];
await race("One file changed", [...ours, ...chosen([oxlint]).map(editBody), ...cached.map(editBody)], repo, rounds);

// One commit that edits one file and was never checked, beside the same edit in the working tree.
function commit(): string {
  git(repo, ["commit", "-q", "--allow-empty", "-am", "edit"]);
  return git(repo, ["rev-parse", "HEAD"]).trim();
}

function preparePush(): void {
  const remote = commit();
  appendFileSync(edited, `void ${++edits};\n`);
  writeFileSync(scratch("push"), `HEAD ${commit()} refs/heads/main ${remote}\n`);
}

execFileSync("node", [own("dist/pawl.cjs"), "update", "--allow-widen", "--reason", "benchmark"], { cwd: repo });
git(repo, ["add", "pawl.json", "baselines"]);
const hook = tool("the pre-push hook", ["sh", "-c", 'exec node "$0" hook run < .git/push', own("dist/pawl.cjs")]);
await race("One file pushed", [editBody(repolint), { ...hook, succeeds: [0], prepare: preparePush }], repo, rounds * 2);
