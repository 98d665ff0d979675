// Scores contrast-sweep on the W3C's ACT examples and on pages with reported faults: `make conformance DATA=path`.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

if (!process.argv[2]) throw new Error("give DATA, a folder that holds contrast/act and contrast/reported");
const command = resolve(import.meta.dirname, "../../dist/contrast-sweep.cjs");
const levelOf = ({ rule }) => (rule === "09o5cg" ? "AAA" : "AA");

function sweep(folder, level, files) {
  const args = [command, ...files, "--root", ".", "--level", level, "--offline", "--json"];
  const report = JSON.parse(spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" }).stdout);
  if (report.error !== null) throw new Error(report.error);
  return report;
}

function outcomeOf(file, { findings, details }) {
  const rules = findings.filter((finding) => finding.file === file).map(({ rule }) => rule);
  if (rules.length > 0) return rules.every((rule) => rule === "contrast") ? "failed" : "undecided";
  return details.states.some(({ page, texts }) => page === file && texts > 0) ? "passed" : "inapplicable";
}

for (const set of ["act", "reported"]) {
  const folder = resolve(process.argv[2], "contrast", set);
  const cases = JSON.parse(readFileSync(resolve(folder, "cases.json"), "utf8"));
  let right = 0;
  for (const level of new Set(cases.map(levelOf))) {
    const own = cases.filter((each) => levelOf(each) === level);
    const report = sweep(
      folder,
      level,
      own.map(({ file }) => file),
    );
    for (const { file, expected } of own) {
      const outcome = outcomeOf(file, report);
      // ACT lets a tool pass what a rule does not apply to, and WCAG covers more than the rules do, such as SVG text.
      if (outcome === expected || (expected === "inapplicable" && outcome === "passed")) right++;
      else process.exitCode = 1;
      if (outcome !== expected) console.log(`${file}: expected ${expected}, got ${outcome}`);
    }
  }
  console.log(`contrast/${set}: ${right} of ${cases.length} right`);
  if (right === 0) process.exitCode = 1;
}
