import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { own } from "./harness.ts";

/** Writes an ESLint config with only these rules, and gives the arguments that use it. */
export function eslintArguments(folder: string, rules: Record<string, unknown>): string[] {
  const parser = own("bench/peers/node_modules/@typescript-eslint/parser/dist/index.js");
  const block = { files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"], linterOptions: { noInlineConfig: true }, rules };
  const languageOptions = `{ parser: require(${JSON.stringify(parser)}), parserOptions: { ecmaFeatures: { jsx: true } } }`;
  const path = join(folder, ".git", "eslint.config.cjs");
  writeFileSync(path, `module.exports = [{ ...${JSON.stringify(block)}, languageOptions: ${languageOptions} }];\n`);
  return ["--config", path, "."];
}
