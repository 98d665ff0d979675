// Usage: jiti test/conformance/census.ts DATA_FOLDER CHECKOUT
// Compares the built command with the labelled roots in DATA_FOLDER/census/*.json, for the commit checked out.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const [data, checkout] = process.argv.slice(2);
if (!data || !checkout) throw new Error("give the data folder and the path of a checkout");
const output = (program, args) => execFileSync(program, args, { cwd: checkout, encoding: "utf8", maxBuffer: Infinity });

const folder = existsSync(join(data, "census")) ? join(data, "census") : data;
const commit = output("git", ["rev-parse", "HEAD"]).trim();
const labels = readdirSync(folder)
  .filter((name) => name.endsWith(".json"))
  .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")))
  .filter((label) => label.commit === commit);
if (labels.length === 0) throw new Error(`no row in ${folder} is for commit ${commit}`);

const command = resolve(import.meta.dirname, "../../dist/ui-census.cjs");
const { roots } = JSON.parse(output(process.execPath, [command, "list", "--json", "--root", "."]));
const wrong = labels.flatMap(({ file, line, prop, verdict }) => {
  const found = roots.find((root) => root.file === file && root.line === line && root.prop === prop)?.verdict;
  return found === verdict ? [] : [`${file}:${line} ${prop}: expected ${verdict}, got ${found ?? "no root"}`];
});
console.log([...wrong, `${labels.length - wrong.length} of ${labels.length} rows are right`].join("\n"));
process.exitCode = wrong.length > 0 ? 1 : 0;
