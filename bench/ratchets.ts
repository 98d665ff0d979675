// Makes the same changes under each tool's baseline, and prints whether the tool then passes.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, own, peer } from "./harness.ts";

type Files = Record<string, string>;

interface Tool {
  name: string;
  /** Its config, with this limit on complexity. */
  config(limit: number): Files;
  record: string[];
  check: string[];
}

interface Trial {
  change: string;
  files?: Files;
  isRenamed?: boolean;
  limit?: number;
}

const LIMIT = 10;

function complex(name: string, complexity: number): string {
  const branches = Array.from(
    { length: complexity - 1 },
    (_, at) => `  if (input.${name}${at}) ${name}Handle(${at});\n`,
  );
  return `export function ${name}(input) {\n${branches.join("")}}\n`;
}

const source = (first: number, second: number): string => complex("total", first) + complex("tax", second);
const index = (from: string, names = "total, tax"): string =>
  `import { ${names} } from "./${from}.js";\nrun(${names});\n`;

const eslintConfig = (limit: number): Files => ({
  "eslint.config.cjs": `module.exports = [{ files: ["src/*.js"], rules: { complexity: ["error", ${limit}] } }];\n`,
});

// This hands Betterer the findings of the same ESLint and config.
const BETTERER_TEST = `const { BettererFileTest } = require(${JSON.stringify(own("bench/peers/node_modules/@betterer/betterer"))});
const { ESLint } = require(${JSON.stringify(own("bench/peers/node_modules/eslint"))});
module.exports = { lint: () => new BettererFileTest(async (paths, result) => {
  for (const { filePath, source, messages } of await new ESLint().lintFiles([...paths])) {
    if (messages.length === 0) continue;
    const file = result.addFile(filePath, source);
    for (const each of messages) file.addIssue(each.line - 1, each.column - 1, each.endLine - 1, each.endColumn - 1, each.message);
  }
}).include("./src/*.js") };\n`;

const pawl: Tool = {
  name: "Pawl",
  config: (limit) => ({ "pawl.json": JSON.stringify({ repolint: { rules: { complexity: { limit } } } }) }),
  record: [process.execPath, own("dist/pawl.cjs"), "update"],
  check: [process.execPath, own("dist/pawl.cjs"), "check"],
};

function fallow(command: string[]): Tool {
  return {
    name: "fallow",
    config: (limit) => ({
      ".fallowrc.json": JSON.stringify({ health: { maxCyclomatic: limit, maxCognitive: 999, maxCrap: 99_999 } }),
    }),
    record: [peer("fallow"), ...command, "--save-baseline", "fallow.json"],
    check: [peer("fallow"), ...command, "--baseline", "fallow.json"],
  };
}

const eslint: Tool = {
  name: "ESLint",
  config: eslintConfig,
  record: [peer("eslint"), "--suppress-all"],
  check: [peer("eslint"), "--pass-on-unpruned-suppressions"],
};
const knip: Tool = {
  name: "knip",
  config: () => ({}),
  record: [peer("knip"), "--suppress-all"],
  check: [peer("knip")],
};
const betterer: Tool = {
  name: "Betterer",
  config: (limit) => ({ ...eslintConfig(limit), ".betterer.js": BETTERER_TEST }),
  record: [peer("betterer"), "--workers", "false"],
  check: [peer("betterer"), "--workers", "false"],
};

function write(folder: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
}

function passes(tool: Tool, start: Files, trial: Trial): boolean {
  const folder = mkdtempSync(join(tmpdir(), "pawl-bench-"));
  const run = ([program, ...args]: string[]): number | null =>
    spawnSync(program!, args, { cwd: folder, env: { ...process.env, CI: "" } }).status;
  try {
    mkdirSync(join(folder, "src"));
    write(folder, { "package.json": '{ "name": "shop", "main": "src/index.js" }', ...start, ...tool.config(LIMIT) });
    git(folder, ["init", "-q"]);
    git(folder, ["add", "-A"]);
    git(folder, ["commit", "-qm", "start"]);
    run(tool.record);
    if (trial.isRenamed) renameSync(join(folder, "src/cart.js"), join(folder, "src/basket.js"));
    write(folder, { ...trial.files, ...tool.config(trial.limit ?? LIMIT) });
    git(folder, ["add", "-A"]);
    return run(tool.check) === 0;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function compare(title: string, tools: Tool[], start: Files, trials: Trial[]): void {
  console.log(`\n| ${title} | ${tools.map(({ name }) => name).join(" | ")} |\n|---|${"---|".repeat(tools.length)}`);
  for (const trial of [{ change: "Nothing changes" }, ...trials])
    console.log(
      `| ${trial.change} | ${tools.map((tool) => (passes(tool, start, trial) ? "passes" : "fails")).join(" | ")} |`,
    );
}

const cart = (text: string): Files => ({ "src/cart.js": text });

compare(
  "Complexity",
  [pawl, eslint, betterer, fallow(["health", "--complexity"])],
  { ...cart(source(12, 2)), "src/index.js": index("cart") },
  [
    { change: "Lines are added above an accepted function", files: cart(`run();\nrun();\n${source(12, 2)}`) },
    { change: "It improves from 12 to 11", files: cart(source(11, 2)) },
    { change: "Its file is renamed", isRenamed: true, files: { "src/index.js": index("basket") } },
    {
      change: "Its file is renamed and edited",
      isRenamed: true,
      files: { "src/basket.js": source(12, 3), "src/index.js": index("basket") },
    },
    { change: "A second function goes over the limit", files: cart(source(12, 12)) },
    { change: "It worsens from 12 to 14", files: cart(source(14, 2)) },
    { change: "It is fixed, and its neighbour goes over", files: cart(source(2, 12)) },
    { change: "The limit is raised to hide a new one", files: cart(source(12, 12)), limit: 20 },
  ],
);

const three = cart(source(9, 2) + complex("fee", 5));
compare(
  "Unused exports",
  [pawl, knip, fallow(["dead-code"])],
  { ...three, "src/index.js": index("cart", "tax, fee") },
  [
    {
      change: "The file of an accepted one is renamed",
      isRenamed: true,
      files: { "src/index.js": index("basket", "tax, fee") },
    },
    { change: "A second one falls unused", files: { "src/index.js": index("cart", "tax") } },
    { change: "It comes into use, and its neighbour falls unused", files: { "src/index.js": index("cart") } },
  ],
);
