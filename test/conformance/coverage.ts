// Checks `covergate read` against real reports with known totals: `make conformance DATA=path`.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

if (!process.argv[2]) throw new Error("give DATA, a folder that holds coverage/expected.json");
const folder = resolve(process.argv[2], "coverage");
const command = resolve(import.meta.dirname, "../../dist/covergate.cjs");
const cases = JSON.parse(readFileSync(resolve(folder, "expected.json"), "utf8"));

let exact = 0;
for (const { file, covered, total } of cases) {
  const { stdout } = spawnSync(process.execPath, [command, "read", file, "--json"], { cwd: folder, encoding: "utf8" });
  const read = JSON.parse(stdout);
  if (read.covered === covered && read.total === total) exact++;
  else console.log(`${file}: expected ${covered}/${total}, got ${read.error ?? `${read.covered}/${read.total}`}`);
}
console.log(`coverage: ${exact} of ${cases.length} reports exact`);
process.exitCode = exact > 0 && exact === cases.length ? 0 : 1;
