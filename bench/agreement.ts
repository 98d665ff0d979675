// Compares every function's complexity and every file's size with ESLint's: `make agreement REPO=path`.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { groupBy } from "../src/groups.ts";
import type { Report } from "../bin/index.ts";
import { eslintArguments } from "./eslint.ts";
import { own, peer, scratchCopy } from "./harness.ts";

interface LintResult {
  filePath: string;
  messages: { ruleId: string | null; message: string; fatal?: boolean }[];
}

const repo = scratchCopy(process.argv[2]);
const PEER_RULES = { complexity: "complexity", "file-size": "max-lines", "function-size": "max-lines-per-function" };

function output<T>(program: string, args: string[]): T {
  return JSON.parse(spawnSync(program, args, { cwd: repo, encoding: "utf8", maxBuffer: Infinity }).stdout) as T;
}

const ownRules = Object.fromEntries(Object.keys(PEER_RULES).map((rule) => [rule, { limit: 1 }]));
writeFileSync(join(repo, "pawl.json"), JSON.stringify({ repolint: { rules: ownRules } }));
const { findings } = output<Report>("node", [
  own("dist/repolint.cjs"),
  "--json",
  "--rule",
  Object.keys(PEER_RULES).join(),
]);
const ours = groupBy(findings, ({ file }) => file);

const peerRules = {
  complexity: ["warn", 1],
  "max-lines": ["warn", 1],
  "max-lines-per-function": ["warn", { max: 1, IIFEs: true }],
};
const results = output<LintResult[]>(peer("eslint"), [...eslintArguments(repo, peerRules), "--format", "json"]);
const shared = results.filter(
  ({ filePath, messages }) => ours.has(relative(repo, filePath)) && !messages.some(({ fatal }) => fatal),
);

for (const [rule, peerRule] of Object.entries(PEER_RULES)) {
  let values = 0;
  const differing = shared.filter(({ filePath, messages }) => {
    const mine = ours
      .get(relative(repo, filePath))!
      .flatMap((finding) => (finding.rule === rule ? [Number(finding.value)] : []));
    const theirs = messages.flatMap(({ ruleId, message }) =>
      ruleId === peerRule ? [Number(/(\d+)\)?\. Maximum/.exec(message)?.[1])] : [],
    );
    values += theirs.length;
    return mine.toSorted((a, b) => a - b).join() !== theirs.toSorted((a, b) => a - b).join();
  });
  console.log(`${rule}: ${shared.length - differing.length} of ${shared.length} files agree (${values} values)`);
  for (const { filePath } of differing) console.log(`  differs: ${relative(repo, filePath)}`);
  if (differing.length > 0 || values === 0) process.exitCode = 1;
}
