// Usage: jiti bench/ui-census.ts CHECKOUT, where CHECKOUT is a React app's folder in a git checkout.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, machine, own, race, scratchCopy } from "./harness.ts";

const ROUNDS = 3;
const BABEL = `
const { readFileSync } = require("node:fs");
const from = require("node:module").createRequire(process.argv[1]);
const { parse } = from("@babel/parser");
const traverse = from("@babel/traverse").default;
for (const path of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  const plugins = /\\.[cm]?ts$/.test(path) ? ["typescript"] : [path.endsWith(".tsx") ? "typescript" : "flow", "jsx"];
  const options = { sourceType: "module", errorRecovery: true, plugins: [...plugins, "decorators-legacy"] };
  traverse(parse(readFileSync(path, "utf8"), options), { Scopable() {} });
}`;

const checkout = process.argv[2];
const copy = scratchCopy(checkout);
const root = join(copy, git(checkout!, ["rev-parse", "--show-prefix"]).trim());
const census = [process.execPath, own("dist/ui-census.cjs"), "list", "--json", "--root", root];
const { files } = JSON.parse(execFileSync(census[0]!, census.slice(1), { encoding: "utf8", maxBuffer: Infinity })) as {
  files: string[];
};
const list = join(copy, ".git", "files.json");
writeFileSync(list, JSON.stringify(files));
const forget = (): void => rmSync(join(copy, ".git", "pawl"), { recursive: true, force: true });

console.log(machine());
await race(
  `${files.length} files`,
  [
    {
      name: "Babel, parse and scope",
      commands: [[process.execPath, "-e", BABEL, own("package.json"), list]],
      succeeds: [0],
    },
    { name: "ui-census, cold", commands: [census], succeeds: [0], prepare: forget },
    { name: "ui-census, nothing changed", commands: [census], succeeds: [0] },
  ],
  root,
  ROUNDS,
);
