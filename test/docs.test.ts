import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { GATES } from "../bin/gates.ts";
import { CHECKOUT, project } from "./project.ts";

const read = (path) => readFileSync(join(CHECKOUT, path), "utf8");
const pages = [
  "README.md",
  ...readdirSync(join(CHECKOUT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];

test("the configs in the docs, and Pawl's own, are valid for their gates and for the published schema", async () => {
  const validate = new Ajv({ strict: false }).compile(JSON.parse(project().run("pawl schema").stdout));
  const blocks = pages.flatMap((page) => [...read(page).matchAll(/```jsonc\n(\{[^]*?)```/g)].map((match) => match[1]));
  const configs = [read("pawl.json"), ...blocks]
    .map((text) => parse(text))
    .filter((config) => GATES.some(({ name }) => name in config));
  expect(configs.length).toBeGreaterThan(5);
  for (const config of configs) {
    expect([validate(config), validate.errors]).toEqual([true, null]);
    for (const { name, load } of GATES)
      expect((await load()).schema.safeParse(config[name] ?? {}).error).toBeUndefined();
  }
  expect(validate({ repolint: { rules: { complexity: { limt: 1 } } } })).toBe(false);
});
